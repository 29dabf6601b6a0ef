// Keeps a rule to the conditions under which it was checked: at full precision, rounding to nearest
// even, with denormals, and on operations that assert nothing about their operands. The shipped
// rules use no trick that depends on those, so some of this is only for private ones.
#include <math.h>

#include "plugins/simplify/engine.h"

static bool is_private(const application* a) { return a->set != &shipped_rules; }

// Whether each lane of a constant is zero, or has a size from `least` up to `limit`.
static bool is_within(const spvp_module* m, spvp_inst constant, double least, double limit) {
  for (uint32_t i = 0; i < spvp_lanes(m, spvp_type_of(m, constant)); i++) {
    double real = 0;
    if (!spvp_lane_real(m, constant, i, &real)) return false;
    if (real != 0 && !(fabs(real) >= least && fabs(real) < limit)) return false;
  }
  return true;
}

// Regrouping takes only floats so near 1 that moving one neither overflows nor undoes a trick:
// adding and subtracting 1.5 * 2^23 is a way to round.
bool may_regroup(const application* a, spvp_inst value) {
  const spvp_module* m = a->s->m;
  spvp_type type = spvp_type_of(m, value);
  if ((a->rule->needs & (REASSOCIATES | TRANSFORMS)) != REASSOCIATES) return true;
  if (!is_constant(m, value) || !spvp_is_float(m, type)) return true;
  bool is_relaxed = spvp_is(m, a->s->inst, SPVP_RELAXED_PRECISION);
  double scale = (double)(UINT64_C(1) << (is_relaxed ? 10 : spvp_fraction_width(m, type)));
  return is_within(m, value, 1 / (scale * 8), scale / 4);
}

// A select only moves bits. Any other operation with a float may round or flush it.
bool float_controls_allow(const application* a, const spvp_rule_node* node, spvp_inst inst) {
  spvp_module* m = a->s->m;
  if (!is_private(a) && (a->rule->needs || !(a->rule->types[node->type] & SPVP_RULE_FLOATS)))
    return true;
  if (node->operation == SpvOpSelect || node->flags & SPVP_NODE_IS_CONSTANT) return true;
  spvp_type type = a->types[node->type];
  bool has_floats = type ? spvp_is_float(m, type) : a->rule->types[node->type] & SPVP_RULE_FLOATS;
  uint32_t limits = spvp_float_limits(m, inst);
  // The operands may have a width, and so a mode, that `inst` has not.
  for (uint32_t i = 0; i < node->operand_count; i++) {
    spvp_inst value = a->values[node->operands[i]];
    if (!spvp_is_float(m, spvp_type_of(m, value))) continue;
    has_floats = true;
    limits |= spvp_float_limits(m, value) & SPVP_FLOATS_ROUND_OTHERWISE;
  }
  return !has_floats || !(limits & ~(a->s->is_lowering ? (uint32_t)SPVP_FLOATS_KEEP_BITS : 0));
}

// Whether it may lack the value that the rule expects, which the rest of the pattern could hide.
static bool may_deviate(const application* a, spvp_inst inst) {
  const spvp_module* m = a->s->m;
  if (spvp_is(m, inst, SPVP_RELAXED_PRECISION) && !spvp_is(m, a->s->inst, SPVP_RELAXED_PRECISION))
    return true;
  return spvp_decoration(m, inst, SpvDecorationNoSignedWrap) ||
         spvp_decoration(m, inst, SpvDecorationNoUnsignedWrap) ||
         spvp_decorated_value(m, inst, SpvDecorationFPFastMathMode, 0);
}

bool may_reuse_operations(const application* a) {
  uint64_t reused = UINT64_C(1) << a->rule->result;
  for (uint32_t i = is_private(a) ? a->rule->node_count : 0; i--;) {
    const spvp_rule_node* node = &a->nodes[i];
    bool is_matched = i <= a->rule->pattern;
    if (node->kind != SPVP_NODE_OPERATION || (is_matched && !(reused >> i & 1))) continue;
    if (is_matched && a->values[i] && may_deviate(a, a->values[i])) return false;
    for (uint32_t k = 0; k < node->operand_count; k++) reused |= UINT64_C(1) << node->operands[k];
  }
  return true;
}

// A device may narrow the operands of a relaxed operation, so the last of several steps needs full
// precision as much as the others do. An integer's upper bits may matter to any new operation.
static bool needs_full_precision(const application* a, spvp_inst inst) {
  const spvp_module* m = a->s->m;
  bool has_steps = a->s->added.count;
  if (!is_private(a))
    return has_steps && spvp_is_int(m, spvp_type_of(m, spvp_argument(m, inst, 0)));
  spvp_foreach (spvp_arguments(m, inst), value) {
    spvp_type type = spvp_type_of(m, value);
    if (spvp_is_int(m, type)) return true;
    if (is_constant(m, value) && !is_within(m, value, 0x1p-14, 0x1p14)) return true;
  }
  return has_steps || spvp_opcode(m, inst) == SpvOpBitcast;
}

static bool rounds(const spvp_module* m, spvp_inst inst) {
  return spvp_has_trait(m, inst, SPVP_TRAIT_ARITHMETIC) && !spvp_set_of(m, inst) &&
         spvp_is_float(m, spvp_type_of(m, inst)) && spvp_opcode(m, inst) != SpvOpFNegate;
}

static void make_precise(spvp_module* m, spvp_inst inst) {
  if (spvp_is(m, inst, SPVP_NO_CONTRACTION)) return;
  if (spvp_is_structured(m) && !spvp_has_capability(m, SpvCapabilityFloatControls2)) {
    spvp_decorate(m, inst, SpvDecorationNoContraction);
  } else {
    spvp_decorate_with(m, inst, SpvDecorationFPFastMathMode, 0);
  }
}

void keep_assumptions(const application* a, spvp_inst inst) {
  spvp_module* m = a->s->m;
  if (needs_full_precision(a, inst)) spvp_undecorate(m, inst, SpvDecorationRelaxedPrecision);
  // No instruction may have both.
  if (spvp_is(m, inst, SPVP_NO_CONTRACTION)) spvp_undecorate(m, inst, SpvDecorationFPFastMathMode);
  if (!is_private(a) || !a->s->added.count) return;
  // Steps may pass through an infinity or a NaN where the pattern has none.
  uint32_t flags = spvp_decorated_value(m, inst, SpvDecorationFPFastMathMode, 0);
  uint32_t kept = flags & ~(uint32_t)(FINITE | SpvFPFastMathModeFastMask);
  if (kept != flags) spvp_decorate_with(m, inst, SpvDecorationFPFastMathMode, kept);
  // A driver may regroup steps, which would turn the rounding (x + 2^23) - 2^23 into x.
  if (a->rule->needs & CHANGES_ROUNDING || !rounds(m, inst)) return;
  spvp_foreach (a->s->added, step) {
    if ((step != spvp_lhs(m, inst) && step != spvp_rhs(m, inst)) || !rounds(m, step)) continue;
    make_precise(m, step);
    make_precise(m, inst);
  }
}
