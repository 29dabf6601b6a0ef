// The ranges of the phis in a loop's header, by induction over the trips.
//
// A phi is assumed to lie in the range of its initial value. The code that computes its next value
// is evaluated under that assumption, and the range is widened until it holds the next value too
// (Cousot and Cousot, "Abstract interpretation"). The last evaluation then gives a tighter result.
//
//   for (i = 0; i < 10; i++)      assumed        next
//                                 0              1
//                                 0 to 2^31 - 1  1 to 10      so i lies from 0 to 10
//
// This looks ahead at a bounded number of the loop's instructions, and caches nothing about them.
// So a cached range rests only on the cached ranges of earlier code, and never on itself.
#include "core/host/analysis/induction.h"
#include "core/host/analysis/ranges/finder.h"

enum { MOST_WIDENINGS = 4, MOST_LOOK_UPS = 48, MOST_PHI_WORDS = 32, MOST_COUNTERS = 16 };

typedef struct look_ahead {
  range_finder finder;  // first, so that it can be cast
  range_finder* outer;
  component phi;
  range assumed;
  uint32_t look_ups_left;
} look_ahead;

static bool is_in_loop(const range_finder* f, spvp_block header, spvp_block block) {
  return spvp_tree_contains(&f->loops->nesting, header, block);
}

// The recursion is no deeper than MOST_LOOK_UPS.
static range look_up_ahead(range_finder* f, component c) {
  look_ahead* ahead = (look_ahead*)f;
  const spvp_module* m = f->m;
  if (c.value == ahead->phi.value && c.lane == ahead->phi.lane) return ahead->assumed;
  if (!is_in_loop(f, spvp_parent(m, ahead->phi.value), spvp_parent(m, c.value))) {
    return ahead->outer->look_up(ahead->outer, c);
  }
  if (!ahead->look_ups_left) return range_any(kind_of(m, c.value));
  ahead->look_ups_left--;
  return range_of_instruction(f, c);
}

// What the phi takes from inside its loop, or from outside it.
static range incoming(range_finder* f, component phi, bool from_inside) {
  const spvp_module* m = f->m;
  spvp_block header = spvp_parent(m, phi.value);
  range all = int_any(0);
  for (uint32_t at = 0; at < spvp_operand_count(m, phi.value); at += 2) {
    spvp_block from = spvp_operand(m, phi.value, at + 1);
    if (!spvp_is_reachable(f->cfg, from) || is_in_loop(f, header, from) != from_inside) continue;
    // A cycle with two entries may lead back to the header from outside the loop.
    if (!from_inside && spvp_rank(f->cfg, from) > spvp_rank(f->cfg, header)) {
      return range_any(kind_of(m, phi.value));
    }
    range one = range_on_edge(f, operand_lane(m, phi, at), from, header);
    all = all.kind.width ? range_union(all, one) : one;
  }
  return all.kind.width ? range_relaxed(m, phi.value, all) : range_any(kind_of(m, phi.value));
}

static range inductive_range(range_finder* f, component phi, range initial) {
  look_ahead ahead = {.finder = *f, .outer = f, .phi = phi, .assumed = initial};
  ahead.finder.look_up = look_up_ahead;
  for (int round = 0;; round++) {
    if (round == MOST_WIDENINGS) ahead.assumed = range_any(initial.kind);
    ahead.look_ups_left = MOST_LOOK_UPS;
    range next = incoming(&ahead.finder, phi, true);
    if (round == MOST_WIDENINGS || range_includes(ahead.assumed, next)) {
      return range_union(initial, next);
    }
    ahead.assumed = range_widening(ahead.assumed, next);
  }
}

// How many strides fit between the initial value and the far end of a span of numbers. `room` is
// that distance. A counter can only leave and re-enter the span if it wraps over the gap outside.
static uint64_t strides_within(uint32_t width, uint64_t span, uint64_t room, uint64_t stride) {
  return stride <= low_bits(width) - span ? room / stride : UINT64_MAX;
}

static uint64_t back_edges_of_counter(range initial, range all, int64_t stride) {
  if (!stride) return UINT64_MAX;
  const spvp_int_range *i = &initial.ints, *a = &all.ints;
  uint64_t size = stride > 0 ? (uint64_t)stride : -(uint64_t)stride;
  uint64_t as_unsigned = strides_within(
      all.kind.width, a->unsigned_max - a->unsigned_min,
      stride > 0 ? a->unsigned_max - i->unsigned_min : i->unsigned_max - a->unsigned_min, size);
  uint64_t as_signed =
      strides_within(all.kind.width, (uint64_t)a->signed_max - (uint64_t)a->signed_min,
                     stride > 0 ? (uint64_t)a->signed_max - (uint64_t)i->signed_min
                                : (uint64_t)i->signed_max - (uint64_t)a->signed_min,
                     size);
  return as_unsigned < as_signed ? as_unsigned : as_signed;
}

uint64_t most_back_edges(range_finder* f, spvp_block header) {
  uint64_t most = UINT64_MAX;
  uint32_t seen = 0;
  spvp_foreach_phi (f->m, header, phi) {
    if (++seen > MOST_COUNTERS || spvp_operand_count(f->m, phi) > MOST_PHI_WORDS) break;
    int64_t stride = induction_find(f->ir, f->loops, phi, f->read).stride;
    if (!stride) continue;
    range initial = incoming(f, (component){phi, 0}, false);
    range all = inductive_range(f, (component){phi, 0}, initial);
    uint64_t count = back_edges_of_counter(initial, all, stride);
    if (count < most) most = count;
  }
  return most;
}

// An induction variable that no exit tests is still bounded by the number of trips.
static range within_trips(range_finder* f, spvp_inst phi, range initial, range all) {
  spvp_induction induction = induction_find(f->ir, f->loops, phi, f->read);
  if (!induction.phi || back_edges_of_counter(initial, all, induction.stride) != UINT64_MAX) {
    return all;
  }
  spvp_block header = spvp_parent(f->m, phi);
  uint32_t width = all.kind.width;
  range in[ARITHMETIC_MAX_OPERANDS] = {int_unsigned(width, 0, most_back_edges(f, header))};
  in[1] = induction.step ? range_in_block(f, (component){induction.step, 0}, header)
                         : int_exactly(width, (uint64_t)induction.stride);
  in[0] = int_apply(SpvOpIMul, in, width);
  in[1] = initial;
  return int_intersection(all, int_apply(SpvOpIAdd, in, width));
}

range range_of_loop_phi(range_finder* f, component phi) {
  if (spvp_operand_count(f->m, phi.value) > MOST_PHI_WORDS)
    return range_any(kind_of(f->m, phi.value));
  range initial = incoming(f, phi, false);
  return within_trips(f, phi.value, initial, inductive_range(f, phi, initial));
}
