// Exponentials, logarithms, powers and the hyperbolic functions.
#include <stdbool.h>

#include "core/host/math/double_double.h"
#include "core/host/math/elementary.h"

static const dd LN_2 = {0x1.62e42fefa39efp-1, 0x1.abc9e3b39803fp-56};
static const dd ONE = {1, 0};
// Below this, an odd function whose slope at zero is 1 rounds to its argument.
static const double TINY = 0x1p-28;
// Beyond this, e^x and 2^x have overflowed or underflowed.
static const double OUT_OF_RANGE = 1100;

// The number (1 + excess) * 2^exponent. The 1 is kept apart so that e^x - 1 loses no precision.
typedef struct power {
  dd excess;
  int exponent;
} power;

// e^x * 2^exponent, for |x| up to half of ln 2.
static power small_power(dd x, double exponent) {
  return (power){dd_multiply(x, dd_factorial_series(x, 1, 1)), (int)exponent};
}

static power power_of_e(dd x) {
  double exponent = nearbyint(x.high / LN_2.high);
  return small_power(dd_subtract(x, dd_multiply(dd_of(exponent), LN_2)), exponent);
}

static double round_power(power p) { return ldexp(dd_add(ONE, p.excess).high, p.exponent); }

static double saturated(double x) { return isnan(x) ? x : x > 0 ? INFINITY : 0; }

double math_exp(double x) {
  return fabs(x) < OUT_OF_RANGE ? round_power(power_of_e(dd_of(x))) : saturated(x);
}

double math_exp2(double x) {
  if (!(fabs(x) < OUT_OF_RANGE)) return saturated(x);
  double exponent = nearbyint(x);
  return round_power(small_power(dd_multiply(dd_of(x - exponent), LN_2), exponent));
}

// Writes x as m * 2^exponent, with m between the roots of 1/2 and 2, and gives ln m. That is
// 2 atanh((m - 1) / (m + 1)).
static dd log_of_significand(dd x, int* exponent) {
  if (frexp(x.high, exponent) < 0.7071) --*exponent;
  dd m = {ldexp(x.high, -*exponent), ldexp(x.low, -*exponent)};
  dd ratio = dd_divide(dd_subtract(m, ONE), dd_add(m, ONE));
  return dd_scale(dd_multiply(ratio, dd_odd_series(dd_multiply(ratio, ratio))), 2);
}

static dd natural_log(dd x) {
  int exponent = 0;
  dd rest = log_of_significand(x, &exponent);
  return dd_add(dd_multiply(dd_of(exponent), LN_2), rest);
}

static bool has_finite_log(double x) { return x > 0 && x < INFINITY; }

static double special_log(double x) { return x == 0 ? -INFINITY : x > 0 ? INFINITY : NAN; }

double math_log(double x) {
  return has_finite_log(x) ? natural_log(dd_of(x)).high : special_log(x);
}

double math_log2(double x) {
  if (!has_finite_log(x)) return special_log(x);
  int exponent = 0;
  dd rest = log_of_significand(dd_of(x), &exponent);
  return dd_add(dd_of(exponent), dd_divide(rest, LN_2)).high;
}

static double power_of_magnitude(double x, double y) {
  if (x == 1) return 1;
  if (!has_finite_log(x)) return saturated(y * special_log(x));
  dd logarithm = natural_log(dd_of(x));
  if (!(fabs(y * logarithm.high) < OUT_OF_RANGE)) return saturated(y * logarithm.high);
  return round_power(power_of_e(dd_multiply(dd_of(y), logarithm)));
}

double math_pow(double x, double y) {
  if (x == 1 || y == 0) return 1;
  bool is_whole = y == trunc(y);
  if (isnan(y) || (x < 0 && isfinite(x) && !is_whole)) return NAN;
  double magnitude = power_of_magnitude(fabs(x), y);
  bool is_odd = is_whole && y / 2 != trunc(y / 2);
  return is_odd ? copysign(magnitude, x) : magnitude;
}

// Beyond this, e^-x is too small to matter beside e^x.
static const double ONE_SIDED = 40;

// e^x - 1, for x up to twice ONE_SIDED.
static dd exp_minus_one(double x) {
  power p = power_of_e(dd_of(x));
  if (!p.exponent) return p.excess;
  return dd_subtract(dd_scale(dd_add(ONE, p.excess), ldexp(1, p.exponent)), ONE);
}

// e^x / 2, which may be finite although e^x is not.
static double half_exp(double x) {
  if (!(x < OUT_OF_RANGE)) return saturated(x);
  power p = power_of_e(dd_of(x));
  p.exponent--;
  return round_power(p);
}

double math_sinh(double x) {
  if (fabs(x) < TINY) return x;
  if (!(fabs(x) < ONE_SIDED)) return copysign(half_exp(fabs(x)), x);
  dd t = exp_minus_one(fabs(x));
  return copysign(dd_add(t, dd_divide(t, dd_add(t, ONE))).high / 2, x);
}

double math_cosh(double x) {
  if (!(fabs(x) < ONE_SIDED)) return half_exp(fabs(x));
  dd e = dd_add(exp_minus_one(fabs(x)), ONE);
  return dd_add(e, dd_divide(ONE, e)).high / 2;
}

double math_tanh(double x) {
  if (!(fabs(x) >= TINY)) return x;
  if (fabs(x) > ONE_SIDED) return copysign(1, x);
  dd t = exp_minus_one(2 * fabs(x));
  return copysign(dd_divide(t, dd_add(t, dd_of(2))).high, x);
}

// ln(x + sqrt(x^2 + offset)), where the offset is 1 for asinh and -1 for acosh.
static double inverse_hyperbolic(double x, double offset) {
  if (x == INFINITY) return x;
  if (x > 0x1p60) return dd_add(natural_log(dd_of(x)), LN_2).high;
  return natural_log(dd_add(dd_of(x), dd_sqrt(dd_add(dd_product(x, x), dd_of(offset))))).high;
}

double math_asinh(double x) {
  return fabs(x) >= TINY ? copysign(inverse_hyperbolic(fabs(x), 1), x) : x;
}

double math_acosh(double x) { return x >= 1 ? inverse_hyperbolic(x, -1) : NAN; }

double math_atanh(double x) {
  if (fabs(x) < TINY) return x;
  if (!(fabs(x) < 1)) return fabs(x) == 1 ? x * INFINITY : NAN;
  return natural_log(dd_divide(dd_sum(1, x), dd_sum(1, -x))).high / 2;
}
