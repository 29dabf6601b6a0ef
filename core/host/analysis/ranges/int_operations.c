// What each integer operation gives for sets of operands. Devices differ in what they make of a
// shift by too many bits or a division by zero, so nothing is known where one may happen.
#include "core/host/analysis/ranges/range.h"

typedef __int128 wide;

static wide least(wide a, wide b) { return a < b ? a : b; }
static wide most(wide a, wide b) { return a > b ? a : b; }

// The numbers from `min` to `max`, each cut to the width.
static range wrapped(uint32_t width, wide min, wide max) {
  if (max - min > (wide)low_bits(width)) return int_any(width);
  // Where the numbers wrap around in one order, its bounds are crossed and so say nothing.
  return int_intersection(
      int_unsigned(width, (uint64_t)min & low_bits(width), (uint64_t)max & low_bits(width)),
      int_signed(width, as_signed((uint64_t)min, width), as_signed((uint64_t)max, width)));
}

static range complement(range a) {
  spvp_int_range i = a.ints;
  uint64_t all = low_bits(a.kind.width);
  a.ints = (spvp_int_range){i.known_ones,         i.known_zeros, all - i.unsigned_max,
                            all - i.unsigned_min, ~i.signed_max, ~i.signed_min};
  return a;
}

// The carry into a bit is known if it is the same with all unknown bits clear and with all set.
static range add(range a, range b, uint32_t carry) {
  uint32_t width = a.kind.width;
  const spvp_int_range *x = &a.ints, *y = &b.ints;
  uint64_t low = x->known_ones + y->known_ones + carry;
  uint64_t high = ~x->known_zeros + ~y->known_zeros + carry;
  uint64_t known =
      (x->known_zeros | x->known_ones) & (y->known_zeros | y->known_ones) & ~(low ^ high);
  range sum = int_with_bits(width, known & ~low, known & low);
  sum = int_intersection(sum, wrapped(width, (wide)x->unsigned_min + y->unsigned_min + carry,
                                      (wide)x->unsigned_max + y->unsigned_max + carry));
  return int_intersection(sum, wrapped(width, (wide)x->signed_min + y->signed_min + carry,
                                       (wide)x->signed_max + y->signed_max + carry));
}

static range negate(range a) { return add(complement(a), int_exactly(a.kind.width, 0), 1); }

static uint32_t trailing_ones(uint64_t bits) {
  return ~bits ? (uint32_t)__builtin_ctzll(~bits) : 64;
}

static range hull(uint32_t width, wide a, wide b, wide c, wide d) {
  return wrapped(width, least(least(a, b), least(c, d)), most(most(a, b), most(c, d)));
}

// The lowest bits of a product follow from the lowest bits of its factors.
static range multiply(range a, range b) {
  uint32_t width = a.kind.width;
  const spvp_int_range *x = &a.ints, *y = &b.ints;
  uint64_t known = low_bits((uint32_t)least(
      trailing_ones(x->known_zeros | x->known_ones) + trailing_ones(y->known_zeros),
      trailing_ones(y->known_zeros | y->known_ones) + trailing_ones(x->known_zeros)));
  uint64_t low = x->known_ones * y->known_ones;
  range product = int_with_bits(width, known & ~low, known & low);
  uint64_t max = 0;
  if (!__builtin_mul_overflow(x->unsigned_max, y->unsigned_max, &max)) {
    product =
        int_intersection(product, wrapped(width, (wide)x->unsigned_min * y->unsigned_min, max));
  }
  return int_intersection(
      product, hull(width, (wide)x->signed_min * y->signed_min, (wide)x->signed_min * y->signed_max,
                    (wide)x->signed_max * y->signed_min, (wide)x->signed_max * y->signed_max));
}

static range divide_unsigned(uint32_t operation, range a, range b) {
  uint32_t width = a.kind.width;
  const spvp_int_range *x = &a.ints, *y = &b.ints;
  if (!y->unsigned_min) return int_any(width);
  if (operation == SpvOpUDiv) {
    return int_unsigned(width, x->unsigned_min / y->unsigned_max,
                        x->unsigned_max / y->unsigned_min);
  }
  if (x->unsigned_max < y->unsigned_min) return a;
  // Taking away a multiple of the divisor leaves the bits below its lowest one alone.
  uint64_t kept = low_bits(trailing_ones(y->known_zeros));
  return int_intersection(
      int_unsigned(width, 0, (uint64_t)least(x->unsigned_max, y->unsigned_max - 1)),
      int_with_bits(width, x->known_zeros & kept, x->known_ones & kept));
}

