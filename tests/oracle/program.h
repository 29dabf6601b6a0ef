// Seeded GLSL programs that terminate and have no undefined behaviour, with inputs to run them on.
#ifndef TESTS_ORACLE_PROGRAM_H_
#define TESTS_ORACLE_PROGRAM_H_

#include <string>
#include <vector>

#include "tests/oracle/glsl.h"
#include "tests/oracle/job.h"
#include "tests/oracle/runner.h"

namespace oracle {

enum class Floats {
  kDyadic,     // Small multiples of 1/4: no step rounds, so every relaxed rewrite gives the same.
  kArbitrary,  // Steps round, so only an optimiser that changes no bit gives the same.
  kUnknown,    // Someone wrote the program. Its buffers are compared as they are.
};

enum class Profile {
  kFull,
  kLong,      // The same, but with functions of 2,000 lines in all.
  kLongMain,  // The same, but nearly all of those lines are in `main`.
  // Smaller compute shaders that naga and SPIRV-Cross translate rightly. They are rich in what sets
  // off those programs' faults: short loops in a row, and casts between signed and unsigned.
  kPortable,
  // Smaller programs of five stages, with images, derivatives, subgroups and relaxed precision.
  kGraphics,
};

// Ends a line without which the program would be undefined or endless.
constexpr char kKeepMark[] = "  // keep";

// The source has one statement a line, indented by depth.
struct Program {
  std::string source;
  int vulkan_minor = 0;
  Floats floats = Floats::kDyadic;
  Job job = {};
};

// The same seed gives the same program on any machine.
Program GenerateProgram(uint64_t seed, Floats floats = Floats::kDyadic,
                        Profile profile = Profile::kFull);

inline std::string SourceExtension(const Program& program) {
  return std::string(".") + StageName(ModelOf(program.job.stage));
}

Compiled Compile(const Program& program, DebugInfo debug = DebugInfo::kNone);

// Runs a module that should behave as the program does. Outcomes can be compared word for word.
Outcome Observe(Runner& runner, const Program& program, const Words& module);

// Says where two outcomes first differ; empty when they do not.
std::string FirstDifference(const Outcome& expected, const Outcome& actual);

}  // namespace oracle

#endif  // TESTS_ORACLE_PROGRAM_H_
