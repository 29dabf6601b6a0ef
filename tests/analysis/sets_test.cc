// The arithmetic on sets of numbers, against the arithmetic on their members.
#include <gtest/gtest.h>

#include <cmath>
#include <cstring>
#include <random>

#include "tests/ir/fixture.h"

extern "C" {
#include "core/host/analysis/ranges/range.h"
}

namespace {

using Random = std::mt19937_64;

// A set that is known to hold some numbers.
struct Sample {
  range set;
  std::vector<uint64_t> members;
};

// Numbers near a power of two, of either sign, are where bounds go wrong.
uint64_t RandomInteger(Random& random, uint32_t width) {
  uint64_t bits = random() % 3 ? random() % 9 : random();
  if (random() % 3 == 0) bits += (UINT64_C(1) << random() % width) - 4;
  if (random() % 5 == 0) bits <<= random() % 4;
  return (random() % 4 ? bits : -bits) & low_bits(width);
}

Sample RandomIntegers(Random& random, uint32_t width) {
  Sample sample = {};
  for (uint64_t count = 1 + random() % 3; count; count--) {
    uint64_t bits = RandomInteger(random, width);
    range one = int_exactly(width, bits);
    sample.set = sample.members.empty() ? one : int_union(sample.set, one);
    sample.members.push_back(bits);
  }
  // Whatever else the set holds must be allowed for too.
  for (int i = 0; i < 4; i++) {
    uint64_t bits = (sample.members[0] + RandomInteger(random, width)) & low_bits(width);
    if (int_includes(sample.set, int_exactly(width, bits))) sample.members.push_back(bits);
  }
  return sample;
}

Sample RandomFloats(Random& random, uint32_t width) {
  static const double notable[] = {0,     1,     0.5,   2,    3,    0.1,      100,
                                   1e-40, 1e-38, 1e-20, 1e20, 3e38, INFINITY, NAN};
  Sample sample = {};
  for (uint64_t count = 1 + random() % 3; count; count--) {
    double value =
        random() % 2 ? notable[random() % std::size(notable)] : (random() % 4096) / 1000.0;
    uint64_t bits = arithmetic_encode(random() % 3 ? value : -value, width);
    value = arithmetic_decode(bits, width);
    range one = std::isnan(value) ? float_between(width, 1, 1, true) : float_exactly(width, value);
    sample.set = sample.members.empty() ? one : float_union(sample.set, one);
    sample.members.push_back(bits);
  }
  uint64_t middle = arithmetic_encode(sample.set.floats.min / 2 + sample.set.floats.max / 2, width);
  if (std::isnormal(arithmetic_decode(middle, width))) sample.members.push_back(middle);
  return sample;
}

bool Holds(range set, uint64_t bits) {
  if (!set.kind.is_float) return int_includes(set, int_exactly(set.kind.width, bits));
  double value = arithmetic_decode(bits, set.kind.width);
  if (std::isnan(value)) return set.floats.may_be_nan;
  if (value == 0 && std::signbit(value) && !set.floats.may_be_negative_zero) return false;
  return value >= set.floats.min && value <= set.floats.max;
}

numbers Scalar(number_kind kind, uint64_t bits) {
  return {kind.width, 1, 1, kind.is_float, {bits}};
}

void ExpectToHoldResults(Random& random, uint32_t code, const std::vector<Sample>& operands,
                         range results) {
  for (int round = 0; round < 12; round++) {
    std::vector<numbers> in;
    std::string text;
    for (const Sample& operand : operands) {
      in.push_back(Scalar(operand.set.kind, operand.members[random() % operand.members.size()]));
      text += " " + std::to_string(in.back().bits[0]);
    }
    numbers out = Scalar(results.kind, 0);
    uint32_t caveats = arithmetic_apply(code, in.data(), in.size(), &out, 1);
    ASSERT_FALSE(caveats & ARITHMETIC_UNSUPPORTED) << code;
    ASSERT_TRUE(caveats & ARITHMETIC_UNDEFINED || Holds(results, out.bits[0]))
        << "operation " << code << " in " << +in[0].width << " bits on" << text;
  }
}

struct Operations {
  size_t operand_count;
  std::vector<uint32_t> codes;
};

TEST(Sets, HoldTheResultsOfIntegerOperations) {
  const Operations all[] = {
      {1,
       {SpvOpSNegate, SpvOpNot, SpvOpBitCount, SpvOpUConvert, SpvOpSConvert, GLSL(SAbs),
        GLSL(SSign), GLSL(FindILsb), GLSL(FindUMsb), GLSL(FindSMsb)}},
      {2,
       {SpvOpIAdd, SpvOpISub, SpvOpIMul, SpvOpUDiv, SpvOpUMod, SpvOpSDiv, SpvOpSRem, SpvOpSMod,
        SpvOpShiftLeftLogical, SpvOpShiftRightLogical, SpvOpShiftRightArithmetic, SpvOpBitwiseAnd,
        SpvOpBitwiseOr, SpvOpBitwiseXor, GLSL(UMin), GLSL(SMin), GLSL(UMax), GLSL(SMax)}},
      {3, {SpvOpBitFieldUExtract, SpvOpBitFieldSExtract, GLSL(UClamp), GLSL(SClamp)}},
      {4, {SpvOpBitFieldInsert}}};
  Random random(1);
  for (const Operations& operations : all) {
    for (uint32_t code : operations.codes) {
      for (int round = 0; round < 400 && !HasFailure(); round++) {
        uint32_t width = 8 << random() % 4;
        std::vector<Sample> operands;
        range in[ARITHMETIC_MAX_OPERANDS] = {};
        for (size_t i = 0; i < operations.operand_count; i++) {
          in[i] = operands.emplace_back(RandomIntegers(random, width)).set;
        }
        if (code == SpvOpUConvert || code == SpvOpSConvert) width = 8 << random() % 4;
        ExpectToHoldResults(random, code, operands, int_apply(code, in, width));
      }
    }
  }
}

TEST(Sets, HoldTheResultsOfFloatOperations) {
  const Operations all[] = {
      {1,
       {SpvOpFNegate, GLSL(FAbs), GLSL(FSign), GLSL(Floor), GLSL(Ceil), GLSL(Trunc), GLSL(Round),
        GLSL(RoundEven), GLSL(Fract), GLSL(Sqrt), GLSL(InverseSqrt), GLSL(Exp), GLSL(Exp2),
        GLSL(Log), GLSL(Log2), GLSL(Sin), GLSL(Cos)}},
      {2,
       {SpvOpFAdd, SpvOpFSub, SpvOpFMul, SpvOpFDiv, GLSL(FMin), GLSL(NMin), GLSL(FMax), GLSL(NMax),
        GLSL(Step), GLSL(Pow)}},
      {3, {GLSL(Fma), GLSL(FClamp), GLSL(NClamp), GLSL(FMix), GLSL(SmoothStep)}}};
  Random random(2);
  for (const Operations& operations : all) {
    for (uint32_t code : operations.codes) {
      for (int round = 0; round < 400 && !HasFailure(); round++) {
        uint32_t width = 16 << random() % 3;
        std::vector<Sample> operands;
        range in[ARITHMETIC_MAX_OPERANDS] = {};
        for (size_t i = 0; i < operations.operand_count; i++) {
          in[i] = operands.emplace_back(RandomFloats(random, width)).set;
        }
        float_operation operation = {code, float_format_of(width, false), true, false};
        ExpectToHoldResults(random, code, operands, float_apply(&operation, in));
      }
    }
  }
}

template <typename Number>
uint32_t OrderOf(Number a, Number b) {
  return a < b ? ORDER_LESS : a > b ? ORDER_GREATER : a == b ? ORDER_EQUAL : ORDER_UNORDERED;
}

TEST(Sets, KeepTheMembersThatPassAComparisonAndWidenToMore) {
  Random random(3);
  for (int round = 0; round < 15000 && !HasFailure(); round++) {
    bool is_float = random() % 2, is_signed = random() % 2;
    uint32_t width = is_float ? 16 << random() % 3 : 8 << random() % 4;
    Sample a = is_float ? RandomFloats(random, width) : RandomIntegers(random, width);
    Sample b = is_float ? RandomFloats(random, width) : RandomIntegers(random, width);
    uint32_t orders = 1 + random() % 6 + (random() % 2 ? ORDER_UNORDERED : 0);
    range passing = is_float ? float_restrict(a.set, orders, b.set)
                             : int_restrict(a.set, orders, b.set, is_signed);
    uint32_t possible = is_float ? float_possible_orders(a.set, b.set)
                                 : int_possible_orders(a.set, b.set, is_signed);
    range wide = range_widening(a.set, b.set);
    for (uint64_t x : a.members) {
      for (uint64_t y : b.members) {
        uint32_t order = is_float
                             ? OrderOf(arithmetic_decode(x, width), arithmetic_decode(y, width))
                         : is_signed ? OrderOf(as_signed(x, width), as_signed(y, width))
                                     : OrderOf(x, y);
        EXPECT_TRUE(possible & order) << round;
        EXPECT_TRUE(!(orders & order) || Holds(passing, x)) << round;
        EXPECT_TRUE(Holds(wide, x) && Holds(wide, y)) << round;
      }
    }
  }
}

}  // namespace
