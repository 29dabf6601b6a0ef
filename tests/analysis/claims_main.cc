// Checks the analyses against the interpreter, on many generated programs and a folder of modules.
#include "tests/analysis/claims.h"
#include "tests/analysis/programs.h"
#include "tests/analysis/shader.h"
#include "tests/corpus/modules.h"
#include "tests/corpus/product.h"
#include "tests/oracle/program.h"

namespace {

struct Totals {
  std::map<std::string, uint64_t> checked;
  unsigned modules = 0, run = 0, failed = 0;
};

void Check(const std::string& name, const Words& module, const corpus::Target& target,
           unsigned runs, Totals& totals) {
  Verdicts verdicts;
  CheckInEachForm(module, runs, verdicts, target);
  for (const auto& [analysis, count] : verdicts.checked) totals.checked[analysis] += count;
  totals.modules++;
  totals.run += verdicts.runs > 0;
  const std::string& failure = verdicts.first_failure;
  if (failure.empty()) return;
  // Only the first comes with its module.
  size_t length = totals.failed++ ? failure.find('\n') : failure.size();
  printf("FAIL %s: %s\n", name.c_str(), failure.substr(0, length).c_str());
}

}  // namespace

int main(int argc, char** argv) try {
  corpus::Selection selection;
  unsigned programs = 100, runs = 4;
  std::vector<corpus::Flag> flags = selection.Flags();
  flags.push_back(
      {"--programs", &programs, "N: programs of each of the two generators (default: 100)"});
  flags.push_back({"--runs", &runs, "N: sets of inputs for each form of a module (default: 4)"});
  selection.folder = corpus::ParseCommandLine(argc, argv, "claims FOLDER [OPTION...]", flags);
  Totals totals;
  for (uint64_t seed = selection.seed; seed < selection.seed + programs; seed++) {
    Check("divergent program " + std::to_string(seed), CompileShader(GenerateDivergentShader(seed)),
          kVulkan, runs, totals);
    oracle::Floats floats = seed % 2 ? oracle::Floats::kArbitrary : oracle::Floats::kDyadic;
    Check("general program " + std::to_string(seed),
          oracle::Compile(oracle::GenerateProgram(seed, floats)).module, kVulkan, runs, totals);
  }
  for (const corpus::Module& module : corpus::ListModules(selection)) {
    Words words = corpus::LoadWords(module);
    if (corpus::Product(module.target).Validate(words)) {
      Check(module.name, words, module.target, runs, totals);
    }
  }
  printf("%u modules, of which %u ran and %u had a false claim\n", totals.modules, totals.run,
         totals.failed);
  for (const auto& [analysis, count] : totals.checked) {
    printf("%12llu checks of %s\n", static_cast<unsigned long long>(count), analysis.c_str());
  }
  return totals.failed || !totals.run || testing::Test::HasFailure();
} catch (const std::exception& error) {
  fprintf(stderr, "error: %s\n", error.what());
  return 2;
}
