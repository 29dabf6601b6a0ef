// Chooses the loops to unroll. Outer ones go first, as their counters may bound the inner ones.
//
//   [[unroll]] for (i = 0; i < 3; i++) {        sum += a[0];
//     if (i != 1) sum += a[i];                  if (false) sum += a[1];
//   }                                           sum += a[2];
//
// The host's simulator runs the loop on its constants, which gives the number of trips and what
// each would cost. expand.c then makes one copy of the loop's blocks for each trip.
#include "plugins/loops/loop.h"
#include "plugins/loops/passes.h"

// How many trips in a row to simulate without meeting a constant exit test. The long limit is for a
// loop that may grow and has other constant branches or a texel offset that is not constant. It
// also bounds the trips of one that may not grow.
enum { LONG_SEARCH = 64, SHORT_SEARCH = 2 };

typedef enum verdict {
  UNROLL,
  NOT_WANTED,
  TOO_MANY_TRIPS,
  TOO_LARGE,
  MAY_LEAVE_EARLY,
  CONFLICTING_EXITS,
  OPAQUE_RESULT,
} verdict;

static const char* const reasons[] = {
    [TOO_MANY_TRIPS] = "it has more trips than `max-trips` allows",
    [TOO_LARGE] = "the function would grow by more than `max-instructions` allows",
    [MAY_LEAVE_EARLY] =
        "its trips may leave early, and are larger than `max-early-exit-work` allows",
    [CONFLICTING_EXITS] = "it both breaks, and continues from inside a switch",
    [OPAQUE_RESULT] = "it has several exits, and later code uses a value that no phi may carry",
};

typedef struct unroller {
  loop l;
  uint64_t max_trips, max_early_exit_work;
  bool takes_unmarked, may_grow;
  spvp_list refused;        // the headers of the marked loops that stayed
  spvp_small_map verdicts;  // the latest for each of those
} unroller;

// Whether an instruction may come out constant if the values in `known` do.
static bool may_fold(const spvp_module* m, const spvp_map* known, spvp_inst inst) {
  if (spvp_is(m, inst, SPVP_READS | SPVP_WRITES | SPVP_EFFECTS)) return false;
  if (spvp_has_trait(m, inst, SPVP_TRAIT_MAY_IGNORE_OPERANDS)) return true;
  spvp_foreach_input (m, inst, operand) {
    bool is_code = spvp_opcode(m, spvp_parent(m, operand)) == SpvOpLabel;
    if (is_code && !spvp_get(known, operand)) return false;
  }
  return true;
}

static bool takes_constant(const spvp_module* m, spvp_inst phi) {
  spvp_foreach_incoming (m, phi, edge) {
    if (spvp_is(m, edge.value, SPVP_CONSTANT)) return true;
  }
  return false;
}

static bool is_decision(const spvp_module* m, spvp_use use) {
  return spvp_branch_selector(m, spvp_user(m, use));
}

// A local array can be split, and an array of descriptors too, once all its indices are constant.
static bool is_splitting_index(const spvp_module* m, spvp_use use) {
  spvp_inst chain = spvp_user(m, use);
  if (!spvp_is_access_chain(m, chain)) return false;
  SpvStorageClass storage = spvp_storage_of(m, chain);
  return storage == SpvStorageClassFunction || storage == SpvStorageClassPrivate ||
         spvp_selects_descriptor(m, chain, spvp_use_index(m, use));
}

// Whether the constants that a header's phis take may reach a use of some kind. It says that they
// do once it has seen `most_uses` others.
static bool counter_reaches(const loop* l, spvp_block header, uint32_t most_uses,
                            bool (*is_wanted)(const spvp_module* m, spvp_use use)) {
  spvp_module* m = l->m;
  spvp_list known = {0};
  spvp_clear(l->values);
  spvp_foreach_phi (m, header, phi) {
    if (takes_constant(m, phi) && spvp_mark(m, l->values, phi)) spvp_push(m, &known, phi);
  }
  uint32_t uses = 0;
  spvp_foreach (known, value) {
    spvp_foreach_use (m, value, use) {
      spvp_inst user = spvp_user(m, use);
      if (is_wanted(m, use) || ++uses > most_uses) return true;
      bool is_carried = spvp_opcode(m, user) == SpvOpPhi && spvp_parent(m, user) == header;
      if ((is_carried || may_fold(m, l->values, user)) && spvp_mark(m, l->values, user)) {
        spvp_push(m, &known, user);
      }
    }
  }
  return false;
}

// Most loops have an unknown bound, and following their counters shows that without a simulation.
static bool is_candidate(const loop* l, spvp_block block) {
  enum { MOST_USES = 128 };
  const unroller* u = (const unroller*)l;
  const spvp_module* m = l->m;
  if (loop_has_hint(m, block, SpvLoopControlDontUnrollMask)) return false;
  return loop_has_hint(m, block, SpvLoopControlUnrollMask) ||
         (u->takes_unmarked && counter_reaches(l, block, MOST_USES, is_decision));
}

static bool has_run_time_offset(const spvp_module* m, spvp_inst inst) {
  enum {
    OFFSETS = SpvImageOperandsOffsetMask | SpvImageOperandsConstOffsetMask |
              SpvImageOperandsConstOffsetsMask
  };
  if (!spvp_has_trait(m, inst, SPVP_TRAIT_IMAGE)) return false;
  uint32_t mask_at = spvp_mask_index(m, inst);
  if (!(spvp_operand(m, inst, mask_at) & OFFSETS)) return false;
  spvp_foreach (spvp_operands(m, inst, mask_at + 1), operand) {
    spvp_type type = spvp_scalar_type(m, spvp_without_arrays(m, spvp_type_of(m, operand)));
    if (spvp_is_int(m, type) && !spvp_is(m, operand, SPVP_CONSTANT)) return true;
  }
  return false;
}

