// What each float operation gives for sets of operands. The errors are those of the appendix
// "Precision and Operation of SPIR-V Instructions" in Vulkan's specification.
//
// An operation is computed on the bounds in double precision, and the result is rounded outwards.
// It then also holds the exact result, which is what an operation that is fused with the next
// gives.
#include <math.h>

#include "core/host/analysis/ranges/range.h"
#include "core/host/math/elementary.h"

// The ratio is rounded down, so that no argument beyond it counts as within it.
#define PI 3.14159265358979

static double magnitude(range r) { return fmax(-r.floats.min, r.floats.max); }
static bool has_zero(range r) { return r.floats.min <= 0 && r.floats.max >= 0; }
static bool has_infinity(range r) { return isinf(magnitude(r)); }
static bool is_finite(range r) { return !has_infinity(r) && !r.floats.may_be_nan; }

static range like(range r, double min, double max, bool may_be_nan) {
  return float_between(r.kind.width, min, max, may_be_nan || r.floats.may_be_nan);
}

// The most that one unit in the last place can be, relative to the number.
static double unit(float_format format) { return ldexp(1, -format.fraction_bits); }

static range with_relative_error(range r, double error) {
  if (error >= 1) return float_any(r.kind.width);
  double min = r.floats.min, max = r.floats.max;
  return like(r, min * (min < 0 ? 1 + error : 1 - error), max * (max > 0 ? 1 + error : 1 - error),
              false);
}

static range with_absolute_error(range r, double error) {
  return like(r, r.floats.min - error, r.floats.max + error, false);
}

// For a result that cannot change its sign, however large its error is.
static range with_error_but_same_sign(range r, double error) {
  range loose = with_absolute_error(r, error);
  return like(r, r.floats.min >= 0 ? fmax(loose.floats.min, 0) : loose.floats.min,
              r.floats.max <= 0 ? fmin(loose.floats.max, 0) : loose.floats.max, false);
}

static range rising(range r, double (*function)(double)) {
  return like(r, function(r.floats.min), function(r.floats.max), false);
}

static range negate(range a) { return like(a, -a.floats.max, -a.floats.min, false); }

static range absolute(range a) {
  return like(a, has_zero(a) ? 0 : fmin(fabs(a.floats.min), fabs(a.floats.max)), magnitude(a),
              false);
}

// Even a double cannot hold the sum of two floats that are far apart.
static double sum_towards(double a, double b, double direction) {
  double sum = a + b;
  double error = fabs(a) > fabs(b) ? b - (sum - a) : a - (sum - b);
  return isfinite(sum) && error * direction > 0 ? nextafter(sum, direction * INFINITY) : sum;
}

static range add(range a, range b, float_format format) {
  const spvp_float_range *x = &a.floats, *y = &b.floats;
  bool may_cancel = (isinf(x->max) && isinf(y->min)) || (isinf(x->min) && isinf(y->max));
  return float_round(like(a, sum_towards(x->min, y->min, -1), sum_towards(x->max, y->max, 1),
                          may_cancel || y->may_be_nan),
                     format);
}

// Zero times infinity is a NaN, which the bounds leave out.
static double product(double a, double b) { return a == 0 || b == 0 ? 0 : a * b; }

static range multiply(range a, range b, float_format format) {
  const spvp_float_range *x = &a.floats, *y = &b.floats;
  double corners[] = {product(x->min, y->min), product(x->min, y->max), product(x->max, y->min),
                      product(x->max, y->max)};
  bool is_invalid = (has_zero(a) && has_infinity(b)) || (has_zero(b) && has_infinity(a));
  return float_round(like(a, fmin(fmin(corners[0], corners[1]), fmin(corners[2], corners[3])),
                          fmax(fmax(corners[0], corners[1]), fmax(corners[2], corners[3])),
                          is_invalid || y->may_be_nan),
                     format);
}

// A device may multiply by the reciprocal, which it flushes if the divisor is very large.
static range divide(range a, range b, float_format format) {
  if (has_zero(b)) return float_any(a.kind.width);
  range reciprocal = like(b, 1 / b.floats.max, 1 / b.floats.min, false);
  reciprocal = float_round(with_relative_error(reciprocal, 3 * unit(format)), format);
  return multiply(a, reciprocal, format);
}

static double root_of_magnitude(double x) { return sqrt(fabs(x)); }
static double inverse_root(double x) { return 1 / sqrt(x); }

// Of a negative number, some devices give a NaN and others the root of its magnitude.
static range square_root(range a, float_format format) {
  range root = rising(absolute(a), root_of_magnitude);
  root.floats.may_be_nan |= a.floats.min < 0;
  return with_relative_error(root, 5 * unit(format));
}

static range inverse_square_root(range a, float_format format) {
  if (a.floats.min <= 0) return float_any(a.kind.width);
  return with_relative_error(like(a, inverse_root(a.floats.max), inverse_root(a.floats.min), false),
                             3 * unit(format));
}

