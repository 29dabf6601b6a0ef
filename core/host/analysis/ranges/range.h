// Sets of scalars, and the operations on them that need no IR. <spvpass/ranges.h> describes the
// members. A set is never empty, and a result may hold more than it has to.
#ifndef CORE_HOST_ANALYSIS_RANGES_RANGE_H
#define CORE_HOST_ANALYSIS_RANGES_RANGE_H

#include <spvpass/spvpass.h>

#include "core/host/analysis/arithmetic_lane.h"

// How one number compares with another. A comparison is the set of orders that make it true.
enum {
  ORDER_LESS = 1 << 0,
  ORDER_EQUAL = 1 << 1,
  ORDER_GREATER = 1 << 2,
  ORDER_UNORDERED = 1 << 3,  // one of them is a NaN
  ORDER_ANY = 15,
};

typedef struct number_kind {
  uint8_t width;  // 1 for a boolean; 0 for a type that is not followed
  bool is_float;
} number_kind;

typedef struct range {
  number_kind kind;
  union {
    spvp_int_range ints;
    spvp_float_range floats;
  };
} range;

// int_range.c

range int_any(uint32_t width);
range int_exactly(uint32_t width, uint64_t bits);
range int_unsigned(uint32_t width, uint64_t min, uint64_t max);
range int_signed(uint32_t width, int64_t min, int64_t max);
range int_with_bits(uint32_t width, uint64_t zeros, uint64_t ones);

static inline bool int_is_exact(range r) { return r.ints.unsigned_min == r.ints.unsigned_max; }

range int_union(range a, range b);
// If the two have nothing in common, then no run gets here, and the result is `a`.
range int_intersection(range a, range b);
bool int_includes(range outer, range inner);
// A set that includes both, and that is so much larger that only a few widenings can follow.
range int_widening(range old, range next);

uint32_t int_possible_orders(range a, range b, bool is_signed);
// The members of `r` that have one of the orders to some member of `other`.
range int_restrict(range r, uint32_t orders, range other, bool is_signed);

// int_operations.c

// An operation as arithmetic.h numbers them, on ARITHMETIC_MAX_OPERANDS integers or booleans.
range int_apply(uint32_t operation, const range* in, uint32_t width);
// What becomes of an operand or a result under RelaxedPrecision.
range int_relax(range r, bool is_signed);

// float_range.c

// The numbers that a device is sure to have for an operation.
typedef struct float_format {
  uint8_t width;
  int fraction_bits;
  double least_normal, greatest;
} float_format;

float_format float_format_of(uint32_t width, bool is_relaxed);

range float_any(uint32_t width);
range float_exactly(uint32_t width, double value);
range float_between(uint32_t width, double min, double max, bool may_be_nan);
// What the members may become in a format, by any rounding mode and with denormals flushed or not.
range float_round(range r, float_format format);

range float_union(range a, range b);
bool float_includes(range outer, range inner);
range float_widening(range old, range next);

uint32_t float_possible_orders(range a, range b);
range float_restrict(range r, uint32_t orders, range other);

// float_operations.c

typedef struct float_operation {
  uint32_t code;
  float_format format;
  bool keeps_zero_sign;
  bool has_equal_operands;  // the first two are the same value
} float_operation;

// An operation with a float result, on ARITHMETIC_MAX_OPERANDS numbers.
range float_apply(const float_operation* op, const range* in);
// The sum of some terms, in any order.
range float_sum(const range* terms, uint32_t count, float_format format);
range float_to_int(range r, uint32_t width, bool is_signed);

// Either kind

static inline range range_any(number_kind kind) {
  return kind.is_float ? float_any(kind.width) : int_any(kind.width);
}

static inline range range_union(range a, range b) {
  return a.kind.is_float ? float_union(a, b) : int_union(a, b);
}

static inline bool range_includes(range outer, range inner) {
  return outer.kind.is_float ? float_includes(outer, inner) : int_includes(outer, inner);
}

static inline range range_widening(range old, range next) {
  return old.kind.is_float ? float_widening(old, next) : int_widening(old, next);
}

#endif
