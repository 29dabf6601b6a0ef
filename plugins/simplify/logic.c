// Rules for negated conditions and selections.
#include "plugins/simplify/simplifier.h"

bool simplify_not(simplifier* s) {
  const spvp_module* m = s->m;
  spvp_inst test = spvp_source(m, s->inst);
  uint32_t operation = operation_of(m, test);
  if (operation == SpvOpLogicalNot) return become(s, spvp_source(m, test));
  if (spvp_is(m, s->inst, SPVP_DECORATED) || !is_only_for(m, test, s->inst)) return false;
  // WGSL has no unordered comparisons, and naga writes them as ordered ones. So !(a < b) would turn
  // into a >= b, which is false for a NaN.
  bool orders_floats = operation >= SpvOpFOrdLessThan && operation <= SpvOpFUnordGreaterThanEqual;
  if (orders_floats && !allows(s, test, NO_NAN)) return false;
  SpvOp inverse = spvp_inverse_opcode(m, (SpvOp)operation);
  return inverse && become(s, emit_like(s, test, inverse, s->type, spvp_arguments(m, test)));
}

bool simplify_branch(simplifier* s) {
  spvp_inst condition = spvp_condition(s->m, s->inst);
  if (operation_of(s->m, condition) != SpvOpLogicalNot) return false;
  spvp_swap_targets(s->m, s->inst, condition);
  return set_operand(s, SPVP_CONDITION, spvp_source(s->m, condition));
}

static bool select_by_constant(simplifier* s, spvp_inst condition, spvp_inst yes, spvp_inst no) {
  uint32_t value = classify(s->m, condition);
  if (value) return become(s, value & ONE ? yes : no);
  uint32_t lanes = size_of(s->m, condition);
  uint32_t words[2 + MAX_LANES] = {yes, no};
  for (uint32_t i = 0; i < lanes; i++) {
    uint64_t bit = 0;
    if (!spvp_lane_bits(s->m, condition, i, &bit)) return false;
    words[2 + i] = bit ? i : lanes + i;
  }
  return lanes && rewrite_span(s, SpvOpVectorShuffle, spvp_span_of(words, 2 + lanes));
}

// A select of booleans is not made an OpLogicalAnd: that would let a poison operand through.
static bool select_booleans(simplifier* s, spvp_inst condition, spvp_inst yes, spvp_inst no) {
  if (spvp_type_of(s->m, condition) != s->type) return false;
  uint32_t if_true = yes == condition ? ONE : classify(s->m, yes);
  uint32_t if_false = no == condition ? ZERO : classify(s->m, no);
  if (if_true & ONE && if_false & ZERO) return become(s, condition);
  return if_true & ZERO && if_false & ONE && rewrite(s, SpvOpLogicalNot, condition);
}

// What `test(a, b) ? a : b` is, and `test(a, b) ? b : a`.
static const struct {
  SpvOp tests[2];
  uint32_t straight, crossed;
} EXTREMES[] = {
    {{SpvOpFOrdLessThan, SpvOpFOrdLessThanEqual}, GLSL(FMin), GLSL(FMax)},
    {{SpvOpFOrdGreaterThan, SpvOpFOrdGreaterThanEqual}, GLSL(FMax), GLSL(FMin)},
    {{SpvOpSLessThan, SpvOpSLessThanEqual}, GLSL(SMin), GLSL(SMax)},
    {{SpvOpSGreaterThan, SpvOpSGreaterThanEqual}, GLSL(SMax), GLSL(SMin)},
    {{SpvOpULessThan, SpvOpULessThanEqual}, GLSL(UMin), GLSL(UMax)},
    {{SpvOpUGreaterThan, SpvOpUGreaterThanEqual}, GLSL(UMax), GLSL(UMin)},
};

static bool select_extreme(simplifier* s, spvp_inst test, spvp_inst yes, spvp_inst no) {
  spvp_module* m = s->m;
  SpvOp opcode = spvp_opcode(m, test);
  for (size_t i = 0; i < SPVP_COUNT(EXTREMES); i++) {
    if (EXTREMES[i].tests[0] != opcode && EXTREMES[i].tests[1] != opcode) continue;
    spvp_inst a = spvp_lhs(m, test);
    spvp_inst b = spvp_rhs(m, test);
    bool is_straight = same(s, a, yes) && same(s, b, no);
    if (!is_straight && !(same(s, a, no) && same(s, b, yes))) return false;
    if (!absorbs(s, test, opcode, TRANSFORM) || !is_ordinary(m, s->type)) return false;
    if (spvp_is_float(m, s->type) && (spvp_fast_math(m, s->inst) & FINITE) != FINITE) return false;
    return rewrite(s, is_straight ? EXTREMES[i].straight : EXTREMES[i].crossed, a, b);
  }
  return false;
}

bool simplify_select(simplifier* s) {
  const spvp_module* m = s->m;
  spvp_inst condition = spvp_select_condition(m, s->inst);
  spvp_inst yes = spvp_select_true(m, s->inst);
  spvp_inst no = spvp_select_false(m, s->inst);
  if (same(s, yes, no) || is_undefined(m, no)) return become(s, yes);
  if (is_undefined(m, yes)) return become(s, no);
  if (is_constant(m, condition)) return select_by_constant(s, condition, yes, no);
  if (operation_of(m, condition) == SpvOpLogicalNot) {
    return rewrite(s, SpvOpSelect, spvp_source(m, condition), no, yes);
  }
  for (uint32_t side = SPVP_SELECT_TRUE; side <= SPVP_SELECT_FALSE; side++) {
    spvp_inst arm = spvp_operand(m, s->inst, side);
    if (operation_of(m, arm) == SpvOpSelect && spvp_select_condition(m, arm) == condition) {
      return set_operand(s, side, spvp_operand(m, arm, side));
    }
  }
  // From SPIR-V 1.4 on, one boolean can choose between vectors.
  spvp_inst scalar = m->version >= 0x10400 ? splat_source(m, condition) : 0;
  if (scalar) return set_operand(s, SPVP_SELECT_CONDITION, scalar);
  return select_booleans(s, condition, yes, no) || select_extreme(s, condition, yes, no);
}
