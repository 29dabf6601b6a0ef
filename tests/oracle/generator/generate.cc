// A whole program: its types, globals, functions and main. What it computes is mixed into `hash`,
// a word per invocation that ends in a buffer.
#include <algorithm>

#include "tests/oracle/generator/constants.h"
#include "tests/oracle/generator/expressions.h"
#include "tests/oracle/generator/features.h"
#include "tests/oracle/generator/interface.h"
#include "tests/oracle/generator/stages.h"
#include "tests/oracle/generator/statements.h"
#include "tests/oracle/process.h"

namespace oracle {
namespace {

// Sizes count scalar operations, roughly. The driver's time to compile a program follows them.
constexpr int kFunctionBudget = 110;
constexpr int kLongProgramLines = 2000;
constexpr int kMainBudget = 650;
constexpr int kSmallMainBudget = 300;
constexpr int kLargestAggregate = 12;

constexpr char kPreamble[] = R"(#version 460
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_EXT_control_flow_attributes : require
#extension GL_EXT_null_initializer : require
)";

// naga has no integers narrower than 32 bits.
void ChoosePortableFeatures(State& state) {
  state.text = kPreamble;
  state.barriers = state.stays_in_main = state.random.Percent(10);
  state.index_cycles = state.random.Percent(50);
  state.header_loads = state.random.Percent(50);
  state.scalars = {&kInt, &kInt, &kUint, &kUint, &kFloat};
  if (!state.random.Percent(25)) return;
  for (const Scalar& scalar : kUnusualScalars) {
    if (scalar.family != kFloats && scalar.bits == 64) state.scalars.push_back(&scalar);
  }
}

void ChooseStage(State& state) {
  Random& random = state.random;
  if (random.Percent(30)) {
    state.stage = Stage::kFragment;
    state.kill = random.Pick({"discard", "discard", "demote", "terminateInvocation"});
    state.Line("#extension GL_EXT_demote_to_helper_invocation : require");
    state.Line("#extension GL_EXT_terminate_invocation : require");
  } else {
    state.barriers = state.stays_in_main = random.Percent(25);
  }
}

void ChooseFeatures(State& state, Profile profile) {
  Random& random = state.random;
  state.text = kPreamble;
  profile == Profile::kGraphics ? ChooseGraphicsFeatures(state) : ChooseStage(state);
  state.precise = random.Percent(state.floats == Floats::kArbitrary ? 60 : 20);
  state.scalars = {&kInt, &kInt, &kUint, &kUint, &kFloat};
  if (state.floats == Floats::kArbitrary) state.scalars.insert(state.scalars.end(), 4, &kFloat);
  for (const Scalar& scalar : kUnusualScalars) {
    const bool is_half = scalar.family == kFloats && scalar.bits == 16;
    if (is_half && state.floats == Floats::kArbitrary) continue;
    if (random.Percent(14)) state.scalars.insert(state.scalars.end(), 2, &scalar);
  }
}

const Type* WriteStruct(State& state) {
  std::vector<const Type*> members;
  std::string fields;
  for (int i = 0, count = state.random.Between(1, 4); i < count; i++) {
    members.push_back(state.random.Pick(state.palette));
    fields += Cat({members.back()->name, " m", std::to_string(i), "; "});
  }
  const std::string name = state.NewName("S");
  state.Line(Cat({"struct ", name, " { ", fields, "};"}));
  return state.types.Struct(name, members);
}

const Type* MakeAggregate(State& state) {
  Random& random = state.random;
  const int kind = random.Below(5);
  if (kind < 2 && !state.precise) return WriteStruct(state);
  const int count = random.Between(2, 4);
  if (kind < 4) return state.types.Array(random.Pick(state.palette), count);
  return state.types.Matrix(kFloat, count, random.Between(2, 3));
}

void ChooseTypes(State& state) {
  Random& random = state.random;
  state.palette.push_back(state.types.Basic(kBool, random.Pick({1, 1, 2, 3})));
  for (const Scalar* scalar : state.scalars) {
    state.palette.push_back(state.types.Basic(*scalar, random.Pick({1, 1, 1, 2, 3, 4})));
  }
  for (int i = random.Between(1, 4); i > 0; i--) {
    const Type* type = MakeAggregate(state);
    if (type->Scalars() <= kLargestAggregate) state.palette.insert(state.palette.end(), 2, type);
  }
}

Variable WriteGlobal(State& state, bool is_constant) {
  const Type* type = state.random.Pick(state.palette);
  const std::string name = state.NewName(is_constant ? "table" : "global");
  if (is_constant) type = state.types.Array(type, state.random.Between(2, 4));
  // A null initialiser stays on the variable; any other becomes a store in main.
  const bool is_null = !is_constant && state.random.Percent(50);
  state.Line(Cat({is_constant ? "const " : "", type->name, " ", name, " = ",
                  is_null ? "{}" : Constant(state, type), ";"}));
  return {name, type, !is_constant, is_constant ? 4 : 8};
}

// Brings the parameters into scope, and returns the statements that define the `out` ones.
std::string WriteSignature(State& state) {
  constexpr const char* kDirections[] = {"", "out ", "inout "};
  Random& random = state.random;
  Function& function = state.current;
  Strings declarations;
  std::string definitions;
  for (int i = random.Between(function.pure ? 1 : 0, 3); i > 0; i--) {
    const Type* type = random.Pick(state.palette);
    const std::string name = state.NewName("p");
    const auto direction =
        random.Pick({Parameter::kIn, Parameter::kIn, Parameter::kInOut, Parameter::kOut});
    // glslang passes a const parameter by value, and any other by pointer.
    const bool by_value = direction == Parameter::kIn && random.Percent(40);
    declarations.push_back(
        Cat({by_value ? "const " : kDirections[direction], type->name, " ", name}));
    if (direction == Parameter::kOut)
      definitions += Cat({" ", name, " = ", Constant(state, type), ";"});
    function.parameters.push_back({direction, type});
    state.variables.push_back({name, type, !by_value, 20});
  }
  state.Line(Cat({function.result != nullptr ? function.result->name : "void", " ", function.name,
                  "(", Join(declarations, ", "), ") {"}));
  return definitions;
}

void WriteFinalReturn(State& state) {
  if (state.current.result == nullptr) return;
  if (state.random.Percent(75)) return state.Line(ReturnStatement(state) + kKeepMark);
  state.Line(Cat({"if (", Condition(state), ") { ", ReturnStatement(state), " } else { ",
                  ReturnStatement(state), " }", kKeepMark}));
}

void ChooseResult(State& state) {
  Function& function = state.current;
  function.pure = state.random.Percent(25);
  if (function.pure) {
    function.result = state.types.Basic(state.random.Percent(50) ? kInt : kUint);
    auto& scope = state.variables;
    scope.erase(
        std::remove_if(scope.begin(), scope.end(), [](auto& each) { return each.writable; }),
        scope.end());
  } else if (state.random.Percent(70)) {
    function.result = state.random.Pick(state.palette);
  }
}

// A second function with the same text, or with one constant changed.
void WriteTwin(State& state, std::string text) {
  Function twin = state.current;
  twin.name = state.NewName("f");
  text.replace(text.find(state.current.name + "("), state.current.name.size(), twin.name);
  const size_t constant = text.find("hash * 31u");
  if (constant != std::string::npos && state.random.Percent(40)) text.insert(constant, "3u * ");
  state.text += text;
  state.functions.push_back(twin);
}

void WriteFunction(State& state) {
  const std::vector<Variable> globals = state.variables;
  state.current = {state.NewName("f")};
  state.budget = state.random.Between(kFunctionBudget / 4, kFunctionBudget);
  ChooseResult(state);
  const size_t first_own = state.variables.size();
  // A global that only this function uses still keeps its value from call to call.
  if (!state.current.pure && state.random.Percent(35)) {
    state.variables.push_back(WriteGlobal(state, false));
    state.variables.back().weight = 40;
  }
  const size_t start = state.text.size();
  const std::string definitions = WriteSignature(state);
  state.depth++;
  if (!definitions.empty()) state.Line(definitions.substr(1) + kKeepMark);
  if (state.current.pure) {
    state.Line(Cat({"uint hash = pushed.u;", kKeepMark}));
    WriteDeclaration(state, state.current.result);
  }
  WriteStatements(state, 6);
  WriteHashOfVariables(state, first_own);
  WriteFinalReturn(state);
  state.depth--;
  state.Line("}");
  state.variables = globals;
  state.functions.push_back(state.current);
  if (state.random.Percent(15)) WriteTwin(state, state.text.substr(start));
}

// A derivative needs its whole quad, demoted invocations included, so it must stay where it is.
void WriteDerivative(State& state) {
  state.Line("float height = float(lanes.of[ID].m0.x & 15u);");
  if (state.kill == std::string_view("demote")) state.Line("if (ID % 7u == 2u) demote;");
  state.Line("float slope = dFdxFine(height) + dFdyFine(height);");
  state.Line("if (ID % 3u == 0u) hash += uint(int(slope));");
}

// Gives the functions that nothing calls yet what they need, and calls them.
void WriteRemainingCalls(State& state) {
  for (size_t i = state.functions.size(); i-- > 0;) {
    if (state.functions[i].calls > 0) continue;
    for (const Parameter& parameter : state.functions[i].parameters) {
      if (parameter.direction != Parameter::kIn) WriteDeclaration(state, parameter.type);
    }
    WriteCall(state);
    WriteStatements(state, 1);
  }
}

bool IsLong(const State& state) {
  return std::count(state.text.begin(), state.text.end(), '\n') >= kLongProgramLines;
}

void WriteMain(State& state, size_t first_global, Profile profile) {
  state.current = {"main"};
  const int budget = state.portable || state.features != 0 ? kSmallMainBudget : kMainBudget;
  state.budget = state.random.Between(budget / 2, budget);
  state.uniform = true;
  state.Line((state.features & kReconverges) != 0 ? "void main() [[maximally_reconverges]] {"
                                                  : "void main() {");
  state.depth++;
  state.Line(Cat({"hash = (ID + pushed.u) * 2654435761u >> 7;", kKeepMark}));
  WriteStagePrologue(state);
  if (state.stage == Stage::kFragment && state.features == 0) {
    if (state.random.Percent(30)) WriteDerivative(state);
  } else if (state.barriers) {
    state.Line(Cat({kOwnTile, " = ID;", kKeepMark}));
  }
  for (int i = 0; i < 2; i++) WriteDeclaration(state, state.random.Pick(state.palette));
  if (state.portable) WriteShortLoops(state);
  if (state.features != 0) WriteFeatureUse(state);
  WriteStatements(state, 2);
  WriteRemainingCalls(state);
  WriteStatements(state, 16);
  while (profile == Profile::kLongMain && !IsLong(state)) {
    state.budget = state.current.size + budget;
    WriteStatements(state, 16);
  }
  for (int i = 0; state.features != 0 && i < 2; i++) WriteFeatureUse(state);
  WriteHashOfVariables(state, first_global);
  WriteStageEpilogue(state);
  state.Line(kPublishHash);
  state.depth--;
  state.Line("}");
}

}  // namespace

Program GenerateProgram(uint64_t seed, Floats floats, Profile profile) {
  State state(seed, floats, profile);
  Program program;
  program.floats = floats;
  // For later versions glslang writes instructions that naga lacks, such as OpCopyLogical.
  program.vulkan_minor = state.vulkan_minor = state.random.Below(state.portable ? 2 : 4);
  state.portable ? ChoosePortableFeatures(state) : ChooseFeatures(state, profile);
  program.job = WriteInterface(state);
  state.text += HelperFunctions(state);
  state.Line("uint hash;");
  ChooseTypes(state);
  if (state.barriers) state.variables.push_back({kOwnTile, state.types.Basic(kUint), true, 8});
  const size_t first_global = state.variables.size();
  for (int i = state.random.Between(0, 3); i > 0; i--) {
    state.variables.push_back(WriteGlobal(state, state.random.Percent(35)));
  }
  for (int i = state.random.Between(0, state.portable ? 1 : 3); i > 0; i--) WriteFunction(state);
  while (profile == Profile::kLong && !IsLong(state)) WriteFunction(state);
  WriteMain(state, first_global, profile);
  program.source = state.text;
  return program;
}

}  // namespace oracle
