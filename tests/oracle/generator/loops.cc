// Loops of many shapes. Each ends after a few trips, as its body cannot write its counter.
#include <utility>

#include "tests/oracle/generator/constants.h"
#include "tests/oracle/generator/expressions.h"
#include "tests/oracle/generator/statements.h"

namespace oracle {
namespace {

struct Loop {
  Variable counter;
  std::string start;
  std::string test;
  std::string step;
};

const Type* CounterType(State& state) {
  return state.types.Basic(*state.random.PickWeighted(
      state.scalars, [](const Scalar* each) { return (each->family & kInts) != 0 ? 1 : 0; }));
}

// A counter that moves by a constant between constants, often at an edge of its type.
Loop LinearLoop(State& state, const std::string& name) {
  Random& random = state.random;
  const Type* type = CounterType(state);
  const uint64_t sign = uint64_t{1} << (type->scalar->bits - 1);
  const uint64_t least = type->Is(kSigned) ? sign : 0;
  const int trips = random.Pick({0, 1, 1, 2, 2, 2, 3, 3, 3, 4, 4, 5});
  const int stride = random.Pick({1, 1, 1, 2, 3});
  const int span = trips * stride;
  // The counter stays within [low, low + span], which never crosses the point where it wraps.
  const uint64_t middle = (least ^ sign) - 2;
  const auto low = random.Pick<uint64_t>({0, 0, 1, 3, least, middle, least - 1 - span});
  const bool up = random.Percent(65);
  const auto at = [&](int offset) {
    return IntegerLiteral(*type->scalar, low + (up ? offset : span - offset));
  };
  const int form = random.Below(trips == 0 ? 3 : 5);
  const bool inclusive = form >= 3;
  const int slack = trips == 0 ? 0 : random.Below(stride);
  const std::string bound = at(span - slack - (inclusive ? 1 : 0));
  const char* equal = inclusive ? "= " : " ";
  std::string test = random.Percent(75) ? Cat({name, up ? " <" : " >", equal, bound})
                                        : Cat({bound, up ? " >" : " <", equal, name});
  if (form == 0) test = Cat({name, " != ", at(span)});
  return {{name, type, false}, at(0), test, Cat({name, up ? " += " : " -= ", Splat(type, stride)})};
}

// Counters that multiply, shift or wrap around.
Loop UnusualLoop(State& state, const std::string& name) {
  constexpr struct {
    const Scalar* scalar;
    const char *start, *test, *step;
  } kShapes[] = {{&kInt, "1", " < 9", " *= 2"},       {&kUint, "11u", " != 0u", " >>= 1"},
                 {&kUint, "2u", " < 3u", "--"},       {&kUint, "4294967294u", " != 1u", "++"},
                 {&kInt, "2147483645", " > 0", "++"}, {&kInt, "-20", " < 0", " /= 3"},
                 {&kUint, "1u", " != 0u", " <<= 11"}, {&kFloat, "0.5", " < 2.0", " += 0.5"},
                 {&kInt, "0", " == 0", "++"},         {&kInt, "0", " < spec_trips", "++"}};
  const auto shape = state.random.Pick(kShapes);
  return {{name, state.types.Basic(*shape.scalar), false},
          shape.start,
          name + shape.test,
          name + shape.step};
}

Loop DynamicLoop(State& state, const std::string& name) {
  const Type* type = state.types.Basic(kInt);
  const std::string limit = Cat({"(", Expression(state, type, 1), " & 3)"});
  if (state.random.Percent(50)) return {{name, type, false}, limit, name + " >= 0", name + "--"};
  return {{name, type, false}, "0", name + " <= " + limit, name + "++"};
}

// A call or a store that runs with the step, in the loop's continue construct.
std::string ExtraStep(State& state) {
  if (state.random.Percent(55)) return "";
  if (const auto call = Call(state, nullptr)) return ", " + call->text;
  return Cat({", hash += ", Expression(state, state.types.Basic(kUint), 1)});
}

void WriteBody(State& state) {
  state.loops++;
  const bool could_break = std::exchange(state.can_break, true);
  const bool uniform = std::exchange(state.uniform, false);
  WriteBlock(state, 4);
  state.uniform = uniform;
  state.can_break = could_break;
  state.loops--;
}

void WriteFor(State& state, const Loop& loop, const char* hint) {
  const size_t outer = state.variables.size();
  state.variables.push_back(loop.counter);
  const std::string also = state.random.Percent(12) ? " && (" + Condition(state) + ")" : "";
  state.Line(Cat({hint, "for (", loop.counter.type->name, " ", loop.counter.text, " = ", loop.start,
                  "; ", loop.test, also, "; ", loop.step, ExtraStep(state), ") {"}));
  WriteBody(state);
  state.Line("}");
  state.variables.resize(outer);
}

// These leave the counter in scope, so that its last value can be used.
void WriteWhile(State& state, const Loop& loop, const char* hint) {
  state.Line(Cat({loop.counter.type->name, " ", loop.counter.text, " = ", loop.start, ";"}));
  state.variables.push_back(loop.counter);
  std::string close = "}";
  switch (state.random.Below(4)) {
    case 0:
      state.Line(Cat({hint, "for (; ", loop.test, "; ", loop.step, ") {"}));
      break;
    case 1:
      state.Line(Cat({hint, "while (", loop.test, ") { ", loop.step, ";"}));
      break;
    case 2:
      state.Line(Cat({hint, "while (true) { if (!(", loop.test, ")) break; ", loop.step, ";"}));
      break;
    default:
      state.Line(Cat({"if (", loop.test, ") ", hint, "do {"}));
      close = Cat({"} while (", loop.step, ExtraStep(state), ", ", loop.test, ");"});
  }
  WriteBody(state);
  state.Line(close);
}

}  // namespace

void WriteLoop(State& state) {
  Random& random = state.random;
  if (random.Percent(7)) {
    state.Line("do {");
    WriteBody(state);
    return state.Line("} while (false);");
  }
  const auto make = random.Pick({LinearLoop, LinearLoop, LinearLoop, UnusualLoop, DynamicLoop});
  Loop loop = make(state, state.NewName("i"));
  loop.counter.weight = 30;
  const char* hint = random.Pick({"[[unroll]] ", "[[unroll]] ", "", "", "[[dont_unroll]] "});
  const int size_before = state.current.size;
  (random.Percent(60) ? WriteFor : WriteWhile)(state, loop, hint);
  // The driver may unroll it too, and the time that it takes is what the budget bounds.
  state.current.size += (state.current.size - size_before) / 2;
}

}  // namespace oracle
