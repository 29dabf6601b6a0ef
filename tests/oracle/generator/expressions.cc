// Expands the patterns of rules.cc, and finds variables, calls and constructors to fill them with.
#include "tests/oracle/generator/expressions.h"

#include <algorithm>
#include <map>

#include "tests/oracle/generator/constants.h"
#include "tests/oracle/generator/rules.h"
#include "tests/oracle/process.h"

namespace oracle {
namespace {

constexpr size_t kLongestRepeatedExpression = 90;

bool Applies(const State& state, const Rule& rule, const Type* type) {
  const int refused = (type->kind == Type::kScalar ? kVectorOnly : kScalarOnly) |
                      (type->scalar->bits != 32 ? k32BitOnly : 0) |
                      (type->scalar->bits == 16 ? kNotHalf : 0) |
                      (state.portable ? 0 : kPortableOnly) |
                      (state.floats == Floats::kDyadic ? kArbitraryOnly : kDyadicOnly);
  return type->Is(rule.families) && (rule.flags & refused) == 0;
}

std::string_view PickPattern(Random& random, std::string_view patterns) {
  constexpr std::string_view kSeparator = " ; ";
  std::vector<std::string_view> all;
  for (size_t end = 0; (end = patterns.find(kSeparator)) != std::string_view::npos;) {
    all.push_back(patterns.substr(0, end));
    patterns.remove_prefix(end + kSeparator.size());
  }
  all.push_back(patterns);
  return random.Pick(all);
}

const Scalar& OtherSignedness(const Scalar& scalar) {
  for (const Scalar& other : kUnusualScalars) {
    if (other.bits == scalar.bits && other.family == (kInts ^ scalar.family)) return other;
  }
  return scalar.family == kSigned ? kUint : kInt;
}

const Scalar& PickScalar(State& state, int families) {
  return *state.random.PickWeighted(state.scalars, [&](const Scalar* scalar) {
    return (scalar->family & families) != 0 ? 1 : 0;
  });
}

// Brings a float back into the range that patterns assume. A dyadic one wraps, as an integer would.
std::string Rebound(State& state, const std::string& value, const Type* type) {
  state.current.size += 3 * type->Width();
  if (state.floats == Floats::kArbitrary) return "moderate" + value;
  const Scalar& scalar = *type->scalar;
  const FloatGrid grid = GridOf(scalar);
  const int most = grid.limit * grid.steps;
  return Cat({"(", type->name, "((", state.types.Basic(kInt, type->Width())->name, "(", value,
              " * ", FloatLiteral(scalar, grid.steps), ") & ", std::to_string(2 * most - 1), ") - ",
              std::to_string(most), ") * ", FloatLiteral(scalar, 1.0 / grid.steps), ")"});
}

// Fills the holes of one pattern.
class Filler {
 public:
  Filler(State& state, const Type* type, int depth)
      : state_(state), type_(type), depth_(depth), other_width_(state.random.Between(2, 3)) {}

  std::string Fill(std::string_view pattern) {
    std::string text;
    for (size_t i = 0; i < pattern.size(); i++) {
      text += pattern[i] == '$' ? Hole(pattern[++i]) : std::string(1, pattern[i]);
    }
    return "(" + text + ")";
  }

 private:
  std::string Hole(char code) {
    const Scalar& scalar = *type_->scalar;
    const int width = type_->Width();
    switch (code) {
      case '$':
        return Operand(type_);
      case '@':
      case '&':
        return Repeated(code);
      case 'T':
        return type_->name;
      case 'O':
        return state_.types.Basic(OtherSignedness(scalar), width)->name;
      case 'F':
        return state_.types.Basic(kFloat, width)->name;
      case 's':
        return Operand(scalar, 1);
      case 'b':
        return Operand(kBool, 1);
      case 'i':
        return Operand(kInt, 1);
      case 'f':
        return Operand(kFloat, 1);
      case 'B':
        return Operand(kBool, width);
      case 'I':
        return Operand(kInt, width);
      case 'U':
        return Operand(kUint, width);
      case 'e':
        return Operand(PickScalar(state_, kInts), width);
      case 'r':
        return Operand(PickScalar(state_, kFloats), width);
      case 'w':
        return Operand(scalar, other_width_);
      case 'm':
        return Operand(state_.types.Matrix(scalar, other_width_, width));
      case '#':
        return Constant(state_, type_);
      default:
        return Splat(type_, Number(code));
    }
  }

