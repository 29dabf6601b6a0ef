// Matches a rule's pattern, and makes the checks that a rule's author need not think of.
#include <math.h>

#include "plugins/simplify/engine.h"

// One of SPVP_RULE_BOOL to SPVP_RULE_F64, or 0 for a type that rules do not know.
static uint32_t lane_type(const spvp_module* m, spvp_type scalar) {
  SpvOp opcode = spvp_opcode(m, scalar);
  if (opcode == SpvOpTypeBool) return SPVP_RULE_BOOL;
  uint32_t width = spvp_width(m, scalar);
  if (width & (width - 1) || width > 64) return 0;
  if (opcode == SpvOpTypeInt) return width / 8 * SPVP_RULE_I8;
  return spvp_operand_count(m, scalar) == 1 ? width / 16 * SPVP_RULE_F16 : 0;
}

static bool bind_type(application* a, const spvp_rule_node* node, spvp_inst value) {
  const spvp_module* m = a->s->m;
  spvp_type scalar = spvp_scalar_type(m, spvp_type_of(m, value));
  spvp_type* known = &a->types[node->type];
  if (*known) return *known == scalar || lane_type(m, *known) == lane_type(m, scalar);
  *known = scalar;
  // A value that may have any type is only selected, so it may also be a struct or a pointer.
  uint32_t allowed = a->rule->types[node->type];
  return lane_type(m, scalar) & allowed || (allowed == UINT8_MAX && a->set == &shipped_rules);
}

static bool match_literal(const application* a, const spvp_rule_node* node, spvp_inst value) {
  const spvp_module* m = a->s->m;
  spvp_type type = spvp_type_of(m, value);
  uint32_t width = bits_of(m, type);
  if (!spvp_is_float(m, type)) return spvp_is_splat_of(m, value, spvp_literal_bits(node, width));
  double real = 0;
  if (!spvp_splat_real(m, value, &real) || real != (width == 64 ? node->real : (float)node->real)) {
    return false;
  }
  return a->rule->needs & SpvFPFastMathModeNSZMask || !signbit(real) == !signbit(node->real);
}

static bool match_operands(application* a, const spvp_rule_node* node, spvp_inst inst,
                           uint32_t swap) {
  const spvp_module* m = a->s->m;
  spvp_span arguments = spvp_arguments(m, inst);
  if (arguments.count != node->operand_count) return false;
  for (uint32_t i = 0; i < node->operand_count; i++) {
    uint8_t operand = node->operands[i];
    spvp_inst value = arguments.items[i < 2 ? i ^ swap : i];
    if (a->values[operand] && !same(a->s, a->values[operand], value)) return false;
    if (a->nodes[operand].flags & SPVP_NODE_ONCE && !is_only_for(m, value, inst)) return false;
    a->values[operand] = value;
  }
  a->is_mirrored |= swap && is_ordering(node);
  return true;
}

static bool match_shape(application* a, uint32_t index, bool is_swapped) {
  const spvp_module* m = a->s->m;
  const spvp_rule_node* node = &a->nodes[index];
  spvp_inst value = a->values[index];
  if (node->kind != SPVP_NODE_OPERATION) {
    return !(node->flags & SPVP_NODE_IS_CONSTANT) || is_constant(m, value);
  }
  uint32_t operation = index == a->rule->pattern ? a->s->operation : operation_of(m, value);
  if (a->set->private_count && operation) operation = spvp_rule_operation(m, a->set, value);
  return operation == (is_swapped ? node->swapped : node->operation) &&
         match_operands(a, node, value, is_swapped);
}

// A new instruction takes the flags of the model, which must be no more than those of the rest.
static bool has_flags_of_model(const application* a, spvp_inst inst) {
  spvp_module* m = a->s->m;
  uint32_t flags = spvp_decorated_value(m, a->model, SpvDecorationFPFastMathMode, UINT32_MAX);
  uint32_t by_default = flags == UINT32_MAX ? flags : spvp_fast_math(m, inst);
  return !(flags & ~spvp_decorated_value(m, inst, SpvDecorationFPFastMathMode, by_default));
}

// Whether a matched operation may be merged into the instruction at hand.
static bool may_merge(application* a, spvp_inst inst, bool counts_uses) {
  spvp_module* m = a->s->m;
  spvp_type type = spvp_type_of(m, inst);
  bool has_numbers = false;
  bool has_floats = false;
  spvp_foreach (spvp_arguments(m, inst), value) {
    has_numbers |= !spvp_is_bool(m, spvp_type_of(m, value));
    has_floats |= spvp_is_float(m, spvp_type_of(m, value));
  }
  if (!has_numbers) return true;
  bool is_cast = spvp_opcode(m, inst) == SpvOpBitcast;
  if (is_cast && size_of(m, inst) != size_of(m, spvp_source(m, inst))) return false;
  bool is_relaxed = spvp_is(m, inst, SPVP_RELAXED_PRECISION);
  if (!a->model) a->model = inst;
  // Its operands could be out of the range that the result would get.
  if (!is_relaxed && (spvp_is(m, a->s->inst, SPVP_RELAXED_PRECISION) ||
                      spvp_is(m, a->model, SPVP_RELAXED_PRECISION)))
    return false;
  // What a condition says of the upper bits does not hold if a device drops them.
  if (is_relaxed && a->rule->condition_count && spvp_is_int(m, type)) return false;
  if (!has_floats) return true;
  bool writes = a->rule->result > a->rule->pattern &&
                !(a->nodes[a->rule->result].flags & SPVP_NODE_IS_CONSTANT);
  if (writes && !has_flags_of_model(a, inst)) return false;
  if (counts_uses && a->rule->needs & CHANGES_ROUNDING && !spvp_has_setting(m, SPVP_FLOAT_FAST))
    return false;
  return grants(a->s, inst, a->rule->needs);
}

// Going backwards reaches each node after all that use it.
bool match_pattern(application* a, uint64_t swaps) {
  memset(a->values, 0, a->rule->node_count * sizeof *a->values);
  a->values[a->rule->pattern] = a->s->inst;
  a->is_mirrored = false;
  uint32_t flags = 0;
  for (uint32_t i = a->rule->pattern + 1; i--;) {
    flags |= a->nodes[i].flags;
    if (a->values[i] && !match_shape(a, i, swaps >> i & 1)) return false;
  }
  memset(a->types, 0, sizeof a->types);
  a->model = 0;
  for (uint32_t i = a->rule->pattern + 1; i--;) {
    const spvp_rule_node* node = &a->nodes[i];
    spvp_inst value = a->values[i];
    if (!value) continue;
    if (!bind_type(a, node, value)) return false;
    if (node->kind == SPVP_NODE_LITERAL && !match_literal(a, node, value)) return false;
    if (node->kind == SPVP_NODE_VARIABLE && !may_regroup(a, value)) return false;
    if (node->kind != SPVP_NODE_OPERATION) continue;
    if (!may_merge(a, value, flags & SPVP_NODE_ONCE) || !float_controls_allow(a, node, value))
      return false;
  }
  return true;
}
