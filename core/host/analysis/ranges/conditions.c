// Narrows a range by the conditions of the branches that lead to a place.
//
//   if (x < 10 && y > 0) {      Here x is at most 9,
//     ...
//   } else if (x == 12) ...     and here it is 12.
//
// The edges that every path to a block takes are those into its dominators that have one way in.
#include "core/host/analysis/ranges/finder.h"

// These keep the work for one operand bounded, however large the function is.
enum { MOST_GUARDS = 32, MOST_CONDITIONS = 16, MOST_SWITCH_WORDS = 130, MOST_COPIES = 4 };

comparison comparison_of(const spvp_module* m, spvp_inst inst) {
  enum { L = ORDER_LESS, E = ORDER_EQUAL, G = ORDER_GREATER, U = ORDER_UNORDERED };
  // clang-format off
  static const comparison table[] = {
      [SpvOpLogicalEqual] = {E, false},          [SpvOpLogicalNotEqual] = {L | G, false},
      [SpvOpIEqual] = {E, false},                [SpvOpINotEqual] = {L | G, false},
      [SpvOpULessThan] = {L, false},             [SpvOpSLessThan] = {L, true},
      [SpvOpULessThanEqual] = {L | E, false},    [SpvOpSLessThanEqual] = {L | E, true},
      [SpvOpUGreaterThan] = {G, false},          [SpvOpSGreaterThan] = {G, true},
      [SpvOpUGreaterThanEqual] = {G | E, false}, [SpvOpSGreaterThanEqual] = {G | E, true},
      [SpvOpFOrdEqual] = {E, false},             [SpvOpFUnordEqual] = {E | U, false},
      [SpvOpFOrdNotEqual] = {L | G, false},      [SpvOpFUnordNotEqual] = {L | G | U, false},
      [SpvOpFOrdLessThan] = {L, false},          [SpvOpFUnordLessThan] = {L | U, false},
      [SpvOpFOrdGreaterThan] = {G, false},       [SpvOpFUnordGreaterThan] = {G | U, false},
      [SpvOpFOrdLessThanEqual] = {L | E, false}, [SpvOpFUnordLessThanEqual] = {L | E | U, false},
      [SpvOpFOrdGreaterThanEqual] = {G | E, false},
      [SpvOpFUnordGreaterThanEqual] = {G | E | U, false},
  };
  // clang-format on
  SpvOp opcode = spvp_opcode(m, inst);
  return opcode < COUNT_OF(table) ? table[opcode] : (comparison){0, false};
}

static range range_of_constant(const spvp_module* m, component c, number_kind kind) {
  uint64_t bits = 0;
  if (!spvp_lane_bits(m, c.value, c.lane, &bits)) return range_any(kind);
  if (!kind.is_float) return int_exactly(kind.width, bits);
  return float_exactly(kind.width, arithmetic_decode(bits, kind.width));
}

range range_of(range_finder* f, component c) {
  const spvp_module* m = f->m;
  number_kind kind = kind_of(m, c.value);
  if (!kind.width || c.lane >= spvp_lanes(m, spvp_type_of(m, c.value))) return range_any(kind);
  if (spvp_is(m, c.value, SPVP_CONSTANT)) return range_of_constant(m, c, kind);
  spvp_inst home = spvp_parent(m, c.value);
  if (spvp_opcode(m, home) != SpvOpLabel || !spvp_is_reachable(f->cfg, home))
    return range_any(kind);
  finder_note(f, c.value);
  return f->look_up(f, c);
}

// A range that is being narrowed.
typedef struct narrowing {
  range_finder* finder;
  component subject;  // without copies and casts
  range range;
  uint32_t conditions_left;
  bool was_mentioned;
  bool is_bound;  // the subject is what another one is compared with
} narrowing;

static range narrow_on_path(range_finder* f, component c, spvp_block from, spvp_block to,
                            bool is_bound);

static bool same_kind(number_kind a, number_kind b) {
  return a.width == b.width && a.is_float == b.is_float;
}

static component without_copies(range_finder* f, component c) {
  const spvp_module* m = f->m;
  for (int i = 0; i < MOST_COPIES; i++) {
    SpvOp opcode = spvp_opcode(m, c.value);
    if (opcode != SpvOpBitcast && opcode != SpvOpCopyObject) break;
    spvp_inst source = spvp_operand(m, c.value, 0);
    if (!same_kind(kind_of(m, source), kind_of(m, c.value)) ||
        spvp_is(m, c.value, SPVP_RELAXED_PRECISION)) {
      break;
    }
    finder_note(f, c.value);
    c.value = source;
  }
  return c;
}