  int64_t Number(char code) {
    Random& random = state_.random;
    const int bits = type_->scalar->bits;
    switch (code) {
      case 'p':
        return int64_t{1} << random.Below(type_->Is(kFloats) ? 3 : bits - 1);
      case 'd':
        return random.Pick({1, 2, 3, 5, 7, 8, 10, 100});
      case 'k':
        return random.Percent(20) ? bits - 1 : random.Below(bits);
      case 'n':
        return bits - 1;
      case 'x':
        return INT64_MAX >> (64 - bits);
      default:
        return code - '0';
    }
  }

  // Most operands are leaves, or a pattern with many holes would swamp its statement.
  std::string Operand(const Type* type) {
    return Expression(state_, type, state_.random.Percent(50) ? depth_ - 1 : 0);
  }
  std::string Operand(const Scalar& scalar, int width) {
    return Operand(state_.types.Basic(scalar, width));
  }

  std::string Repeated(char code) {
    auto& [text, size] = repeated_[code];
    if (text.empty()) {
      const int before = state_.current.size;
      text = Operand(type_);
      size = state_.current.size - before;
    } else {
      state_.current.size += size;
    }
    return text;
  }

  State& state_;
  const Type* type_;
  int depth_;
  int other_width_;
  std::map<char, std::pair<std::string, int>> repeated_;
};

std::string ApplyRule(State& state, const std::vector<Rule>& rules, const Type* type, int depth) {
  const Rule& rule = state.random.PickWeighted(
      rules, [&](const Rule& each) { return Applies(state, each, type) ? each.weight : 0; });
  std::string_view pattern = PickPattern(state.random, rule.patterns);
  // glslang folds the sign of a 64-bit constant to uninitialised memory, so two builds may differ.
  // The other profiles keep it, as their seeds must go on giving the same programs.
  if (state.features != 0 && pattern == "sign($$)" && type->Is(kSigned) &&
      type->scalar->bits != 32) {
    pattern = "abs($$)";
  }
  if (state.portable && (rule.flags & kPortableOnly) == 0 && !NagaTakes(pattern, type)) {
    return ApplyRule(state, rules, type, depth);
  }
  const std::string text = Filler(state, type, depth).Fill(pattern);
  state.current.size += 2 * type->Width();
  return (rule.flags & kGrows) != 0 ? Rebound(state, text, type) : text;
}

std::string Operation(State& state, const Type* type, int depth) {
  if (type->Is(kBools) && state.random.Percent(75)) {
    const Type* operands = state.types.Basic(PickScalar(state, kInts | kFloats), type->Width());
    return ApplyRule(state, ComparisonRules(), operands, depth);
  }
  if (type->Is(kInts) && state.random.Percent(6)) {
    // Through int, since a negative float has no unsigned value.
    const Type* source = state.types.Basic(PickScalar(state, kFloats), type->Width());
    return Cat({type->name, "(", state.types.Basic(kInt, type->Width())->name, "(",
                Expression(state, source, depth - 1), "))"});
  }
  return ApplyRule(state, ValueRules(), type, depth);
}

std::string Constructor(State& state, const Type* type, int depth) {
  Strings parts;
  for (int i = 0; i < type->Count();) {
    const bool mixed = type->kind == Type::kVector && state.random.Percent(35);
    const int width = mixed ? state.random.Between(1, type->Count() - i) : 1;
    const Type* part = mixed ? state.types.Basic(*type->scalar, width) : type->parts[i];
    parts.push_back(Expression(state, part, state.random.Percent(30) ? depth - 1 : 0));
    i += width;
  }
  return Cat({type->name, "(", Join(parts, ", "), ")"});
}

std::string Index(State& state, int count, bool dynamic) {
  if (!dynamic) return std::to_string(state.random.Below(count));
  state.current.size += 3 * count;
  const bool is_signed = state.random.Percent(40);
  std::string value = Expression(state, state.types.Basic(is_signed ? kInt : kUint), 0);
  // glslang writes invalid code for a constant indexed by a spec constant.
  if (value.find("spec_") != std::string::npos) value = is_signed ? "int(hash)" : "hash";
  if (!is_signed) return Cat({value, " % ", std::to_string(count), "u"});
  const std::string last = std::to_string(count - 1);
  return count == 3 ? Cat({"clamp(", value, ", 0, ", last, ")"}) : Cat({value, " & ", last});
}

std::string Swizzle(Random& random, int from, int to, bool for_writing) {
  std::string left = std::string("xyzw").substr(0, from);
  std::string text = ".";
  for (int i = 0; i < to; i++) {
    const int at = random.Below(left.size());
    text += left[at];
    if (for_writing) left.erase(at, 1);
  }
  return text;
}

std::string Leaf(State& state, const Type* type) {
  if (state.random.Percent(type->Is(kBools) ? 3 : 10)) return Constant(state, type);
  if (type->Is(kBools) && state.random.Percent(60)) return Operation(state, type, 0);
  if (auto place = Place(state, type, false)) return *place;
  if (type->kind != Type::kScalar) return Constructor(state, type, 0);
  if (type->Is(kInts)) {
    return Cat({type->name, "(", Leaf(state, state.types.Basic(kInt)), ")"});
  }
  if (type->Is(kBools)) return Operation(state, type, 0);
  const std::string source = Leaf(state, state.types.Basic(kFloat));
  const std::string converted = Cat({"(", type->name, "(", source, "))"});
  return type->scalar->bits == 16 ? Rebound(state, converted, type) : converted;
}

std::string Compound(State& state, const Type* type, int depth) {
  Random& random = state.random;
  if (random.Percent(25)) {
    if (auto call = Call(state, type)) return call->text;
  }
  if (type->kind != Type::kScalar && random.Percent(type->IsBasic() ? 25 : 40)) {
    return Constructor(state, type, depth);
  }
  if (type->IsBasic() && random.Percent(92)) return Operation(state, type, depth);
  const Type* whole = random.Pick(state.palette);
  if (whole != type && whole->Holds(type, false)) {
    return PartOf(state, {Expression(state, whole, depth - 1), whole, false}, type, false);
  }
  // glslang uses OpSelect on aggregates before SPIR-V 1.4 allows it: on arrays always, and on
  // others when the condition is a spec constant.
  const bool can_select = type->kind != Type::kArray || state.vulkan_minor >= 2;
  if (!can_select || random.Percent(60)) return Leaf(state, type);
  return Cat({"(", Leaf(state, state.types.Basic(kBool)), " == (hash % 3u == 0u) ? ",
              Leaf(state, type), " : ", Leaf(state, type), ")"});
}

bool CanCall(const State& state, const Function& callee) {
  if (state.current.pure && !callee.pure) return false;
  if (callee.calls > 0 && state.current.size + callee.size > state.budget) return false;
  return std::all_of(callee.parameters.begin(), callee.parameters.end(), [&](const auto& each) {
    return each.direction == Parameter::kIn ||
           std::any_of(state.variables.begin(), state.variables.end(), [&](const Variable& held) {
             return held.writable && held.type->Holds(each.type, true);
           });
  });
}

}  // namespace

std::string PartOf(State& state, const Variable& variable, const Type* type, bool for_writing) {
  Random& random = state.random;
  std::string text = variable.text;
  const Type* held = variable.type;
  while (held != type && held->kind != Type::kVector) {
    if (held->kind == Type::kStruct) {
      const auto& member = random.PickWeighted(
          held->parts, [&](const Type* part) { return part->Holds(type, for_writing) ? 1 : 0; });
      text += ".m" + std::to_string(&member - held->parts.data());
      held = member;
    } else {
      text += "[" + Index(state, held->Count(), random.Percent(20)) + "]";
      held = held->parts[0];
    }
  }
  if (held->kind != Type::kVector || (held == type && random.Percent(70))) return text;
  if (type->kind == Type::kScalar && random.Percent(8)) {
    return text + "[" + Index(state, held->Count(), true) + "]";
  }
  return text + Swizzle(random, held->Width(), type->Width(), for_writing);
}

std::optional<std::string> Place(State& state, const Type* type, bool for_writing) {
  const auto weight = [&](const Variable& each) {
    return (each.writable || !for_writing) && each.type->Holds(type, for_writing) ? each.weight : 0;
  };
  if (std::none_of(state.variables.begin(), state.variables.end(), weight)) return std::nullopt;
  state.current.size += type->Scalars();
  const Variable variable = state.random.PickWeighted(state.variables, weight);
  return PartOf(state, variable, type, for_writing);
}

std::optional<Variable> Call(State& state, const Type* result) {
  const auto weight = [&](const Function& each) {
    if ((result != nullptr && each.result != result) || !CanCall(state, each)) return 0;
    return each.calls == 0 ? 4 : 1;
  };
  if (std::none_of(state.functions.begin(), state.functions.end(), weight)) return std::nullopt;
  const Function* chosen = &state.random.PickWeighted(state.functions, weight);
  Function& callee = state.functions[chosen - state.functions.data()];
  callee.calls++;
  state.current.size += callee.size;
  Strings arguments;
  for (const Parameter& parameter : callee.parameters) {
    arguments.push_back(parameter.direction == Parameter::kIn
                            ? Expression(state, parameter.type, 0)
                            : Place(state, parameter.type, true).value());
  }
  return Variable{Cat({callee.name, "(", Join(arguments, ", "), ")"}), callee.result, false};
}

std::string Expression(State& state, const Type* type, int depth) {
  if (depth <= 0) return Leaf(state, type);
  const int size_before = state.current.size;
  std::string text = Compound(state, type, depth);
  // Offering it as a variable makes common subexpressions, with and without stores between them.
  if (text.size() <= kLongestRepeatedExpression && state.current.size - size_before < 20) {
    state.variables.push_back({text, type, false, 4});
  }
  return text;
}

std::string Digest(State& state, const std::string& value, const Type* type) {
  const int width = type->Width();
  const std::string uints = state.types.Basic(kUint, width)->name;
  state.current.size += 3 * width;
  std::string words = Cat({uints, "(", value, ")"});
  if (type->Is(kFloats) && state.floats == Floats::kDyadic) {
    words = Cat({uints, "(", state.types.Basic(kInt, width)->name, "(", value, " * ",
                 FloatLiteral(*type->scalar, 4), "))"});
  } else if (type->scalar->bits == 64) {
    const char* bits = type->Is(kFloats) ? "doubleBitsToUint64" : "";
    const std::string wide = width == 1 ? "uint64_t" : "u64vec" + std::to_string(width);
    words = Cat({"halves(", wide, "(", bits, "(", value, ")))"});
  } else if (type->Is(kFloats)) {
    words = Cat({"floatBitsToUint(", value, ")"});
  }
  return width == 1 ? words : Cat({"fold(", words, ")"});
}

std::string HelperFunctions(const State& state) {
  std::string text =
      "uint fold(uvec2 v) { return v.x * 7u + v.y; }\n"
      "uint fold(uvec3 v) { return (v.x * 7u + v.y) * 7u + v.z; }\n"
      "uint fold(uvec4 v) { return fold(v.xy) * 49u + fold(v.zw); }\n";
  Types types;
  for (int width = 1; width <= 4; width++) {
    const std::string& uints = types.Basic(kUint, width)->name;
    const std::string wide = width == 1 ? "uint64_t" : "u64vec" + std::to_string(width);
    text += Cat(
        {uints, " halves(", wide, " v) { return ", uints, "(v) + ", uints, "(v >> 32) * 5u; }\n"});
    if (state.floats == Floats::kDyadic) continue;
    // Keeps results clear of denormals, which a driver may flush, and inside the range of int.
    for (const char* prefix : {"", "d"}) {
      const std::string scalar = *prefix == 'd' ? "double" : "float";
      const std::string name = width == 1 ? scalar : Cat({prefix, "vec", std::to_string(width)});
      Strings parts;
      for (int i = 0; i < width; i++) parts.push_back("moderate(v[" + std::to_string(i) + "])");
      const std::string body =
          width == 1 ? "abs(v) > 1e6 || abs(v) < 1e-6 && v != 0 ? 1.1 : v" : Join(parts, ", ");
      text += Cat({name, " moderate(", name, " v) { return ", name, "(", body, "); }\n"});
    }
  }
  return text;
}

}  // namespace oracle
