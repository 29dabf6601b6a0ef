// Says which arithmetic may be reordered, and writes the arithmetic that takes its place.
#include "plugins/reassociate/reassociate.h"

static bool is_free(spvp_module* m, spvp_inst inst) {
  enum {
    NEEDED = SpvFPFastMathModeNotNaNMask | SpvFPFastMathModeNotInfMask | SpvFPFastMathModeNSZMask |
             SpvFPFastMathModeAllowRecipMask | SpvFPFastMathModeAllowReassocMask |
             SpvFPFastMathModeAllowTransformMask,
  };
  // Any other decoration may say something that the new values would not keep to.
  spvp_foreach_decoration (m, inst, decoration) {
    SpvDecoration kind = spvp_decoration_kind(m, decoration);
    if (kind != SpvDecorationRelaxedPrecision && kind != SpvDecorationFPFastMathMode) return false;
  }
  return (spvp_fast_math(m, inst) & NEEDED) == NEEDED;
}

bool may_reorder(spvp_module* m, spvp_inst outer, spvp_inst inner) {
  // The new operations have the precision of `outer`, which must be enough for `inner`'s operands.
  if (spvp_is(m, outer, SPVP_RELAXED_PRECISION) && !spvp_is(m, inner, SPVP_RELAXED_PRECISION))
    return false;
  return is_free(m, outer) && is_free(m, inner);
}

spvp_inst emit_like(spvp_module* m, spvp_inst model, SpvOp opcode, spvp_type type, spvp_inst lhs,
                    spvp_inst rhs) {
  spvp_inst inst = spvp_emit(m, spvp_before(m, model), opcode, type, lhs, rhs);
  spvp_copy_decorations(m, inst, model);
  return inst;
}

void replace_with(spvp_module* m, spvp_inst inst, spvp_inst value) {
  spvp_list released = {0};
  spvp_foreach_input (m, inst, input) spvp_push(m, &released, input);
  spvp_forward(m, inst, value);
  for (spvp_inst old; (old = spvp_pop(m, &released));) {
    if (spvp_is_removed(m, old) || spvp_is_used(m, old)) continue;
    if (!spvp_has_trait(m, old, SPVP_TRAIT_ARITHMETIC) &&
        !spvp_has_trait(m, old, SPVP_TRAIT_COMPOSITE))
      continue;
    spvp_foreach_input (m, old, input) spvp_push(m, &released, input);
    spvp_remove(m, old);
  }
}
