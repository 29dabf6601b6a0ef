// Sets of floats: an interval, and whether a NaN and a negative zero are among them.
#include <float.h>
#include <math.h>

#include "core/host/analysis/ranges/range.h"

float_format float_format_of(uint32_t width, bool is_relaxed) {
  // SPIR-V promises RelaxedPrecision a smaller range than a 16-bit float has.
  if (is_relaxed) return (float_format){(uint8_t)width, 10, 0x1p-14, 0x1p14};
  if (width == 16) return (float_format){16, 10, 0x1p-14, 65504};
  // Vulkan promises no more precision in 64 bits than in 32.
  return (float_format){(uint8_t)width, FLT_MANT_DIG - 1, FLT_MIN, FLT_MAX};
}

range float_between(uint32_t width, double min, double max, bool may_be_nan) {
  // Adding zero makes a bound of -0 positive.
  return (range){{(uint8_t)width, true},
                 .floats = {min + 0.0, max + 0.0, may_be_nan, min <= 0 && max >= 0}};
}

range float_any(uint32_t width) { return float_between(width, -INFINITY, INFINITY, true); }

range float_exactly(uint32_t width, double value) {
  if (isnan(value)) return float_any(width);
  // A device may flush a denormal constant.
  double flushed = fabs(value) < float_format_of(width, false).least_normal ? 0 : value;
  range r = float_between(width, fmin(value, flushed), fmax(value, flushed), false);
  r.floats.may_be_negative_zero &= signbit(value) != 0;
  return r;
}

static double round_up(double x, float_format format) {
  if (x > format.greatest) return INFINITY;
  if (x < -format.greatest) return -format.greatest;
  if (fabs(x) < format.least_normal) return x > 0 ? format.least_normal : 0;
  int exponent = 0;
  double fraction = frexp(x, &exponent);
  int bits = format.fraction_bits + 1;
  return ldexp(ceil(ldexp(fraction, bits)), exponent - bits);
}

range float_round(range r, float_format format) {
  range rounded = float_between(format.width, -round_up(-r.floats.min, format),
                                round_up(r.floats.max, format), r.floats.may_be_nan);
  rounded.floats.may_be_negative_zero &= r.floats.may_be_negative_zero || r.floats.min < 0;
  return rounded;
}

range float_union(range a, range b) {
  a.floats.min = fmin(a.floats.min, b.floats.min);
  a.floats.max = fmax(a.floats.max, b.floats.max);
  a.floats.may_be_nan |= b.floats.may_be_nan;
  a.floats.may_be_negative_zero |= b.floats.may_be_negative_zero;
  return a;
}

bool float_includes(range outer, range inner) {
  const spvp_float_range *o = &outer.floats, *i = &inner.floats;
  return o->min <= i->min && o->max >= i->max && o->may_be_nan >= i->may_be_nan &&
         o->may_be_negative_zero >= i->may_be_negative_zero;
}

// Shaders mostly keep to 0 and 1, so those are tried before infinity.
static double next_threshold(double x) { return x <= 0 ? 0 : x <= 1 ? 1 : INFINITY; }

range float_widening(range old, range next) {
  range both = float_union(old, next);
  double min =
      both.floats.min < old.floats.min ? -next_threshold(-both.floats.min) : old.floats.min;
  double max = both.floats.max > old.floats.max ? next_threshold(both.floats.max) : old.floats.max;
  return float_between(old.kind.width, min, max, both.floats.may_be_nan);
}

// A comparison may flush its operands, and in 64 bits it may round them.
static spvp_float_range as_compared(range r) {
  return float_round(r, float_format_of(r.kind.width, false)).floats;
}

uint32_t float_possible_orders(range a, range b) {
  spvp_float_range x = as_compared(a), y = as_compared(b);
  return (x.min < y.max ? ORDER_LESS : 0) | (x.min <= y.max && y.min <= x.max ? ORDER_EQUAL : 0) |
         (x.max > y.min ? ORDER_GREATER : 0) | (x.may_be_nan || y.may_be_nan ? ORDER_UNORDERED : 0);
}

range float_restrict(range r, uint32_t orders, range other) {
  spvp_float_range limits = as_compared(other);
  bool may_be_unordered = orders & ORDER_UNORDERED;
  if (may_be_unordered && limits.may_be_nan) return r;
  // A denormal may compare as equal to zero.
  double denormal = orders & ORDER_EQUAL ? float_format_of(r.kind.width, false).least_normal : 0;
  double min = r.floats.min, max = r.floats.max;
  if (!(orders & ORDER_LESS)) min = fmax(min, limits.min == 0 ? -denormal : limits.min);
  if (!(orders & ORDER_GREATER)) max = fmin(max, limits.max == 0 ? denormal : limits.max);
  if (min > max) return r;
  range restricted = float_between(r.kind.width, min, max, r.floats.may_be_nan && may_be_unordered);
  restricted.floats.may_be_negative_zero &= r.floats.may_be_negative_zero;
  return restricted;
}
