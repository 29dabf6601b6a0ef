// Sets SPIRV-Tools up as its command-line tools do.
#include "tests/corpus/peer.h"

#include <map>
#include <spirv-tools/optimizer.hpp>
#include <stdexcept>

namespace corpus {
namespace {

const std::map<std::string, spv_validator_limit> kLimits = {
    {"--max-access-chain-indexes", spv_validator_limit_max_access_chain_indexes},
    {"--max-control-flow-nesting-depth", spv_validator_limit_max_control_flow_nesting_depth},
    {"--max-function-args", spv_validator_limit_max_function_args},
    {"--max-global-variables", spv_validator_limit_max_global_variables},
    {"--max-id-bound", spv_validator_limit_max_id_bound},
    {"--max-local-variables", spv_validator_limit_max_local_variables},
    {"--max-struct-depth", spv_validator_limit_max_struct_depth},
    {"--max-struct-members", spv_validator_limit_max_struct_members},
    {"--max-switch-branches", spv_validator_limit_max_switch_branches},
};

void ApplyFlag(const std::string& flag, spv_validator_options options) {
  static const std::map<std::string, void (*)(spv_validator_options, bool)> setters = {
      {"--allow-localsizeid", spvValidatorOptionsSetAllowLocalSizeId},
      {"--allow-offset-texture-operand", spvValidatorOptionsSetAllowOffsetTextureOperand},
      {"--allow-vulkan-32-bit-bitwise", spvValidatorOptionsSetAllowVulkan32BitBitwise},
      {"--before-hlsl-legalization", spvValidatorOptionsSetBeforeHlslLegalization},
      {"--relax-block-layout", spvValidatorOptionsSetRelaxBlockLayout},
      {"--relax-logical-pointer", spvValidatorOptionsSetRelaxLogicalPointer},
      {"--relax-struct-store", spvValidatorOptionsSetRelaxStoreStruct},
      {"--scalar-block-layout", spvValidatorOptionsSetScalarBlockLayout},
      {"--skip-block-layout", spvValidatorOptionsSetSkipBlockLayout},
      {"--uniform-buffer-standard-layout", spvValidatorOptionsSetUniformBufferStandardLayout},
      {"--workgroup-scalar-block-layout", spvValidatorOptionsSetWorkgroupScalarBlockLayout},
  };
  auto setter = setters.find(flag);
  if (setter == setters.end()) throw std::runtime_error("unknown validator flag " + flag);
  setter->second(options, true);
}

spv_target_env ParseEnv(const std::string& name) {
  spv_target_env env = SPV_ENV_UNIVERSAL_1_0;
  if (!spvParseTargetEnv(name.c_str(), &env)) {
    throw std::runtime_error("unknown target environment " + name);
  }
  return env;
}

}  // namespace

struct Peer::State {
  explicit State(spv_target_env target_env) : env(target_env), tools(target_env) {}

  spv_target_env env;
  spvtools::SpirvTools tools;
  spvtools::ValidatorOptions options;
  std::unique_ptr<spvtools::Optimizer> optimizer;
  std::string messages;
  spvtools::MessageConsumer consumer = [this](spv_message_level_t, const char*,
                                              const spv_position_t&, const char* message) {
    messages += std::string(message) + "\n";
  };
};

Peer::Peer(const Target& target) : state_(std::make_unique<State>(ParseEnv(target.env))) {
  state_->tools.SetMessageConsumer(state_->consumer);
  for (size_t i = 0; i < target.flags.size(); i++) {
    auto limit = kLimits.find(target.flags[i]);
    if (limit != kLimits.end()) {
      state_->options.SetUniversalLimit(limit->second, std::stoul(target.flags.at(++i)));
    } else {
      ApplyFlag(target.flags[i], state_->options);
    }
  }
}

Peer::~Peer() = default;

bool Peer::Assemble(const std::string& text, Words* out) {
  return state_->tools.Assemble(text, out);
}

bool Peer::Validate(const Words& words) {
  return state_->tools.Validate(words.data(), words.size(), state_->options);
}

void Peer::Prepare(const std::vector<std::string>& flags) {
  state_->optimizer = std::make_unique<spvtools::Optimizer>(state_->env);
  state_->optimizer->SetMessageConsumer(state_->consumer);
  if (!state_->optimizer->RegisterPassesFromFlags(flags)) throw std::runtime_error(messages());
}

bool Peer::Optimize(const Words& words, Words* out) {
  return state_->optimizer->Run(words.data(), words.size(), out, state_->options,
                                /*skip_validation=*/false);
}

const std::string& Peer::messages() const { return state_->messages; }

}  // namespace corpus
