// Rules that follow from the bits that a value can have, or from the bounds that it lies within.
#include "plugins/simplify/simplifier.h"

enum { NEITHER = SPVP_RHS + 1 };

// Which operand is a constant with the same bits in every component.
static uint32_t splat_side(const spvp_module* m, spvp_inst inst, uint64_t* bits) {
  if (spvp_splat_bits(m, spvp_rhs(m, inst), bits)) return SPVP_RHS;
  return spvp_splat_bits(m, spvp_lhs(m, inst), bits) ? SPVP_LHS : NEITHER;
}

// (x >> 24) & 255 needs no mask, and (x << 1) & 1 is 0.
static bool mask_shift(simplifier* s, spvp_inst shift, uint64_t amount, uint64_t mask) {
  uint32_t width = spvp_width(s->m, s->type);
  if (amount >= width) return false;
  uint64_t all = spvp_truncate(UINT64_MAX, width);
  bool is_left = spvp_opcode(s->m, shift) == SpvOpShiftLeftLogical;
  uint64_t possible = is_left ? all & all << amount : all >> amount;
  if (!(possible & mask)) return become(s, spvp_splat_constant(s->m, s->type, 0));
  return !(possible & ~mask) && become(s, shift);
}

// Skips an operation that changes only bits that the mask clears.
bool simplify_mask(simplifier* s) {
  spvp_module* m = s->m;
  uint64_t mask = 0;
  uint64_t bits = 0;
  uint32_t mask_side = splat_side(m, s->inst, &mask);
  if (mask_side == NEITHER || spvp_is(m, s->inst, SPVP_RELAXED_PRECISION)) return false;
  spvp_inst inner = spvp_operand(m, s->inst, !mask_side);
  SpvOp opcode = spvp_opcode(m, inner);
  bool is_shift = opcode == SpvOpShiftLeftLogical || opcode == SpvOpShiftRightLogical;
  if (!is_shift && !is_algebra(m, inner)) return false;
  uint32_t side = splat_side(m, inner, &bits);
  if (side == NEITHER || spvp_is(m, inner, SPVP_RELAXED_PRECISION)) return false;
  uint32_t operation = operation_of(m, inner);
  switch (operation) {
    case SpvOpShiftLeftLogical:
    case SpvOpShiftRightLogical:
      return side == SPVP_SHIFT_AMOUNT && mask_shift(s, inner, bits, mask);
    case SpvOpBitwiseOr:
      if ((bits & mask) == mask) return become(s, spvp_splat_constant(m, s->type, mask));
      break;
    case SpvOpBitwiseXor:
      break;
    case SpvOpIAdd:
    case SpvOpISub:
      if (operation == SpvOpISub && side == SPVP_LHS) return false;
      // A carry can reach every bit above the constant's lowest.
      bits |= -bits;
      break;
    default:
      return false;
  }
  return !(bits & mask) && set_operand(s, !mask_side, spvp_operand(m, inner, !side));
}

// clamp(x, 0, 1) < 2 holds at both bounds, and so between them.
bool simplify_clamped_comparison(simplifier* s) {
  spvp_module* m = s->m;
  uint32_t operands[] = {s->lhs, s->rhs};
  uint32_t side = is_constant(m, s->lhs);
  spvp_inst clamp = operands[side];
  if (!is_constant(m, operands[!side]) ||
      (!merges(s, clamp, GLSL(FClamp), NO_NAN) && !merges(s, clamp, GLSL(NClamp), NO_NAN)))
    return false;
  spvp_inst answers[2];
  for (uint32_t i = 0; i < 2; i++) {
    operands[side] = spvp_argument(m, clamp, CLAMP_LOW + i);
    answers[i] = spvp_evaluate(m, s->inst, s->operation, s->type, spvp_span_of(operands, 2));
    if (!answers[i]) return false;
  }
  return same(s, answers[0], answers[1]) && become(s, answers[0]);
}