static bool loop_has_run_time_offset(const loop* l) {
  spvp_foreach (l->blocks, block) {
    spvp_foreach_in (l->m, block, inst) {
      if (has_run_time_offset(l->m, inst)) return true;
    }
  }
  return false;
}

// Whether the copies would gain more than a constant counter: a local array that can be split, or a
// descriptor or a texel offset that is known, as legalising may need.
static bool needs_constant_counter(const loop* l) {
  return loop_has_run_time_offset(l) ||
         counter_reaches(l, l->header, UINT32_MAX, is_splitting_index);
}

static verdict count_trips(unroller* u, plan* p, bool may_grow) {
  loop* l = &u->l;
  uint32_t untested = 0;
  bool is_needed = may_grow && loop_has_run_time_offset(l);
  spvp_seek_first_trip(l->m, l->simulator);
  for (bool repeats = true; repeats;) {
    trip t = trips_estimate(l);
    repeats = t.repeats;
    untested = t.tests_exit || !repeats ? 0 : untested + 1;
    plan_add(p, t);
    if (untested > (is_needed || (may_grow && t.decides) ? LONG_SEARCH : SHORT_SEARCH))
      return NOT_WANTED;
    if (!may_grow && (p->work > l->size || p->trips > LONG_SEARCH)) return NOT_WANTED;
    uint64_t whole_trips = p->trips - !spvp_trip_runs(l->simulator, l->continue_target);
    if (whole_trips > u->max_trips) return untested ? NOT_WANTED : TOO_MANY_TRIPS;
    if (p->trips * l->size > l->budget) return untested ? NOT_WANTED : TOO_LARGE;
  }
  return UNROLL;
}

static verdict make_plan(unroller* u, plan* p, bool may_grow) {
  plan outline = {0};
  verdict v = count_trips(u, &outline, may_grow);
  if (v != UNROLL) return v;
  // Every such trip keeps a branch, so the copies are hardly faster than the loop.
  if (outline.early_exit_work > u->max_early_exit_work && outline.work > 2ULL * u->l.size &&
      !needs_constant_counter(&u->l)) {
    return MAY_LEAVE_EARLY;
  }
  for (spvp_seek_first_trip(u->l.m, u->l.simulator); p->trips < outline.trips;)
    plan_add(p, trips_next(&u->l));
  return p->has_conflicting_exits ? CONFLICTING_EXITS : UNROLL;
}

// Whether marked loops are nested so deeply in this one that copying them at each level adds up.
static bool holds_deep_nest(const loop* l) {
  enum { DEEP = 4 };
  spvp_foreach (l->blocks, block) {
    if (!spvp_continue_target(l->m, block)) continue;
    uint32_t levels = 0;
    for (spvp_block at = block; at != l->header && levels < DEEP; levels++) {
      if (!at || !loop_has_hint(l->m, at, SpvLoopControlUnrollMask)) break;
      at = spvp_construct_of(l->constructs, at)->loop;
    }
    if (levels == DEEP) return true;
  }
  return false;
}

static verdict try_to_unroll(unroller* u, spvp_block header) {
  loop* l = &u->l;
  bool is_marked = loop_has_hint(l->m, header, SpvLoopControlUnrollMask);
  if (!loop_describe(l, header)) return NOT_WANTED;
  if (is_marked && u->max_trips && holds_deep_nest(l) && unroll_in_place(l)) return UNROLL;
  plan p = {0};
  verdict v = make_plan(u, &p, is_marked && u->may_grow);
  if (v != UNROLL) return is_marked ? v : NOT_WANTED;
  bool needs_wrapper = plan_needs_wrapper(l, &p);
  // It is no more than such a wrapper already.
  if (!is_marked && needs_wrapper && p.trips == 1) return NOT_WANTED;
  if (!loop_find_escaping(l) && p.breaks > 1) return is_marked ? OPAQUE_RESULT : NOT_WANTED;
  l->budget -= p.trips * l->size;
  loop_expand(l, needs_wrapper);
  return UNROLL;
}

static bool rewrite(loop* l, spvp_block header) {
  unroller* u = (unroller*)l;
  verdict v = try_to_unroll(u, header);
  if (v <= NOT_WANTED) return v == UNROLL;
  if (!spvp_small_get(l->m, &u->verdicts, header)) spvp_push(l->m, &u->refused, header);
  *spvp_small_slot(l->m, &u->verdicts, header) = v;
  return false;
}

// A loop may have been refused in several rounds, and unrolled in a later one.
static void explain_refusals(spvp_module* m, const unroller* u) {
  spvp_foreach (u->refused, header) {
    uint32_t latest = spvp_small_get(m, &u->verdicts, header);
    if (!latest || spvp_is_removed(m, header)) continue;
    spvp_report(m, SPVP_NOTE, spvp_merge_inst(m, header), "This loop is not unrolled: %s.",
                reasons[latest]);
  }
}

spvp_status unroll_loops(spvp_module* m, spvp_function function) {
  unroller u = {.l = {.m = m},
                .max_trips = (uint64_t)spvp_get_option(m, "max-trips")->integer,
                .max_early_exit_work = (uint64_t)spvp_get_option(m, "max-early-exit-work")->integer,
                .takes_unmarked = spvp_get_option(m, "unmarked")->integer,
                .may_grow = spvp_get_option(m, "grow")->integer};
  loops_rewrite(&u.l, function, (loop_pass){is_candidate, rewrite});
  explain_refusals(m, &u);
  return SPVP_OK;
}
