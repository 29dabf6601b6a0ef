// Constant evaluation: edge values, agreement with the host's own arithmetic, and arbitrary words.
#include <cmath>
#include <cstring>
#include <random>

#include "tests/ir/fixture.h"

extern "C" {
#include "core/host/analysis/arithmetic.h"
}

namespace {

template <typename To, typename From>
To BitCast(From from) {
  To to;
  std::memcpy(&to, &from, sizeof to);
  return to;
}

numbers Ints(uint8_t width, const std::vector<int64_t>& values) {
  auto count = static_cast<uint8_t>(values.size());
  numbers n = {width, count, count, false, {}};
  for (size_t i = 0; i < count; i++) n.bits[i] = spvp_truncate(values[i], width);
  return n;
}

numbers Floats(uint8_t width, const std::vector<double>& values, uint8_t rows = 0) {
  auto count = static_cast<uint8_t>(values.size());
  numbers n = {width, rows ? rows : count, count, true, {}};
  for (size_t i = 0; i < count; i++) n.bits[i] = arithmetic_encode(values[i], width);
  return n;
}

numbers I(int64_t value, uint8_t width = 32) { return Ints(width, {value}); }
numbers F(double value, uint8_t width = 32) { return Floats(width, {value}); }
numbers V(const std::vector<double>& values, uint8_t rows = 0) { return Floats(32, values, rows); }
numbers B(bool value) { return I(value, 1); }
Words Halves(const numbers& n) {
  Words words;
  for (size_t i = 0; i < n.count; i++)
    words.insert(words.end(), {uint32_t(n.bits[i] >> 32), uint32_t(n.bits[i])});
  return words;
}

#define GLSL(name) ARITHMETIC_GLSL(GLSLstd450##name)
constexpr uint32_t kUndefined = ARITHMETIC_UNDEFINED;
constexpr uint32_t kRounded = ARITHMETIC_ROUNDED;
constexpr uint32_t kApproximate = ARITHMETIC_APPROXIMATE;
constexpr uint32_t kDenormal = ARITHMETIC_DENORMAL;
constexpr uint32_t kSpecial = ARITHMETIC_SPECIAL;

struct Row {
  uint32_t operation;
  std::vector<numbers> operands, results;
  uint32_t caveats = 0;
};

void Check(const std::vector<Row>& rows) {
  for (size_t i = 0; i < rows.size(); i++) {
    SCOPED_TRACE("row " + std::to_string(i));
    const Row& row = rows[i];
    std::vector<numbers> results = row.results;
    uint32_t caveats = arithmetic_apply(row.operation, row.operands.data(), row.operands.size(),
                                        results.data(), results.size());
    if (row.caveats == kUndefined) {
      EXPECT_TRUE(caveats & kUndefined);
      continue;
    }
    EXPECT_EQ(caveats, row.caveats);
    for (size_t k = 0; k < results.size(); k++)
      EXPECT_EQ(Halves(results[k]), Halves(row.results[k]));
  }
}

TEST(Arithmetic, Integers) {
  Check({
      {SpvOpIAdd, {I(127, 8), I(1, 8)}, {I(-128, 8)}},
      {SpvOpIMul, {I(INT64_MIN, 64), I(-1, 64)}, {I(INT64_MIN, 64)}},
      {SpvOpSDiv, {I(-7), I(2)}, {I(-3)}},
      {SpvOpSDiv, {I(INT64_MIN, 64), I(-1, 64)}, {I(0, 64)}, kUndefined},
      {SpvOpSRem, {I(-128, 8), I(-1, 8)}, {I(0, 8)}, kUndefined},
      {SpvOpUMod, {I(1), I(0)}, {I(0)}, kUndefined},
      {SpvOpSRem, {I(-7), I(3)}, {I(-1)}},
      {SpvOpSMod, {Ints(32, {-7, 7, 6}), Ints(32, {3, -3, -3})}, {Ints(32, {2, -2, 0})}},
      {SpvOpShiftRightArithmetic, {I(-32768, 16), I(15)}, {I(-1, 16)}},
      {SpvOpShiftRightLogical, {I(-32768, 16), I(15, 8)}, {I(1, 16)}},
      {SpvOpShiftLeftLogical, {I(1, 16), I(16)}, {I(0, 16)}, kUndefined},
      {SpvOpShiftLeftLogical, {I(1), I(1LL << 32, 64)}, {I(0)}, kUndefined},
      {SpvOpSLessThan, {I(-1, 8), I(0, 8)}, {B(true)}},
      {SpvOpULessThan, {I(-1, 8), I(0, 8)}, {B(false)}},
      {SpvOpSConvert, {I(-2, 8)}, {I(-2, 64)}},
      {SpvOpUConvert, {I(-2, 8)}, {I(254, 64)}},
      {SpvOpSatConvertSToU, {Ints(32, {-5, 300, 7})}, {Ints(8, {0, 255, 7})}},
      {SpvOpSatConvertUToS, {Ints(32, {-5, 7})}, {Ints(8, {127, 7})}},
      {SpvOpBitFieldInsert,
       {Ints(32, {0, -1}), Ints(32, {5, 0}), I(4), I(3)},
       {Ints(32, {0x50, ~0x70})}},
      {SpvOpBitFieldSExtract, {I(0x50), I(4), I(3)}, {I(-3)}},
      {SpvOpBitFieldUExtract, {I(-1, 64), I(0), I(64)}, {I(-1, 64)}},
      {SpvOpBitFieldSExtract, {I(-1), I(32), I(0)}, {I(0)}},
      {SpvOpBitFieldUExtract, {I(1), I(30), I(3)}, {I(0)}, kUndefined},
      {SpvOpBitReverse, {I(3, 16)}, {I(0xC000, 16)}},
      {SpvOpBitCount, {I(-1, 64)}, {I(64)}},
      {SpvOpIAddCarry, {I(-1, 64), I(2, 64)}, {I(1, 64), I(1, 64)}},
      {SpvOpISubBorrow, {I(1), I(2)}, {I(-1), I(1)}},
      {SpvOpUMulExtended, {I(-1, 64), I(2, 64)}, {I(-2, 64), I(1, 64)}},
      {SpvOpSMulExtended, {I(-1), I(2)}, {I(-2), I(-1)}},
      {SpvOpBitcast, {Ints(16, {1, 2, 3, 4})}, {Ints(32, {0x20001, 0x40003})}},
      {SpvOpAll, {Ints(1, {1, 0})}, {B(false)}},
      {SpvOpAny, {Ints(1, {1, 0})}, {B(true)}},
      {SpvOpSelect, {Ints(1, {1, 0}), Ints(8, {1, 2}), Ints(8, {3, 4})}, {Ints(8, {1, 4})}},
      {GLSL(FindSMsb), {Ints(32, {-1, 0, -5, 5})}, {Ints(32, {-1, -1, 2, 2})}},
      {GLSL(FindILsb), {Ints(32, {0, 12})}, {Ints(32, {-1, 2})}},
      {GLSL(SClamp), {I(-9), I(-2), I(3)}, {I(-2)}},
      {GLSL(UClamp), {I(1), I(-2), I(3)}, {I(0)}, kUndefined},
  });
}

TEST(Arithmetic, Floats) {
  Check({
      {SpvOpFAdd, {F(2048, 16), F(1, 16)}, {F(2048, 16)}, kRounded},
      {SpvOpFAdd, {F(1), F(0x1p-100)}, {F(1)}, kRounded},
      {SpvOpFAdd, {F(1, 64), F(0x1p-52, 64)}, {F(1 + 0x1p-52, 64)}},
      {SpvOpFAdd, {F(65504, 16), F(16, 16)}, {F(INFINITY, 16)}, kRounded | kSpecial},
      {SpvOpFMul, {F(0x1p-126), F(0.5)}, {F(0x1p-127)}, kDenormal},
      {SpvOpFMul, {F(0x1p-600, 64), F(0x1p-600, 64)}, {F(0, 64)}, kRounded | kDenormal},
      {SpvOpFNegate, {F(0)}, {F(-0.0)}, kSpecial},
      {SpvOpFDiv, {F(1), F(0)}, {F(0)}, kUndefined},
      {SpvOpFRem, {F(-5.5), F(2)}, {F(-1.5)}, kApproximate},
      {SpvOpFMod, {F(-5.5), F(2)}, {F(0.5)}, kApproximate},
      {SpvOpFOrdNotEqual, {F(NAN), F(1)}, {B(false)}, kSpecial},
      {SpvOpFUnordLessThan, {F(NAN), F(1)}, {B(true)}, kSpecial},
      {SpvOpConvertFToS, {F(-0x1p31)}, {I(INT32_MIN)}},
      {SpvOpConvertFToS, {F(0x1p31)}, {I(0)}, kUndefined},
      {SpvOpConvertFToU, {F(-0.5)}, {I(0)}},
      {SpvOpConvertFToU, {F(-1)}, {I(0)}, kUndefined},
      {SpvOpConvertFToU, {F(NAN)}, {I(0)}, kUndefined},
      // Rounding through double would lose the last bit and tie to even.
      {SpvOpConvertSToF, {I((1LL << 60) + (1LL << 36) + 1, 64)}, {F(0x1p60 + 0x1p37)}, kRounded},
      {SpvOpConvertUToF, {I(-1, 64)}, {F(0x1p64, 64)}, kRounded},
      {SpvOpQuantizeToF16, {V({0x1p-20, 1e9})}, {V({0, INFINITY})}, kApproximate | kSpecial},
      {GLSL(RoundEven), {V({2.5, 3.5})}, {V({2, 4})}},
      {GLSL(Round), {F(2.5)}, {F(2)}, kApproximate},
      {GLSL(Fract), {F(-0.25)}, {F(0.75)}},
      {GLSL(FMix), {F(2), F(6), F(0.25)}, {F(3)}, kApproximate},
      {GLSL(SmoothStep), {F(0), F(4), F(2)}, {F(0.5)}, kApproximate},
      {GLSL(Step), {F(1), F(1)}, {F(1)}},
      {GLSL(NMin), {F(NAN), F(1)}, {F(1)}, kSpecial},
      {GLSL(FMin), {F(NAN), F(1)}, {F(0)}, kUndefined},
      {GLSL(Pow), {F(-2), F(2)}, {F(0)}, kUndefined},
      {GLSL(Log), {F(0)}, {F(0)}, kUndefined},
      {GLSL(Ldexp), {F(3), I(-1)}, {F(1.5)}},
      {GLSL(FrexpStruct), {F(-12)}, {F(-0.75), I(4)}},
      {GLSL(ModfStruct), {F(-2.25)}, {F(-0.25), F(-2)}},
  });
}

TEST(Arithmetic, VectorsAndMatrices) {
  numbers tall = V({1, 2, 3, 4, 5, 6}, 3);
  numbers wide = V({1, 4, 2, 5, 3, 6}, 2);
  Check({
      {SpvOpTranspose, {tall}, {wide}},
      {SpvOpDot, {V({1, 2}), V({3, 4})}, {F(11)}, kApproximate},
      {SpvOpMatrixTimesVector, {tall, V({1, 10})}, {V({41, 52, 63})}, kApproximate},
      {SpvOpVectorTimesMatrix, {V({1, 10, 100}), tall}, {V({321, 654})}, kApproximate},
      {SpvOpMatrixTimesMatrix, {wide, tall}, {V({14, 32, 32, 77}, 2)}, kApproximate},
      {SpvOpOuterProduct, {V({1, 2, 3}), V({1, 2})}, {V({1, 2, 3, 2, 4, 6}, 3)}, kApproximate},
      {GLSL(Determinant), {V({2, 0, 1, 1, 3, 2, 1, 1, 4}, 3)}, {F(18)}, kApproximate},
      {GLSL(MatrixInverse), {V({1, 2, 3, 4}, 2)}, {V({-2, 1, 1.5, -0.5}, 2)}, kApproximate},
      {GLSL(MatrixInverse), {V({1, 2, 2, 4}, 2)}, {V({0, 0, 0, 0}, 2)}, kUndefined},
      {GLSL(Cross), {V({1, 2, 3}), V({4, 5, 6})}, {V({-3, 6, -3})}, kApproximate},
      {GLSL(Distance), {V({4, 5}), V({1, 1})}, {F(5)}, kApproximate},
      {GLSL(Reflect), {V({1, -1}), V({0, 1})}, {V({1, 1})}, kApproximate},
      {GLSL(Normalize), {V({0, 0})}, {V({0, 0})}, kUndefined},
      {GLSL(PackSnorm4x8), {V({1, -1, 0, -7})}, {I(0x8100817F)}},
      {GLSL(UnpackSnorm2x16), {I(0x7FFF8000)}, {V({-1, 1})}, kApproximate},
      {GLSL(PackHalf2x16), {V({1, -2})}, {I(0xC0003C00)}},
      {GLSL(UnpackHalf2x16), {I(0x00013C00)}, {V({1, 0x1p-24})}, kDenormal},
  });
}

// The processor's single-precision arithmetic is an independent reference.
TEST(Arithmetic, RoundsAsSinglePrecisionDoes) {
  std::mt19937_64 random(1);
  auto any = [&] { return BitCast<float>(static_cast<uint32_t>(random())); };
  for (int i = 0; i < 20000; i++) {
    float a = any();
    float b = i % 2 ? any() : -a * static_cast<float>(random() % 1000) / 300;
    float c = i % 3 ? any() : -a * b;
    auto whole = static_cast<int64_t>(random()) >> random() % 64;
    auto expect = [&](uint32_t operation, std::vector<numbers> operands, float wanted) {
      numbers result = F(0);
      uint32_t caveats = arithmetic_apply(operation, operands.data(), operands.size(), &result, 1);
      ASSERT_EQ((caveats & ARITHMETIC_NAN) != 0, std::isnan(wanted));
      if (std::isnan(wanted)) return;
      ASSERT_EQ(result.bits[0], BitCast<uint32_t>(wanted)) << operation << " in round " << i;
    };
    expect(SpvOpFAdd, {F(a), F(b)}, a + b);
    expect(SpvOpFMul, {F(a), F(b)}, a * b);
    expect(SpvOpFDiv, {F(a), F(b)}, a / b);
    expect(SpvOpFmaKHR, {F(a), F(b), F(c)}, std::fma(a, b, c));
    expect(SpvOpConvertSToF, {I(whole, 64)}, static_cast<float>(whole));
  }
}

constexpr char kConstants[] = R"(
  OpCapability Shader
  OpCapability Linkage
  %1 = OpExtInstImport "GLSL.std.450"
  OpMemoryModel Logical GLSL450
  %2 = OpTypeBool
  %3 = OpTypeInt 32 1
  %4 = OpTypeFloat 32
  %5 = OpTypeVector %4 2
  %6 = OpTypeMatrix %5 2
  %7 = OpTypeStruct %4 %3
  %8 = OpTypeFloat 16 BFloat16KHR
  %10 = OpConstantTrue %2
  %11 = OpConstant %3 1
  %12 = OpConstant %4 0
  %13 = OpConstant %4 -0.0
  %14 = OpConstant %4 0
  %15 = OpConstantComposite %5 %12 %14
  %16 = OpConstantNull %5
  %17 = OpConstantComposite %5 %12 %13
  %18 = OpConstantNull %6
  %19 = OpConstantComposite %6 %15 %16
  %20 = OpSpecConstant %3 1
  %21 = OpSpecConstant %3 1
  %22 = OpUndef %4
  %23 = OpConstantComposite %5 %22 %12
  %24 = OpConstantNull %7
  %25 = OpConstantNull %8)";

