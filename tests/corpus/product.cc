// Each call gets a heap of its own, as each module does on the command line.
#include "tests/corpus/product.h"

#include <filesystem>
#include <stdexcept>

#include "tests/corpus/modules.h"
#include "tests/support/guarded_heap.h"

extern "C" {
#include "core/cli/yaml/record_write.h"
#include "core/host/codec/assemble.h"
#include "core/host/codec/disassemble.h"
#include "core/host/interpret/interpret.h"
#include "core/host/pipeline/fuzzing.h"
#include "core/host/pipeline/plan.h"
#include "core/host/validate/validate.h"
}

namespace corpus {

struct Product::State {
  std::vector<std::string> flags;  // without their dashes
  validate_options options = validate_defaults();
  MessageLog log;
  std::unique_ptr<pipeline, void (*)(pipeline*)> loaded = {nullptr, pipeline_free};
  bool checked = false;
  bool skips_finishers = false;

  pipeline_job JobFor(heap* h, const Words& words) {
    pipeline_job job = {};
    job.heap = h;
    job.bytes = words.data();
    job.size = words.size() * sizeof(uint32_t);
    job.sink = &log;
    job.checked = checked;
    job.skips_finishers = skips_finishers;
    return job;
  }

  std::vector<const binding*> Kinds() const {
    std::vector<const binding*> kinds;
    for (uint32_t i = 0; i < plan_of(loaded.get())->bindings.count; i++) {
      const binding* b = plan_of(loaded.get())->bindings.items[i];
      if (b->target->kind == EXPORT_TRANSFORMATION) kinds.push_back(b);
    }
    return kinds;
  }

