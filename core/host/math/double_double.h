// Numbers with about 106 bits, each held as the sum of two doubles (Dekker, "A floating-point
// technique for extending the available precision", 1971). Magnitudes must stay within 2^-900 and
// 2^900, or be zero.
#ifndef CORE_HOST_MATH_DOUBLE_DOUBLE_H
#define CORE_HOST_MATH_DOUBLE_DOUBLE_H

#include <float.h>
#include <math.h>

#if defined(__FAST_MATH__) || FLT_EVAL_METHOD == 2
#error "spvpass must be compiled without -ffast-math, and not for the x87 unit."
#endif

// `high` is the double that is nearest to the number, and `low` is the rest.
typedef struct dd {
  double high, low;
} dd;

static inline dd dd_of(double x) { return (dd){x, 0}; }

static inline dd dd_negate(dd x) { return (dd){-x.high, -x.low}; }

// Multiplies by a power of two, which is exact.
static inline dd dd_scale(dd x, double power) { return (dd){x.high * power, x.low * power}; }

// The exact sum, if `small` is no larger in magnitude than `large`.
static inline dd dd_ordered_sum(double large, double small) {
  double sum = large + small;
  return (dd){sum, small - (sum - large)};
}

// The exact sum of any two doubles.
static inline dd dd_sum(double a, double b) {
  double sum = a + b;
  double from_b = sum - a;
  return (dd){sum, (a - (sum - from_b)) + (b - from_b)};
}

// Cuts a double into two halves that are short enough for their products to be exact.
static inline dd dd_split(double x) {
  double shifted = x * (0x1p27 + 1);
  double high = shifted - (shifted - x);
  return (dd){high, x - high};
}

// The exact product of two doubles.
static inline dd dd_product(double a, double b) {
  dd x = dd_split(a), y = dd_split(b);
  double product = a * b;
  return (dd){product, x.high * y.high - product + x.high * y.low + x.low * y.high + x.low * y.low};
}

static inline dd dd_add(dd a, dd b) {
  dd highs = dd_sum(a.high, b.high), lows = dd_sum(a.low, b.low);
  dd sum = dd_ordered_sum(highs.high, highs.low + lows.high);
  return dd_ordered_sum(sum.high, sum.low + lows.low);
}

static inline dd dd_subtract(dd a, dd b) { return dd_add(a, dd_negate(b)); }

static inline dd dd_multiply(dd a, dd b) {
  dd product = dd_product(a.high, b.high);
  return dd_ordered_sum(product.high, product.low + (a.high * b.low + a.low * b.high));
}

static inline dd dd_divide(dd a, dd b) {
  double quotient = a.high / b.high;
  dd back = dd_product(quotient, b.high);
  double remainder = a.high - back.high - back.low + a.low - quotient * b.low;
  return dd_ordered_sum(quotient, remainder / b.high);
}

// One step of Newton's method doubles the precision of the processor's root.
static inline dd dd_sqrt(dd x) {
  if (x.high == 0) return x;
  double root = sqrt(x.high);
  dd square = dd_product(root, root);
  return dd_ordered_sum(root, (x.high - square.high - square.low + x.low) / (2 * root));
}

// The two series below are summed from their smallest terms. All but this many terms are so small
// that plain doubles are precise enough for them.
enum { DD_PRECISE_TERMS = 5 };

// 1 + x/(n+1) + x^2/((n+1)(n+2)) + ... if `step` is 1. If it is 2, each term's denominator has two
// more factors than the last. These are the Taylor series of exp, sin and cos, for |x| < 0.7.
static inline dd dd_factorial_series(dd x, int n, int step) {
  dd sum = dd_of(1);
  for (int term = step == 1 ? 17 : 11; term > 0; term--) {
    int last = n + term * step;
    double factors = step == 1 ? last : last * (last - 1);
    if (term > DD_PRECISE_TERMS) {
      sum.high = 1 + sum.high * (x.high / factors);
    } else {
      sum = dd_add(dd_of(1), dd_multiply(sum, dd_divide(x, dd_of(factors))));
    }
  }
  return sum;
}

// 1 + x/3 + x^2/5 + ..., which is the Taylor series of atan and atanh, for |x| < 0.04.
static inline dd dd_odd_series(dd x) {
  dd sum = dd_of(0);
  for (int term = 16; term >= 0; term--) {
    if (term >= DD_PRECISE_TERMS) {
      sum.high = 1.0 / (2 * term + 1) + sum.high * x.high;
    } else {
      sum = dd_add(dd_divide(dd_of(1), dd_of(2 * term + 1)), dd_multiply(sum, x));
    }
  }
  return sum;
}

#endif
