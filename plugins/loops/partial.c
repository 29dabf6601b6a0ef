// Makes one trip of a loop run several copies of its body. Each copy keeps its exit test, so no
// trips remain over, unless the simulation shows that the loop never ends in that copy.
//
//   for (i = 0; i < n; i++) f(i);          for (i = 0; i < n; i += 2) {
//                                            f(i);
//                                            if (i + 1 >= n) break;
//                                            f(i + 1);
//                                          }
#include "plugins/loops/expansion.h"
#include "plugins/loops/passes.h"

typedef struct unroller {
  loop l;
  uint32_t factor;
  bool* may_end;  // by copy
} unroller;

static bool is_candidate(const loop* l, spvp_block header) {
  return loop_has_hint(l->m, header, SpvLoopControlUnrollMask) &&
         !loop_has_hint(l->m, header, SpvLoopControlDontUnrollMask);
}

// The plan has no trips if their number is not known.
static plan find_ends(unroller* u) {
  plan p = {0};
  bool repeats = true;
  memset(u->may_end, 0, u->factor);
  spvp_seek_first_trip(u->l.m, u->l.simulator);
  while (repeats && p.trips < MOST_SIMULATED_TRIPS) {
    trip t = trips_next(&u->l);
    u->may_end[p.trips % u->factor] |= !trip_always_repeats(&t);
    // The first trip is the pattern for every copy without a test.
    if (!p.trips && u->may_end[0]) memset(u->may_end, 1, u->factor);
    plan_add(&p, t);
    repeats = t.repeats;
    if (repeats && !t.tests_exit) break;
  }
  if (!repeats) return p;
  memset(u->may_end, 1, u->factor);
  return (plan){0};
}

static void start_trip(loop* l, bool may_end) {
  (may_end ? spvp_seek_any_trip : spvp_seek_first_trip)(l->m, l->simulator);
}

static void expand_partly(unroller* u) {
  loop* l = &u->l;
  spvp_module* m = l->m;
  expansion e = expansion_begin(l);
  spvp_block header = expansion_wrap(&e);
  spvp_block latch = spvp_continue_target(m, header);
  spvp_set_operand(m, spvp_merge_inst(m, header), SPVP_LOOP_CONTROL, SpvLoopControlDontUnrollMask);
  spvp_small_map new_phis = {0};
  spvp_foreach_phi (m, l->header, phi) {
    spvp_inst first = spvp_get(e.incoming, phi);
    spvp_inst carried = expansion_add_phi(&e, header, phi, SPVP_WORDS(first, e.entry, 0, latch));
    spvp_put(m, e.incoming, phi, carried);
    *spvp_small_slot(m, &new_phis, phi) = carried;
  }
  spvp_foreach_index (m, u->factor, i) {
    start_trip(l, u->may_end[i]);
    expansion_copy_trip(&e);
  }
  spvp_emit(m, end_of(&e, e.tail), SpvOpBranch, 0, latch);
  spvp_foreach_phi (m, l->header, phi) {
    spvp_set_operand(m, spvp_small_get(m, &new_phis, phi), BACK_EDGE_VALUE,
                     spvp_get(e.incoming, phi));
  }
  expansion_finish(&e);
}

static bool rewrite(loop* l, spvp_block header) {
  unroller* u = (unroller*)l;
  if (!loop_describe(l, header) || !loop_find_escaping(l)) return false;
  plan whole = find_ends(u);
  bool is_short = whole.trips && whole.trips <= u->factor + 1;
  uint64_t cost = (is_short ? whole.trips : u->factor) * l->size;
  if (cost > l->budget) return false;
  if (is_short) {
    if (whole.has_conflicting_exits) return false;
    loop_expand(l, plan_needs_wrapper(l, &whole));
  } else {
    plan one = {0};
    start_trip(l, true);
    trip any = trips_next(l);
    plan_add(&one, any);
    if (one.has_conflicting_exits || !any.repeats) return false;
    expand_partly(u);
  }
  l->budget -= cost;
  return true;
}

spvp_status unroll_partly(spvp_module* m, spvp_function function) {
  unroller u = {.l = {.m = m}, .factor = (uint32_t)spvp_get_option(m, "factor")->integer};
  u.may_end = spvp_alloc(m, bool, u.factor);
  if (u.may_end && u.factor > 1) loops_rewrite(&u.l, function, (loop_pass){is_candidate, rewrite});
  return SPVP_OK;
}
