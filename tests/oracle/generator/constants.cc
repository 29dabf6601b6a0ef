// Choosing and spelling literals.
#include "tests/oracle/generator/constants.h"

#include <charconv>
#include <cstring>

#include "tests/oracle/process.h"

namespace oracle {

uint64_t RandomInteger(Random& random, int bits) {
  const uint64_t sign = uint64_t{1} << (bits - 1);
  switch (random.Below(7)) {
    case 0:
      return random.Pick<uint64_t>({0, 1, ~uint64_t{0}, sign, sign - 1, sign + 1});
    case 1: {
      const uint64_t power = uint64_t{1} << random.Below(bits);
      return power - random.Below(2);
    }
    case 2:
    case 3:
    case 4:
      return random.Next();
    default:
      return random.Between(-4, 12);
  }
}

double RandomFloat(State& state, const Scalar& scalar) {
  Random& random = state.random;
  if (random.Percent(25)) return random.Pick({0.0, -0.0, 1.0, -1.0, 2.0, 0.5});
  if (state.floats == Floats::kArbitrary) return random.Between(-99'999, 99'999) / 1000.0;
  const FloatGrid grid = GridOf(scalar);
  const int most = grid.limit * grid.steps;
  return static_cast<double>(random.Between(-most, most)) / grid.steps;
}

uint32_t FloatBits(double value) {
  const auto narrow = static_cast<float>(value);
  uint32_t bits = 0;
  std::memcpy(&bits, &narrow, sizeof bits);
  return bits;
}

std::string IntegerLiteral(const Scalar& scalar, uint64_t value) {
  const uint64_t mask = ~uint64_t{0} >> (64 - scalar.bits);
  const uint64_t largest = scalar.family == kSigned ? mask >> 1 : mask;
  const char* suffix = scalar.suffix != nullptr ? scalar.suffix : "";
  value &= mask;
  std::string text = std::to_string(value) + suffix;
  if (value > largest) {
    // The most negative value has no positive counterpart to negate.
    text = value == largest + 1 ? Cat({"(-", std::to_string(largest), suffix, " - 1)"})
                                : Cat({"(-", std::to_string(-value & mask), suffix, ")"});
  }
  return scalar.suffix != nullptr ? text : Cat({scalar.name, "(", text, ")"});
}

std::string FloatLiteral(const Scalar& scalar, double value) {
  char digits[64];
  std::string text(digits,
                   std::to_chars(digits, std::end(digits), value, std::chars_format::fixed).ptr);
  if (text.find('.') == std::string::npos) text += ".0";
  text += scalar.suffix;
  return text[0] == '-' ? "(" + text + ")" : text;
}

std::string Splat(const Type* type, int64_t value) {
  const std::string text = type->Is(kFloats)
                               ? FloatLiteral(*type->scalar, static_cast<double>(value))
                               : IntegerLiteral(*type->scalar, value);
  return type->kind == Type::kScalar ? text : Cat({type->name, "(", text, ")"});
}

std::string Constant(State& state, const Type* type) {
  if (type->kind != Type::kScalar) {
    Strings parts;
    for (const Type* part : type->parts) parts.push_back(Constant(state, part));
    if (type->kind == Type::kVector && state.random.Percent(30)) parts.resize(1);
    return Cat({type->name, "(", Join(parts, ", "), ")"});
  }
  const Scalar& scalar = *type->scalar;
  if (type->Is(kBools)) return state.random.Pick({"true", "false"});
  if (type->Is(kFloats)) return FloatLiteral(scalar, RandomFloat(state, scalar));
  return IntegerLiteral(scalar, RandomInteger(state.random, scalar.bits));
}

}  // namespace oracle
