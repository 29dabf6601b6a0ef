// a * b + c with one rounding, computed in integers.
#include <float.h>
#include <math.h>
#include <stdint.h>

#include "core/host/math/elementary.h"

typedef unsigned __int128 uint128;

enum { LEAST_EXPONENT = DBL_MIN_EXP - DBL_MANT_DIG };

// The number significand * 2^exponent.
typedef struct term {
  __int128 significand;
  int exponent;
} term;

static term term_of(double x) {
  int exponent = 0;
  int64_t significand = (int64_t)(frexp(x, &exponent) * 0x1p53);
  return (term){significand, exponent - DBL_MANT_DIG};
}

static term widen_term(term t, int bits) {
  return (term){t.significand * ((__int128)1 << bits), t.exponent - bits};
}

static uint128 magnitude_of(term t) { return t.significand < 0 ? -t.significand : t.significand; }

// Shifts right. The lowest bit records whether anything was lost, which is all that rounding needs.
static uint128 shift_with_sticky_bit(uint128 x, int bits) {
  if (bits >= 128) return x != 0;
  return x >> bits | (x >> bits << bits != x);
}

static term add_terms(term large, term small) {
  __int128 part =
      (__int128)shift_with_sticky_bit(magnitude_of(small), large.exponent - small.exponent);
  return (term){large.significand + (small.significand < 0 ? -part : part), large.exponent};
}

static double round_term(term t) {
  uint128 bits = magnitude_of(t);
  int dropped = t.exponent < LEAST_EXPONENT ? LEAST_EXPONENT - t.exponent : 0;
  while (dropped < 128 && bits >> dropped >> DBL_MANT_DIG) dropped++;
  // Two more bits are kept, which say whether the rest is below, at or above one half.
  uint64_t kept =
      (uint64_t)(dropped < 2 ? bits << (2 - dropped) : shift_with_sticky_bit(bits, dropped - 2));
  uint64_t nearest_even = (kept + 1 + (kept >> 2 & 1)) >> 2;
  double value = ldexp((double)nearest_even, t.exponent + dropped);
  return t.significand < 0 ? -value : value;
}

double math_fma(double a, double b, double c) {
  if (!isfinite(a) || !isfinite(b) || a == 0 || b == 0) return a * b + c;
  if (!isfinite(c)) return c;
  if (c == 0) return a * b;
  // Both terms get 125 or 126 bits. If the sum then cancels many of them, none was shifted out.
  term x = term_of(a), y = term_of(b);
  term product = widen_term((term){x.significand * y.significand, x.exponent + y.exponent}, 20);
  term addend = widen_term(term_of(c), 73);
  return round_term(product.exponent > addend.exponent ? add_terms(product, addend)
                                                       : add_terms(addend, product));
}
