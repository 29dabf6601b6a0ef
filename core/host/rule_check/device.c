// Vulkan lets a division or a function miss by a few units in the last place, and lets any float
// operation flush denormals. A shader that has such an operation already lives with that. One that
// has none does not: 6 / 3 must stay 2 if a rule divides the integers as floats.
#include "core/host/rule_check/device.h"

#include "core/host/rule_check/operation.h"

// Vulkan allows at least this much to each operation that is not correctly rounded.
enum { UNITS_OF_ERROR = 2 };

static bool is_approximate(uint32_t operation) {
  return operation == SpvOpFDiv || operation == SpvOpFRem || operation == SpvOpFMod ||
         (operation >= GLSL(Radians) && operation <= GLSL(InverseSqrt)) ||
         operation == GLSL(FMix) || operation == GLSL(SmoothStep);
}

static bool computes_with_floats(const rule_instance* r, const spvp_rule_node* n) {
  return n->operation != SpvOpSelect && n->operation != SpvOpBitcast &&
         n->operation < SPVP_PRIVATE(0) && rule_node_is_float(r, n->operands[0]);
}

void device_find_risks(rule_instance* r) {
  bool pattern_approximates = false;
  bool pattern_computes = false;
  for (uint32_t i = 0; i <= r->rule->result && !r->is_real; i++) {
    const spvp_rule_node* n = &r->nodes[i];
    if (n->kind != SPVP_NODE_OPERATION || !computes_with_floats(r, n)) continue;
    if (i <= r->rule->pattern) {
      pattern_approximates |= is_approximate(n->operation);
      pattern_computes = true;
    } else if (!(n->flags & (SPVP_NODE_IS_CONSTANT | SPVP_NODE_IN_DEFINITION))) {
      // Constants are computed by spvpass, and a private operation is as exact as its definition.
      r->approximated |= (uint64_t)(!pattern_approximates && is_approximate(n->operation)) << i;
      r->flushed |= (uint64_t)!pattern_computes << i;
    }
  }
}

static uint64_t flush(const rule_instance* r, uint32_t node, uint64_t bits) {
  uint32_t width = r->widths[node];
  bool is_tiny = rule_node_is_float(r, node) && !(bits & bits_of_infinity(width));
  return is_tiny ? bits & ~low_bits(width - 1) : bits;
}

static bool flushes(const rule_instance* r, const rule_case* c, uint32_t node) {
  return c->device == DEVICE_FLUSHES && r->flushed >> node & 1;
}

uint64_t device_operand(const rule_instance* r, const rule_case* c, uint32_t node,
                        uint32_t operand) {
  return flushes(r, c, node) ? flush(r, operand, c->bits[operand]) : c->bits[operand];
}

uint64_t device_result(const rule_instance* r, const rule_case* c, uint32_t node, uint64_t bits) {
  if (flushes(r, c, node)) return flush(r, node, bits);
  if (c->device == DEVICE_FLUSHES || !(r->approximated >> node & 1)) return bits;
  uint32_t width = r->widths[node];
  uint64_t size = bits & low_bits(width - 1);
  if (size <= UNITS_OF_ERROR || size + UNITS_OF_ERROR >= bits_of_infinity(width)) return bits;
  return c->device == DEVICE_UNDERSHOOTS ? bits - UNITS_OF_ERROR : bits + UNITS_OF_ERROR;
}
