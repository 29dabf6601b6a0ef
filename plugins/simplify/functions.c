// Rules for GLSL.std.450's functions, and formulas that spell one of them out.
#include "plugins/simplify/simplifier.h"

// f(g(x)): either g(x) is already the result, or f does not care about g.
static const struct {
  uint32_t outer, inner;
  bool keeps_inner;
  uint32_t fast_math;  // NO_NAN where every device gives the same number either way
} COMPOSITIONS[] = {
    {GLSL(FAbs), GLSL(FAbs), true, NO_NAN},
    {GLSL(SAbs), GLSL(SAbs), true, 0},
    {GLSL(Floor), GLSL(Floor), true, NO_NAN},
    {GLSL(Ceil), GLSL(Ceil), true, NO_NAN},
    {GLSL(Trunc), GLSL(Trunc), true, NO_NAN},
    {GLSL(Trunc), GLSL(Floor), true, NO_NAN},
    {GLSL(Floor), SpvOpConvertSToF, true, NO_NAN},
    {GLSL(Floor), SpvOpConvertUToF, true, NO_NAN},
    {GLSL(FSign), GLSL(FSign), true, TRANSFORM},
    {GLSL(Normalize), GLSL(Normalize), true, TRANSFORM},
    {GLSL(FAbs), SpvOpFNegate, false, NO_NAN},
    {GLSL(SAbs), SpvOpSNegate, false, 0},
    {GLSL(Cos), SpvOpFNegate, false, TRANSFORM},
    {GLSL(Length), SpvOpFNegate, false, NO_NAN},
};

static bool compose(simplifier* s, spvp_inst x) {
  uint32_t inner = operation_of(s->m, x);
  for (size_t i = 0; i < SPVP_COUNT(COMPOSITIONS); i++) {
    if (COMPOSITIONS[i].outer != s->operation || COMPOSITIONS[i].inner != inner) continue;
    if (!merges(s, x, inner, COMPOSITIONS[i].fast_math)) return false;
    if (COMPOSITIONS[i].keeps_inner) return become(s, x);
    return rewrite(s, s->operation, spvp_argument(s->m, x, 0));
  }
  return false;
}

static const struct bounds {
  uint32_t min, max, clamp;
  SpvOp at_most;
} BOUNDS[] = {
    {GLSL(FMin), GLSL(FMax), GLSL(FClamp), SpvOpFOrdLessThanEqual},
    {GLSL(UMin), GLSL(UMax), GLSL(UClamp), SpvOpULessThanEqual},
    {GLSL(SMin), GLSL(SMax), GLSL(SClamp), SpvOpSLessThanEqual},
    {GLSL(NMin), GLSL(NMax), GLSL(NClamp), SpvOpFOrdLessThanEqual},
};

// Whether both are constants, and no component of the first is above the second's.
static bool are_ordered(simplifier* s, const struct bounds* family, spvp_inst low, spvp_inst high) {
  spvp_module* m = s->m;
  if (!is_constant(m, low) || !is_constant(m, high)) return false;
  spvp_type answer = spvp_vector_type(m, spvp_bool_type(m), spvp_lanes(m, s->type));
  return classify(m, spvp_evaluate(m, s->inst, family->at_most, answer, SPVP_WORDS(low, high))) &
         ONE;
}

// min(max(x, 0), 1) is a clamp, and a bound that a clamp already keeps does nothing.
static bool join_bounds(simplifier* s, const struct bounds* family, spvp_inst x, spvp_inst bound) {
  spvp_module* m = s->m;
  bool is_min = s->operation == family->min;
  if (merges(s, x, family->clamp, NO_NAN)) {
    return (is_min ? are_ordered(s, family, spvp_argument(m, x, CLAMP_HIGH), bound)
                   : are_ordered(s, family, bound, spvp_argument(m, x, CLAMP_LOW))) &&
           become(s, x);
  }
  bool is_repeated = merges(s, x, s->operation, NO_NAN);
  if (!is_repeated && !absorbs(s, x, is_min ? family->max : family->min, NO_NAN)) return false;
  uint32_t side = is_constant(m, spvp_argument(m, x, 1));
  spvp_inst first = spvp_argument(m, x, side);
  if (is_repeated) return same(s, first, bound) && become(s, x);
  spvp_inst low = is_min ? first : bound;
  spvp_inst high = is_min ? bound : first;
  return are_ordered(s, family, low, high) &&
         rewrite(s, family->clamp, spvp_argument(m, x, !side), low, high);
}

static bool simplify_bounds(simplifier* s, spvp_inst a, spvp_inst b, spvp_inst c) {
  const spvp_module* m = s->m;
  for (const struct bounds* family = BOUNDS; family < BOUNDS + SPVP_COUNT(BOUNDS); family++) {
    if (s->operation == family->clamp) {
      return merges(s, a, family->clamp, NO_NAN) && same(s, spvp_argument(m, a, CLAMP_LOW), b) &&
             same(s, spvp_argument(m, a, CLAMP_HIGH), c) && become(s, a);
    }
    if (s->operation != family->min && s->operation != family->max) continue;
    if (a == b) return allows(s, s->inst, NO_NAN) && become(s, a);
    return is_constant(m, b) ? join_bounds(s, family, a, b) : join_bounds(s, family, b, a);
  }
  return false;
}

static bool simplify_mix(simplifier* s, spvp_inst a, spvp_inst b, spvp_inst t) {
  uint32_t weight = classify(s->m, t);
  if (weight & (EITHER_ZERO | ONE)) {
    return allows(s, s->inst, FINITE | ANY_ZERO) && become(s, weight & ONE ? b : a);
  }
  bool starts_at_zero = classify(s->m, a) & EITHER_ZERO;
  if ((!starts_at_zero && a != b) || !allows(s, s->inst, TRANSFORM)) return false;
  return a == b ? become(s, a) : rewrite(s, SpvOpFMul, b, t);
}