// The error grows with the argument, until the result has overflowed or underflowed.
static range exponential(range a, double (*function)(double), float_format format) {
  double error = (4 + 2 * fmin(magnitude(a), 256)) * unit(format);
  return with_relative_error(rising(a, function), error);
}

static range logarithm(range a, double (*function)(double), float_format format) {
  if (a.floats.min <= 0) return float_any(a.kind.width);
  range result = with_relative_error(rising(a, function), 4 * unit(format));
  return with_absolute_error(result, 8 * unit(format));
}

// Vulkan promises nothing beyond half a turn either way.
static range sine(range a, float_format format) {
  if (magnitude(a) > PI) return float_any(a.kind.width);
  return with_absolute_error(like(a, -1, 1, false), format.fraction_bits > 10 ? 0x1p-11 : 0x1p-7);
}

// If one operand is a NaN, the result is the other. All but NMin may also give the NaN.
static range minimum(range a, range b, bool avoids_nan) {
  const spvp_float_range *x = &a.floats, *y = &b.floats;
  double max = fmin(x->max, y->max);
  if (x->may_be_nan) max = fmax(max, y->max);
  if (y->may_be_nan) max = fmax(max, x->max);
  bool may_be_nan = avoids_nan ? x->may_be_nan && y->may_be_nan : x->may_be_nan || y->may_be_nan;
  return float_between(a.kind.width, fmin(x->min, y->min), max, may_be_nan);
}

static range maximum(range a, range b, bool avoids_nan) {
  return negate(minimum(negate(a), negate(b), avoids_nan));
}

// If the bounds are crossed, a device may apply either one last.
static range clamp(range a, range low, range high, bool avoids_nan) {
  return float_union(minimum(maximum(a, low, avoids_nan), high, avoids_nan),
                     maximum(minimum(a, high, avoids_nan), low, avoids_nan));
}

// Devices compute either x * (1 - t) + y * t or x + (y - x) * t.
static range mix(range x, range y, range t, float_format format) {
  range both = float_union(x, y);
  if (t.floats.min < 0 || t.floats.max > 1 || magnitude(both) > format.greatest / 4) {
    return float_any(x.kind.width);
  }
  both.floats.may_be_nan |= t.floats.may_be_nan;
  return with_error_but_same_sign(both,
                                  6 * unit(format) * magnitude(both) + 4 * format.least_normal);
}

static range smooth_step(range low, range high, range x, float_format format) {
  range width = add(high, negate(low), format);
  range t = divide(add(x, negate(low), format), width, format);
  return like(t, 0, 1 + 6 * unit(format), false);
}

static double sign_of(double x) { return (x > 0) - (x < 0); }

static range round_to_integer(range a) {
  return like(a, floor(a.floats.min), ceil(a.floats.max), false);
}

// A device may return anything that a sign can be, or the NaN.
static range sign(range a) {
  return a.floats.may_be_nan ? like(a, -1, 1, true) : rising(a, sign_of);
}

// An integer above 2^53 is rounded on its way to a double, perhaps inwards.
static range from_integer(uint32_t width, double min, double max) {
  range r = float_between(width, min, max, false);
  return magnitude(r) < 0x1p53 ? r : with_relative_error(r, 0x1p-50);
}

static range unpack(range a, double min, float_format format) {
  return with_relative_error(float_between(a.kind.width, min, 1, false), 3 * unit(format));
}

static range apply(const float_operation* op, range a, range b, range c) {
  float_format f = op->format;
  // clang-format off
  switch (op->code) {
    case SpvOpFConvert: return a;
    case SpvOpQuantizeToF16: return float_round(a, float_format_of(16, false));
    case SpvOpFNegate: return negate(a);
    case SpvOpFAdd: return add(a, b, f);
    case SpvOpFSub: return add(a, negate(b), f);
    case SpvOpFMul: case SpvOpVectorTimesScalar: return multiply(a, b, f);
    case SpvOpFDiv: return divide(a, b, f);
    case GLSL(Fma): case SpvOpFmaKHR: return add(multiply(a, b, f), c, f);

    case GLSL(FAbs): return absolute(a);
    case GLSL(FSign): return sign(a);
    case GLSL(Floor): return rising(a, floor);
    case GLSL(Ceil): return rising(a, ceil);
    case GLSL(Trunc): return rising(a, trunc);
    case GLSL(Round): case GLSL(RoundEven): return round_to_integer(a);
    case GLSL(Fract): return like(a, 0, 1, has_infinity(a));
    case GLSL(FMin): return minimum(a, b, false);
    case GLSL(NMin): return minimum(a, b, true);
    case GLSL(FMax): return maximum(a, b, false);
    case GLSL(NMax): return maximum(a, b, true);
    case GLSL(FClamp): return clamp(a, b, c, false);
    case GLSL(NClamp): return clamp(a, b, c, true);
    case GLSL(FMix): return mix(a, b, c, f);
    case GLSL(Step): return float_between(f.width, 0, 1, false);
    case GLSL(SmoothStep): return smooth_step(a, b, c, f);

    case GLSL(Sqrt): return square_root(a, f);
    case GLSL(InverseSqrt): return inverse_square_root(a, f);
    case GLSL(Exp): return exponential(a, math_exp, f);
    case GLSL(Exp2): return exponential(a, math_exp2, f);
    case GLSL(Pow): return float_between(f.width, a.floats.min < 0 ? -INFINITY : 0, INFINITY, true);
    case GLSL(Log): return logarithm(a, math_log, f);
    case GLSL(Log2): return logarithm(a, math_log2, f);
    case GLSL(Sin): case GLSL(Cos): return sine(a, f);
    default: return float_any(f.width);
  }
  // clang-format on
}

