// Values. Each is a flat array of scalars, and each scalar carries what is known about its bits.
#ifndef CORE_HOST_INTERPRET_SCALAR_H
#define CORE_HOST_INTERPRET_SCALAR_H

#include <spvpass/spvpass.h>

#include "core/host/analysis/arithmetic.h"

// A format is a number's width in bits, perhaps with FORMAT_FLOAT, or one of the others.
enum { FORMAT_BOOL = 1, FORMAT_HANDLE = 126, FORMAT_POINTER = 127, FORMAT_FLOAT = 128 };

enum {
  VALUE_UNDEFINED = 1 << 0,  // It may have any bits, but `and` with zero still gives zero.
  VALUE_POISON = 1 << 1,     // It spoils all that is computed from it, unless a select drops it.
  // Rounding, or a choice that SPIR-V leaves to the device, could change it beyond any bound.
  VALUE_UNSTABLE = 1 << 2,
  VALUE_EITHER_ZERO = 1 << 3,  // A float zero that may have either sign.
  // It has passed through single precision, or through half or relaxed precision. The original
  // sets these whenever that happens, and the changed module only when bits are lost.
  VALUE_SINGLE = 1 << 4,
  VALUE_HALF = 1 << 5,
  POINTER_VOLATILE = 1 << 6,
  // It leads into an array by an index that is not a constant, or is a handle from such a place.
  POINTER_INDEXED = 1 << 7,

  VALUE_ARBITRARY = VALUE_UNDEFINED | VALUE_POISON,
  VALUE_UNRELIABLE = VALUE_ARBITRARY | VALUE_UNSTABLE,
  VALUE_NARROWED = VALUE_SINGLE | VALUE_HALF,
};

// An origin with this bit is the index of a comparison that probes.h has noted. Any other counts
// the inputs that were read, from 1.
#define ORIGIN_COMPARISON 0x80000000U

enum { ROW_MAJOR = 1 << 15 };

typedef struct scalar {
  uint64_t bits;  // For a pointer, the byte offset.
  union {
    uint32_t object;  // What a pointer points into; 0 is the device's address space.
    float error;      // In a run with error bounds: how far a float may be from the real result.
    uint32_t origin;  // In a run that steers: one of the things that the number depends on.
  };
  uint16_t matrix;  // The MatrixStride and ROW_MAJOR that apply behind a pointer.
  uint8_t format, flags;
} scalar;

typedef struct value {
  scalar* at;
  uint32_t count;
} value;

static inline bool format_is_float(uint8_t format) { return format & FORMAT_FLOAT; }
static inline bool format_is_number(uint8_t format) {
  return format && (format & ~FORMAT_FLOAT) <= 64;
}
static inline uint32_t format_width(uint8_t format) {
  return format_is_number(format) ? format & ~FORMAT_FLOAT : 64;
}
static inline uint32_t format_size(uint8_t format) { return (format_width(format) + 7) / 8; }

static inline scalar scalar_of(uint8_t format, uint64_t bits) {
  return (scalar){.bits = bits & UINT64_MAX >> (64 - format_width(format)), .format = format};
}
static inline scalar scalar_of_real(uint8_t format, double real) {
  return scalar_of(format, arithmetic_encode(real, format_width(format)));
}
static inline scalar scalar_undefined(uint8_t format) {
  return (scalar){.format = format, .flags = VALUE_UNDEFINED};
}
static inline double real_of(scalar s) { return arithmetic_decode(s.bits, format_width(s.format)); }
static inline int64_t signed_of(scalar s) {
  return spvp_sign_extend(s.bits, format_width(s.format));
}

// It is undefined past the end.
static inline scalar scalar_at(value v, uint64_t index) {
  return index < v.count ? v.at[index] : scalar_undefined(32);
}

// The flags by which a value spoils a result that depends on all of it.
static inline uint8_t value_flags(value v) {
  uint8_t flags = 0;
  for (uint32_t i = 0; i < v.count; i++) flags |= v.at[i].flags & VALUE_UNRELIABLE;
  return flags;
}

// The nearest integer of that width.
static inline uint64_t saturated(__int128 n, uint32_t width, bool is_signed) {
  __int128 most = UINT64_MAX >> (64 - width + is_signed);
  __int128 least = is_signed ? -most - 1 : 0;
  return (uint64_t)(n > most ? most : n < least ? least : n);
}

static inline void value_assign(value to, value from) {
  for (uint32_t i = 0; i < to.count; i++) to.at[i] = scalar_at(from, i);
}

#endif
