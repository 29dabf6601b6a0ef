// Draws edge values, random ones, and neighbours of the values that other nodes have. The last kind
// meets conditions such as $mask == (1 << $n) - 1, and finds mistakes of one beside a literal.
#include "core/host/rule_check/draw.h"

#include <math.h>

#include "core/host/rule_check/operation.h"
#include "core/host/support/random.h"
#include "core/host/support/vec.h"

// The choices of one draw are separate bits of one random number, and `noise` is another.
typedef struct dice {
  uint32_t kind, variant, first, second, is_negative;
  uint64_t noise;
} dice;

static dice roll(uint64_t* state) {
  uint64_t bits = random_of_state(*state += RANDOM_INCREMENT);
  return (dice){.kind = bits & 15,
                .variant = bits >> 4 & 0xFFF,
                .first = bits >> 16 & 0xFFFF,
                .second = bits >> 32 & 0xFFFF,
                .is_negative = bits >> 63,
                .noise = random_of_state(bits)};
}

// Any node of the rule that has one of these types. There is one, as the variable itself does.
static uint32_t other_node(const rule_instance* r, uint32_t types, dice d) {
  uint32_t node = d.first * r->rule->node_count >> 16;
  while (!(r->types[node] & types)) node = (node ? node : r->rule->node_count) - 1;
  return node;
}

static uint64_t integer_near(uint64_t v, uint32_t width, dice d) {
  const uint64_t near[] = {v,  v,  v,         v,           v + 1,       v - 1,
                           -v, ~v, width - v, v & d.noise, v | d.noise, ~v & d.noise};
  return near[d.variant % COUNT_OF(near)];
}

static uint64_t draw_integer(const rule_instance* r, const rule_case* c, uint32_t width, dice d) {
  uint64_t least = UINT64_C(1) << (width - 1);
  uint32_t place = d.first & (width - 1);
  uint64_t flip = d.is_negative ? UINT64_MAX : 0;
  // clang-format off
  switch (d.kind) {
    case 0: case 1: return (d.variant & 1) ^ flip;
    case 2: return (least + (d.variant % 4 == 0)) ^ flip;
    case 3: return (d.variant & 7) ^ flip;
    case 4: return width - d.variant % 3;
    case 5: case 6: return place;
    case 7: return UINT64_C(1) << place;
    case 8: return low_bits(place) ^ flip;
    case 9: return low_bits(place + 1) << (d.second & (width - 1));
    case 10: return (d.noise & low_bits(place)) ^ flip;
    case 11: return d.noise;
    default: break;
  }
  // clang-format on
  uint32_t other = other_node(r, SPVP_RULE_INTEGERS, d);
  uint64_t bits = c->bits[other];
  return integer_near(d.is_negative ? (uint64_t)as_signed(bits, r->widths[other]) : bits, width, d);
}

// The float itself half of the time, and otherwise one of the two beside it.
static uint64_t float_near(double value, uint32_t width, dice d) {
  static const int8_t steps[] = {0, 0, 1, -1};
  return arithmetic_encode(value, width) + (uint64_t)steps[d.second & 3];
}

static uint64_t float_near_node(const rule_instance* r, const rule_case* c, uint32_t width,
                                dice d) {
  double v = rule_float(r, c, other_node(r, SPVP_RULE_FLOATS, d));
  const double near[] = {v, v, v, v, -v, 1 / v, v + 0.25, v - 0.25};
  return float_near(near[d.variant % COUNT_OF(near)], width, d);
}

// A real number is never special, and is of a size at which the errors of doubles stay small.
static uint64_t draw_float(const rule_instance* r, const rule_case* c, uint32_t width, dice d) {
  double sign = d.is_negative ? -1 : 1;
  double fraction = 1 + (double)(d.noise >> 12) * 0x1p-52;
  uint32_t kind = r->is_real && d.kind < 5 ? d.kind + 7 : d.kind;
  // clang-format off
  switch (kind) {
    case 0: return arithmetic_encode(NAN, width);
    case 1: return arithmetic_encode(sign * INFINITY, width);
    case 2: return arithmetic_encode(sign * INFINITY, width) - 1 - (d.variant & 1);
    case 3: return arithmetic_encode(sign * 0, width) + 1 + (d.variant & 3);
    case 4: return d.noise;
    case 5: case 6: return arithmetic_encode(sign * 0, width);
    case 7: return arithmetic_encode(sign, width);
    case 8: return arithmetic_encode(sign * (d.variant & 15) / 2, width);
    case 9: return float_near(ldexp(sign, (int)(d.first % (width + 50)) - 16), width, d);
    case 10: case 11: return arithmetic_encode(ldexp(sign * fraction, (int)(d.first & 7) - 4), width);
    case 12: return arithmetic_encode(ldexp(sign * fraction, (int)(d.first & 31) - 16), width);
    default: return float_near_node(r, c, width, d);
  }
  // clang-format on
}

uint64_t rule_draw_value(const rule_instance* r, const rule_case* c, uint32_t node,
                         uint64_t* state) {
  dice d = roll(state);
  uint32_t width = rules_width_of(r->types[node]);
  if (width == 1) return d.is_negative;
  return (rule_node_is_float(r, node) ? draw_float(r, c, width, d) : draw_integer(r, c, width, d)) &
         low_bits(width);
}