static range divide_signed(uint32_t operation, range a, range b) {
  uint32_t width = a.kind.width;
  const spvp_int_range *x = &a.ints, *y = &b.ints;
  if (y->signed_min <= 0) return int_any(width);
  if (x->signed_min >= 0)
    return divide_unsigned(operation == SpvOpSDiv ? SpvOpUDiv : SpvOpUMod, a, b);
  if (operation == SpvOpSDiv) {
    return hull(width, x->signed_min / y->signed_min, x->signed_min / y->signed_max,
                x->signed_max / y->signed_min, x->signed_max / y->signed_max);
  }
  // Vulkan leaves the remainder of a negative number undefined, and devices give it either sign.
  return int_signed(width, 1 - y->signed_max, y->signed_max - 1);
}

static range shift_by(uint32_t operation, range a, uint32_t by) {
  uint32_t width = a.kind.width;
  const spvp_int_range* x = &a.ints;
  if (operation == SpvOpShiftLeftLogical) {
    return int_intersection(multiply(a, int_exactly(width, UINT64_C(1) << by)),
                            int_with_bits(width, x->known_zeros << by, x->known_ones << by));
  }
  if (operation == SpvOpShiftRightLogical) {
    return int_intersection(int_unsigned(width, x->unsigned_min >> by, x->unsigned_max >> by),
                            int_with_bits(width, x->known_zeros >> by, x->known_ones >> by));
  }
  return int_intersection(int_signed(width, x->signed_min >> by, x->signed_max >> by),
                          int_with_bits(width, (uint64_t)(as_signed(x->known_zeros, width) >> by),
                                        (uint64_t)(as_signed(x->known_ones, width) >> by)));
}

static range shift(uint32_t operation, range a, range by) {
  if (by.ints.unsigned_max >= a.kind.width) return int_any(a.kind.width);
  range result = shift_by(operation, a, (uint32_t)by.ints.unsigned_max);
  for (uint64_t amount = by.ints.unsigned_min; amount < by.ints.unsigned_max; amount++) {
    if (amount & by.ints.known_zeros || ~amount & by.ints.known_ones) continue;
    result = int_union(result, shift_by(operation, a, (uint32_t)amount));
  }
  return result;
}

static range bitwise_and(range a, range b) {
  const spvp_int_range *x = &a.ints, *y = &b.ints;
  return int_intersection(
      int_with_bits(a.kind.width, x->known_zeros | y->known_zeros, x->known_ones & y->known_ones),
      int_unsigned(a.kind.width, 0, (uint64_t)least(x->unsigned_max, y->unsigned_max)));
}

static range bitwise_or(range a, range b) {
  return complement(bitwise_and(complement(a), complement(b)));
}

static range bitwise_xor(range a, range b) {
  const spvp_int_range *x = &a.ints, *y = &b.ints;
  uint64_t known = (x->known_zeros | x->known_ones) & (y->known_zeros | y->known_ones);
  uint64_t bits = x->known_ones ^ y->known_ones;
  return int_with_bits(a.kind.width, known & ~bits, known & bits);
}

static range extract_field(range a, range offset, range count, bool is_signed) {
  uint32_t width = a.kind.width;
  uint64_t bits = count.ints.unsigned_max;
  if (bits > width || offset.ints.unsigned_max > width - bits) return int_any(width);
  if (!bits) return int_exactly(width, 0);
  int64_t half = (int64_t)low_bits((uint32_t)bits - 1);
  if (is_signed) return int_signed(width, -half - 1, half);
  range mask = int_unsigned(width, 0, low_bits((uint32_t)bits));
  if (int_is_exact(count)) mask = int_exactly(width, low_bits((uint32_t)bits));
  return bitwise_and(shift(SpvOpShiftRightLogical, a, offset), mask);
}

static range insert_field(range base, range field, range offset, range count) {
  uint32_t width = base.kind.width;
  uint64_t bits = count.ints.unsigned_max;
  if (!int_is_exact(offset) || !int_is_exact(count) || !bits || bits > width ||
      offset.ints.unsigned_max > width - bits) {
    return int_any(width);
  }
  range mask = int_exactly(width, low_bits((uint32_t)bits) << offset.ints.unsigned_max);
  return bitwise_or(bitwise_and(base, complement(mask)),
                    bitwise_and(shift(SpvOpShiftLeftLogical, field, offset), mask));
}

static range convert(range a, uint32_t width, bool is_signed) {
  const spvp_int_range* x = &a.ints;
  range by_sign = wrapped(width, x->signed_min, x->signed_max);
  range by_size = wrapped(width, x->unsigned_min, x->unsigned_max);
  range bounds = width < a.kind.width ? int_intersection(by_sign, by_size)
                 : is_signed          ? by_sign
                                      : by_size;
  return int_intersection(bounds, int_with_bits(width, x->known_zeros, x->known_ones));
}

