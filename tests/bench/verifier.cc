// Measures how many modules the verifier decides after a pipeline, and how long it takes.
// docs/benchmarks.md gives the method.
#include <sys/resource.h>

#include <algorithm>
#include <cstdio>
#include <ctime>
#include <stdexcept>

#include "tests/corpus/modules.h"
#include "tests/corpus/product.h"
#include "tests/oracle/program.h"

namespace corpus {
namespace {

struct Options {
  Selection selection;
  std::string pipeline = "performance";
  std::string floats;
  bool each_pass = false;
  unsigned generated = 0;
  std::string shape = "functions";
};

struct Tally {
  unsigned same = 0, different = 0, undecided = 0;
  std::vector<double> seconds;
};

double CpuSeconds() {
  timespec now;
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
  return static_cast<double>(now.tv_sec) + static_cast<double>(now.tv_nsec) * 1e-9;
}

// A pipeline fails on a difference, and says something only if it is undecided.
Verdict VerifyEachPass(Product& product, const Words& words, std::string* reason) {
  const size_t known = product.messages().size();
  Words optimised;
  const bool succeeded = product.Optimize(words, &optimised);
  *reason = product.messages().substr(known);
  if (!succeeded) return Verdict::kDifferent;
  return reason->find("semantic") == std::string::npos ? Verdict::kSame : Verdict::kUndecided;
}

void Measure(const Options& o, const std::string& name, const Target& target, const Words& words,
             Tally& tally) {
  Product product(target);
  Recipe recipe = {o.pipeline, {}, o.each_pass ? "semantic" : ""};
  recipe.floats = o.floats;
  if (!product.Validate(words)) return;
  Words optimised;
  if (!product.Prepare(recipe) || (!o.each_pass && !product.Optimize(words, &optimised))) {
    throw std::runtime_error(name + ": " + product.messages());
  }
  std::string reason;
  const double start = CpuSeconds();
  const Verdict verdict = o.each_pass
                              ? VerifyEachPass(product, words, &reason)
                              : product.Compare(words, optimised, &reason, o.floats == "fast");
  tally.seconds.push_back(CpuSeconds() - start);
  if (verdict == Verdict::kSame) {
    tally.same++;
    return;
  }
  const bool is_undecided = verdict == Verdict::kUndecided;
  (is_undecided ? tally.undecided : tally.different)++;
  printf("%s %s: %s\n", is_undecided ? "undecided" : "DIFFERENT", name.c_str(), reason.c_str());
}

void MeasureFolder(const Options& o, Tally& tally) {
  for (const Module& module : ListModules(o.selection)) {
    if (module.target.env.rfind("vulkan", 0) != 0 || !module.valid.value_or(true)) continue;
    Measure(o, module.name, module.target, LoadWords(module), tally);
  }
}

oracle::Profile ProfileOf(const std::string& shape) {
  if (shape == "functions") return oracle::Profile::kLong;
  if (shape == "main") return oracle::Profile::kLongMain;
  if (shape == "short") return oracle::Profile::kFull;
  throw std::runtime_error("--shape takes functions, main or short");
}

void MeasureGenerated(const Options& o, Tally& tally) {
  const oracle::Profile profile = ProfileOf(o.shape);
  for (uint64_t seed = o.selection.seed; seed < o.selection.seed + o.generated; seed++) {
    const oracle::Program program = oracle::GenerateProgram(seed, oracle::Floats::kDyadic, profile);
    Measure(o, "seed " + std::to_string(seed),
            {"vulkan1." + std::to_string(program.vulkan_minor), {}},
            oracle::Compile(program).module, tally);
  }
}

void Print(Tally& tally) {
  std::vector<double>& seconds = tally.seconds;
  if (seconds.empty()) throw std::runtime_error("there is no valid Vulkan module to measure");
  std::sort(seconds.begin(), seconds.end());
  rusage usage = {};
  getrusage(RUSAGE_SELF, &usage);
  printf("%zu modules: %u same (%.1f%%), %u different, %u undecided\n", seconds.size(), tally.same,
         100.0 * tally.same / static_cast<double>(seconds.size()), tally.different,
         tally.undecided);
  printf("CPU time: median %.1f ms, 90th percentile %.1f ms, longest %.1f s; peak memory %ld MB\n",
         1e3 * seconds[seconds.size() / 2], 1e3 * seconds[seconds.size() * 9 / 10], seconds.back(),
         usage.ru_maxrss / 1024);
}

bool Run(int argc, char** argv) {
  Options o;
  std::vector<Flag> flags = {
      {"--pipeline", &o.pipeline, "NAME: what changes the modules (default: performance)"},
      {"--float", &o.floats, "relaxed or fast: overrides the pipeline's"},
      {"--each-pass", &o.each_pass,
       "time the pipeline with `verify: semantic`, not one comparison"},
      {"--generated", &o.generated, "N: take that many generated programs in place of the folder"},
      {"--shape", &o.shape, "functions or main: what holds a program's 2,000 lines; or short"},
  };
  for (const Flag& flag : o.selection.Flags()) flags.push_back(flag);
  o.selection.folder = ParseCommandLine(argc, argv, "verifier FOLDER [OPTION...]", flags);
  Tally tally;
  o.generated != 0 ? MeasureGenerated(o, tally) : MeasureFolder(o, tally);
  Print(tally);
  return tally.different == 0;
}

}  // namespace
}  // namespace corpus

int main(int argc, char** argv) try {
  return corpus::Run(argc, argv) ? 0 : 1;
} catch (const std::exception& error) {
  fprintf(stderr, "error: %s\n", error.what());
  return 2;
}
