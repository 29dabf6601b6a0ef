// How the cost of each analysis grows with its input. docs/benchmarks.md gives the method.
#include <cmath>
#include <ctime>

#include "tests/analysis/shader.h"
#include "tests/corpus/modules.h"

namespace {

// Each asks about one instruction.
using Question = void (*)(spvp_module* m, spvp_inst inst);

void AskRanges(spvp_module* m, spvp_inst inst) { spvp_int_range_at(m, inst, inst); }

void AskUniformity(spvp_module* m, spvp_inst inst) {
  spvp_is_uniform_at(m, inst, inst, SpvScopeSubgroup);
  spvp_is_uniform_flow(m, inst, SpvScopeSubgroup);
}

void AskLoops(spvp_module* m, spvp_inst inst) {
  spvp_induction_of(m, inst);
  if (spvp_opcode(m, inst) == SpvOpLoopMerge) spvp_max_trips(m, spvp_parent(m, inst));
}

// As a peephole pass does, it asks and then edits.
template <Question ask>
void WhileEditing(spvp_module* m, spvp_inst inst) {
  ask(m, inst);
  if (!spvp_has_trait(m, inst, SPVP_TRAIT_COMMUTATIVE)) return;
  spvp_inst first = spvp_argument(m, inst, 0), second = spvp_argument(m, inst, 1);
  uint32_t at = spvp_operand_count(m, inst) - 2;
  spvp_set_operand(m, inst, at, second);
  spvp_set_operand(m, inst, at + 1, first);
}

const std::pair<const char*, Question> kWorkloads[] = {
    {"ranges", AskRanges},
    {"ranges+edits", WhileEditing<AskRanges>},
    {"uniform", AskUniformity},
    {"uniform+edits", WhileEditing<AskUniformity>},
    {"loops", AskLoops},
    {"post-dom", [](spvp_module* m,
                    spvp_inst inst) { spvp_get_post_dominators(m, spvp_function_of(m, inst)); }},
    {"liveness",
     [](spvp_module* m, spvp_inst inst) { spvp_live_scalars(spvp_get_liveness(m), inst); }}};

void AskAboutAll(spvp_module* m, Question ask) {
  spvp_foreach_function (m, function) {
    spvp_foreach_inst (m, function, inst) ask(m, inst);
  }
}

// The least CPU time of some rounds, each on a module with no analysis cached.
double Seconds(const std::string& assembly, Question ask, unsigned rounds) {
  double least = INFINITY;
  while (rounds--) {
    TestModule t(assembly, false);
    if (!t.m) throw std::runtime_error(t.errors);
    pass_outcome outcome = t.Run([&] {
      clock_t start = clock();
      AskAboutAll(t.m, ask);
      least = std::min(least, static_cast<double>(clock() - start) / CLOCKS_PER_SEC);
    });
    if (outcome == PASS_FAILED) throw std::runtime_error(t.errors);
  }
  return least;
}

void PrintRow(const std::string& name, const Words& small, const Words& large, unsigned rounds) {
  std::string texts[] = {AssemblyAfter(small, {"ssa-rewrite"}),
                         AssemblyAfter(large, {"ssa-rewrite"})};
  printf("%-12s %6.1f", name.c_str(), static_cast<double>(large.size()) / small.size());
  for (const auto& [workload, ask] : kWorkloads) {
    double first = Seconds(texts[0], ask, rounds);
    printf(" %13.1f", Seconds(texts[1], ask, rounds) / first);
  }
  printf("\n");
}

}  // namespace

int main(int argc, char** argv) try {
  corpus::Selection selection;
  unsigned rounds = 5;
  std::vector<corpus::Flag> flags = selection.Flags();
  flags.push_back({"--repeat", &rounds, "N: rounds, of which the fastest counts (default: 5)"});
  selection.folder = corpus::ParseCommandLine(argc, argv, "analyses FOLDER [OPTION...]", flags);
  std::vector<corpus::Module> modules = corpus::ListModules(selection);
  if (!rounds) throw std::runtime_error("--repeat must be at least 1");
  if (modules.empty() || modules.size() % 2) {
    throw std::runtime_error(
        "the folder must hold pairs of modules, such as ifs-1.spv and ifs-10.spv");
  }
  printf("%-12s %6s", "growth of", "bytes");
  for (const auto& [workload, ask] : kWorkloads) printf(" %13s", workload);
  printf("\n");
  for (size_t i = 0; i < modules.size(); i += 2) {
    PrintRow(modules[i].name, corpus::LoadWords(modules[i]), corpus::LoadWords(modules[i + 1]),
             rounds);
  }
  return testing::Test::HasFailure();
} catch (const std::exception& error) {
  fprintf(stderr, "error: %s\n", error.what());
  return 2;
}
