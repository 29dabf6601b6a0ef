// One component of a float operation. Everything is computed in double and rounded once. Of the C
// library it uses only functions whose results are exact, so every system gives the same bits.
#include <float.h>
#include <math.h>
#include <string.h>

#include "core/host/analysis/arithmetic_lane.h"
#include "core/host/math/elementary.h"
#include "core/host/support/half.h"

#define PI 3.14159265358979323846

double arithmetic_decode(uint64_t bits, uint32_t width) {
  if (!bits) return 0;
  // The processor widens a normal number exactly, whatever it has been told to do with denormals.
  float single = 0;
  memcpy(&single, &(uint32_t){(uint32_t)bits}, sizeof single);
  if (width == 32 && (uint8_t)((bits >> 23) + 1) > 1) return single;
  if (width != 64) return float_widen(width == 16 ? FLOAT_HALF : FLOAT_SINGLE, (uint32_t)bits);
  double value = 0;
  memcpy(&value, &bits, sizeof value);
  return value;
}

uint64_t arithmetic_encode(double value, uint32_t width) {
  if (width != 64) {
    return float_narrow(width == 16 ? FLOAT_HALF : FLOAT_SINGLE, value, ROUND_TO_NEAREST_EVEN);
  }
  uint64_t bits = 0;
  memcpy(&bits, &value, sizeof bits);
  return bits;
}

static double smallest_normal(uint32_t width) {
  return width == 64 ? DBL_MIN : width == 16 ? 0x1p-14 : FLT_MIN;
}

uint32_t float_caveats(uint64_t bits, uint32_t width) {
  double value = arithmetic_decode(bits, width);
  if (!isfinite(value)) return ARITHMETIC_SPECIAL;
  if (value == 0) return bits ? ARITHMETIC_SPECIAL : 0;
  return fabs(value) < smallest_normal(width) ? ARITHMETIC_DENORMAL : 0;
}

uint64_t float_result(double value, double error, uint32_t width, uint32_t* caveats) {
  if (error != 0 && width != 64 && !(arithmetic_encode(value, 64) & 1)) {
    // Rounding to odd first makes the second rounding correct (Boldo and Melquiond, 2008).
    value = nextafter(value, error > 0 ? INFINITY : -INFINITY);
  }
  uint64_t bits = arithmetic_encode(value, width);
  if (error != 0 || (!isnan(value) && arithmetic_decode(bits, width) != value)) {
    *caveats |= ARITHMETIC_ROUNDED;
    if (fabs(value) < smallest_normal(width)) *caveats |= ARITHMETIC_DENORMAL;
  }
  return bits;
}

static uint64_t rounded(lane* l, double value, double error) {
  return float_result(value, error, l->result_width, &l->caveats);
}

static uint64_t exact(lane* l, double value) { return rounded(l, value, 0); }

static uint64_t approximate(lane* l, double value) {
  l->caveats |= ARITHMETIC_APPROXIMATE;
  return exact(l, with_plain_nan(value));
}

static uint64_t partial(lane* l, bool is_defined, double value) {
  caveat_if(l, !is_defined, ARITHMETIC_UNDEFINED);
  return approximate(l, value);
}

// Knuth's two-sum finds the error.
static uint64_t add(lane* l, double a, double b) {
  double sum = a + b;
  if (!isfinite(sum)) return rounded(l, with_plain_nan(sum), isfinite(a) && isfinite(b) ? -sum : 0);
  double from_b = sum - a;
  return rounded(l, sum, (a - (sum - from_b)) + (b - from_b));
}

static uint64_t multiply(lane* l, double a, double b) {
  double product = a * b;
  if (!isfinite(a) || !isfinite(b) || a == 0 || b == 0) return exact(l, with_plain_nan(product));
  // Below this the error itself can underflow.
  caveat_if(l, fabs(product) < 0x1p-968, ARITHMETIC_ROUNDED | ARITHMETIC_DENORMAL);
  // A double holds the product of two narrower floats exactly.
  return rounded(l, product, l->width == 64 ? math_fma(a, b, -product) : 0);
}

static uint64_t fused(lane* l, double a, double b, double c) {
  if (l->width != 64) return add(l, a * b, c);  // the product is exact
  l->caveats |= ARITHMETIC_ROUNDED;
  return exact(l, with_plain_nan(math_fma(a, b, c)));
}

// GLSL's Fma may round its product first.
static uint64_t maybe_fused(lane* l, double a, double b, double c) {
  lane product = {.width = l->width, .result_width = l->result_width};
  multiply(&product, a, b);
  caveat_if(l, product.caveats, ARITHMETIC_APPROXIMATE | product.caveats);
  return fused(l, a, b, c);
}

static double modulo(double a, double b) {
  double remainder = fmod(a, b);
  if (remainder == 0) return copysign(0, b);
  return (remainder < 0) != (b < 0) ? remainder + b : remainder;
}

