// The trigonometric functions, their inverses and the hypotenuse.
#include <stdbool.h>
#include <stdint.h>

#include "core/host/math/double_double.h"
#include "core/host/math/elementary.h"

static const dd HALF_PI = {0x1.921fb54442d18p+0, 0x1.1a62633145c07p-54};
static const dd ONE = {1, 0};
// Below this, an odd function whose slope at zero is 1 rounds to its argument.
static const double TINY = 0x1p-28;

// The bits of 2/pi, starting 64 places before the point, and enough for the largest double.
static const uint32_t TWO_OVER_PI[] = {
    0,          0,          0xA2F9836E, 0x4E441529, 0xFC2757D1, 0xF534DDC0, 0xDB629599, 0x3C439041,
    0xFE5163AB, 0xDEBBC561, 0xB7246E3A, 0x424DD2E0, 0x06492EEA, 0x09D1921C, 0xFE1DEB1C, 0xB129A73E,
    0xE88235F5, 0x2EBB4484, 0xE99C7026, 0xB45F7E41, 0x3991D639, 0x835339F4, 0x9C845F8B, 0xBDF9283B,
    0x1FF897FF, 0xDE05980F, 0xEF2F118B, 0x5A0A6D1F, 0x6D367ECF, 0x27CB09B7, 0x4F463F66, 0x9E5FEA2D,
    0x7527BAC7, 0xEBE5F17B, 0x3D0739F7, 0x8A5292EA, 0x6BFB5FB1, 0x1F8D5D08, 0x56033046, 0xFC7B6BAB};

enum { WINDOW_WORDS = 7 };

// The 32 bits of 2/pi that start with the one worth 2^-place.
static uint32_t bits_of_two_over_pi(int place) {
  const uint32_t* words = TWO_OVER_PI + (place + 63) / 32;
  return (uint32_t)(((uint64_t)words[0] << 32 | words[1]) >> (32 - (place + 63) % 32));
}

// Computes x * 2/pi modulo 4, least significant word first, with two bits before the point. Bits of
// 2/pi before a short window add only multiples of 4, and those after it add too little to matter
// (Payne and Hanek, "Radian reduction for trigonometric functions", 1983).
static void count_quarter_turns(double x, uint32_t turns[WINDOW_WORDS]) {
  int exponent = 0;
  uint64_t significand = (uint64_t)(frexp(x, &exponent) * 0x1p53);
  int first_place = exponent - DBL_MANT_DIG - 1;
  unsigned __int128 carry = 0;
  for (int i = 0; i < WINDOW_WORDS; i++) {
    uint32_t word = bits_of_two_over_pi(first_place + 32 * (WINDOW_WORDS - 1 - i));
    carry += (unsigned __int128)significand * word;
    turns[i] = (uint32_t)carry;
    carry >>= 32;
  }
}

// An angle as a number of quarter turns, and a rest that is at most pi/4 in magnitude.
typedef struct angle {
  uint32_t quarters;
  dd rest;
} angle;

static angle reduce_angle(double x) {
  if (x <= HALF_PI.high / 2) return (angle){0, dd_of(x)};
  uint32_t turns[WINDOW_WORDS];
  count_quarter_turns(x, turns);
  uint32_t* top = &turns[WINDOW_WORDS - 1];
  bool rounds_up = *top >> 29 & 1;
  uint32_t quarters = (*top >> 30) + rounds_up;
  // Flipping the fraction's bits subtracts it from 1, with no loss when it is close to 1.
  for (int i = 0; rounds_up && i < WINDOW_WORDS; i++) turns[i] = ~turns[i];
  *top &= UINT32_MAX >> 2;
  dd fraction = dd_of(0);
  for (int i = 0; i < WINDOW_WORDS; i++)
    fraction = dd_add(dd_scale(fraction, 0x1p-32), dd_of(turns[i] * 0x1p-30));
  return (angle){quarters, dd_multiply(rounds_up ? dd_negate(fraction) : fraction, HALF_PI)};
}

static dd sine_of(angle a) {
  dd square = dd_negate(dd_multiply(a.rest, a.rest));
  dd value = a.quarters & 1 ? dd_factorial_series(square, 0, 2)
                            : dd_multiply(a.rest, dd_factorial_series(square, 1, 2));
  return a.quarters & 2 ? dd_negate(value) : value;
}

static dd cosine_of(angle a) { return sine_of((angle){a.quarters + 1, a.rest}); }

double math_sin(double x) {
  if (fabs(x) < TINY) return x;
  return isfinite(x) ? copysign(1, x) * sine_of(reduce_angle(fabs(x))).high : NAN;
}

double math_cos(double x) { return isfinite(x) ? cosine_of(reduce_angle(fabs(x))).high : NAN; }

double math_tan(double x) {
  if (fabs(x) < TINY) return x;
  if (!isfinite(x)) return NAN;
  angle a = reduce_angle(fabs(x));
  return copysign(1, x) * dd_divide(sine_of(a), cosine_of(a)).high;
}

// For a tangent from 0 to 1. Halving the angle twice makes the series converge quickly.
static dd arc_tangent(dd t) {
  for (int i = 0; i < 2; i++)
    t = dd_divide(t, dd_add(ONE, dd_sqrt(dd_add(ONE, dd_multiply(t, t)))));
  return dd_scale(dd_multiply(t, dd_odd_series(dd_negate(dd_multiply(t, t)))), 4);
}

// The angle of the point (x, y), or of (-x, y) if it is mirrored. Neither x nor y is negative.
static double direction(dd y, dd x, bool is_mirrored) {
  dd value = y.high <= x.high ? arc_tangent(dd_divide(y, x))
                              : dd_subtract(HALF_PI, arc_tangent(dd_divide(x, y)));
  return (is_mirrored ? dd_subtract(dd_scale(HALF_PI, 2), value) : value).high;
}

// The other side of a right triangle whose hypotenuse is 1.
static dd other_side(double x) { return dd_sqrt(dd_multiply(dd_sum(1, x), dd_sum(1, -x))); }

double math_asin(double x) {
  if (fabs(x) < TINY) return x;
  return fabs(x) <= 1 ? copysign(direction(dd_of(fabs(x)), other_side(x), false), x) : NAN;
}

double math_acos(double x) {
  return fabs(x) <= 1 ? direction(other_side(x), dd_of(fabs(x)), x < 0) : NAN;
}

double math_atan(double x) { return math_atan2(x, 1); }

// Scales two finite magnitudes alike, so that the larger is near 1, and returns its exponent.
static int scale_together(double* a, double* b) {
  int exponent = 0;
  (void)frexp(*a > *b ? *a : *b, &exponent);
  *a = ldexp(*a, -exponent);
  *b = ldexp(*b, -exponent);
  return exponent;
}

double math_atan2(double y, double x) {
  if (isnan(x) || isnan(y)) return NAN;
  double up = fabs(y), across = fabs(x);
  if (isinf(x) || isinf(y) || y == 0) {
    up = isinf(y) != 0;
    across = isinf(x) || y == 0;
  }
  if (!signbit(x) && up / across < 0x1p-60) return copysign(up / across, y);
  scale_together(&up, &across);
  return copysign(direction(dd_of(up), dd_of(across), signbit(x)), y);
}

double math_hypot(double x, double y) {
  if (isinf(x) || isinf(y)) return INFINITY;
  double a = fabs(x), b = fabs(y);
  if (!(a > 0 && b > 0)) return a + b;
  int exponent = scale_together(&a, &b);
  return ldexp(dd_sqrt(dd_add(dd_product(a, a), dd_product(b, b))).high, exponent);
}
