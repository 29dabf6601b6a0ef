// Rules for branches, and those for selections that hold for every type or give a shuffle.
#include "plugins/simplify/simplifier.h"

bool simplify_branch(simplifier* s) {
  spvp_inst condition = spvp_condition(s->m, s->inst);
  if (operation_of(s->m, condition) != SpvOpLogicalNot) return false;
  spvp_swap_targets(s->m, s->inst, condition);
  return set_operand(s, SPVP_CONDITION, spvp_source(s->m, condition));
}

static bool select_by_constant(simplifier* s, spvp_inst condition, spvp_inst yes, spvp_inst no) {
  uint64_t bit = 0;
  if (spvp_splat_bits(s->m, condition, &bit)) return become(s, bit ? yes : no);
  uint32_t lanes = size_of(s->m, condition);
  uint32_t words[2 + MAX_LANES] = {yes, no};
  for (uint32_t i = 0; i < lanes; i++) {
    if (!spvp_lane_bits(s->m, condition, i, &bit)) return false;
    words[2 + i] = bit ? i : lanes + i;
  }
  return lanes && rewrite_span(s, SpvOpVectorShuffle, spvp_span_of(words, 2 + lanes));
}

bool simplify_select(simplifier* s) {
  const spvp_module* m = s->m;
  spvp_inst condition = spvp_select_condition(m, s->inst);
  spvp_inst yes = spvp_select_true(m, s->inst);
  spvp_inst no = spvp_select_false(m, s->inst);
  if (same(s, yes, no) || is_undefined(m, no)) return become(s, yes);
  if (is_undefined(m, yes)) return become(s, no);
  if (is_constant(m, condition)) return select_by_constant(s, condition, yes, no);
  // From SPIR-V 1.4 on, one boolean can choose between vectors.
  spvp_inst scalar = m->version >= 0x10400 ? splat_source(m, condition) : 0;
  return scalar && set_operand(s, SPVP_SELECT_CONDITION, scalar);
}
