// Parses and prints integers and floats of every width.
#include "core/host/codec/literal.h"

#include <math.h>
#include <spirv/unified1/spirv.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include "core/host/platform/strings.h"

// Room for the exact decimal expansion of any double.
enum { LONGEST_DECIMAL = 2048 };

static float_format format_of(uint32_t width, const uint32_t* encoding) {
  if (!encoding) {
    if (width == 16) return FLOAT_HALF;
    if (width == 32) return FLOAT_SINGLE;
    if (width == 64) return FLOAT_DOUBLE;
  } else {
    if (width == 16 && *encoding == SpvFPEncodingBFloat16KHR) return FLOAT_BFLOAT;
    if (width == 8 && *encoding == SpvFPEncodingFloat8E4M3EXT) return FLOAT_E4M3;
    if (width == 8 && *encoding == SpvFPEncodingFloat8E5M2EXT) return FLOAT_E5M2;
  }
  return (float_format){0};
}

literal_type literal_type_of(const uint32_t* declaration) {
  literal_type type = {.width = declaration[2]};
  const uint32_t* last = declaration[0] >> 16 > 3 ? &declaration[3] : NULL;
  type.is_float = (declaration[0] & 0xFFFF) == SpvOpTypeFloat;
  if (type.is_float) type.format = format_of(type.width, last);
  const microscaling_format* small = type.is_float && last ? microscaling_format_of(*last) : NULL;
  if (small && small->width == type.width) type.microscaling = small;
  type.is_signed = !type.is_float && last && *last;
  return type;
}

bool literal_is_supported(literal_type type) {
  if (type.microscaling) return true;
  return type.is_float ? type.format.exponent_bits != 0 : type.width >= 1 && type.width <= 64;
}

static uint64_t low_bits(uint32_t count) {
  return count < 64 ? (UINT64_C(1) << count) - 1 : UINT64_MAX;
}

// The value as words hold it: a signed one fills the high bits with its sign.
static uint64_t extend(literal_type type, uint64_t bits) {
  uint64_t mask = low_bits(type.width);
  return type.is_signed && bits >> (type.width - 1) & 1 ? bits | ~mask : bits & mask;
}

// What is left of a number's spelling.
typedef struct reader {
  const char *at, *end;
} reader;

static bool accept(reader* r, char lower, char upper) {
  bool found = r->at < r->end && (*r->at == lower || *r->at == upper);
  r->at += found;
  return found;
}

static bool accept_minus(reader* r) { return !accept(r, '+', '+') && accept(r, '-', '-'); }

static bool accept_hex_prefix(reader* r) {
  reader ahead = *r;
  if (!accept(&ahead, '0', '0') || !accept(&ahead, 'x', 'X')) return false;
  *r = ahead;
  return true;
}

// Reads all that is left.
static literal_fault read_digits(reader r, uint32_t base, uint64_t* value) {
  literal_fault fault = r.at == r.end ? LITERAL_MALFORMED : LITERAL_OK;
  for (*value = 0; r.at < r.end; r.at++) {
    uint32_t digit = hex_digit_value(*r.at);
    if (digit >= base) return LITERAL_MALFORMED;
    if (__builtin_mul_overflow(*value, base, value) ||
        __builtin_add_overflow(*value, digit, value)) {
      fault = LITERAL_OUT_OF_RANGE;
    }
  }
  return fault;
}

static literal_fault parse_integer(literal_type type, reader r, uint64_t* bits) {
  bool negative = accept_minus(&r);
  bool hex = accept_hex_prefix(&r);
  uint32_t base = r.at < r.end && *r.at == '0' ? 8 : 10;
  uint64_t magnitude = 0;
  literal_fault fault = read_digits(r, hex ? 16 : base, &magnitude);
  if (fault) return fault;
  uint64_t most = low_bits(type.width);
  if (type.is_signed && (negative || !hex)) most = most / 2 + negative;
  if (magnitude > most || (negative && !type.is_signed)) return LITERAL_OUT_OF_RANGE;
  *bits = extend(type, negative ? -magnitude : magnitude);
  return LITERAL_OK;
}

