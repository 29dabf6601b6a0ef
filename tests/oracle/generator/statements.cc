// Every kind of statement but loops. What must stay together when a program is shrunk is one line.
#include "tests/oracle/generator/statements.h"

#include <utility>

#include "tests/oracle/generator/constants.h"
#include "tests/oracle/generator/expressions.h"
#include "tests/oracle/generator/features.h"
#include "tests/oracle/generator/interface.h"

namespace oracle {
namespace {

constexpr int kDeepestNesting = 4;
constexpr int kHashedLeaves = 4;

std::string Value(State& state, const Type* type) {
  return Expression(state, type, state.random.Pick({1, 1, 2, 2, 3}));
}

std::string UintValue(State& state) { return Expression(state, state.types.Basic(kUint), 1); }

void CollectLeaves(const Variable& whole, std::vector<Variable>& leaves) {
  if (whole.type->IsBasic()) return leaves.push_back(whole);
  for (int i = 0; i < whole.type->Count(); i++) {
    const std::string index = std::to_string(i);
    const std::string step = whole.type->kind == Type::kStruct ? ".m" + index : "[" + index + "]";
    CollectLeaves({whole.text + step, whole.type->parts[i], false}, leaves);
  }
}

void WriteHash(State& state, const Variable& value) {
  std::vector<Variable> leaves;
  CollectLeaves(value, leaves);
  while (leaves.size() > kHashedLeaves) {
    leaves.erase(leaves.begin() + state.random.Below(leaves.size()));
  }
  for (const Variable& leaf : leaves) {
    state.Line(Cat({"hash = hash * 31u + ", Digest(state, leaf.text, leaf.type), ";"}));
  }
}

// Something writable, or a part of it.
Variable Target(State& state) {
  Random& random = state.random;
  const Variable whole = random.PickWeighted(
      state.variables, [](const Variable& each) { return each.writable ? each.weight : 0; });
  const Type* type = whole.type;
  while (type->kind != Type::kScalar && random.Percent(type->IsBasic() ? 45 : 70)) {
    type = type->kind == Type::kVector
               ? state.types.Basic(*type->scalar, random.Between(1, type->Width() - 1))
               : random.Pick(type->parts);
  }
  state.current.size += type->Scalars();
  return {PartOf(state, whole, type, true), type, true};
}

// Leaves the variable undefined at first, then defines all of it on every path.
std::string LateInitialiser(State& state, const Variable& variable) {
  const Type* type = variable.type;
  if (type->kind == Type::kScalar || type->kind == Type::kStruct || state.random.Percent(30)) {
    return Cat({"; if (", Condition(state), ") ", variable.text, " = ", Expression(state, type, 1),
                "; else ", variable.text, " = ", Expression(state, type, 0)});
  }
  std::string text;
  for (int i = type->Count() - 1; i >= 0; i--) {
    text += Cat({"; ", variable.text, "[", std::to_string(i),
                 "] = ", Expression(state, type->parts[i], 0)});
  }
  return text;
}

void WriteAnyDeclaration(State& state) {
  WriteDeclaration(state, state.random.Pick(state.palette));
}

void WriteAssignment(State& state) {
  const Variable target = Target(state);
  const bool compound = target.type->Is(kInts) && state.random.Percent(50);
  if (compound && state.random.Percent(15)) {
    return state.Line(target.text + state.random.Pick({"++;", "--;"}));
  }
  const char* assign = compound ? state.random.Pick({" += ", " -= ", " ^= ", " += "}) : " = ";
  std::string value = Value(state, target.type);
  if (value == target.text) value = Value(state, target.type);
  state.Line(Cat({target.text, assign, value, ";"}));
}

// Stores and loads that look redundant, around a statement that may make them matter.
void WriteRedundantAccess(State& state) {
  const Variable target = Target(state);
  const Variable saved = {state.NewName("saved"), target.type, true};
  const auto store = [&] {
    state.Line(Cat({target.text, " = ", Expression(state, target.type, 1), ";"}));
  };
  if (state.random.Percent(50)) {
    store();
    WriteStatements(state, 1);
    return state.random.Percent(50) ? store() : WriteHash(state, target);
  }
  state.Line(Cat({saved.type->name, " ", saved.text, " = ", target.text, ";"}));
  state.random.Percent(50) ? store() : WriteStatements(state, 1);
  if (state.random.Percent(50)) state.Line(Cat({target.text, " = ", saved.text, ";"}));
  state.variables.push_back(saved);
}

// One word of the lane buffer, reached through both of its bindings in turn.
void WriteAliasedAccess(State& state) {
  const std::string element = std::to_string(state.random.Below(4));
  std::string first = Cat({kLane, ".m2[", element, "]"});
  std::string second = AliasOfLaneArray(element + "u");
  if (state.random.Percent(50)) first.swap(second);
  state.Line(Cat({first, " = ", UintValue(state), ";"}));
  state.Line(Cat({second, state.random.Pick({" = ", " += "}), UintValue(state), ";"}));
  state.Line(Cat({"hash = hash * 31u + ", first, ";"}));
  if (state.random.Percent(40)) state.Line(Cat({first, " = ", UintValue(state), ";"}));
}

void WriteAtomic(State& state) {
  Random& random = state.random;
  if (random.Percent(30)) {
    // Invocations share these words, so each has one commutative operation and is never read.
    const char* call = random.Pick({"atomicAdd(lanes.totals[0], ", "atomicXor(lanes.totals[1], ",
                                    "atomicMax(lanes.totals[2], "});
    return state.Line(Cat({call, UintValue(state), ");"}));
  }
  const bool is_signed = random.Percent(40);
  const Type* type = state.types.Basic(is_signed ? kInt : kUint);
  const std::string name =
      random.Pick({"Add", "And", "Or", "Xor", "Min", "Max", "Exchange", "CompSwap"});
  const std::string word =
      Cat({kLane, is_signed ? ".m1[" : ".m2[", std::to_string(random.Below(4)), "]"});
  const std::string call =
      Cat({"atomic", name, "(", word, ", ", name == "CompSwap" ? word + ", " : "",
           Expression(state, type, 1), ")"});
  state.Line(random.Percent(60) ? Cat({"hash = hash * 31u + uint(", call, ");"}) : call + ";");
}

// Between two barriers each invocation uses a neighbour's word of shared memory.
void WriteExchange(State& state) {
  const std::string neighbour = Cat(
      {"tile[(gl_LocalInvocationIndex + ", std::to_string(state.random.Between(1, 7)), "u) % 8u]"});
  const std::string access =
      state.random.Percent(50) ? neighbour + " ^= hash" : "hash = hash * 31u + " + neighbour;
  state.Line(Cat({kOwnTile, " = ", UintValue(state), ";"}));
  state.Line(Cat({"barrier(); ", access, "; memoryBarrierShared(); barrier();"}));
  state.Line(Cat({"hash = hash * 31u + ", kOwnTile, ";"}));
}

void WriteTwoResultBuiltin(State& state) {
  const std::string name = state.NewName("pair");
  const char* call = state.random.Pick({"uaddCarry", "usubBorrow", "umulExtended"});
  const std::string operands = Cat({call, "(", UintValue(state), ", ", UintValue(state), ", "});
  const std::string both =
      call[1] == 'm' ? Cat({operands, name, ".x, "}) : Cat({name, ".x = ", operands});
  state.Line(Cat({"uvec2 ", name, "; ", both, name, ".y);"}));
  state.variables.push_back({name, state.types.Basic(kUint, 2), true});
}

// True for few invocations, so that most go on to the rest of the program.
std::string RareCondition(State& state) {
  return Cat(
      {"(", UintValue(state), " + hash) % ", state.random.Pick({"5u", "7u", "11u"}), " == 1u"});
}

bool CanReturn(const State& state) { return state.current.name != "main" || !state.stays_in_main; }

// Empty when there is nowhere to go.
std::string Jump(State& state, bool may_leave_main) {
  std::vector<std::string> jumps;
  if (state.can_break) jumps.insert(jumps.end(), 2, "break;");
  if (state.loops > 0) jumps.insert(jumps.end(), 2, "continue;");
  if (CanReturn(state) && (may_leave_main || state.current.name != "main")) jumps.emplace_back();
  if (jumps.empty()) return "";
  const std::string jump = state.random.Pick(jumps);
  return jump.empty() ? ReturnStatement(state) : jump;
}

void WriteGuardedJump(State& state) {
  const std::string jump = Jump(state, true);
  if (jump.empty()) return WriteAssignment(state);
  const bool rare = state.current.name == "main" || state.random.Percent(50);
  state.Line(Cat({"if (", rare ? RareCondition(state) : Condition(state), ") { ", jump, " }"}));
}

void WriteKill(State& state) {
  const char* publish = state.random.Percent(70) ? kPublishHash : "";
  state.Line(Cat({"if (", RareCondition(state), ") { ", publish, " ", state.kill, "; }"}));
}

void WriteIf(State& state) {
  const char* hint = state.random.Pick({"", "", "", "", "[[flatten]] ", "[[dont_flatten]] "});
  const bool uniform = std::exchange(state.uniform, false);
  state.Line(Cat({hint, "if (", Condition(state), ") {"}));
  WriteBlock(state, 20);
  if (state.random.Percent(50)) {
    state.Line("} else {");
    WriteBlock(state, 10);
  }
  state.Line("}");
  state.uniform = uniform;
}

void WriteCase(State& state, const std::string& labels) {
  state.Line(labels + " {");
  WriteBlock(state, 15);
  // naga gets some cases wrong that fall through.
  state.Line(state.portable || state.random.Percent(55) ? "} break;" : "}");
}

void WriteSwitch(State& state) {
  Random& random = state.random;
  const Type* type = state.types.Basic(random.Percent(50) ? kInt : kUint);
  const int base = random.Pick({0, 0, -2, INT32_MAX - 3});
  std::vector<std::string> labels;
  for (int i = 0; i < 4; i++) {
    const std::string label = Cat({"case ", Splat(type, base + i), ":"});
    labels.insert(labels.begin() + random.Below(labels.size() + 1), label);
  }
  labels.resize(random.Between(1, 4));
  if (random.Percent(70)) labels[random.Below(labels.size())] = "default:";
  const bool could_break = std::exchange(state.can_break, true);
  const bool uniform = std::exchange(state.uniform, false);
  const char* salt = random.Percent(80) ? "(hash >> 3)" : "0";
  state.Line(Cat({"switch (((", Expression(state, type, 1), " + ", type->name, "(", salt, ")) & ",
                  Splat(type, 3), ") + ", Splat(type, base), ") {"}));
  for (size_t i = 0; i < labels.size(); i++) {
    const bool shared = i + 1 < labels.size() && random.Percent(25);
    WriteCase(state, shared ? labels[i] + " " + labels[i + 1] : labels[i]);
    if (shared) i++;
  }
  state.Line("}");
  state.can_break = could_break;
  state.uniform = uniform;
}

// A value that goes straight into the hash, so that no later store hides a wrong one.
void WriteHashedValue(State& state) {
  const Scalar* scalar = state.random.Pick(state.scalars);
  const Type* type = state.types.Basic(*scalar, state.random.Pick({1, 1, 1, 2}));
  WriteHash(state, {Value(state, type), type, false});
}

enum Need {
  kNothing = 0,
  kNesting = 1,
  kMemory = 2,
  kKilling = 4,
  kBarriers = 8,
  kPortableProfile = 16,
  kFullProfile = 32,
  kFeatures = 64,
  kSwitches = 128,
  kAtomicResults = 256,
};

constexpr struct Kind {
  void (*write)(State&);
  int weight;
  int needs;
} kKinds[] = {
    {WriteAnyDeclaration, 14, kNothing},
    {WriteAssignment, 26, kNothing},
    {WriteRedundantAccess, 7, kNothing},
    {WriteCall, 9, kNothing},
    {WriteGuardedJump, 7, kNothing},
    {WriteTwoResultBuiltin, 1, kFullProfile},
    {WriteIf, 12, kNesting},
    {WriteLoop, 14, kNesting},
    {WriteSwitch, 5, kNesting | kSwitches},
    {WriteAliasedAccess, 2, kMemory},
    {WriteAtomic, 3, kMemory | kFullProfile | kAtomicResults},
    {WriteKill, 7, kMemory | kKilling},
    {WriteExchange, 16, kBarriers},
    {WriteShortLoops, 20, kNesting | kPortableProfile},
    {WriteHashedValue, 30, kPortableProfile},
    {WriteFeatureUse, 45, kMemory | kFeatures},
};

}  // namespace

std::string Condition(State& state) {
  std::string condition = Expression(state, state.types.Basic(kBool), state.random.Between(1, 2));
  if (state.random.Percent(40)) return condition;
  const std::string bit = Splat(state.types.Basic(kUint), 1 << state.random.Below(12));
  return Cat({condition, " != ((hash & ", bit, ") == 0u)"});
}

std::string ReturnStatement(State& state) {
  const Type* type = state.current.result;
  if (type == nullptr) {
    return state.current.name == "main" ? Cat({kPublishHash, " return;"}) : "return;";
  }
  std::string value = Expression(state, type, 1);
  // A pure function's hash is its own, and counts only through the result.
  if (state.current.pure) value = Cat({"(", value, " ^ ", type->name, "(hash))"});
  return Cat({"return ", value, ";"});
}

void WriteDeclaration(State& state, const Type* type) {
  Random& random = state.random;
  const Variable variable = {state.NewName("v"), type, true, 16};
  const char* qualifier =
      state.precise && type->Is(kFloats) && random.Percent(70) ? "precise " : "";
  const int form = random.Below(100);
  std::string initialiser;
  if (form < 20) {
    initialiser = " = " + Constant(state, type);
  } else if (form < 32) {
    initialiser = LateInitialiser(state, variable);
  } else if (form < 36) {
    initialiser = " = {}";
  } else {
    initialiser = " = " + Value(state, type);
  }
  state.Line(Cat({qualifier, type->name, " ", variable.text, initialiser, ";"}));
  state.variables.push_back(variable);
}

void WriteCall(State& state) {
  const std::optional<Variable> call = Call(state, nullptr);
  if (!call) return WriteAssignment(state);
  if (call->type == nullptr || state.random.Percent(10)) return state.Line(call->text + ";");
  const Variable result = {state.NewName("v"), call->type, true};
  state.Line(Cat({result.type->name, " ", result.text, " = ", call->text, ";"}));
  state.variables.push_back(result);
}

void WriteHashOfVariables(State& state, size_t first) {
  for (size_t i = first; i < state.variables.size(); i++) {
    const Variable variable = state.variables[i];
    if (variable.writable && state.random.Percent(92)) WriteHash(state, variable);
  }
}

void WriteStatements(State& state, int count) {
  for (int i = 0; i < count && (i == 0 || state.current.size < state.budget); i++) {
    const bool has_room = state.depth <= kDeepestNesting && state.current.size < state.budget;
    const int available =
        (has_room ? kNesting : 0) | (state.current.pure ? 0 : kMemory) |
        (state.kill != nullptr ? kKilling : 0) | (state.barriers && state.uniform ? kBarriers : 0) |
        (state.portable ? kPortableProfile : kFullProfile) | (state.features != 0 ? kFeatures : 0) |
        ((state.features & kReconverges) != 0 ? 0 : kSwitches) |
        ((state.features & kHelpers) != 0 ? 0 : kAtomicResults);
    const Kind& kind = state.random.PickWeighted(
        kKinds, [&](const Kind& each) { return (each.needs & ~available) == 0 ? each.weight : 0; });
    state.current.size += 4;
    kind.write(state);
  }
}

void WriteBlock(State& state, int jump_percent) {
  const size_t outer = state.variables.size();
  state.depth++;
  // A trace of the path taken, which no later store can hide.
  if (state.random.Percent(50)) state.Line(Cat({"hash += ", UintValue(state), " | 1u;"}));
  WriteStatements(state, state.random.Between(1, 3));
  WriteHashOfVariables(state, outer);
  if (state.random.Percent(jump_percent)) {
    const std::string jump = Jump(state, false);
    if (!jump.empty()) state.Line(jump);
  }
  state.depth--;
  state.variables.resize(outer);
}

}  // namespace oracle