static range apply_to_integer(const float_operation* op, const spvp_int_range* i) {
  uint32_t width = op->format.width;
  // clang-format off
  switch (op->code) {
    case SpvOpConvertUToF:
      return from_integer(width, (double)i->unsigned_min, (double)i->unsigned_max);
    case SpvOpConvertSToF: return from_integer(width, (double)i->signed_min, (double)i->signed_max);
    case GLSL(UnpackUnorm4x8): case GLSL(UnpackUnorm2x16):
      return unpack(float_any(width), 0, op->format);
    case GLSL(UnpackSnorm4x8): case GLSL(UnpackSnorm2x16):
      return unpack(float_any(width), -1, op->format);
    default: return float_any(width);
  }
  // clang-format on
}

static bool may_be_negative(range r) {
  return r.kind.is_float && (r.floats.min < 0 || r.floats.may_be_negative_zero);
}

// Whether IEEE 754 gives a zero result no sign, provided that the result cannot be below zero.
static bool gives_positive_zero(const float_operation* op, const range* in) {
  if (op->code == SpvOpFNegate) return false;
  if (op->code == GLSL(FAbs) || (op->code == SpvOpFMul && op->has_equal_operands)) return true;
  return !may_be_negative(in[0]) && !may_be_negative(in[1]) && !may_be_negative(in[2]);
}

range float_apply(const float_operation* op, const range* in) {
  range r;
  if (in[0].kind.is_float) {
    range operands[3];
    for (int i = 0; i < 3; i++) {
      // A conversion may flush what is denormal in the format that it converts from.
      range operand = in[i].kind.is_float ? in[i] : float_any(op->format.width);
      operand = float_round(operand, float_format_of(operand.kind.width, false));
      operands[i] = float_round(operand, op->format);
    }
    if (op->code == SpvOpFMul && op->has_equal_operands) {
      operands[0] = operands[1] = absolute(operands[0]);
      r = multiply(operands[0], operands[1], op->format);
      r.floats.may_be_nan = operands[0].floats.may_be_nan;
    } else {
      r = apply(op, operands[0], operands[1], operands[2]);
    }
  } else {
    r = apply_to_integer(op, &in[0].ints);
  }
  r = float_round(r, op->format);
  bool is_positive = op->keeps_zero_sign && r.floats.min >= 0 && gives_positive_zero(op, in);
  r.floats.may_be_negative_zero = has_zero(r) && !is_positive;
  return r;
}

// Another order of the additions changes each rounding by up to a unit of the terms' total size.
range float_sum(const range* terms, uint32_t count, float_format format) {
  range sum = terms[0];
  double size = magnitude(sum);
  bool has_negative = sum.floats.min<0, has_positive = sum.floats.max> 0;
  for (uint32_t i = 1; i < count; i++) {
    sum = add(sum, terms[i], format);
    size += magnitude(terms[i]);
    has_negative |= terms[i].floats.min < 0;
    has_positive |= terms[i].floats.max > 0;
  }
  double error =
      size > format.greatest / 2 ? INFINITY : count * (unit(format) * size + format.least_normal);
  bool is_mixed = has_negative && has_positive;
  sum.floats.may_be_nan |= is_mixed && !is_finite(with_absolute_error(sum, error));
  return float_round(
      is_mixed ? with_absolute_error(sum, error) : with_error_but_same_sign(sum, error), format);
}

// Devices differ in what they make of a NaN, or of a number that does not fit.
range float_to_int(range r, uint32_t width, bool is_signed) {
  double limit = ldexp(1, (int)width - is_signed);
  double min = trunc(r.floats.min), max = trunc(r.floats.max);
  if (r.floats.may_be_nan || max >= limit || min < (is_signed ? -limit : 0)) return int_any(width);
  return is_signed ? int_signed(width, (int64_t)min, (int64_t)max)
                   : int_unsigned(width, (uint64_t)min, (uint64_t)max);
}