TEST(SameValue, ComparesConstantsByValue) {
  TestModule module(kConstants);
  module.Run([&] {
    auto same = [&](uint32_t a, uint32_t b) {
      return spvp_same_value(module.m, module[a], module[b]);
    };
    EXPECT_TRUE(same(12, 14));
    EXPECT_TRUE(same(15, 16));
    EXPECT_TRUE(same(18, 19));
    EXPECT_FALSE(same(12, 13));
    EXPECT_FALSE(same(17, 16));
    EXPECT_FALSE(same(16, 18));
    EXPECT_FALSE(same(20, 21));
    EXPECT_FALSE(same(11, 20));
    EXPECT_FALSE(same(23, 15));
  });
}

TEST(Evaluate, DeclinesWhatIsNotAnIeeeConstant) {
  TestModule module(kConstants);
  module.Run([&] {
    spvp_module* m = module.m;
    EXPECT_NE(spvp_evaluate(m, 0, SpvOpSNegate, module[3], SPVP_WORDS(module[11])), 0U);
    EXPECT_EQ(spvp_evaluate(m, 0, SpvOpSNegate, module[3], SPVP_WORDS(module[20])), 0U);
    EXPECT_EQ(spvp_evaluate(m, 0, SpvOpFConvert, module[4], SPVP_WORDS(module[25])), 0U);
    EXPECT_EQ(spvp_evaluate(m, 0, SpvOpFConvert, module[8], SPVP_WORDS(module[12])), 0U);
  });
}

