// Keeps a private rule to the conditions under which it was checked: at full precision, rounding to
// nearest even, with denormals, and on operations that assert nothing about their operands. The
// shipped rules use no trick that depends on those, so the checks in patterns.c are enough for
// them.
#include <math.h>

#include "plugins/simplify/engine.h"

static bool is_private(const application* a) { return a->set != &shipped_rules; }

static bool has_floats(const spvp_module* m, spvp_inst value) {
  return spvp_is_float(m, spvp_type_of(m, value));
}

// Float controls

// A select only moves bits. Any other operation with a float may round or flush it.
static bool computes_with_floats(const application* a, const spvp_rule_node* node) {
  if (node->kind != SPVP_NODE_OPERATION || node->operation == SpvOpSelect) return false;
  if (node->flags & (SPVP_NODE_IS_CONSTANT | SPVP_NODE_IN_DEFINITION)) return false;
  const spvp_module* m = a->s->m;
  for (uint32_t i = 0; i < node->operand_count; i++) {
    if (has_floats(m, a->values[node->operands[i]])) return true;
  }
  spvp_type type = a->types[node->type];
  return type ? spvp_is_float(m, type) : a->rule->types[node->type] & SPVP_RULE_FLOATS;
}

bool float_controls_allow(const application* a, const spvp_rule_node* node, spvp_inst inst) {
  if (!is_private(a) || !computes_with_floats(a, node)) return true;
  spvp_module* m = a->s->m;
  uint32_t limits = spvp_float_limits(m, inst);
  // The operands may have a width, and so a mode, that `inst` has not.
  for (uint32_t i = 0; i < node->operand_count; i++) {
    spvp_inst value = a->values[node->operands[i]];
    if (has_floats(m, value)) limits |= spvp_float_limits(m, value) & SPVP_FLOATS_ROUND_OTHERWISE;
  }
  return !(limits & ~(a->s->is_lowering ? (uint32_t)SPVP_FLOATS_KEEP_BITS : 0));
}

// Reused operations

// Whether it may lack the value that the rule expects, which the rest of the pattern could hide.
static bool may_deviate(const application* a, spvp_inst inst) {
  const spvp_module* m = a->s->m;
  if (spvp_is(m, inst, SPVP_RELAXED_PRECISION) && !spvp_is(m, a->s->inst, SPVP_RELAXED_PRECISION))
    return true;
  return spvp_decoration(m, inst, SpvDecorationNoSignedWrap) ||
         spvp_decoration(m, inst, SpvDecorationNoUnsignedWrap) ||
         spvp_decorated_value(m, inst, SpvDecorationFPFastMathMode, 0);
}

static bool may_reuse_operations(const application* a) {
  uint64_t reused = UINT64_C(1) << a->rule->result;
  for (uint32_t i = a->rule->node_count; i--;) {
    const spvp_rule_node* node = &a->nodes[i];
    bool is_matched = i <= a->rule->pattern;
    if (node->kind != SPVP_NODE_OPERATION || (is_matched && !(reused >> i & 1))) continue;
    if (is_matched && a->values[i] && may_deviate(a, a->values[i])) return false;
    for (uint32_t k = 0; k < node->operand_count; k++) reused |= UINT64_C(1) << node->operands[k];
  }
  return true;
}

bool match_keeps_assumptions(const application* a) {
  if (!is_private(a)) return true;
  for (uint32_t i = 0; i <= a->rule->pattern; i++) {
    if (a->values[i] && !float_controls_allow(a, &a->nodes[i], a->values[i])) return false;
  }
  return may_reuse_operations(a);
}

// Precision

// Whether every lane is within the range that SPIR-V promises for RelaxedPrecision.
static bool fits_relaxed_range(const spvp_module* m, spvp_inst constant) {
  spvp_type type = spvp_type_of(m, constant);
  if (!spvp_is_float(m, type)) {
    uint64_t bits = 0;
    if (!spvp_splat_bits(m, constant, &bits)) return false;
    int64_t value = spvp_sign_extend(bits, bits_of(m, type));
    return value >= (spvp_is_signed(m, type) ? INT16_MIN : 0) && value <= INT16_MAX;
  }
  for (uint32_t i = 0; i < spvp_lanes(m, type); i++) {
    double real = 0;
    if (!spvp_lane_real(m, constant, i, &real)) return false;
    if (real != 0 && !(fabs(real) > 0x1p-14 && fabs(real) < 0x1p14)) return false;
  }
  return true;
}

// A device may narrow the operands of a relaxed operation, so the last of several steps needs full
// precision as much as the others do.
bool needs_full_precision(const application* a, spvp_inst inst) {
  if (!is_private(a)) return false;
  const spvp_module* m = a->s->m;
  if (a->s->added.count || spvp_opcode(m, inst) == SpvOpBitcast) return true;
  spvp_foreach (spvp_arguments(m, inst), value) {
    if (is_constant(m, value) && !fits_relaxed_range(m, value)) return true;
  }
  return false;
}