static bool simplify_power(simplifier* s, spvp_inst x, spvp_inst y) {
  uint32_t exponent = classify(s->m, y);
  if (!(exponent & (ONE | TWO | HALF)) || !allows(s, s->inst, TRANSFORM)) return false;
  if (exponent & ONE) return become(s, x);
  return exponent & TWO ? rewrite(s, SpvOpFMul, x, x) : rewrite(s, GLSL(Sqrt), x);
}

static bool simplify_fma(simplifier* s, spvp_inst a, spvp_inst b, spvp_inst c) {
  uint32_t factors = classify(s->m, a) | classify(s->m, b);
  bool adds_zero = classify(s->m, c) & EITHER_ZERO;
  if ((factors & EITHER_ZERO || adds_zero) && allows(s, s->inst, TRANSFORM)) {
    return factors & EITHER_ZERO ? become(s, c) : rewrite(s, SpvOpFMul, a, b);
  }
  return factors & ONE && allows(s, s->inst, NO_NAN) &&
         rewrite(s, SpvOpFAdd, classify(s->m, a) & ONE ? b : a, c);
}

bool simplify_glsl(simplifier* s) {
  const spvp_module* m = s->m;
  if (s->operation < GLSL(Round) || s->operation > GLSL(NClamp)) return false;
  spvp_inst a = s->lhs;
  spvp_inst b = s->rhs;
  spvp_inst c = spvp_argument(m, s->inst, 2);
  switch (s->operation) {
    case GLSL(FMix):
      return simplify_mix(s, a, b, c);
    case GLSL(Pow):
      return simplify_power(s, a, b);
    case GLSL(Fma):
      return simplify_fma(s, a, b, c);
    case GLSL(Sqrt):
      return absorbs(s, a, SpvOpDot, TRANSFORM) && spvp_lhs(m, a) == spvp_rhs(m, a) &&
             rewrite(s, GLSL(Length), spvp_lhs(m, a));
    case GLSL(Length):
      if (!absorbs(s, a, SpvOpFSub, TRANSFORM)) return compose(s, a);
      return rewrite(s, GLSL(Distance), spvp_lhs(m, a), spvp_rhs(m, a));
    default:
      return b ? simplify_bounds(s, a, b, c) : compose(s, a);
  }
}

static bool is_length_of(const simplifier* s, spvp_inst length, spvp_inst vector) {
  const spvp_module* m = s->m;
  if (merges(s, length, GLSL(Length), TRANSFORM)) return spvp_argument(m, length, 0) == vector;
  return merges(s, length, GLSL(Distance), TRANSFORM) && merges(s, vector, SpvOpFSub, TRANSFORM) &&
         spvp_argument(m, length, 0) == spvp_lhs(m, vector) &&
         spvp_argument(m, length, 1) == spvp_rhs(m, vector);
}

// v * (1 / length(v)) and v * inversesqrt(dot(v, v)).
static bool find_scaled_normalize(simplifier* s, spvp_inst vector, spvp_inst scale) {
  const spvp_module* m = s->m;
  spvp_inst first = spvp_argument(m, scale, 0);
  bool matches = false;
  if (merges(s, scale, SpvOpFDiv, TRANSFORM)) {
    matches = classify(m, first) & ONE && is_length_of(s, spvp_rhs(m, scale), vector);
  } else if (merges(s, scale, GLSL(InverseSqrt), TRANSFORM)) {
    matches = merges(s, first, SpvOpDot, TRANSFORM) && spvp_lhs(m, first) == vector &&
              spvp_rhs(m, first) == vector;
  }
  return matches && rewrite(s, GLSL(Normalize), vector);
}

// a + (b - a) * t.
static bool find_mix(simplifier* s, spvp_inst a, spvp_inst product) {
  const spvp_module* m = s->m;
  if (spvp_opcode(m, product) != SpvOpFMul) return false;
  for (uint32_t side = 0; side < 2; side++) {
    spvp_inst span = spvp_argument(m, product, side);
    if (spvp_opcode(m, span) != SpvOpFSub || spvp_rhs(m, span) != a) continue;
    if (!absorbs(s, product, SpvOpFMul, TRANSFORM) || !merges(s, span, SpvOpFSub, TRANSFORM)) break;
    return rewrite(s, GLSL(FMix), a, spvp_lhs(m, span), spvp_argument(m, product, !side));
  }
  return false;
}

bool simplify_formula(simplifier* s) {
  const spvp_module* m = s->m;
  if (!spvp_is_float(m, s->type)) return false;
  switch (s->operation) {
    case SpvOpFAdd:
      return find_mix(s, s->lhs, s->rhs) || find_mix(s, s->rhs, s->lhs);
    case SpvOpFSub:
      return absorbs(s, s->rhs, GLSL(Floor), TRANSFORM) && spvp_argument(m, s->rhs, 0) == s->lhs &&
             rewrite(s, GLSL(Fract), s->lhs);
    case SpvOpFDiv:
      if (is_length_of(s, splat_source(m, s->rhs), s->lhs))
        return rewrite(s, GLSL(Normalize), s->lhs);
      return classify(m, s->lhs) & ONE && absorbs(s, s->rhs, GLSL(Sqrt), TRANSFORM) &&
             rewrite(s, GLSL(InverseSqrt), spvp_argument(m, s->rhs, 0));
    default:
      return find_scaled_normalize(s, s->lhs, s->rhs);
  }
}