// Encodes significand * 2^exponent, dropping the bits that do not fit.
static literal_fault encode_float(float_format format, uint64_t significand, int64_t exponent,
                                  uint64_t* bits) {
  *bits = 0;
  if (!significand) return LITERAL_OK;
  int zeros = __builtin_clzll(significand);
  int64_t biased = exponent + 63 - zeros + float_bias(format);
  uint64_t top = low_bits(format.exponent_bits);
  if (biased > (int64_t)top) {
    *bits = top << format.fraction_bits;
    return format.finite_only ? LITERAL_OUT_OF_RANGE : LITERAL_OK;
  }
  int64_t dropped = 63 - format.fraction_bits + (biased < 1 ? 1 - biased : 0);
  if (dropped < 64) *bits = significand << zeros >> dropped;
  // The leading bit of a normal number has added one to the exponent.
  if (biased > 1) *bits += (uint64_t)(biased - 1) << format.fraction_bits;
  return LITERAL_OK;
}

static literal_fault parse_hex_float(float_format format, reader r, uint64_t* bits) {
  uint64_t significand = 0;
  int64_t exponent = 0;
  for (bool in_fraction = false; !accept(&r, 'p', 'P');) {
    if (!in_fraction && accept(&r, '.', '.')) {
      in_fraction = true;
      continue;
    }
    uint32_t digit = r.at < r.end ? hex_digit_value(*r.at++) : 16;
    if (digit >= 16) return LITERAL_MALFORMED;
    bool fits = significand >> 60 == 0;
    if (fits) significand = significand << 4 | digit;
    exponent += 4 * (!fits - in_fraction);
  }
  bool negative = accept_minus(&r);
  uint64_t written = 0;
  literal_fault fault = read_digits(r, 10, &written);
  if (fault == LITERAL_MALFORMED) return fault;
  int64_t clamped = fault || written > INT64_MAX / 2 ? INT64_MAX / 2 : (int64_t)written;
  return encode_float(format, significand, exponent + (negative ? -clamped : clamped), bits);
}

static literal_fault parse_decimal_float(literal_type type, reader r, uint64_t* bits) {
  char digits[LONGEST_DECIMAL];
  size_t length = (size_t)(r.end - r.at);
  if (!length || length >= sizeof digits) return LITERAL_MALFORMED;
  if (*r.at != '.' && hex_digit_value(*r.at) > 9) return LITERAL_MALFORMED;
  memcpy(digits, r.at, length);
  digits[length] = '\0';
  char* end = NULL;
  double value = type.width == 64 ? os_parse_double(digits, &end) : os_parse_float(digits, &end);
  if (end != digits + length) return LITERAL_MALFORMED;
  if (isinf(value)) return LITERAL_OUT_OF_RANGE;
  memcpy(bits, &value, sizeof value);
  if (type.width == 64) return LITERAL_OK;
  bool too_large = type.format.finite_only
                       ? value > float_widen(type.format, low_bits(type.width - 1) - 1)
                       : value >= ldexp(1, float_bias(type.format) + 1);
  *bits = float_narrow(type.format, value, ROUND_TOWARD_ZERO);
  return too_large ? LITERAL_OUT_OF_RANGE : LITERAL_OK;
}

static literal_fault parse_float(literal_type type, reader r, uint64_t* bits) {
  uint64_t sign = accept_minus(&r);
  literal_fault fault = accept_hex_prefix(&r) ? parse_hex_float(type.format, r, bits)
                                              : parse_decimal_float(type, r, bits);
  *bits |= sign << (type.width - 1);
  return fault;
}

