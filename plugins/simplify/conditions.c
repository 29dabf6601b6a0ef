// Decides a rule's conditions, by folding them or from the host's analyses.
#include "plugins/simplify/engine.h"

// Whether `low < high` is certain, or `low <= high`.
static bool is_below(const application* a, SpvOp less, spvp_inst low, spvp_inst high) {
  spvp_module* m = a->s->m;
  if (spvp_is_float(m, spvp_type_of(m, low))) {
    spvp_float_range l = spvp_float_range_at(m, low, a->s->inst);
    spvp_float_range h = spvp_float_range_at(m, high, a->s->inst);
    bool is_ordered = less == SpvOpFOrdLessThan || less == SpvOpFOrdLessThanEqual;
    if (is_ordered && (l.may_be_nan || h.may_be_nan)) return false;
    bool is_strict = less == SpvOpFOrdLessThan || less == SpvOpFUnordLessThan;
    return is_strict ? l.max < h.min : l.max <= h.min;
  }
  spvp_int_range l = spvp_int_range_at(m, low, a->s->inst);
  spvp_int_range h = spvp_int_range_at(m, high, a->s->inst);
  if (less == SpvOpULessThan) return l.unsigned_max < h.unsigned_min;
  if (less == SpvOpULessThanEqual) return l.unsigned_max <= h.unsigned_min;
  return less == SpvOpSLessThan ? l.signed_max < h.signed_min : l.signed_max <= h.signed_min;
}

static bool ordering_holds(application* a, const spvp_rule_node* node) {
  spvp_inst first = value_of_node(a, node->operands[0]);
  spvp_inst second = value_of_node(a, node->operands[1]);
  // Among integers the opcode for "less" comes after its mirror image, and among floats before it.
  bool is_less = (node->operation > node->swapped) == (node->operation < SpvOpFOrdEqual);
  if (!first || !second) return false;
  return is_less ? is_below(a, node->operation, first, second)
                 : is_below(a, node->swapped, second, first);
}

// (IEqual (BitwiseAnd x MASK) BITS)
static bool bits_are_known(application* a, const spvp_rule_node* node) {
  spvp_module* m = a->s->m;
  const uint8_t* masked = a->nodes[node->operands[0]].operands;
  uint64_t mask = 0;
  uint64_t bits = 0;
  if (!spvp_splat_bits(m, value_of_node(a, masked[1]), &mask)) return false;
  if (!spvp_splat_bits(m, value_of_node(a, node->operands[1]), &bits)) return false;
  spvp_int_range range = spvp_int_range_at(m, a->values[masked[0]], a->s->inst);
  return (range.known_ones & mask) == bits && (range.known_zeros & mask) == (mask & ~bits);
}

static bool condition_holds(application* a, uint32_t index) {
  spvp_module* m = a->s->m;
  const spvp_rule_node* node = &a->nodes[index];
  if (node->flags & SPVP_NODE_IS_CONSTANT) return spvp_is_splat_of(m, value_of_node(a, index), 1);
  if (node->kind == SPVP_NODE_OPERATION)
    return is_ordering(node) ? ordering_holds(a, node) : bits_are_known(a, node);
  return spvp_is_uniform_at(m, a->values[node->operands[0]], a->s->inst, (SpvScope)node->integer);
}

bool conditions_hold(application* a) {
  for (uint32_t i = 0; i < a->rule->condition_count; i++) {
    if (!condition_holds(a, a->rule->conditions[i])) return false;
  }
  return true;
}