// An OpUndef may be something else at each use, so a test of it shows nothing.
static bool is_subject(narrowing* n, component c) {
  c = without_copies(n->finder, c);
  bool is_same = c.value == n->subject.value && c.lane == n->subject.lane &&
                 spvp_opcode(n->finder->m, c.value) != SpvOpUndef;
  n->was_mentioned |= is_same;
  return is_same;
}

// From (x & mask) == bits.
static void assume_masked(narrowing* n, component masked, component other) {
  range_finder* f = n->finder;
  if (spvp_opcode(f->m, masked.value) != SpvOpBitwiseAnd ||
      spvp_is(f->m, masked.value, SPVP_RELAXED_PRECISION)) {
    return;
  }
  finder_note(f, masked.value);
  for (uint32_t side = 0; side < 2; side++) {
    if (!is_subject(n, operand_lane(f->m, masked, side))) continue;
    uint64_t mask = range_of(f, operand_lane(f->m, masked, !side)).ints.known_ones;
    spvp_int_range bits = range_of(f, other).ints;
    n->range = int_intersection(
        n->range, int_with_bits(n->range.kind.width, bits.known_zeros & mask, bits.known_ones));
  }
}

static uint32_t reversed(uint32_t orders) {
  return (orders & (ORDER_EQUAL | ORDER_UNORDERED)) | (orders & ORDER_LESS ? ORDER_GREATER : 0) |
         (orders & ORDER_GREATER ? ORDER_LESS : 0);
}

static void assume_comparison(narrowing* n, component test, comparison how, bool truth) {
  range_finder* f = n->finder;
  uint32_t orders = truth ? how.orders : ORDER_ANY & ~(uint32_t)how.orders;
  for (uint32_t side = 0; side < 2; side++, orders = reversed(orders)) {
    component tested = operand_lane(f->m, test, side);
    component other = operand_lane(f->m, test, !side);
    if (!same_kind(kind_of(f->m, other.value), n->range.kind)) return;
    if (!is_subject(n, tested)) {
      if ((orders & ~(uint32_t)ORDER_UNORDERED) == ORDER_EQUAL) assume_masked(n, tested, other);
      continue;
    }
    // In `i < n`, what is known of n there counts, but not what is known of the bounds of n.
    range bound = n->is_bound ? range_of(f, other)
                              : narrow_on_path(f, other, spvp_parent(f->m, test.value), 0, true);
    n->range = bound.kind.is_float ? float_restrict(n->range, orders, bound)
                                   : int_restrict(n->range, orders, bound, how.is_signed);
  }
}

static bool is_constant_bool(const spvp_module* m, spvp_inst value, bool truth) {
  return spvp_opcode(m, value) == (truth ? SpvOpConstantTrue : SpvOpConstantFalse);
}

static void assume(narrowing* n, component condition, bool truth);

// For `a && b` and `a || b`, a front end branches on `a`, computes `b` on one side only, and merges
// the two in a phi. A result that `a` would not have given alone means that both had it.
static void assume_short_circuit(narrowing* n, spvp_inst phi, bool truth) {
  range_finder* f = n->finder;
  const spvp_module* m = f->m;
  spvp_block join = spvp_parent(m, phi);
  spvp_block fork = spvp_tree_parent(f->dominators, join);
  spvp_inst branch = spvp_last(m, fork);
  if (spvp_operand_count(m, phi) != 4 || spvp_loop_of(f->loops, join) == join ||
      spvp_opcode(m, branch) != SpvOpBranchConditional ||
      spvp_branch_target(m, branch, !truth) != join) {
    return;
  }
  uint32_t direct = spvp_operand(m, phi, 1) == fork ? 0 : 2;
  spvp_inst first = spvp_operand(m, branch, 0);
  spvp_inst alone = spvp_operand(m, phi, direct);
  if (spvp_branch_target(m, branch, truth) == join) return;
  if (alone != first && !is_constant_bool(m, alone, !truth)) return;
  finder_note(f, branch);
  assume(n, (component){first, 0}, truth);
  assume(n, (component){spvp_operand(m, phi, 2 - direct), 0}, truth);
}

