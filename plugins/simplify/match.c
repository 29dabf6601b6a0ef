// Questions that the rules ask about values.
#include "plugins/simplify/simplifier.h"

bool has_plain_decorations(const spvp_module* m, spvp_inst inst, bool may_be_non_uniform) {
  spvp_foreach_decoration (m, inst, decoration) {
    switch (spvp_decoration_kind(m, decoration)) {
      case SpvDecorationRelaxedPrecision:
      case SpvDecorationNoContraction:
      case SpvDecorationFPFastMathMode:
      case SpvDecorationNoSignedWrap:
      case SpvDecorationNoUnsignedWrap:
        break;
      case SpvDecorationNonUniform:
        if (!may_be_non_uniform) return false;
        break;
      default:
        return false;
    }
  }
  return true;
}

bool is_only_for(const spvp_module* m, spvp_inst value, spvp_inst user) {
  uint32_t uses = 0;
  spvp_foreach_use (m, value, use) {
    if (spvp_user(m, use) != user || ++uses > MAX_LANES) return false;
  }
  return true;
}

bool is_only_for_kind(const spvp_module* m, spvp_inst value, SpvOp opcode) {
  uint32_t uses = 0;
  spvp_foreach_use (m, value, use) {
    if (spvp_opcode(m, spvp_user(m, use)) != opcode || ++uses > 4) return false;
  }
  return true;
}

bool allows(const simplifier* s, spvp_inst inst, uint32_t liberties) {
  spvp_module* m = s->m;
  if (!liberties) return true;
  spvp_type type = spvp_type_of(m, argument(m, inst, 0));
  if (spvp_is_int(m, type) || spvp_is_bool(m, type)) return true;
  if (s->keeps_grouping && liberties & SpvFPFastMathModeAllowReassocMask) return false;
  return (spvp_fast_math(m, inst) & liberties) == liberties;
}

bool merges(const simplifier* s, spvp_inst inner, uint32_t operation, uint32_t liberties) {
  const spvp_module* m = s->m;
  if (operation_of(m, inner) != operation) return false;
  // Its operands could be out of the range that relaxed precision gives.
  if (spvp_is(m, s->inst, SPVP_RELAXED_PRECISION) && !spvp_is(m, inner, SPVP_RELAXED_PRECISION)) {
    return false;
  }
  return allows(s, s->inst, liberties) && allows(s, inner, liberties);
}

bool absorbs(const simplifier* s, spvp_inst inner, uint32_t operation, uint32_t liberties) {
  return merges(s, inner, operation, liberties) && is_only_for(s->m, inner, s->inst);
}

bool component_bits(const spvp_module* m, spvp_inst constant, uint32_t index, uint64_t* bits) {
  SpvOp opcode = spvp_opcode(m, constant);
  if (opcode == SpvOpConstantComposite) constant = spvp_operand(m, constant, index);
  if (opcode == SpvOpConstantCompositeReplicateEXT) constant = spvp_operand(m, constant, 0);
  *bits = spvp_constant_bits(m, constant);
  return opcode == SpvOpConstantNull || spvp_is_scalar_constant(m, constant);
}

bool splat_bits(const spvp_module* m, spvp_inst constant, uint64_t* bits) {
  if (!is_constant(m, constant) || !component_bits(m, constant, 0, bits)) return false;
  if (spvp_opcode(m, constant) != SpvOpConstantComposite) return true;
  for (uint32_t i = 1; i < spvp_operand_count(m, constant); i++) {
    uint64_t other = 0;
    if (!component_bits(m, constant, i, &other) || other != *bits) return false;
  }
  return true;
}

spvp_inst splat_constant(spvp_module* m, spvp_type type, uint64_t bits) {
  spvp_inst parts[MAX_LANES] = {spvp_constant(m, spvp_scalar_type(m, type), bits)};
  if (spvp_scalar_type(m, type) == type) return parts[0];
  uint32_t count = vector_size(m, type);
  for (uint32_t i = 1; i < count; i++) parts[i] = parts[0];
  return count ? spvp_intern_span(m, SpvOpConstantComposite, type, spvp_span_of(parts, count)) : 0;
}

uint32_t fraction_width(const spvp_module* m, spvp_type type) {
  if (!spvp_is_float(m, type) || spvp_operand_count(m, spvp_scalar_type(m, type)) != 1) return 0;
  uint32_t width = spvp_width(m, type);
  return width == 16 ? 10 : width == 32 ? 23 : width == 64 ? 52 : 0;
}

static uint32_t classify_float(uint64_t bits, uint32_t width, uint32_t fraction) {
  uint64_t sign = UINT64_C(1) << (width - 1);
  uint64_t doubling = UINT64_C(1) << fraction;
  uint64_t one = sign / 2 - doubling;
  return (bits == 0) * ZERO | (bits == sign) * MINUS_ZERO | (bits == one) * ONE |
         (bits == (sign | one)) * MINUS_ONE | (bits == one + doubling) * TWO |
         (bits == one - doubling) * HALF;
}

uint32_t classify(const spvp_module* m, spvp_inst value) {
  uint64_t bits = 0;
  if (!splat_bits(m, value, &bits)) return 0;
  spvp_type type = spvp_scalar_type(m, spvp_type_of(m, value));
  uint32_t width = spvp_is_bool(m, type) ? 1 : spvp_width(m, type);
  if (width - 1 >= 64) return 0;
  if (spvp_is_float(m, type)) {
    uint32_t fraction = fraction_width(m, type);
    return fraction ? classify_float(bits, width, fraction) : 0;
  }
  uint64_t sign = UINT64_C(1) << (width - 1);
  return (bits == 0) * ZERO | (bits == 1) * ONE | (bits == sign) * LEAST |
         (bits == sign - 1) * GREATEST | (spvp_sign_extend(bits, width) == -1) * MINUS_ONE;
}

spvp_inst splat_source(const spvp_module* m, spvp_inst vector) {
  uint32_t operation = operation_of(m, vector);
  spvp_inst scalar = spvp_operand(m, vector, 0);
  if (operation != SpvOpCompositeConstruct && operation != SpvOpCompositeConstructReplicateEXT) {
    return 0;
  }
  spvp_type type = spvp_type_of(m, vector);
  if (!vector_size(m, type) || spvp_type_of(m, scalar) != spvp_scalar_type(m, type)) return 0;
  spvp_foreach (spvp_operands(m, vector, 1), other) {
    if (other != scalar) return 0;
  }
  return scalar;
}

bool is_ordinary(const spvp_module* m, spvp_type type) {
  return spvp_is_bool(m, type) || spvp_width(m, type) >= 32;
}

spvp_inst glsl_import(const spvp_module* m) {
  spvp_foreach_in (m, SPVP_IMPORTS, import) {
    if (spvp_set_of(m, import) == SPVP_SET_GLSL) return import;
  }
  return 0;
}
