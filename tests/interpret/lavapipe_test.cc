// The interpreter's results against lavapipe's, on the oracle's programs.
#include <cstdlib>
#include <iostream>

#include "tests/interpret/job.h"
#include "tests/interpret/pairs.h"
#include "tests/oracle/faults.h"
#include "tests/oracle/generator/interface.h"
#include "tests/oracle/program.h"
#include "tests/oracle/shrink.h"

namespace oracle {
namespace {

int Asked(const char* variable, int usual) {
  const char* asked = std::getenv(variable);
  return asked != nullptr ? std::stoi(asked) : usual;
}

std::string BytesOf(const Words& module) {
  return {reinterpret_cast<const char*>(module.data()), module.size() * sizeof module[0]};
}

Driver AskedDriver() {
  const char* manifest = std::getenv("INTERPRET_ICD");
  return {manifest != nullptr ? manifest : LAVAPIPE_MANIFEST};
}

uint32_t SubgroupSize(Runner& runner) {
  const char* source = R"(#version 450
      #extension GL_KHR_shader_subgroup_basic : require
      layout(binding = 0) buffer B { uint size; };
      void main() { size = gl_SubgroupSize; })";
  const Job job = {Stage::kCompute, {{0}}, {{0, 0, BufferKind::kStorage}}};
  return runner.Run(CompileGlsl(source, Stage::kCompute, 1).module, job).buffers.at(0).at(0);
}

class Lavapipe : public testing::Test {
 protected:
  // Empty if the two agree. Nothing if glslang's module is invalid or does not run, or if it
  // samples.
  std::optional<std::string> Disagreement(const Program& program) {
    const Compiled compiled = Compile(program);
    EXPECT_FALSE(compiled.module.empty()) << compiled.log;
    if (!Validate(compiled.module, program.vulkan_minor).empty()) return std::nullopt;
    std::optional<Outcome> ours = Interpret(compiled.module, program.job, subgroup_size_);
    if (!ours) return std::nullopt;
    if (ours->error.empty()) ClearZeroSigns(ours->buffers);
    const Outcome theirs = Observe(runner_, program, compiled.module);
    if (theirs.error.empty()) return FirstDifference(theirs, *ours);
    std::cout << "left out, as " << theirs.error << "\n";
    return std::nullopt;
  }

  std::string Shrunk(const Program& program) {
    if (Asked("INTERPRET_SHRINK", 1) == 0) return "";
    return Shrink(
               program,
               [&](const Program& smaller) { return !Disagreement(smaller).value_or("").empty(); })
        .source;
  }

  void ExpectAgreement(Profile profile, int usual_count) {
    const int first = Asked("INTERPRET_FIRST_SEED", 0);
    const int wanted = Asked("INTERPRET_PROGRAMS", usual_count);
    int compared = 0;
    int tried = 0;
    for (; compared < wanted && tried < 2 * wanted; tried++) {
      const Program program = GenerateProgram(first + tried, Floats::kDyadic, profile);
      const std::optional<std::string> difference = Disagreement(program);
      compared += difference.has_value();
      EXPECT_EQ(difference.value_or(""), "")
          << "seed " << first + tried << SourceExtension(program) << "\n"
          << Shrunk(program);
    }
    std::cout << "compared " << compared << " of " << tried << "\n";
    EXPECT_EQ(compared, wanted);
  }

  Runner runner_{AskedDriver()};
  const uint32_t subgroup_size_ = SubgroupSize(runner_);
};

TEST_F(Lavapipe, GivesTheSameResults) { ExpectAgreement(Profile::kFull, 8); }

TEST_F(Lavapipe, GivesTheSameResultsOnGraphicsPrograms) { ExpectAgreement(Profile::kGraphics, 16); }

// Lavapipe gets the first of these wrong by itself, and the second shows the sign of abs(-0.0).
TEST_F(Lavapipe, AgreesOnSpecialisedSelectionsAndZeros) {
  for (const int seed : {381, 439}) EXPECT_EQ(Disagreement(GenerateProgram(seed)), "");
}

TEST_F(Lavapipe, ShowsFewFaultsThatEquivMisses) {
  const int wanted = Asked("INTERPRET_FAULTS", 10);
  Random random(1);
  int shown = 0;
  int caught = 0;
  for (uint64_t seed = 0; shown < wanted && seed < 10U * wanted; seed++) {
    const Program program = GenerateProgram(seed);
    const Words module = Compile(program).module;
    const Outcome expected = Observe(runner_, program, module);
    for (const auto& [fault, name] : kFaults) {
      const std::optional<Words> faulty = PlantFault(module, fault, random);
      if (!expected.error.empty() || !faulty) continue;
      if (!Validate(*faulty, program.vulkan_minor).empty()) continue;
      const Outcome actual = Observe(runner_, program, *faulty);
      if (!actual.error.empty() || FirstDifference(expected, actual).empty()) continue;
      const equiv_report report = pairs::Compare(BytesOf(module), BytesOf(*faulty));
      shown++;
      caught += report.verdict == EQUIV_DIFFERENT;
      if (report.verdict == EQUIV_DIFFERENT) continue;
      std::cout << "missed " << name << " in seed " << seed << " after " << report.compared_runs
                << " of " << report.runs << " runs. " << report.text << "\n";
    }
  }
  std::cout << "caught " << caught << " of " << shown << "\n";
  EXPECT_GE(shown, wanted);
  EXPECT_GE(caught * 10, shown * 9);
}

}  // namespace
}  // namespace oracle
