// Sets of integers. Known bits, unsigned bounds and signed bounds are kept side by side, and each
// tightens the others (a reduced product, in Cousot and Cousot, "Systematic design of program
// analysis frameworks").
#include "core/host/analysis/ranges/range.h"

typedef struct interval {
  uint64_t min, max;  // it is empty if the first is greater
} interval;

static uint64_t lesser(uint64_t a, uint64_t b) { return a < b ? a : b; }
static uint64_t greater(uint64_t a, uint64_t b) { return a > b ? a : b; }

static uint64_t all_bits(uint32_t width) { return low_bits(width ? width : 64); }
static uint64_t sign_bit(uint32_t width) { return all_bits(width) / 2 + 1; }

// The members whose sign bit is `sign`, as unsigned numbers. Within one sign, both orders agree.
static interval half_of(const range* r, uint64_t sign) {
  const spvp_int_range* i = &r->ints;
  const interval empty = {1, 0};
  uint64_t all = all_bits(r->kind.width);
  uint64_t top = sign_bit(r->kind.width);
  if (sign ? i->signed_min >= 0 || i->known_zeros & top
           : i->signed_max < 0 || i->known_ones & top) {
    return empty;
  }
  interval half = {i->known_ones | sign, (all / 2 & ~i->known_zeros) | sign};
  half.min = greater(half.min, i->unsigned_min);
  half.max = lesser(half.max, i->unsigned_max);
  if ((i->signed_min < 0) == (sign != 0))
    half.min = greater(half.min, (uint64_t)i->signed_min & all);
  if ((i->signed_max < 0) == (sign != 0))
    half.max = lesser(half.max, (uint64_t)i->signed_max & all);
  if (half.min > half.max) return empty;
  // Where the lowest bits are known, each bound moves to the nearest number that has them.
  uint64_t known = i->known_zeros | i->known_ones;
  uint64_t low = known & ~(known + 1) & all;
  uint64_t up = (i->known_ones - half.min) & low;
  if (up > half.max - half.min) return empty;
  return (interval){half.min + up, half.max - ((half.max - i->known_ones) & low)};
}

// Lets each view learn from the others. False if they contradict each other.
static bool tighten(range* r) {
  spvp_int_range* i = &r->ints;
  if (i->known_zeros & i->known_ones || i->signed_min > i->signed_max) return false;
  interval positive = half_of(r, 0);
  interval negative = half_of(r, sign_bit(r->kind.width));
  if (positive.min > positive.max) positive = negative;
  if (negative.min > negative.max) negative = positive;
  if (positive.min > positive.max) return false;
  i->unsigned_min = positive.min;
  i->unsigned_max = negative.max;
  i->signed_min = spvp_sign_extend(negative.min, r->kind.width);
  i->signed_max = spvp_sign_extend(positive.max, r->kind.width);
  uint64_t differing = i->unsigned_min ^ i->unsigned_max;
  uint64_t shared = differing ? ~(UINT64_MAX >> __builtin_clzll(differing)) : UINT64_MAX;
  i->known_ones |= shared & i->unsigned_min;
  i->known_zeros |= shared & ~i->unsigned_min & all_bits(r->kind.width);
  return !(i->known_zeros & i->known_ones);
}

static range tightened(range r) { return tighten(&r) ? r : int_any(r.kind.width); }

range int_any(uint32_t width) {
  int64_t most = (int64_t)(all_bits(width) / 2);
  return (range){{(uint8_t)width, false}, .ints = {0, 0, 0, all_bits(width), -most - 1, most}};
}

range int_exactly(uint32_t width, uint64_t bits) {
  bits &= all_bits(width);
  int64_t number = spvp_sign_extend(bits, width);
  return (range){{(uint8_t)width, false},
                 .ints = {~bits & all_bits(width), bits, bits, bits, number, number}};
}

range int_unsigned(uint32_t width, uint64_t min, uint64_t max) {
  range r = int_any(width);
  if (max > r.ints.unsigned_max) return r;
  r.ints.unsigned_min = min;
  r.ints.unsigned_max = max;
  return tightened(r);
}

range int_signed(uint32_t width, int64_t min, int64_t max) {
  range r = int_any(width);
  if (min < r.ints.signed_min || max > r.ints.signed_max) return r;
  r.ints.signed_min = min;
  r.ints.signed_max = max;
  return tightened(r);
}

range int_with_bits(uint32_t width, uint64_t zeros, uint64_t ones) {
  range r = int_any(width);
  r.ints.known_zeros = zeros & all_bits(width);
  r.ints.known_ones = ones & all_bits(width);
  return tightened(r);
}

range int_union(range a, range b) {
  a.ints.known_zeros &= b.ints.known_zeros;
  a.ints.known_ones &= b.ints.known_ones;
  a.ints.unsigned_min = lesser(a.ints.unsigned_min, b.ints.unsigned_min);
  a.ints.unsigned_max = greater(a.ints.unsigned_max, b.ints.unsigned_max);
  if (b.ints.signed_min < a.ints.signed_min) a.ints.signed_min = b.ints.signed_min;
  if (b.ints.signed_max > a.ints.signed_max) a.ints.signed_max = b.ints.signed_max;
  return a;
}

