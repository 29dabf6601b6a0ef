// What is known about a number before the shader runs: its bounds, and for an integer its bits.
//
// An answer is always up to date, and a pass may ask between edits: the host recomputes only what
// an edit can have affected. After an edit of the control flow, it starts afresh in that function.
//
// Each call takes a place `at`, which is an instruction or a block where the value is available,
// and uses the conditions that must have held to get there. With 0, the answer holds wherever the
// value is available. Even then it can rest on conditions around the value's own definition, so it
// does not show that the value could be computed somewhere else.
//
// For a vector, the answer covers every component. Nothing is promised about an undefined value.
#ifndef SPVPASS_RANGES_H
#define SPVPASS_RANGES_H

#include <spvpass/host.h>

// All three views hold at once, whatever the signedness of the type. The bounds are inclusive. A
// boolean is an integer of one bit, and any other type reads as 64 bits that are unknown.
typedef struct spvp_int_range {
  uint64_t known_zeros, known_ones;  // neither has a bit above the type's width
  uint64_t unsigned_min, unsigned_max;
  int64_t signed_min, signed_max;
} spvp_int_range;

SPVP_INLINE spvp_int_range spvp_int_range_at(spvp_module* m, spvp_inst value, spvp_inst at) {
  spvp_int_range range;
  m->host->int_range(m, value, at, &range);
  return range;
}

// Whether an integer keeps its value if it is cut to that many bits and then zero-extended.
SPVP_INLINE bool spvp_fits_unsigned(spvp_module* m, spvp_inst value, spvp_inst at, uint32_t bits) {
  return bits >= 64 || !(spvp_int_range_at(m, value, at).unsigned_max >> bits);
}

// The same if it is sign-extended.
SPVP_INLINE bool spvp_fits_signed(spvp_module* m, spvp_inst value, spvp_inst at, uint32_t bits) {
  if (!bits || bits >= 64) return bits != 0;
  spvp_int_range range = spvp_int_range_at(m, value, at);
  int64_t limit = INT64_C(1) << (bits - 1);
  return range.signed_min >= -limit && range.signed_max < limit;
}

// A float is a NaN, or lies from `min` to `max`. It can be infinite only if a bound is. The bounds
// allow for any rounding mode, flushed denormals, RelaxedPrecision and the error that Vulkan
// permits each operation.
typedef struct spvp_float_range {
  double min, max;
  bool may_be_nan;
  // Unless the module has SignedZeroInfNanPreserve, a device may give a computed zero either sign.
  bool may_be_negative_zero;
} spvp_float_range;

SPVP_INLINE spvp_float_range spvp_float_range_at(spvp_module* m, spvp_inst value, spvp_inst at) {
  spvp_float_range range;
  m->host->float_range(m, value, at, &range);
  return range;
}

// Whether a float is certainly a number from `min` to `max`, and so no NaN.
SPVP_INLINE bool spvp_is_between(spvp_module* m, spvp_inst value, spvp_inst at, double min,
                                 double max) {
  spvp_float_range range = spvp_float_range_at(m, value, at);
  return !range.may_be_nan && range.min >= min && range.max <= max;
}

#endif
