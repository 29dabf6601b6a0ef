// Conversions between double and the floating-point formats that C has no type for.
#ifndef CORE_HOST_SUPPORT_HALF_H
#define CORE_HOST_SUPPORT_HALF_H

#include <stdbool.h>
#include <stdint.h>

// A sign bit, then the exponent, then the fraction.
typedef struct float_format {
  uint8_t exponent_bits, fraction_bits;
  bool finite_only;  // no infinity: the top exponent holds numbers, and only all ones is NaN
} float_format;

static const float_format FLOAT_E4M3 = {4, 3, true};
static const float_format FLOAT_E5M2 = {5, 2, false};
static const float_format FLOAT_HALF = {5, 10, false};
static const float_format FLOAT_BFLOAT = {8, 7, false};
static const float_format FLOAT_SINGLE = {8, 23, false};
static const float_format FLOAT_DOUBLE = {11, 52, false};

static inline int float_bias(float_format format) { return (1 << (format.exponent_bits - 1)) - 1; }

typedef enum float_rounding { ROUND_TO_NEAREST_EVEN, ROUND_TOWARD_ZERO } float_rounding;

// These take formats of at most 32 bits. Widening is exact. Narrowing rounds once; what overflows
// when rounding to nearest becomes infinity, or NaN where there is none. A NaN comes out quiet.
double float_widen(float_format format, uint32_t bits);
uint32_t float_narrow(float_format format, double value, float_rounding rounding);

static inline double half_to_double(uint16_t bits) { return float_widen(FLOAT_HALF, bits); }

static inline uint16_t half_from_double(double value) {
  return (uint16_t)float_narrow(FLOAT_HALF, value, ROUND_TO_NEAREST_EVEN);
}

#endif