  // Null if the module is invalid.
  const ir_module* Lift(GuardedHeap& h, const Words& words) {
    const ir_module* ir = nullptr;
    h.Run([&] {
      binary b;
      if (binary_decode(&b, &h, words.data(), words.size(), nullptr, &log)) {
        ir = validate_and_lift(&b, &options, &log);
      }
    });
    return ir;
  }
};

Product::Product(const Target& target) : state_(std::make_unique<State>()) {
  state_->options.env = environment_named(target.env.c_str());
  if (!state_->options.env) throw std::runtime_error("unknown target environment " + target.env);
  for (const std::string& flag : target.flags) {
    if (flag.rfind("--", 0) != 0 || !validate_set_flag(&state_->options, &flag[2], nullptr)) {
      throw std::runtime_error("unknown validator flag " + flag);
    }
    state_->flags.push_back(flag.substr(2));
  }
}

Product::~Product() = default;

bool Product::Assemble(const std::string& text, bool keep_numeric_ids, Words* out) {
  GuardedHeap h;
  assemble_options options = {};
  options.environment = state_->options.env;
  options.preserve_numeric_ids = keep_numeric_ids;
  assembly result = {};
  bool ok = false;
  h.Run([&] { ok = assemble(&result, &h, text.data(), text.size(), &options, &state_->log); });
  if (ok) out->assign(result.words.items, result.words.items + result.words.count);
  return ok;
}

bool Product::Disassemble(const Words& words, bool friendly_names, std::string* out) {
  GuardedHeap h;
  disassemble_options options = {};
  options.raw_id = !friendly_names;
  text result = {&h, nullptr, 0, 0};
  bool ok = false;
  h.Run([&] {
    binary b;
    if (!binary_decode(&b, &h, words.data(), words.size(), nullptr, &state_->log)) return;
    disassemble(&result, &b, &options);
    ok = true;
  });
  *out = text_string(&result);
  return ok;
}

bool Product::Validate(const Words& words) {
  GuardedHeap h;
  return state_->Lift(h, words) != nullptr;
}

bool Product::Prepare(const Recipe& recipe) {
  std::vector<pipeline_override> overrides = {
      {OVERRIDE_SETTING, "target-env", state_->options.env->name}};
  if (!recipe.verify.empty()) overrides.push_back({OVERRIDE_SETTING, "verify", &recipe.verify[0]});
  if (!recipe.floats.empty()) overrides.push_back({OVERRIDE_SETTING, "float", &recipe.floats[0]});
  for (const std::string& flag : state_->flags) {
    overrides.push_back({OVERRIDE_VALIDATE, flag.c_str(), "true"});
  }
  if (!recipe.donors.empty())
    overrides.push_back({OVERRIDE_OPTION, "fuzz.donors", &recipe.donors[0]});
  if (!recipe.record.empty()) overrides.push_back({OVERRIDE_RECORD, "record", &recipe.record[0]});
  std::string installation = StagedTree();
  pipeline_config config = {};
  config.installation = installation.c_str();
  if (!recipe.plugin_path.empty()) config.plugin_path = recipe.plugin_path.c_str();
  config.overrides = overrides.data();
  config.override_count = overrides.size();

  std::vector<pipeline_entry> entries(recipe.passes.size());
  for (size_t i = 0; i < entries.size(); i++) entries[i].name = recipe.passes[i].c_str();
  if (!recipe.lacks.empty()) {
    const std::string steps =
        recipe.pipeline.empty() ? Join(recipe.passes, ", ") : "include: '" + recipe.pipeline + "'";
    const std::string yaml =
        "target: {lacks: [" + Join(recipe.lacks, ", ") + "]}\npasses: [" + steps + "]";
    state_->loaded.reset(
        pipeline_load_text(yaml.data(), yaml.size(), nullptr, &config, &state_->log));
  } else if (recipe.pipeline.empty()) {
    state_->loaded.reset(
        pipeline_load_entries(entries.data(), entries.size(), &config, &state_->log));
  } else {
    state_->loaded.reset(pipeline_load(recipe.pipeline.c_str(), &config, &state_->log));
  }
  state_->checked = recipe.checked;
  state_->skips_finishers = recipe.skips_finishers;
  return state_->loaded != nullptr;
}

bool Product::Optimize(const Words& words, Words* out) {
  GuardedHeap h;
  pipeline_job job = state_->JobFor(&h, words);
  pipeline_result result = {};
  if (!pipeline_run(state_->loaded.get(), &job, &result)) return false;
  out->assign(result.words, result.words + result.word_count);
  return true;
}

bool Product::Fuzz(const Words& words, unsigned variant, Fuzzed* out) {
  GuardedHeap h;
  pipeline_job job = state_->JobFor(&h, words);
  fuzz_run run = {};
  run.variant = variant;
  pipeline_result result = {};
  if (!pipeline_fuzz(state_->loaded.get(), &job, &run, &result)) return false;
  text record = {&h, nullptr, 0, 0};
  h.Run([&] { record_format(&run.record, &record); });
  *out = {{result.words, result.words + result.word_count}, text_string(&record), {}, {}};
  for (const binding* kind : state_->Kinds()) {
    out->applied.push_back(run.tallies ? run.tallies[kind->index].applied : 0);
    out->invalid.push_back(run.tallies ? run.tallies[kind->index].invalid : 0);
  }
  return true;
}

std::vector<std::string> Product::Kinds() const {
  std::vector<std::string> names;
  for (const binding* kind : state_->Kinds()) names.emplace_back(kind->action.name);
  return names;
}

Verdict Product::Compare(const Words& original, const Words& changed, std::string* reason,
                         bool fast_floats) {
  GuardedHeap h;
  const ir_module* a = state_->Lift(h, original);
  const ir_module* b = state_->Lift(h, changed);
  if (!a || !b) return Verdict::kNone;
  equiv_options options = {};
  options.fast_floats = fast_floats;
  equiv_report report;
  interpret_equiv(a, b, &options, &report);
  *reason = report.text;
  if (report.verdict == EQUIV_SAME) return Verdict::kSame;
  return report.verdict == EQUIV_DIFFERENT ? Verdict::kDifferent : Verdict::kUndecided;
}

const std::string& Product::messages() const { return state_->log.lines; }

std::string StagedTree() {
  // Programs are built in bazel-bin/tests/PACKAGE.
  std::filesystem::path program = std::filesystem::read_symlink("/proc/self/exe");
  return program.parent_path().parent_path().parent_path() / "stage";
}

std::vector<std::string> InstalledPasses() {
  std::vector<std::string> passes;
  for (const std::string& line :
       Split(ReadFile(StagedTree() + "/lib/spvpass/passes.index"), '\n')) {
    passes.push_back(line.substr(0, line.find(' ')));
  }
  return passes;
}

}  // namespace corpus
