// What the parts of the generator share while they write one program.
#ifndef TESTS_ORACLE_GENERATOR_STATE_H_
#define TESTS_ORACLE_GENERATOR_STATE_H_

#include <string>
#include <string_view>
#include <vector>

#include "tests/oracle/generator/types.h"
#include "tests/oracle/program.h"
#include "tests/oracle/random.h"

namespace oracle {

// Anything in scope that has a value: a variable, a part of a buffer, an earlier expression.
struct Variable {
  std::string text;
  const Type* type;
  bool writable;
  int weight = 10;
};

struct Parameter {
  enum Direction { kIn, kOut, kInOut };
  Direction direction;
  const Type* type;
};

struct Function {
  std::string name;
  const Type* result = nullptr;  // Null for void.
  std::vector<Parameter> parameters = {};
  bool pure = false;  // It touches no global that can change.
  int size = 0;       // Of its body once inlined.
  int calls = 0;
};

// What a program of the graphics profile uses.
enum Feature {
  kImages = 1 << 0,
  kSampling = 1 << 1,
  kDerivatives = 1 << 2,
  kQuads = 1 << 3,  // A fragment shader has subgroup operations on quads.
  kSubgroups = 1 << 4,
  kReconverges = 1 << 5,  // Maximally. It then has no switch, in which even that promises little.
  kAtomics = 1 << 6,
  kPrecision = 1 << 7,
  // Demoted invocations run on beside their quads. An atomic would give them an undefined value,
  // which they might use as an index.
  kHelpers = 1 << 8,
  kFirstUnusedFeature = 1 << 9,
};

struct State {
  State(uint64_t seed, Floats mode, Profile profile)
      : random(seed), floats(mode), portable(profile == Profile::kPortable) {}

  // Unique throughout the program, so that removing a declaration never exposes another.
  std::string NewName(const char* stem) { return stem + std::to_string(names++); }
  void Line(const std::string& line) { text += std::string(2 * size_t(depth), ' ') + line + "\n"; }

  Random random;
  Floats floats;
  bool portable;
  Types types;
  int vulkan_minor = 0;
  Stage stage = Stage::kCompute;
  int features = 0;
  bool barriers = false;       // Then main does not nest them in branches.
  bool stays_in_main = false;  // It does not return early, as barriers and derivatives need.
  bool precise = false;  // Then no structs: glslang can trace `precise` through them for ever.
  const char* kill = nullptr;  // "discard", "demote" or "terminateInvocation", when it uses one.
  // Short loops have each of these in only some programs, so that one fault does not hide another.
  bool index_cycles = false;
  bool header_loads = false;

  // A program draws from few types, so that its values meet each other.
  std::vector<const Scalar*> scalars;
  std::vector<const Type*> palette;
  std::vector<Variable> variables;
  std::vector<Function> functions;

  Function current;
  int budget = 0;  // What `current.size` may reach.
  int depth = 0;
  int loops = 0;
  bool can_break = false;
  bool uniform = false;  // Every invocation of the workgroup gets here together.

  int names = 0;
  std::string text;
};

// Joins left to right, which keeps the random draws among the parts in one order.
inline std::string Cat(std::initializer_list<std::string_view> parts) {
  std::string text;
  for (const std::string_view part : parts) text += part;
  return text;
}

}  // namespace oracle

#endif  // TESTS_ORACLE_GENERATOR_STATE_H_