// The recursion is no deeper than MOST_CONDITIONS.
static void assume(narrowing* n, component condition, bool truth) {
  const spvp_module* m = n->finder->m;
  if (!n->conditions_left || spvp_is(m, condition.value, SPVP_RELAXED_PRECISION)) return;
  n->conditions_left--;
  finder_note(n->finder, condition.value);
  if (n->range.kind.width == 1 && is_subject(n, condition)) n->range = int_exactly(1, truth);
  SpvOp opcode = spvp_opcode(m, condition.value);
  comparison how = comparison_of(m, condition.value);
  if (how.orders) {
    assume_comparison(n, condition, how, truth);
  } else if (opcode == SpvOpLogicalNot) {
    assume(n, operand_lane(m, condition, 0), !truth);
  } else if (opcode == (truth ? SpvOpLogicalAnd : SpvOpLogicalOr)) {
    assume(n, operand_lane(m, condition, 0), truth);
    assume(n, operand_lane(m, condition, 1), truth);
  } else if (opcode == (truth ? SpvOpAll : SpvOpAny)) {
    assume(n, operand_lane(m, (component){condition.value, n->subject.lane}, 0), truth);
  } else if (opcode == SpvOpSelect) {
    for (uint32_t arm = 1; arm <= 2; arm++) {
      if (!is_constant_bool(m, spvp_operand(m, condition.value, 3 - arm), !truth)) continue;
      assume(n, operand_lane(m, condition, 0), arm == 1);
      assume(n, operand_lane(m, condition, arm), truth);
    }
  } else if (opcode == SpvOpPhi) {
    assume_short_circuit(n, condition.value, truth);
  } else if (opcode == SpvOpIsNan && !truth && is_subject(n, operand_lane(m, condition, 0))) {
    n->range.floats.may_be_nan = false;
  }
}

static void assume_case(narrowing* n, spvp_inst branch, spvp_block to) {
  const spvp_module* m = n->finder->m;
  uint32_t count = spvp_operand_count(m, branch);
  if (count > MOST_SWITCH_WORDS || spvp_operand(m, branch, 1) == to ||
      !is_subject(n, (component){spvp_operand(m, branch, 0), 0})) {
    return;
  }
  uint32_t width = n->range.kind.width;
  uint32_t words = width > 32 ? 2 : 1;
  range cases = {0};
  for (uint32_t at = 2; at < count; at += words + 1) {
    if (spvp_operand(m, branch, at + words) != to) continue;
    range one = int_exactly(
        width, (uint64_t)spvp_operand(m, branch, at + 1) << 32 | spvp_operand(m, branch, at));
    cases = cases.kind.width ? int_union(cases, one) : one;
  }
  if (cases.kind.width) n->range = int_intersection(n->range, cases);
}

// A branch that says nothing of the subject is not noted. If an edit makes it say something, the
// cached range is still true.
static void assume_edge(narrowing* n, spvp_block from, spvp_block to) {
  range_finder* f = n->finder;
  const spvp_module* m = f->m;
  spvp_inst branch = spvp_last(m, from);
  uint32_t noted = f->read->count;
  n->was_mentioned = false;
  n->conditions_left = MOST_CONDITIONS;
  if (spvp_opcode(m, branch) == SpvOpSwitch) {
    assume_case(n, branch, to);
  } else if (spvp_opcode(m, branch) == SpvOpBranchConditional &&
             spvp_operand(m, branch, 1) != spvp_operand(m, branch, 2)) {
    assume(n, (component){spvp_operand(m, branch, 0), 0}, spvp_operand(m, branch, 1) == to);
  }
  finder_note(f, branch);
  if (!n->was_mentioned) f->read->count = noted;
}

static narrowing start_narrowing(range_finder* f, component c, range r) {
  return (narrowing){f, without_copies(f, c), r, MOST_CONDITIONS, false, false};
}

static bool can_narrow(const range_finder* f, component c, range r) {
  return r.kind.width && !spvp_is(f->m, c.value, SPVP_CONSTANT);
}

// `to` may be 0.
static range narrow_on_path(range_finder* f, component c, spvp_block from, spvp_block to,
                            bool is_bound) {
  range r = range_of(f, c);
  if (!can_narrow(f, c, r)) return r;
  narrowing n = start_narrowing(f, c, r);
  n.is_bound = is_bound;
  if (to) assume_edge(&n, from, to);
  for (int i = 0; i < MOST_GUARDS; i++) {
    to = f->guards[spvp_row(&f->cfg->rows, from)];
    from = spvp_tree_parent(f->dominators, to);
    if (!to || !spvp_is_available(f->dominators, n.subject.value, from)) break;
    assume_edge(&n, from, to);
  }
  return n.range;
}

range range_on_edge(range_finder* f, component c, spvp_block from, spvp_block to) {
  return narrow_on_path(f, c, from, to, false);
}

range range_in_block(range_finder* f, component c, spvp_block block) {
  return narrow_on_path(f, c, block, 0, false);
}

range range_given(range_finder* f, component c, range r, component condition, bool truth) {
  if (!can_narrow(f, c, r)) return r;
  narrowing n = start_narrowing(f, c, r);
  assume(&n, condition, truth);
  return n.range;
}
