// Rules for lengths, distances and normalised vectors, and for formulas that spell one out. They
// mix the lanes of a vector, which a rule file cannot say.
#include "plugins/simplify/simplifier.h"

static bool is_length_of(const simplifier* s, spvp_inst length, spvp_inst vector) {
  const spvp_module* m = s->m;
  if (merges(s, length, GLSL(Length), TRANSFORM)) return spvp_argument(m, length, 0) == vector;
  return merges(s, length, GLSL(Distance), TRANSFORM) && merges(s, vector, SpvOpFSub, TRANSFORM) &&
         spvp_argument(m, length, 0) == spvp_lhs(m, vector) &&
         spvp_argument(m, length, 1) == spvp_rhs(m, vector);
}

// Whether `scale` is 1 / length(v) or inversesqrt(dot(v, v)).
static bool is_inverse_length_of(const simplifier* s, spvp_inst scale, spvp_inst vector) {
  const spvp_module* m = s->m;
  spvp_inst first = spvp_argument(m, scale, 0);
  if (merges(s, scale, SpvOpFDiv, TRANSFORM)) {
    return is_real(m, first, 1) && is_length_of(s, spvp_rhs(m, scale), vector);
  }
  return merges(s, scale, GLSL(InverseSqrt), TRANSFORM) && merges(s, first, SpvOpDot, TRANSFORM) &&
         spvp_lhs(m, first) == vector && spvp_rhs(m, first) == vector;
}

bool simplify_geometry(simplifier* s) {
  const spvp_module* m = s->m;
  spvp_inst x = s->lhs;
  if (s->operation == GLSL(Length) && merges(s, x, SpvOpFNegate, NO_NAN)) {
    return rewrite(s, GLSL(Length), spvp_source(m, x));
  }
  if (s->options.withheld_flags & TRANSFORM) return false;
  switch (s->operation) {
    case GLSL(Sqrt):
      return absorbs(s, x, SpvOpDot, TRANSFORM) && spvp_lhs(m, x) == spvp_rhs(m, x) &&
             rewrite(s, GLSL(Length), spvp_lhs(m, x));
    case GLSL(Length):
      return absorbs(s, x, SpvOpFSub, TRANSFORM) &&
             rewrite(s, GLSL(Distance), spvp_lhs(m, x), spvp_rhs(m, x));
    case GLSL(Normalize):
      return merges(s, x, GLSL(Normalize), TRANSFORM) && become(s, x);
    case SpvOpFDiv:
      return is_length_of(s, splat_source(m, s->rhs), x) && rewrite(s, GLSL(Normalize), x);
    default:
      return is_inverse_length_of(s, s->rhs, x) && rewrite(s, GLSL(Normalize), x);
  }
}
