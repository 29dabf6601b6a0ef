// Takes the first or the last trips out of a loop, where a branch goes one way in those and the
// other way in all the rest. In the loop that remains, its condition is a constant.
//
//   for (i = 0; i < 8; i++) {              first();
//     if (i == 0) first();                 f(0);
//     f(i);                                for (i = 1; i < 8; i++) {
//   }                                        if (false) first();
//                                            f(i);
//                                          }
#include "plugins/loops/expansion.h"
#include "plugins/loops/passes.h"

// What the simulation has shown of one conditional branch.
typedef struct history {
  spvp_block block, first_target, second_target;
  uint32_t first_trips;  // up to the last that goes the first way
  uint32_t turn;         // the first trip that goes the second way
  bool is_irregular;
} history;

typedef struct peeler {
  loop l;
  uint64_t threshold;
  SPVP_VECTOR(history) branches;
  uint32_t trips, passed_trips;  // all of them, and the first ones that cannot break
} peeler;

// Which trips to peel, and for which branch.
typedef struct peeling {
  spvp_block block, target;  // where the branch goes in the remaining loop
  uint32_t count;            // of peeled trips
  bool is_at_end;
} peeling;

static bool is_candidate(const loop* l, spvp_block header) { return spvp_has_phis(l->m, header); }

static void list_branches(peeler* p) {
  loop* l = &p->l;
  p->branches.count = 0;
  spvp_foreach (l->blocks, block) {
    if (spvp_opcode(l->m, spvp_last(l->m, block)) != SpvOpBranchConditional) continue;
    if (!spvp_branches_to(l->m, block, l->merge))
      spvp_append(l->m, &p->branches, (history){.block = block});
  }
}

static void observe(history* h, const spvp_simulator* simulator, uint32_t trip_number) {
  if (!spvp_trip_runs(simulator, h->block)) return;
  spvp_block taken = spvp_trip_target(simulator, h->block);
  if (!h->first_target) h->first_target = taken;
  if (!taken || (h->second_target && taken != h->second_target)) {
    h->is_irregular = true;
  } else if (taken == h->first_target) {
    h->first_trips = trip_number + 1;
  } else if (!h->second_target) {
    h->second_target = taken;
    h->turn = trip_number;
  }
}

// False unless the loop ends after a known number of trips, with a regular branch.
static bool simulate(peeler* p) {
  spvp_seek_first_trip(p->l.m, p->l.simulator);
  for (p->trips = p->passed_trips = 0; p->trips < MOST_SIMULATED_TRIPS;) {
    trip t = trips_next(&p->l);
    bool has_regular_branch = false;
    spvp_foreach_item (p->branches, history, h) {
      observe(h, p->l.simulator, p->trips);
      has_regular_branch |= !h->is_irregular;
    }
    p->passed_trips += p->passed_trips == p->trips && trip_always_repeats(&t);
    p->trips++;
    if (!t.repeats) return has_regular_branch;
    if (!has_regular_branch || !t.tests_exit) break;
  }
  return false;
}

// Chooses the branch for which the fewest trips have to be peeled. The count is 0 if there is none.
static peeling choose_peeling(const peeler* p) {
  // The loop before the last trips gets a counter of its own.
  bool can_count =
      !spvp_target_lacks(p->l.m, SpvOpIAdd) && !spvp_target_lacks(p->l.m, SpvOpULessThan);
  peeling best = {0};
  spvp_foreach_item (p->branches, const history, h) {
    if (h->is_irregular || !h->second_target) continue;
    peeling c = {h->block, h->second_target, h->first_trips, false};
    if (p->trips - h->turn < c.count)
      c = (peeling){h->block, h->first_target, p->trips - h->turn, true};
    // The loop before the last trips has no way to skip them.
    if (c.is_at_end && h->turn > p->passed_trips) continue;
    if (c.is_at_end && !can_count) continue;
    if (!best.count || c.count < best.count) best = c;
  }
  return best;
}

static void skip_trips(loop* l, uint32_t count) {
  spvp_seek_first_trip(l->m, l->simulator);
  for (uint32_t i = 0; i < count; i++) trips_next(l);
}