static literal_fault parse_microscaling(const microscaling_format* format, reader r,
                                        uint64_t* bits) {
  uint64_t wide = 0;
  literal_fault fault = parse_float((literal_type){64, true, false, FLOAT_DOUBLE, NULL}, r, &wide);
  if (fault) return fault;
  double value = 0;
  memcpy(&value, &wide, sizeof value);
  return microscaling_encode(format, value, bits) ? LITERAL_OK : LITERAL_OUT_OF_RANGE;
}

literal_fault literal_parse(literal_type type, const char* spelling, size_t length,
                            uint64_t* bits) {
  reader r = {spelling, spelling + length};
  *bits = 0;
  if (!literal_is_supported(type)) return LITERAL_UNSUPPORTED_TYPE;
  if (type.microscaling) return parse_microscaling(type.microscaling, r, bits);
  return type.is_float ? parse_float(type, r, bits) : parse_integer(type, r, bits);
}

void literal_print_unsigned(text* out, uint64_t value) {
  char digits[20];
  size_t first = sizeof digits;
  do {
    digits[--first] = (char)('0' + value % 10);
    value /= 10;
  } while (value);
  text_append(out, digits + first, sizeof digits - first);
}

// A subnormal is printed with a leading 1 too.
static void print_hex_float(text* out, float_format format, uint64_t magnitude) {
  int biased = (int)(magnitude >> format.fraction_bits);
  int exponent = biased - float_bias(format);
  uint64_t fraction = magnitude << (64 - format.fraction_bits);
  if (!magnitude) {
    exponent = 0;
  } else if (!biased) {
    int zeros = __builtin_clzll(fraction);
    exponent -= zeros;
    fraction = fraction << zeros << 1;
  }
  text_add(out, magnitude ? "0x1" : "0x0");
  if (fraction) text_add_char(out, '.');
  for (; fraction; fraction <<= 4) text_add_char(out, "0123456789abcdef"[fraction >> 60]);
  text_format(out, "p%+d", exponent);
}

static void print_decimal_float(text* out, uint32_t width, uint64_t magnitude) {
  double value = 0;
  memcpy(&value, &magnitude, sizeof value);
  if (width == 32) value = float_widen(FLOAT_SINGLE, (uint32_t)magnitude);
  char digits[32];
  os_format_double(digits, sizeof digits, width == 32 ? 9 : 17, value);
  text_add(out, digits);
}

static void print_float(text* out, literal_type type, uint64_t bits) {
  uint64_t magnitude = bits & low_bits(type.width - 1);
  uint64_t biased = magnitude >> type.format.fraction_bits;
  bool ordinary = !magnitude || (biased && biased != low_bits(type.format.exponent_bits));
  if (magnitude != bits) text_add_char(out, '-');
  if (ordinary && type.width >= 32) {
    print_decimal_float(out, type.width, magnitude);
  } else {
    print_hex_float(out, type.format, magnitude);
  }
}

static void print_microscaling(text* out, const microscaling_format* format, uint32_t bits) {
  double value = microscaling_decode(format, bits);
  uint64_t wide = 0;
  memcpy(&wide, &value, sizeof wide);
  if (wide >> 63) text_add_char(out, '-');
  print_hex_float(out, FLOAT_DOUBLE, wide & low_bits(63));
}

void literal_print(text* out, literal_type type, const uint32_t* words) {
  uint32_t count = (type.width + 31) / 32;
  uint64_t stored = count > 1 ? (uint64_t)words[1] << 32 | words[0] : words[0];
  uint64_t bits = literal_is_supported(type) ? extend(type, stored) : 0;
  if (!literal_is_supported(type) || (bits & low_bits(32 * count)) != stored) {
    for (uint32_t i = 0; i < count; i++) text_format(out, i ? " !%u" : "!%u", words[i]);
  } else if (type.microscaling) {
    print_microscaling(out, type.microscaling, (uint32_t)bits);
  } else if (type.is_float) {
    print_float(out, type, bits);
  } else {
    bool negative = type.is_signed && bits >> 63;
    if (negative) text_add_char(out, '-');
    literal_print_unsigned(out, negative ? -bits : bits);
  }
}
