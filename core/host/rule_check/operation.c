// Computes one operation of a rule, and settles the choices that SPIR-V leaves to devices.
#include "core/host/rule_check/operation.h"

#include <math.h>

#include "core/host/rule_check/device.h"

// A real number is held as a double, but a bit cast sees it at the width of its type.
static computed bitcast(const rule_instance* r, const rule_case* c, uint32_t node) {
  uint32_t from = r->nodes[node].operands[0];
  uint32_t width = rules_width_of(r->types[node]);
  uint64_t bits = c->bits[from];
  if (r->widths[from] != width) bits = arithmetic_encode(rule_float(r, c, from), width);
  if (r->widths[node] != width) bits = arithmetic_encode(arithmetic_decode(bits, width), 64);
  return (computed){bits, 0};
}

static uint64_t float_operation(const rule_instance* r, const rule_case* c, uint32_t operation,
                                lane* l) {
  if (operation == GLSL(Round) && c->rounds_ties_away) {
    return arithmetic_encode(round(arithmetic_decode(l->in[0], l->width)), l->width);
  }
  // Where contraction is allowed, fusing makes no difference that a rule must keep.
  if (operation == GLSL(Fma) && r->needs & SpvFPFastMathModeAllowContractMask) {
    l->in[0] = float_lane(SpvOpFMul, l);
    l->in[1] = l->in[2];
    return float_lane(SpvOpFAdd, l);
  }
  if (operation == SpvOpFDiv && r->divides_by_reciprocal) {
    lane reciprocal = *l;
    reciprocal.in[0] = arithmetic_encode(1, l->width);
    l->in[1] = float_lane(SpvOpFDiv, &reciprocal);
    return float_lane(SpvOpFMul, l);
  }
  return float_lane(operation, l);
}

computed rule_compute(const rule_instance* r, const rule_case* c, uint32_t node) {
  const spvp_rule_node* n = &r->nodes[node];
  if (n->operation == SpvOpBitcast) return bitcast(r, c, node);
  lane l = {.width = r->widths[n->operands[0]], .result_width = r->widths[node]};
  for (uint32_t k = 0; k < n->operand_count; k++) l.in[k] = c->bits[n->operands[k]];
  for (uint32_t k = 0; c->device && k < n->operand_count; k++)
    l.in[k] = device_operand(r, c, node, n->operands[k]);
  bool gives_float = rule_node_is_float(r, node);
  uint64_t bits = gives_float || rule_node_is_float(r, n->operands[0])
                      ? float_operation(r, c, n->operation, &l)
                      : integer_lane(n->operation, &l);
  // Arithmetic need not keep the bits of a NaN.
  if (gives_float && bits_are_nan(bits, l.result_width)) {
    bits = arithmetic_encode(NAN, l.result_width);
  }
  if (c->device) bits = device_result(r, c, node, bits);
  return (computed){bits & low_bits(l.result_width), l.caveats};
}
