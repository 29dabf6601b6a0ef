// Converts between doubles and the microscaling formats.
#include "core/host/codec/microscaling.h"

#include <math.h>

#include "core/host/grammar/grammar.h"
#include "core/host/support/vec.h"

const microscaling_format* microscaling_format_of(uint32_t encoding) {
  static const microscaling_format formats[] = {
      {SpvFPEncodingFloat4E2M1EXT, 4, 2, 1, "fp4e2m1"},
      {SpvFPEncodingFloat6E2M3EXT, 6, 2, 3, "fp6e2m3"},
      {SpvFPEncodingFloat6E3M2EXT, 6, 3, 2, "fp6e3m2"},
      {SpvFPEncodingFloat8UnsignedE8M0EXT, 8, 8, 0, "fp8e8m0"},
      {SpvFPEncodingMXInt8EXT, 8, 0, 6, "mxint8"},
  };
  for (size_t i = 0; i < COUNT_OF(formats); i++) {
    if (formats[i].encoding == encoding) return &formats[i];
  }
  return NULL;
}

double microscaling_decode(const microscaling_format* format, uint32_t bits) {
  int fraction_bits = format->fraction_bits;
  int sign = 1 << (format->width - 1);
  if (!format->exponent_bits) return ldexp(((int)bits ^ sign) - sign, -fraction_bits);
  int bias = (1 << (format->exponent_bits - 1)) - 1;
  if (!fraction_bits) return ldexp(1, (int)bits - bias);
  int biased = ((int)bits & ~sign) >> fraction_bits;
  int hidden_bit = 1 << fraction_bits;
  int significand = ((int)bits & (hidden_bit - 1)) | (biased ? hidden_bit : 0);
  double magnitude = ldexp(significand, (biased ? biased : 1) - bias - fraction_bits);
  return (int)bits & sign ? -magnitude : magnitude;
}

bool microscaling_encode(const microscaling_format* format, double value, uint64_t* bits) {
  double best = -1;
  bool is_in_range = false;
  for (uint32_t candidate = 0; candidate < 1U << format->width; candidate++) {
    double number = microscaling_decode(format, candidate);
    // The one zero of a fixed-point format serves both signs.
    bool has_sign = !signbit(number) == !signbit(value) || (!format->exponent_bits && !candidate);
    if (!has_sign) continue;
    is_in_range |= fabs(number) >= fabs(value);
    if (fabs(number) > fabs(value) || fabs(number) <= best) continue;
    best = fabs(number);
    *bits = candidate;
  }
  return is_in_range && best >= 0;
}
