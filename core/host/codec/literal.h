// Numbers as assembly spells them, the same in every locale.
#ifndef CORE_HOST_CODEC_LITERAL_H
#define CORE_HOST_CODEC_LITERAL_H

#include "core/host/codec/microscaling.h"
#include "core/host/support/half.h"
#include "core/host/support/text.h"

typedef struct literal_type {
  uint32_t width;  // in bits
  bool is_float, is_signed;
  float_format format;  // zeroed for a float of no known format, and for the next
  const microscaling_format* microscaling;  // or NULL
} literal_type;

static const literal_type LITERAL_UNSIGNED = {32, false, false, {0, 0, false}, NULL};
static const literal_type LITERAL_SIGNED = {32, false, true, {0, 0, false}, NULL};
static const literal_type LITERAL_FLOAT = {32, true, false, {8, 23, false}, NULL};

// From the words of a whole OpTypeInt or OpTypeFloat.
literal_type literal_type_of(const uint32_t* declaration);
// False if it is wider than 64 bits, or a float of no known format.
bool literal_is_supported(literal_type type);

typedef enum literal_fault {
  LITERAL_OK,
  LITERAL_MALFORMED,
  LITERAL_OUT_OF_RANGE,
  LITERAL_UNSUPPORTED_TYPE,
} literal_fault;

// Integers are decimal, octal or hexadecimal as in C; for a signed type, hexadecimal gives the
// bits. A float is decimal or hexadecimal; the exponent above the largest finite one gives infinity
// and NaNs. As in spirv-as, hexadecimal floats and those narrower than 32 bits round toward zero.
literal_fault literal_parse(literal_type type, const char* spelling, size_t length, uint64_t* bits);

// A value that literal_parse could not give back is printed as raw words, each after a "!".
void literal_print(text* out, literal_type type, const uint32_t* words);

void literal_print_unsigned(text* out, uint64_t value);

// The digit's value, or 16 and above for any other character.
static inline uint32_t hex_digit_value(char c) {
  if (c >= '0' && c <= '9') return (uint32_t)(c - '0');
  return (c | 0x20) >= 'a' ? (uint32_t)((c | 0x20) - 'a' + 10) : 16;
}

#endif
