// One operation of a rule, computed with the host's arithmetic.
#ifndef CORE_HOST_RULE_CHECK_OPERATION_H
#define CORE_HOST_RULE_CHECK_OPERATION_H

#include <string.h>

#include "core/host/analysis/arithmetic_lane.h"
#include "core/host/rule_check/instance.h"

typedef struct computed {
  uint64_t bits;
  uint32_t caveats;  // of arithmetic.h
} computed;

// The node may be any core or GLSL.std.450 operation but Select. Its operands are in the case.
computed rule_compute(const rule_instance* r, const rule_case* c, uint32_t node);

static inline uint64_t bits_of_infinity(uint32_t width) {
  return width == 16 ? 0x7C00 : width == 32 ? 0x7F800000 : UINT64_C(0x7FF0000000000000);
}

static inline bool bits_are_nan(uint64_t bits, uint32_t width) {
  return (bits & low_bits(width - 1)) > bits_of_infinity(width);
}

// The value of a float node.
static inline double rule_float(const rule_instance* r, const rule_case* c, uint32_t node) {
  double value = 0;
  memcpy(&value, &c->bits[node], sizeof value);
  return r->widths[node] == 64 ? value : arithmetic_decode(c->bits[node], r->widths[node]);
}

#endif
