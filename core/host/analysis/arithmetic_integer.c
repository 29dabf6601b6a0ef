// One component of an integer or boolean operation.
#include "core/host/analysis/arithmetic_lane.h"

static uint64_t divide_signed(uint32_t operation, lane* l) {
  int64_t a = as_signed(l->in[0], l->width);
  int64_t b = as_signed(l->in[1], l->width);
  bool overflows = b == -1 && l->in[0] == UINT64_C(1) << (l->width - 1);
  if (caveat_if(l, !b || overflows, ARITHMETIC_UNDEFINED)) return 0;
  if (operation == SpvOpSDiv) return (uint64_t)(a / b);
  int64_t remainder = a % b;
  if (operation == SpvOpSMod && remainder && (remainder < 0) != (b < 0)) remainder += b;
  return (uint64_t)remainder;
}

static uint64_t shift(uint32_t operation, lane* l) {
  uint64_t by = l->in[1];
  if (caveat_if(l, by >= l->width, ARITHMETIC_UNDEFINED)) return 0;
  if (operation == SpvOpShiftLeftLogical) return l->in[0] << by;
  uint64_t shifted = l->in[0] >> by;
  return operation == SpvOpShiftRightLogical ? shifted
                                             : (uint64_t)as_signed(shifted, l->width - by);
}

static uint64_t bit_field(uint32_t operation, lane* l) {
  const uint64_t* place = l->in + (operation == SpvOpBitFieldInsert ? 2 : 1);
  uint64_t offset = place[0];
  uint64_t count = place[1];
  if (caveat_if(l, offset > l->width || count > l->width - offset, ARITHMETIC_UNDEFINED)) return 0;
  if (!count) return operation == SpvOpBitFieldInsert ? l->in[0] : 0;
  uint64_t mask = low_bits(count) << offset;
  if (operation == SpvOpBitFieldInsert) return (l->in[0] & ~mask) | (l->in[1] << offset & mask);
  uint64_t field = (l->in[0] & mask) >> offset;
  return operation == SpvOpBitFieldUExtract ? field : (uint64_t)as_signed(field, count);
}

static uint64_t reverse(uint64_t bits, uint32_t width) {
  uint64_t reversed = 0;
  for (uint32_t i = 0; i < width; i++) reversed = reversed << 1 | (bits >> i & 1);
  return reversed;
}

static uint64_t highest_bit(uint64_t bits) {
  return bits ? (uint64_t)(63 - __builtin_clzll(bits)) : UINT64_MAX;
}

// The low half of a result twice as wide as the operands; the high half is the second result.
static uint64_t split(lane* l, unsigned __int128 wide) {
  l->second_result = (uint64_t)(wide >> l->width);
  return (uint64_t)wide;
}

// Flipping the sign bit, as `bias`, orders signed values as unsigned ones.
static uint64_t clamp(lane* l, uint64_t bias) {
  uint64_t x = l->in[0] ^ bias;
  uint64_t low = l->in[1] ^ bias;
  uint64_t high = l->in[2] ^ bias;
  caveat_if(l, low > high, ARITHMETIC_UNDEFINED);
  x = x < low ? low : x;
  return (x > high ? high : x) ^ bias;
}

uint64_t integer_lane(uint32_t operation, lane* l) {
  uint64_t a = l->in[0];
  uint64_t b = l->in[1];
  int64_t sa = as_signed(a, l->width);
  int64_t sb = as_signed(b, l->width);
  // clang-format off
  switch (operation) {
    case SpvOpIAdd: return a + b;
    case SpvOpISub: return a - b;
    case SpvOpIMul: return a * b;
    case SpvOpSNegate: return -a;
    case SpvOpUDiv: return caveat_if(l, !b, ARITHMETIC_UNDEFINED) ? 0 : a / b;
    case SpvOpUMod: return caveat_if(l, !b, ARITHMETIC_UNDEFINED) ? 0 : a % b;
    case SpvOpSDiv: case SpvOpSRem: case SpvOpSMod: return divide_signed(operation, l);
    case SpvOpIAddCarry: return split(l, (unsigned __int128)a + b);
    case SpvOpISubBorrow: l->second_result = a < b; return a - b;
    case SpvOpUMulExtended: return split(l, (unsigned __int128)a * b);
    case SpvOpSMulExtended: return split(l, (unsigned __int128)((__int128)sa * sb));

    case SpvOpShiftLeftLogical: case SpvOpShiftRightLogical: case SpvOpShiftRightArithmetic:
      return shift(operation, l);
    case SpvOpBitwiseAnd: case SpvOpLogicalAnd: return a & b;
    case SpvOpBitwiseOr: case SpvOpLogicalOr: return a | b;
    case SpvOpBitwiseXor: return a ^ b;
    case SpvOpNot: case SpvOpLogicalNot: return ~a;
    case SpvOpBitFieldInsert: case SpvOpBitFieldSExtract: case SpvOpBitFieldUExtract:
      return bit_field(operation, l);
    case SpvOpBitReverse: return reverse(a, l->width);
    case SpvOpBitCount: return (uint64_t)__builtin_popcountll(a);

    case SpvOpIEqual: case SpvOpLogicalEqual: return a == b;
    case SpvOpINotEqual: case SpvOpLogicalNotEqual: return a != b;
    case SpvOpULessThan: return a < b;
    case SpvOpULessThanEqual: return a <= b;
    case SpvOpUGreaterThan: return a > b;
    case SpvOpUGreaterThanEqual: return a >= b;
    case SpvOpSLessThan: return sa < sb;
    case SpvOpSLessThanEqual: return sa <= sb;
    case SpvOpSGreaterThan: return sa > sb;
    case SpvOpSGreaterThanEqual: return sa >= sb;

    case SpvOpUConvert: return a;
    case SpvOpSConvert: return (uint64_t)sa;
    case SpvOpSatConvertSToU:
      return sa < 0 ? 0 : a > low_bits(l->result_width) ? UINT64_MAX : a;
    case SpvOpSatConvertUToS:
      return a > low_bits(l->result_width - 1) ? low_bits(l->result_width - 1) : a;

    case GLSL(SAbs): return sa < 0 ? -a : a;
    case GLSL(SSign): return sa < 0 ? UINT64_MAX : sa > 0;
    case GLSL(UMin): return a < b ? a : b;
    case GLSL(UMax): return a > b ? a : b;
    case GLSL(SMin): return sa < sb ? a : b;
    case GLSL(SMax): return sa > sb ? a : b;
    case GLSL(UClamp): return clamp(l, 0);
    case GLSL(SClamp): return clamp(l, UINT64_C(1) << (l->width - 1));
    case GLSL(FindILsb): return highest_bit(a & -a);
    case GLSL(FindUMsb): return highest_bit(a);
    case GLSL(FindSMsb): return highest_bit((uint64_t)(sa < 0 ? ~sa : sa));
    default: l->caveats |= ARITHMETIC_UNSUPPORTED; return 0;
  }
  // clang-format on
}
