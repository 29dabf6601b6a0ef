// Checks spvpass against SPIRV-Tools on a folder of modules. See docs/contributing/testing.md.
#include <random>
#include <set>
#include <stdexcept>

#include "tests/corpus/fuzz.h"
#include "tests/corpus/isolate.h"
#include "tests/corpus/peer.h"
#include "tests/corpus/report.h"
#include "tests/oracle/cross.h"

namespace corpus {
namespace {

struct Options {
  Selection selection;
  Isolation isolation;
  Checks checks;
  Recipe recipe;
  SizeLimits limits;
  std::string passes;
  unsigned random = 0;
  unsigned fuzz = 0;
  bool sizes = false;

  bool has_recipe() const { return random || !passes.empty() || !recipe.pipeline.empty(); }
};

Options ParseOptions(int argc, char** argv) {
  Options o;
  std::vector<Flag> flags = {
      {"--verdicts", &o.checks.verdicts, "the validator agrees with the manifest or spirv-val"},
      {"--round-trip", &o.checks.round_trip, "no passes, the writer, dis and as change nothing"},
      {"--passes", &o.passes, "A,B: these passes give output that spirv-val accepts"},
      {"--pipeline", &o.recipe.pipeline, "NAME or PATH: so does this pipeline"},
      {"--random", &o.random, "N: so do N random orders of --passes (default: all installed)"},
      {"--fuzz", &o.fuzz, "N: N variants are valid and replay, and every kind occurs"},
      {"--donors", &o.recipe.donors, "FOLDER: the donors for --fuzz"},
      {"--plugin-path", &o.recipe.plugin_path, "FOLDER: where else to look for plugins"},
      {"--checked", &o.recipe.checked, "run in checked mode"},
      {"--verify", &o.recipe.verify, "MODE: none, end, each or semantic"},
      {"--loads", &o.checks.loads, "no more local loads are left than spirv-opt leaves"},
      {"--names", &o.checks.names, "as much interface is kept, with names, as spirv-opt keeps"},
      {"--equiv", &o.checks.equiv, "the interpreter finds no difference from the input"},
      {"--spirv-cross", &o.checks.cross, "it converts the output, and its GLSL does the same"},
      {"--naga", &o.checks.naga, "it accepts the output if it accepts the input"},
      {"--layouts", &o.checks.layouts, "no block's layout changes"},
      {"--lacks", &o.checks.lacks, "N: with N lists of lacked instructions, no pass adds one"},
      {"--float", &o.recipe.floats, "MODE: exact, relaxed or fast"},
      {"--sizes", &o.sizes, "compare instructions and bytes with the manifest"},
      {"--max-instructions", &o.limits.instructions, "RATIO: limit their geometric mean"},
      {"--max-worse", &o.limits.worse, "SHARE: limit the modules with over 5% more instructions"},
      {"--max-bytes", &o.limits.bytes, "RATIO: limit the total bytes"},
      {"--worst", &o.limits.listed, "N: list that many of the worst modules (default: 10)"},
      {"--keep", &o.checks.keep, "FOLDER: write each output there, as NAME.spv"},
      {"--jobs", &o.isolation.workers, "N: worker processes (default: 1)"},
      {"--timeout", &o.isolation.cpu_seconds, "SECONDS: of CPU time a module (default: 120)"},
  };
  for (const Flag& flag : o.selection.Flags()) flags.push_back(flag);
  o.selection.folder = ParseCommandLine(argc, argv, "corpus FOLDER CHECK... [OPTION...]", flags);
  o.recipe.passes = Split(o.passes, ',');
  o.sizes |= o.limits.instructions >= 0 || o.limits.worse >= 0 || o.limits.bytes >= 0;
  if (o.fuzz && (o.random || !o.passes.empty() || o.sizes || o.checks.verdicts ||
                 o.checks.round_trip || o.checks.need_output())) {
    throw std::runtime_error("--fuzz excludes the other checks");
  }
  if (o.fuzz && o.recipe.pipeline.empty()) o.recipe.pipeline = "fuzz";
  if (!o.recipe.pipeline.empty() && (o.random || !o.passes.empty())) {
    throw std::runtime_error("--pipeline excludes --passes and --random");
  }
  if (!o.has_recipe() && (o.sizes || o.checks.need_output())) {
    throw std::runtime_error("there is no output without --passes or --pipeline");
  }
  if (!o.has_recipe() && !o.checks.verdicts && !o.checks.round_trip) {
    throw std::runtime_error("name a check; see --help");
  }
  if (o.checks.cross && !oracle::HasSpirvCross())
    throw std::runtime_error(oracle::kInstallSpirvCross);
  return o;
}

struct Job {
  const Module* module;
  Recipe recipe;
};

// The installed passes that need no option.
std::vector<std::string> UsablePasses(const Target& target, Recipe recipe) {
  // These are meant to fail on a module that they cannot do their job for.
  const std::set<std::string> refusing = {"analyze-live-input",
                                          "descriptor-array-scalar-replacement",
                                          "descriptor-scalar-replacement",
                                          "descriptor-composite-scalar-replacement",
                                          "graphics-robust-access",
                                          "split-combined-image-sampler"};
  std::vector<std::string> usable;
  for (const std::string& pass : InstalledPasses()) {
    if (refusing.count(pass)) continue;
    recipe.passes = {pass};
    Product product(target);
    if (product.Prepare(recipe)) {
      usable.push_back(pass);
    } else if (product.messages().find(", not a pass") == std::string::npos) {
      // The index names checks and transformations too.
      printf("left out, as it does not load without options: %s\n", pass.c_str());
    }
  }
  return usable;
}

std::vector<const Module*> ValidModules(const std::vector<Module>& modules) {
  std::vector<const Module*> valid;
  for (const Module& module : modules) {
    if (module.valid ? *module.valid : Peer(module.target).Validate(LoadWords(module))) {
      valid.push_back(&module);
    }
  }
  return valid;
}

std::vector<Job> RandomJobs(const std::vector<Module>& modules, const Options& o) {
  std::vector<const Module*> valid = ValidModules(modules);
  std::vector<std::string> pool = o.recipe.passes;
  if (pool.empty()) pool = UsablePasses(modules[0].target, o.recipe);
  if (valid.empty() || pool.empty()) throw std::runtime_error("no valid module, or no pass");
  constexpr unsigned kLongestOrder = 24;
  std::mt19937 random(o.selection.seed);
  std::vector<Job> jobs;
  while (jobs.size() < o.random) {
    Job job = {valid[random() % valid.size()], o.recipe};
    job.recipe.passes.resize(1 + random() % kLongestOrder);
    for (std::string& pass : job.recipe.passes) pass = pool[random() % pool.size()];
    jobs.push_back(job);
  }
  return jobs;
}

std::vector<Job> PlanJobs(const std::vector<Module>& modules, const Options& o) {
  if (o.has_recipe()) {
    Product product(modules[0].target);
    if (!product.Prepare(o.recipe)) throw std::runtime_error(product.messages());
  }
  if (o.random) return RandomJobs(modules, o);
  std::vector<Job> jobs;
  for (const Module& module : modules) jobs.push_back({&module, o.recipe});
  return jobs;
}

std::vector<Result> RunJobs(const std::vector<Job>& jobs, const Options& o) {
  SharedArray<Outcome> outcomes(jobs.size());
  auto run = [&](size_t i) {
    CheckModule(*jobs[i].module, o.checks, o.has_recipe() ? &jobs[i].recipe : nullptr, outcomes[i]);
  };
  auto died = [&](size_t i, const std::string& how) {
    const char* name = jobs[i].module->name.c_str();
    outcomes[i].checked = true;
    if (outcomes[i].in_peer) {
      printf("note %s: spirv-opt %s\n", name, how.c_str());
      return;
    }
    outcomes[i].failed = true;
    std::string recipe = o.has_recipe() ? ", with " + DescribeRecipe(jobs[i].recipe) : "";
    printf("FAIL %s: %s%s\n", name, how.c_str(), recipe.c_str());
  };
  RunIsolated(jobs.size(), o.isolation, run, died);
  std::vector<Result> results;
  for (size_t i = 0; i < jobs.size(); i++) results.push_back({jobs[i].module, outcomes[i]});
  return results;
}

bool Check(const Options& o) {
  std::vector<Module> modules = ListModules(o.selection);
  if (o.fuzz) return CheckVariants(ValidModules(modules), o.fuzz, o.recipe, o.isolation);
  std::vector<Result> results = RunJobs(PlanJobs(modules, o), o);
  bool ok = true;
  if (o.checks.loads) ok &= ReportLoads(results);
  if (o.checks.names) ok &= ReportNames(results, o.limits.listed);
  if (o.checks.equiv) ok &= ReportVerdicts(results);
  if (o.checks.cross) ok &= ReportCross(results);
  if (o.checks.naga) ok &= ReportNaga(results);
  if (o.sizes) ok &= ReportSizes(results, o.limits);
  size_t checked = 0;
  size_t failed = 0;
  for (const Result& result : results) {
    checked += result.outcome.checked;
    failed += result.outcome.failed;
  }
  printf("checked %zu, of which %zu failed; left out %zu invalid inputs\n", checked, failed,
         results.size() - checked);
  return ok && checked > 0 && failed == 0;
}

}  // namespace
}  // namespace corpus

int main(int argc, char** argv) try {
  return corpus::Check(corpus::ParseOptions(argc, argv)) ? 0 : 1;
} catch (const std::exception& error) {
  fprintf(stderr, "error: %s\n", error.what());
  return 2;
}