range int_intersection(range a, range b) {
  range both = a;
  both.ints.known_zeros |= b.ints.known_zeros;
  both.ints.known_ones |= b.ints.known_ones;
  both.ints.unsigned_min = greater(a.ints.unsigned_min, b.ints.unsigned_min);
  both.ints.unsigned_max = lesser(a.ints.unsigned_max, b.ints.unsigned_max);
  if (b.ints.signed_min > a.ints.signed_min) both.ints.signed_min = b.ints.signed_min;
  if (b.ints.signed_max < a.ints.signed_max) both.ints.signed_max = b.ints.signed_max;
  return tighten(&both) ? both : a;
}

bool int_includes(range outer, range inner) {
  const spvp_int_range *o = &outer.ints, *i = &inner.ints;
  return !(o->known_zeros & ~i->known_zeros) && !(o->known_ones & ~i->known_ones) &&
         o->unsigned_min <= i->unsigned_min && o->unsigned_max >= i->unsigned_max &&
         o->signed_min <= i->signed_min && o->signed_max >= i->signed_max;
}

// A bound that has moved goes on to where the sign changes, and only the lowest bits stay known.
range int_widening(range old, range next) {
  const spvp_int_range any = int_any(old.kind.width).ints;
  uint64_t top = sign_bit(old.kind.width);
  range wide = int_union(old, next);
  spvp_int_range* w = &wide.ints;
  uint64_t known = w->known_zeros | w->known_ones;
  w->known_zeros &= ~(known + 1);
  w->known_ones &= ~(known + 1);
  if (w->unsigned_min < old.ints.unsigned_min) w->unsigned_min &= top;
  if (w->unsigned_max > old.ints.unsigned_max) w->unsigned_max |= top - 1;
  if (w->signed_min < old.ints.signed_min) w->signed_min = w->signed_min < 0 ? any.signed_min : 0;
  if (w->signed_max > old.ints.signed_max) w->signed_max = w->signed_max < 0 ? -1 : any.signed_max;
  return tightened(wide);
}

// The bounds in one order. Flipping the sign bit makes signed numbers compare as unsigned ones.
static interval ordered_bounds(range r, bool is_signed) {
  if (!is_signed) return (interval){r.ints.unsigned_min, r.ints.unsigned_max};
  uint64_t top = sign_bit(r.kind.width);
  return (interval){(uint64_t)r.ints.signed_min + top, (uint64_t)r.ints.signed_max + top};
}

static range within(range r, interval bounds, bool is_signed) {
  uint32_t width = r.kind.width;
  if (!is_signed) return int_intersection(r, int_unsigned(width, bounds.min, bounds.max));
  uint64_t top = sign_bit(width);
  return int_intersection(
      r, int_signed(width, (int64_t)(bounds.min - top), (int64_t)(bounds.max - top)));
}

static bool overlap(interval a, interval b) { return a.min <= b.max && b.min <= a.max; }

uint32_t int_possible_orders(range a, range b, bool is_signed) {
  interval x = ordered_bounds(a, is_signed);
  interval y = ordered_bounds(b, is_signed);
  bool may_be_equal =
      overlap(x, y) && overlap(ordered_bounds(a, !is_signed), ordered_bounds(b, !is_signed)) &&
      !(a.ints.known_zeros & b.ints.known_ones) && !(a.ints.known_ones & b.ints.known_zeros);
  return (x.min < y.max ? ORDER_LESS : 0) | (may_be_equal ? ORDER_EQUAL : 0) |
         (x.max > y.min ? ORDER_GREATER : 0);
}

// A number can be left out only if it is a bound.
static range without(range r, range number, bool is_signed) {
  interval bounds = ordered_bounds(r, is_signed);
  uint64_t unwanted = ordered_bounds(number, is_signed).min;
  if (bounds.min == bounds.max) return r;
  bounds.min += bounds.min == unwanted;
  bounds.max -= bounds.max == unwanted;
  return within(r, bounds, is_signed);
}

range int_restrict(range r, uint32_t orders, range other, bool is_signed) {
  orders &= ~(uint32_t)ORDER_UNORDERED;
  if (orders == ORDER_EQUAL) return int_intersection(r, other);
  if (orders == (ORDER_LESS | ORDER_GREATER)) {
    return int_is_exact(other) ? without(without(r, other, false), other, true) : r;
  }
  if (!(orders & int_possible_orders(r, other, is_signed))) return r;
  interval bounds = ordered_bounds(r, is_signed);
  interval limits = ordered_bounds(other, is_signed);
  uint64_t gap = !(orders & ORDER_EQUAL);
  if (!(orders & ORDER_GREATER)) bounds.max = limits.max - gap;
  if (!(orders & ORDER_LESS)) bounds.min = limits.min + gap;
  return within(r, bounds, is_signed);
}
