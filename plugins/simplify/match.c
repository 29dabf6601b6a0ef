// Questions that the rules ask about values.
#include "plugins/simplify/simplifier.h"

bool has_plain_decorations(const spvp_module* m, spvp_inst inst, bool may_be_non_uniform) {
  spvp_foreach_decoration (m, inst, decoration) {
    SpvDecoration kind = spvp_decoration_kind(m, decoration);
    bool is_about_floats = kind == SpvDecorationRelaxedPrecision ||
                           kind == SpvDecorationNoContraction ||
                           kind == SpvDecorationFPFastMathMode;
    bool is_about_overflow =
        kind == SpvDecorationNoSignedWrap || kind == SpvDecorationNoUnsignedWrap;
    if (is_about_floats || is_about_overflow) continue;
    if (kind != SpvDecorationNonUniform || !may_be_non_uniform) return false;
  }
  return true;
}

spvp_span spliced(spvp_module* m, spvp_inst inst, uint32_t first, uint32_t count, uint32_t word) {
  spvp_span head =
      spvp_concat(m, spvp_slice(spvp_operands(m, inst, 0), 0, first), SPVP_WORDS(word));
  return spvp_concat(m, head, spvp_operands(m, inst, first + count));
}

bool is_only_for(const spvp_module* m, spvp_inst value, spvp_inst user) {
  uint32_t uses = 0;
  spvp_foreach_user (m, value, other) {
    if (other != user || ++uses > MAX_LANES) return false;
  }
  return true;
}

bool is_only_for_kind(const spvp_module* m, spvp_inst value, SpvOp opcode) {
  uint32_t uses = 0;
  spvp_foreach_user (m, value, user) {
    if (spvp_opcode(m, user) != opcode || ++uses > 4) return false;
  }
  return true;
}

bool allows(const simplifier* s, spvp_inst inst, uint32_t fast_math) {
  spvp_type type = spvp_type_of(s->m, spvp_argument(s->m, inst, 0));
  return spvp_is_int(s->m, type) || spvp_is_bool(s->m, type) || grants(s, inst, fast_math);
}

bool merges(const simplifier* s, spvp_inst inner, uint32_t operation, uint32_t fast_math) {
  const spvp_module* m = s->m;
  if (operation_of(m, inner) != operation) return false;
  // Its operands could be out of the range that relaxed precision gives.
  if (spvp_is(m, s->inst, SPVP_RELAXED_PRECISION) && !spvp_is(m, inner, SPVP_RELAXED_PRECISION)) {
    return false;
  }
  return allows(s, s->inst, fast_math) && allows(s, inner, fast_math);
}

bool absorbs(const simplifier* s, spvp_inst inner, uint32_t operation, uint32_t fast_math) {
  return merges(s, inner, operation, fast_math) && is_only_for(s->m, inner, s->inst);
}

spvp_inst splat_source(const spvp_module* m, spvp_inst vector) {
  uint32_t operation = operation_of(m, vector);
  spvp_inst scalar = spvp_operand(m, vector, SPVP_CONSTITUENTS);
  if (operation != SpvOpCompositeConstruct && operation != SpvOpCompositeConstructReplicateEXT) {
    return 0;
  }
  spvp_type type = spvp_type_of(m, vector);
  if (!vector_size(m, type) || spvp_type_of(m, scalar) != spvp_scalar_type(m, type)) return 0;
  spvp_foreach (spvp_constituents(m, vector), other) {
    if (other != scalar) return 0;
  }
  return scalar;
}

bool is_ordinary(const spvp_module* m, spvp_type type) {
  return spvp_is_bool(m, type) || spvp_width(m, type) >= 32;
}

bool differ_in_sign_only(const spvp_module* m, spvp_type a, spvp_type b) {
  return spvp_is_int(m, a) && spvp_is_int(m, b) && spvp_width(m, a) == spvp_width(m, b) &&
         spvp_lanes(m, a) == spvp_lanes(m, b);
}
