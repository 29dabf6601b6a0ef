// Puts the user's pipeline among the steps, and groups them by the settings that they need.
#include "sdk/integrations/spirv-tools/plan.h"

#include <algorithm>
#include <string_view>

#include "sdk/integrations/spirv-tools/environments.h"
#include "sdk/integrations/spirv-tools/tool_call.h"

namespace spvpass {
namespace {

// In SPIRV-Tools, preserving only keeps unused things from being removed as dead. In libspvpass it
// binds every pass, so it is left off for those whose very job is to change such things.
constexpr std::string_view kChangersOfDeclarations[] = {
    "convert-to-sampled-image",
    "convert-to-untyped",
    "descriptor-array-scalar-replacement",
    "descriptor-composite-scalar-replacement",
    "descriptor-scalar-replacement",
    "freeze-spec-const",
    "interface-variable-scalar-replacement",
    "legalize-multidim-array",
    "resolve-binding-conflicts",
    "set-spec-const-default-value",
    "split-combined-image-sampler",
    "spread-volatile-semantics",
    "struct-packing",
    "switch-descriptorset",
    "upgrade-memory-model",
};

bool ChangesDeclarations(const Step& step) {
  return std::count(std::begin(kChangersOfDeclarations), std::end(kChangersOfDeclarations),
                    step.name);
}

bool IsOptimizingPreset(const Step& step) { return step.name == "O" || step.name == "Os"; }

bool Has(const std::vector<Step>& steps, std::string_view name) {
  return std::any_of(steps.begin(), steps.end(),
                     [&](const Step& step) { return step.name == name; });
}

void AllowAllFeatures(spv_validator_options_t& rules) {
  rules.skip_block_layout = rules.allow_localsizeid = true;
  rules.allow_offset_texture_operand = rules.allow_vulkan_32_bit_bitwise = true;
}

// glslang up to 16.4 has one list of passes for optimising and for legalising HLSL. spvpass's
// passes of those names leave resources alone unless they run in its own pipeline for legalising.
bool IsListOfGlslang(const std::vector<Step>& steps) {
  return Has(steps, "inline-entry-points-exhaustive") && Has(steps, "interpolate-fixup") &&
         std::none_of(steps.begin(), steps.end(),
                      [](const Step& step) { return step.preserves_interface; });
}

// Offsets that are not constant count as a fault, since legalising is what makes them constant.
bool IsValid(spv_target_env env, const uint32_t* words, size_t count) {
  spv_validator_options_t rules = {};
  AllowAllFeatures(rules);
  rules.allow_offset_texture_operand = false;
  Flags flags = ValidatorFlags(rules);
  std::vector<const char*> listed = NullTerminated(flags);
  spvp_tool_options options = {};
  options.size = sizeof options;
  options.target_env = EnvironmentName(env);
  options.validator_flags = listed.data();
  return spvp_validate(words, count * sizeof *words, &options) == SPVP_OUTCOME_DONE;
}

// The user's pipeline stands for the optimisation of a shader, so it runs once for each. It takes
// the place of the last of -O and -Os, and the others go. Slang and older glslang list passes
// instead, among which they always inline. Such a list may legalise too, so it stays and the
// pipeline follows it. Any other list is for a smaller job, which a compiler runs as well.
void PlaceUserPipeline(std::vector<Step>& steps) {
  std::string flag = UserPipelineFlag();
  if (flag.empty()) return;
  Step user = {"SPVPASS_PIPELINE", {flag}, Step::kUserPipeline};
  auto preset = std::find_if(steps.rbegin(), steps.rend(), IsOptimizingPreset);
  if (preset != steps.rend()) {
    user.preserves_interface = preset->preserves_interface;
    *preset = user;
    steps.erase(std::remove_if(steps.begin(), steps.end(), IsOptimizingPreset), steps.end());
  } else if (Has(steps, "inline-entry-points-exhaustive")) {
    for (const Step& step : steps) user.preserves_interface |= step.preserves_interface;
    steps.push_back(user);
  }
}

class Settings {
 public:
  Settings(const Request& request, const spv_optimizer_options_t& options, const uint32_t* header)
      : request_(request), options_(options), header_(header) {}

  // `is_users` says that the step is the user's pipeline, or comes after it.
  Flags For(const Step& step, bool is_users) const {
    Flags flags = Validation(is_users);
    flags.push_back(std::string("--target-env=") + EnvironmentName(request_.env));
    if (ChangesDeclarations(step)) return flags;
    // SPIRV-Tools keeps all that an entry point lists, and from SPIR-V 1.4 on that has descriptors.
    bool lists_bindings = HeaderWord(header_, 1) >= 0x10400;
    if (step.preserves_interface) flags.emplace_back("--preserve-interface");
    if (options_.preserve_bindings || (step.preserves_interface && lists_bindings))
      flags.emplace_back("--preserve-bindings");
    if (options_.preserve_spec_constants) flags.emplace_back("--preserve-spec-constants");
    return flags;
  }

 private:
  Flags Validation(bool is_users) const {
    spv_validator_options_t rules = options_.validator;
    // The optimiser's limit is on the ids that passes add, and not on those of the input.
    rules.limits[spv_validator_limit_max_id_bound] =
        std::max(options_.max_id_bound, HeaderWord(header_, 3));
    // A compiler that does not validate has not said which features the device has.
    if (!options_.run_validator && !request_.validates_each) AllowAllFeatures(rules);
    Flags flags = ValidatorFlags(rules);
    if (request_.validates_each) flags.emplace_back("--validate-after-all");
    // The user's pipeline says for itself how it is verified. Other unchecked input may be HLSL
    // that a later call will legalise.
    if (!options_.run_validator && !is_users)
      flags.insert(flags.end(), {"--skip-validation", "--accept=unlegalized"});
    return flags;
  }

  const Request& request_;
  const spv_optimizer_options_t& options_;
  const uint32_t* header_;
};

// Spec values are set as a run starts. Live inputs are known when it ends, and that run must give
// no other output. The anchors and the settings of the user's pipeline must not reach back into
// legalisation.
bool MustSplit(const Step& before, const Step& after) {
  return after.kind == Step::kSetsSpecValues || after.kind == Step::kUserPipeline ||
         before.kind == Step::kFindsLiveInputs || after.kind == Step::kFindsLiveInputs;
}

}  // namespace

std::vector<Segment> Plan(const Request& request, const spv_optimizer_options_t& options,
                          const uint32_t* words, size_t count) {
  std::vector<Step> steps = request.steps;
  if (IsListOfGlslang(steps) && !IsValid(request.env, words, count))
    steps.insert(steps.begin(), StepOf("--legalize-hlsl"));
  PlaceUserPipeline(steps);
  if (steps.empty()) steps.emplace_back();
  Settings settings(request, options, words);
  std::vector<Segment> segments;
  bool is_users = false;
  for (Step& step : steps) {
    is_users |= step.kind == Step::kUserPipeline;
    Flags needed = settings.For(step, is_users);
    if (segments.empty() || segments.back().settings != needed ||
        MustSplit(segments.back().steps.back(), step))
      segments.push_back({std::move(needed), {}});
    segments.back().steps.push_back(std::move(step));
  }
  return segments;
}

}  // namespace spvpass
