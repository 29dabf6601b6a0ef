// Rounds and widens on the bits, so the results do not depend on the floating-point environment.
#include "core/host/support/half.h"

#include <string.h>

enum { DOUBLE_FRACTION_BITS = 52, DOUBLE_BIAS = 1023, DOUBLE_TOP_EXPONENT = 0x7FF };
static const uint64_t DOUBLE_HIDDEN_BIT = UINT64_C(1) << DOUBLE_FRACTION_BITS;

double float_widen(float_format format, uint32_t bits) {
  uint32_t top = (1U << format.exponent_bits) - 1;
  uint32_t all_ones = (1U << format.fraction_bits) - 1;
  uint32_t biased = bits >> format.fraction_bits & top;
  uint64_t fraction = (uint64_t)(bits & all_ones) << (DOUBLE_FRACTION_BITS - format.fraction_bits);
  int exponent = (int)biased - float_bias(format) + DOUBLE_BIAS;
  if (biased == top && (!format.finite_only || (bits & all_ones) == all_ones)) {
    exponent = DOUBLE_TOP_EXPONENT;
    if (fraction) fraction |= DOUBLE_HIDDEN_BIT >> 1;
  } else if (!biased) {
    int shift = fraction ? __builtin_clzll(fraction) - (63 - DOUBLE_FRACTION_BITS) : 0;
    exponent = fraction ? exponent + 1 - shift : 0;
    fraction = fraction << shift & (DOUBLE_HIDDEN_BIT - 1);
  }
  uint64_t sign = bits >> (format.exponent_bits + format.fraction_bits) & 1;
  uint64_t wide = sign << 63 | (uint64_t)exponent << DOUBLE_FRACTION_BITS | fraction;
  double value = 0;
  memcpy(&value, &wide, sizeof value);
  return value;
}

// The magnitude of a finite value, as if the format's exponent had no upper limit.
static uint64_t round_magnitude(float_format format, int exponent, uint64_t fraction,
                                float_rounding rounding) {
  int biased = exponent - DOUBLE_BIAS + float_bias(format);
  int dropped = DOUBLE_FRACTION_BITS - format.fraction_bits + (biased < 1 ? 1 - biased : 0);
  if (dropped > DOUBLE_FRACTION_BITS + 1) return 0;
  uint64_t significand = fraction | DOUBLE_HIDDEN_BIT;
  if (rounding == ROUND_TO_NEAREST_EVEN) {
    significand += (UINT64_C(1) << (dropped - 1)) - 1 + (significand >> dropped & 1);
  }
  // The hidden bit, and any carry out of the fraction, add to the exponent.
  uint64_t base = biased < 1 ? 0 : (uint64_t)(biased - 1) << format.fraction_bits;
  return base + (significand >> dropped);
}

uint32_t float_narrow(float_format format, double value, float_rounding rounding) {
  uint64_t wide = 0;
  memcpy(&wide, &value, sizeof wide);
  uint32_t sign_bit = 1U << (format.exponent_bits + format.fraction_bits);
  uint32_t sign = wide >> 63 ? sign_bit : 0;
  uint32_t overflow = sign_bit - (format.finite_only ? 1 : 1U << format.fraction_bits);
  int exponent = (int)(wide >> DOUBLE_FRACTION_BITS & DOUBLE_TOP_EXPONENT);
  uint64_t fraction = wide & (DOUBLE_HIDDEN_BIT - 1);
  if (exponent == DOUBLE_TOP_EXPONENT) {
    if (fraction) fraction |= DOUBLE_HIDDEN_BIT >> 1;
    return sign | overflow | (uint32_t)(fraction >> (DOUBLE_FRACTION_BITS - format.fraction_bits));
  }
  uint64_t magnitude = round_magnitude(format, exponent, fraction, rounding);
  uint32_t most = rounding == ROUND_TOWARD_ZERO ? overflow - 1 : overflow;
  return sign | (magnitude < most ? (uint32_t)magnitude : most);
}