static void copy_remaining_loop(expansion* e, const peeling* c) {
  spvp_module* m = e->m;
  loop* l = e->l;
  spvp_clear(l->copies);
  expansion_copy_loop(e);
  bool outcome = spvp_true_target(m, spvp_last(m, c->block)) == c->target;
  spvp_set_operand(m, spvp_last(m, copy_of(e, c->block)), SPVP_CONDITION, spvp_bool(m, outcome));
  // The other hints count trips.
  spvp_inst merge = spvp_merge_inst(m, copy_of(e, l->header));
  uint32_t hints = SpvLoopControlUnrollMask | SpvLoopControlDontUnrollMask;
  hints &= spvp_loop_control(m, merge);
  spvp_splice_operands(m, merge, SPVP_LOOP_CONTROL, UINT32_MAX, SPVP_WORDS(hints));
}

static void peel_first(loop* l, const peeling* c, const plan* peeled) {
  expansion e = expansion_begin(l);
  if (peeled->breaks && spvp_is_structured(l->m)) expansion_wrap(&e);
  spvp_seek_first_trip(l->m, l->simulator);
  for (uint32_t i = 0; i < c->count; i++) expansion_copy_trip(&e);
  copy_remaining_loop(&e, c);
  expansion_leave_loop(&e);
  expansion_finish(&e);
}

// Gives the copy of the loop a counter of its own in place of its exit tests.
static void count_trips(expansion* e, uint32_t trips) {
  spvp_module* m = e->m;
  loop* l = e->l;
  skip_trips(l, 1);
  spvp_foreach (l->blocks, block) {
    spvp_block to = trip_folded_target(l, block);
    if (to) spvp_set_branch(m, copy_of(e, block), copy_of(e, to));
  }
  spvp_block header = copy_of(e, l->header);
  spvp_block latch = copy_of(e, l->latch);
  spvp_type type = spvp_int_type(m, 32, false);
  spvp_inst zero = spvp_uint(m, 0);
  spvp_inst count =
      spvp_emit(m, spvp_at_start(m, header), SpvOpPhi, type, zero, e->entry, zero, latch);
  spvp_cursor end = spvp_at_exit(m, latch);
  spvp_inst next = spvp_emit(m, end, SpvOpIAdd, type, count, spvp_uint(m, 1));
  spvp_inst more = spvp_emit(m, end, SpvOpULessThan, spvp_bool_type(m), next, spvp_uint(m, trips));
  spvp_set_operand(m, count, BACK_EDGE_VALUE, next);
  spvp_rewrite(m, spvp_last(m, latch), SpvOpBranchConditional, 0, more, header, e->tail);
}

// Puts among the incoming values the constants that the simulation holds for the next trip.
static void carry_constants(expansion* e) {
  spvp_foreach_phi (e->m, e->l->header, phi) {
    spvp_inst constant = spvp_carried_constant(e->m, e->l->simulator, phi);
    if (constant) spvp_put(e->m, e->incoming, phi, constant);
  }
}

static void peel_last(loop* l, const peeling* c, const plan* peeled, uint32_t kept_trips) {
  expansion e = expansion_begin(l);
  copy_remaining_loop(&e, c);
  count_trips(&e, kept_trips);
  expansion_carry_values(&e);
  skip_trips(l, kept_trips);
  carry_constants(&e);
  if (plan_needs_wrapper(l, peeled)) expansion_wrap(&e);
  while (expansion_copy_trip(&e)) continue;
  expansion_finish(&e);
}

static bool rewrite(loop* l, spvp_block header) {
  peeler* p = (peeler*)l;
  if (spvp_subtree(&l->constructs->nesting, header).count > p->threshold) return false;
  if (!loop_describe(l, header)) return false;
  list_branches(p);
  peeling c = simulate(p) ? choose_peeling(p) : (peeling){0};
  uint64_t growth = (uint64_t)c.count * l->size;
  if (!growth || growth > p->threshold || growth > l->budget) return false;
  plan peeled = {0};
  skip_trips(l, c.is_at_end ? p->trips - c.count : 0);
  while (peeled.trips < c.count) plan_add(&peeled, trips_next(l));
  if (peeled.has_conflicting_exits || !loop_find_escaping(l)) return false;
  l->budget -= growth;
  if (c.is_at_end) {
    peel_last(l, &c, &peeled, p->trips - c.count);
  } else {
    peel_first(l, &c, &peeled);
  }
  return true;
}

spvp_status peel_loops(spvp_module* m, spvp_function function) {
  peeler p = {.l = {.m = m}, .threshold = (uint64_t)spvp_get_option(m, "threshold")->integer};
  loops_rewrite(&p.l, function, (loop_pass){is_candidate, rewrite});
  return SPVP_OK;
}
