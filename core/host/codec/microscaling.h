// The number formats of the OCP Microscaling Formats specification, version 1.0, which SPIR-V
// declares as floats with an encoding. They have no infinity, and too few values to need
// arithmetic: a number is encoded by looking through all of them.
#ifndef CORE_HOST_CODEC_MICROSCALING_H
#define CORE_HOST_CODEC_MICROSCALING_H

#include <stdbool.h>
#include <stdint.h>

typedef struct microscaling_format {
  uint16_t encoding;  // SpvFPEncoding
  uint8_t width;
  // A format without exponent bits is fixed-point, and one without fraction bits has no sign.
  uint8_t exponent_bits, fraction_bits;
  char name[8];  // for the friendly name of the type
} microscaling_format;

// NULL for any other encoding.
const microscaling_format* microscaling_format_of(uint32_t encoding);

// The NaN of E8M0 reads as the power of two that it takes the place of.
double microscaling_decode(const microscaling_format* format, uint32_t bits);

// Rounds toward zero. False if the value is beyond the format's range.
bool microscaling_encode(const microscaling_format* format, double value, uint64_t* bits);

#endif