TEST(Evaluate, GivesAConstantOfTheTypeOrNothingForAnyWords) {
  TestModule module(kConstants, false);
  std::mt19937 random(2);
  uint32_t bound = module.m->handle_bound;
  int folded = 0;
  pass_outcome outcome = module.Run([&] {
    spvp_module* m = module.m;
    auto word = [&] { return random() % 32 ? random() % bound : random(); };
    for (int i = 0; i < 100000; i++) {
      auto opcode = static_cast<SpvOp>(i % 4 ? 77 + random() % 130 : uint64_t{SpvOpExtInst});
      Words words(random() % 5);
      for (uint32_t& each : words) each = random() % 4 ? module[10 + random() % 16] : word();
      if (i % 8 == 1) words.push_back(random() % 3);
      if (opcode == SpvOpExtInst) words.insert(words.begin(), {module[1], uint32_t(random() % 90)});
      spvp_type type = random() % 8 ? module[2 + random() % 7] : word();
      spvp_inst result =
          spvp_evaluate(m, word(), opcode, type, spvp_span_of(words.data(), words.size()));
      if (!result) continue;
      folded++;
      ASSERT_TRUE(spvp_is(m, result, SPVP_CONSTANT));
      ASSERT_EQ(spvp_type_of(m, result), type);
    }
  });
  EXPECT_EQ(outcome, PASS_UNCHANGED);
  EXPECT_GT(folded, 1000);
}

}  // namespace
