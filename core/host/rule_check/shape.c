// Compares the operations of a pattern with those of its result. Regrouping moves sums and products
// about, and leaves the same functions and the same divisors on both sides.
#include "core/host/rule_check/shape.h"

// A bit for each node that the value of `root` is computed from, and for itself.
static uint64_t nodes_under(const rule_instance* r, uint32_t root) {
  uint64_t reached = UINT64_C(1) << root;
  for (uint32_t i = root + 1; i--;) {
    const spvp_rule_node* n = &r->nodes[i];
    if (!(reached >> i & 1) || n->kind != SPVP_NODE_OPERATION) continue;
    if (n->operation >= SPVP_PRIVATE(0)) reached |= UINT64_C(1) << n->definition;
    for (uint32_t k = 0; k < n->operand_count; k++) reached |= UINT64_C(1) << n->operands[k];
  }
  return reached;
}

// A number that is equal for nodes of which both sides must have equally many, and 0 for the rest.
static uint32_t role_of(const rule_instance* r, uint32_t node) {
  const spvp_rule_node* n = &r->nodes[node];
  if (!rule_node_is_float(r, node) || n->operation >= SPVP_PRIVATE(0)) return 0;
  switch (n->operation) {
    case SpvOpSelect:
    case SpvOpFNegate:
    case SpvOpFAdd:
    case SpvOpFSub:
    case SpvOpFMul:
    case SpvOpVectorTimesScalar:
      return 0;
    case SPVP_GLSL(GLSLstd450Fma):
      return r->needs & SpvFPFastMathModeAllowContractMask ? 0 : n->operation;
    case SpvOpFDiv: {
      if (r->needs & SpvFPFastMathModeAllowRecipMask || n->flags & SPVP_NODE_IS_CONSTANT) return 0;
      uint32_t is_reciprocal = r->nodes[n->operands[0]].kind == SPVP_NODE_LITERAL;
      return SpvOpFDiv | is_reciprocal << 20 | (uint32_t)n->operands[1] << 24;
    }
    default:
      return n->operation;
  }
}

bool rule_shape_exceeds_flags(const rule_instance* r) {
  uint64_t pattern = nodes_under(r, r->rule->pattern);
  uint64_t result = nodes_under(r, r->rule->result);
  for (uint32_t i = 0; i < r->rule->node_count; i++) {
    uint32_t role = role_of(r, i);
    int surplus = 0;
    for (uint32_t k = 0; role && k < r->rule->node_count; k++) {
      if (role_of(r, k) == role) surplus += (int)(pattern >> k & 1) - (int)(result >> k & 1);
    }
    if (surplus) return true;
  }
  return false;
}