static uint64_t from_integer(lane* l, __int128 value) {
  double nearest = (double)value;
  return rounded(l, nearest, (double)(value - (__int128)nearest));
}

static uint64_t to_integer(lane* l, double value, bool is_signed) {
  double whole = trunc(value);
  double limit = ldexp(1, (int)l->result_width - is_signed);
  bool fits = whole < limit && whole >= (is_signed ? -limit : 0);
  if (caveat_if(l, !fits, ARITHMETIC_UNDEFINED)) return 0;
  return is_signed ? (uint64_t)(int64_t)whole : (uint64_t)whole;
}

static uint64_t quantize(lane* l, double value) {
  double half = half_to_double(half_from_double(value));
  if (fabs(value) < smallest_normal(16)) half = copysign(0, value);
  return half == value ? exact(l, half) : approximate(l, half);
}

// The smaller of two, or the larger. Devices may order zeros either way.
static double extreme(lane* l, double a, double b, bool larger, bool skips_nan) {
  if (isnan(a) || isnan(b)) {
    caveat_if(l, !skips_nan, ARITHMETIC_UNDEFINED);
    return isnan(a) ? b : a;
  }
  if (caveat_if(l, a == b && !signbit(a) != !signbit(b), ARITHMETIC_APPROXIMATE)) {
    return larger ? 0.0 : -0.0;
  }
  return (larger ? a < b : b < a) ? b : a;
}

static uint64_t clamp(lane* l, double x, double low, double high, bool skips_nan) {
  caveat_if(l, low > high, ARITHMETIC_UNDEFINED);
  return exact(l, extreme(l, extreme(l, x, low, true, skips_nan), high, false, skips_nan));
}

static uint64_t smooth_step(lane* l, double low, double high, double x) {
  double t = fmin(fmax((x - low) / (high - low), 0), 1);
  return partial(l, low < high && !isnan(x), t * t * (3 - 2 * t));
}

static uint64_t scale(lane* l, double x) {
  int64_t exponent = as_signed(l->in[1], l->second_width);
  int64_t most = l->width == 64 ? 1024 : l->width == 16 ? 16 : 128;
  if (caveat_if(l, exponent > most, ARITHMETIC_UNDEFINED)) return 0;
  // Devices may flush the result when the power of two is itself denormal.
  caveat_if(l, exponent < 2 - most, ARITHMETIC_APPROXIMATE);
  double value = ldexp(x, exponent < -4096 ? -4096 : (int)exponent);
  caveat_if(l, x != 0 && fabs(value) < DBL_MIN, ARITHMETIC_ROUNDED | ARITHMETIC_DENORMAL);
  uint64_t bits = exact(l, value);
  caveat_if(l, isinf(arithmetic_decode(bits, l->width)), ARITHMETIC_UNDEFINED);
  return bits;
}

static uint64_t split_exponent(lane* l, double x) {
  if (caveat_if(l, !isfinite(x), ARITHMETIC_UNDEFINED)) return 0;
  int exponent = 0;
  double significand = frexp(x, &exponent);
  l->second_result = (uint64_t)(int64_t)exponent;
  return exact(l, significand);
}

static uint64_t split_fraction(lane* l, double x) {
  double whole = 0;
  double fraction = modf(x, &whole);
  l->second_result = exact(l, whole);
  return exact(l, fraction);
}

