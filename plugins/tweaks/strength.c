// Turns integer arithmetic by a power of two into shifts and masks.
#include "plugins/tweaks/passes.h"

// The power of two above 1 that every component of a constant holds, or 0.
static uint64_t power_of_two(spvp_module* m, spvp_inst constant) {
  uint64_t bits = 0;
  return spvp_splat_bits(m, constant, &bits) && bits > 1 && !(bits & (bits - 1)) ? bits : 0;
}

static void reduce(spvp_module* m, spvp_inst inst, SpvOp cheaper) {
  spvp_type type = spvp_type_of(m, inst);
  if (!spvp_is_int(m, type) || spvp_target_lacks(m, cheaper)) return;
  // Only a product may have the constant on its left.
  uint32_t side = cheaper != SpvOpShiftLeftLogical || power_of_two(m, spvp_rhs(m, inst));
  uint64_t power = power_of_two(m, spvp_operand(m, inst, side));
  if (!power) return;
  uint32_t exponent = (uint32_t)__builtin_ctzll(power);
  // As a signed factor the top bit is negative, so the two would overflow for different values.
  if (exponent + 1 == spvp_width(m, type) && spvp_decoration(m, inst, SpvDecorationNoSignedWrap)) {
    return;
  }
  spvp_inst amount =
      spvp_splat_constant(m, type, cheaper == SpvOpBitwiseAnd ? power - 1 : exponent);
  spvp_inst base = spvp_operand(m, inst, !side);
  if (!spvp_signs_agree(m, cheaper, type, SPVP_WORDS(base, amount))) {
    if (spvp_target_lacks(m, SpvOpBitcast)) return;
    base = spvp_emit(m, spvp_before(m, inst), SpvOpBitcast, type, base);
  }
  spvp_rewrite(m, inst, cheaper, type, base, amount);
}

spvp_status reduce_strength(spvp_module* m, spvp_function function) {
  spvp_foreach_inst (m, function, inst) {
    SpvOp opcode = spvp_opcode(m, inst);
    if (opcode == SpvOpIMul) reduce(m, inst, SpvOpShiftLeftLogical);
    if (opcode == SpvOpUDiv) reduce(m, inst, SpvOpShiftRightLogical);
    if (opcode == SpvOpUMod) reduce(m, inst, SpvOpBitwiseAnd);
  }
  return SPVP_OK;
}