// The result is one of the operands, and is no greater than either.
static range minimum(range a, range b, bool is_signed) {
  range either = int_restrict(int_union(a, b), ORDER_LESS | ORDER_EQUAL, a, is_signed);
  return int_restrict(either, ORDER_LESS | ORDER_EQUAL, b, is_signed);
}

// The complement reverses both orders.
static range maximum(range a, range b, bool is_signed) {
  return complement(minimum(complement(a), complement(b), is_signed));
}

// If the bounds are crossed, a device may apply either one last.
static range clamp(range a, range low, range high, bool is_signed) {
  return int_union(minimum(maximum(a, low, is_signed), high, is_signed),
                   maximum(minimum(a, high, is_signed), low, is_signed));
}

static range absolute(range a) {
  if (a.ints.signed_min >= 0) return a;
  return wrapped(a.kind.width, most(0, -(wide)a.ints.signed_max),
                 most(-(wide)a.ints.signed_min, a.ints.signed_max));
}

static range count_bits(range a, uint32_t width) {
  return int_unsigned(width, (uint64_t)__builtin_popcountll(a.ints.known_ones),
                      a.kind.width - (uint64_t)__builtin_popcountll(a.ints.known_zeros));
}

// The position is -1 if no bit is set.
static range find_bit(range a, uint32_t width) {
  return int_signed(width, a.ints.unsigned_min ? 0 : -1,
                    63 - __builtin_clzll(a.ints.unsigned_max | 1));
}

static bool fold(uint32_t operation, const range* in, range* result) {
  lane l = {.width = in[0].kind.width, .result_width = result->kind.width};
  for (uint32_t i = 0; i < ARITHMETIC_MAX_OPERANDS; i++) {
    if (!int_is_exact(in[i])) return false;
    l.in[i] = in[i].ints.unsigned_min;
  }
  // Vulkan has no result for the remainder of a negative number, so the evaluator's is not used.
  if (operation == SpvOpSRem || operation == SpvOpSMod) return false;
  uint64_t bits = integer_lane(operation, &l);
  if (!l.caveats) *result = int_exactly(result->kind.width, bits);
  return true;
}

range int_apply(uint32_t operation, const range* in, uint32_t width) {
  range result = int_any(width);
  if (fold(operation, in, &result)) return result;
  range a = in[0], b = in[1];
  // clang-format off
  switch (operation) {
    case SpvOpIAdd: return add(a, b, 0);
    case SpvOpISub: return add(a, complement(b), 1);
    case SpvOpSNegate: return negate(a);
    case SpvOpIMul: return multiply(a, b);
    case SpvOpUDiv: case SpvOpUMod: return divide_unsigned(operation, a, b);
    case SpvOpSDiv: case SpvOpSRem: case SpvOpSMod: return divide_signed(operation, a, b);

    case SpvOpShiftLeftLogical: case SpvOpShiftRightLogical: case SpvOpShiftRightArithmetic:
      return shift(operation, a, b);
    case SpvOpBitwiseAnd: case SpvOpLogicalAnd: return bitwise_and(a, b);
    case SpvOpBitwiseOr: case SpvOpLogicalOr: return bitwise_or(a, b);
    case SpvOpBitwiseXor: return bitwise_xor(a, b);
    case SpvOpNot: case SpvOpLogicalNot: return complement(a);
    case SpvOpBitFieldUExtract: return extract_field(a, b, in[2], false);
    case SpvOpBitFieldSExtract: return extract_field(a, b, in[2], true);
    case SpvOpBitFieldInsert: return insert_field(a, b, in[2], in[3]);
    case SpvOpBitCount: return count_bits(a, width);
    case SpvOpUConvert: return convert(a, width, false);
    case SpvOpSConvert: return convert(a, width, true);

    case GLSL(UMin): return minimum(a, b, false);
    case GLSL(SMin): return minimum(a, b, true);
    case GLSL(UMax): return maximum(a, b, false);
    case GLSL(SMax): return maximum(a, b, true);
    case GLSL(UClamp): return clamp(a, b, in[2], false);
    case GLSL(SClamp): return clamp(a, b, in[2], true);
    case GLSL(SAbs): return absolute(a);
    case GLSL(SSign): return clamp(a, int_exactly(width, UINT64_MAX), int_exactly(width, 1), true);
    case GLSL(FindILsb): case GLSL(FindUMsb): return find_bit(a, width);
    case GLSL(FindSMsb): return int_signed(width, -1, a.kind.width - 2);
    default: return result;
  }
  // clang-format on
}

// The number may be cut to 16 bits and extended again, as its operation's signedness decides. That
// does not have to be the type's, so an unsigned number is safe only if both ways keep it.
range int_relax(range r, bool is_signed) {
  bool fits = r.ints.signed_min >= (is_signed ? INT16_MIN : 0) && r.ints.signed_max <= INT16_MAX;
  return fits ? r : int_any(r.kind.width);
}