static uint64_t glsl_lane(uint32_t operation, lane* l, double a, double b, double c) {
  // clang-format off
  switch (operation) {
    case GLSL(Round):
      caveat_if(l, fabs(a - trunc(a)) == 0.5, ARITHMETIC_APPROXIMATE);
      return exact(l, nearbyint(a));
    case GLSL(RoundEven): return exact(l, nearbyint(a));
    case GLSL(Trunc): return exact(l, trunc(a));
    case GLSL(Floor): return exact(l, floor(a));
    case GLSL(Ceil): return exact(l, ceil(a));
    case GLSL(Fract): return add(l, a, -floor(a));
    case GLSL(FAbs): return exact(l, fabs(a));
    case GLSL(FSign):
      caveat_if(l, isnan(a) || (a == 0 && signbit(a)), ARITHMETIC_APPROXIMATE);
      return exact(l, (a > 0) - (a < 0));
    case GLSL(Radians): return approximate(l, a * (PI / 180));
    case GLSL(Degrees): return approximate(l, a * (180 / PI));
    case GLSL(Sin): return approximate(l, math_sin(a));
    case GLSL(Cos): return approximate(l, math_cos(a));
    case GLSL(Tan): return approximate(l, math_tan(a));
    case GLSL(Asin): return partial(l, fabs(a) <= 1, math_asin(a));
    case GLSL(Acos): return partial(l, fabs(a) <= 1, math_acos(a));
    case GLSL(Atan): return approximate(l, math_atan(a));
    case GLSL(Sinh): return approximate(l, math_sinh(a));
    case GLSL(Cosh): return approximate(l, math_cosh(a));
    case GLSL(Tanh): return approximate(l, math_tanh(a));
    case GLSL(Asinh): return approximate(l, math_asinh(a));
    case GLSL(Acosh): return partial(l, a >= 1, math_acosh(a));
    case GLSL(Atanh): return partial(l, fabs(a) < 1, math_atanh(a));
    case GLSL(Atan2): return partial(l, a != 0 || b != 0, math_atan2(a, b));
    case GLSL(Pow): return partial(l, a > 0 || (a == 0 && b > 0), math_pow(a, b));
    case GLSL(Exp): return approximate(l, math_exp(a));
    case GLSL(Exp2): return approximate(l, math_exp2(a));
    case GLSL(Log): return partial(l, a > 0, math_log(a));
    case GLSL(Log2): return partial(l, a > 0, math_log2(a));
    case GLSL(Sqrt): return partial(l, a >= 0, sqrt(a));
    case GLSL(InverseSqrt): return partial(l, a > 0, 1 / sqrt(a));
    case GLSL(FMin): return exact(l, extreme(l, a, b, false, false));
    case GLSL(FMax): return exact(l, extreme(l, a, b, true, false));
    case GLSL(NMin): return exact(l, extreme(l, a, b, false, true));
    case GLSL(NMax): return exact(l, extreme(l, a, b, true, true));
    case GLSL(FClamp): return clamp(l, a, b, c, false);
    case GLSL(NClamp): return clamp(l, a, b, c, true);
    case GLSL(FMix): return approximate(l, a * (1 - c) + b * c);
    case GLSL(Step):
      caveat_if(l, isunordered(a, b), ARITHMETIC_APPROXIMATE);
      return exact(l, b < a ? 0 : 1);
    case GLSL(SmoothStep): return smooth_step(l, a, b, c);
    case GLSL(Fma): return maybe_fused(l, a, b, c);
    case GLSL(Ldexp): return scale(l, a);
    case GLSL(FrexpStruct): return split_exponent(l, a);
    case GLSL(ModfStruct): return split_fraction(l, a);
    default: l->caveats |= ARITHMETIC_UNSUPPORTED; return 0;
  }
  // clang-format on
}

uint64_t float_lane(uint32_t operation, lane* l) {
  double a = arithmetic_decode(l->in[0], l->width);
  double b = arithmetic_decode(l->in[1], l->width);
  double c = arithmetic_decode(l->in[2], l->width);
  // clang-format off
  switch (operation) {
    case SpvOpFNegate: return exact(l, -a);
    case SpvOpFAdd: return add(l, a, b);
    case SpvOpFSub: return add(l, a, -b);
    case SpvOpFMul: case SpvOpVectorTimesScalar: case SpvOpMatrixTimesScalar:
      return multiply(l, a, b);
    case SpvOpFmaKHR: return fused(l, a, b, c);
    case SpvOpFDiv: return partial(l, b != 0, a / b);
    case SpvOpFRem: return partial(l, b != 0, fmod(a, b));
    case SpvOpFMod: return partial(l, b != 0, modulo(a, b));

    case SpvOpFConvert: return exact(l, a);
    case SpvOpQuantizeToF16: return quantize(l, a);
    case SpvOpConvertUToF: return from_integer(l, l->in[0]);
    case SpvOpConvertSToF: return from_integer(l, as_signed(l->in[0], l->width));
    case SpvOpConvertFToU: return to_integer(l, a, false);
    case SpvOpConvertFToS: return to_integer(l, a, true);

    case SpvOpIsNan: return isnan(a) != 0;
    case SpvOpIsInf: return isinf(a) != 0;
    case SpvOpIsFinite: return isfinite(a) != 0;
    case SpvOpIsNormal: return isfinite(a) && fabs(a) >= smallest_normal(l->width);
    case SpvOpSignBitSet: return signbit(a) != 0;
    case SpvOpOrdered: return !isunordered(a, b);
    case SpvOpUnordered: return isunordered(a, b);
    case SpvOpFOrdEqual: return a == b;
    case SpvOpFUnordEqual: return !islessgreater(a, b);
    case SpvOpFOrdNotEqual: case SpvOpLessOrGreater: return islessgreater(a, b);
    case SpvOpFUnordNotEqual: return a != b;
    case SpvOpFOrdLessThan: return a < b;
    case SpvOpFUnordLessThan: return !(a >= b);
    case SpvOpFOrdGreaterThan: return a > b;
    case SpvOpFUnordGreaterThan: return !(a <= b);
    case SpvOpFOrdLessThanEqual: return a <= b;
    case SpvOpFUnordLessThanEqual: return !(a > b);
    case SpvOpFOrdGreaterThanEqual: return a >= b;
    case SpvOpFUnordGreaterThanEqual: return !(a < b);
    default: return glsl_lane(operation, l, a, b, c);
  }
  // clang-format on
}
