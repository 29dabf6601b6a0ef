// One operation of a rule, computed with the host's arithmetic.
#ifndef CORE_HOST_RULE_CHECK_OPERATION_H
#define CORE_HOST_RULE_CHECK_OPERATION_H

#include "core/host/analysis/arithmetic_lane.h"
#include "core/host/rule_check/instance.h"

typedef struct computed {
  uint64_t bits;
  uint32_t caveats;  // of arithmetic.h
} computed;

// The node may be any core or GLSL.std.450 operation but Select. Its operands are in the case.
computed rule_compute(const rule_instance* r, const rule_case* c, uint32_t node);

// The value of a float node.
static inline double rule_float(const rule_instance* r, const rule_case* c, uint32_t node) {
  return arithmetic_decode(c->bits[node], r->widths[node]);
}

#endif
