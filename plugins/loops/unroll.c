// Chooses the loops to unroll. Outer ones go first, as their counters may bound the inner ones.
#include "plugins/loops/loop.h"
#include "plugins/loops/passes.h"

// How long to go on simulating while no exit test is constant, or for a loop that may not grow.
enum { PATIENCE = 64, PATIENCE_WITHOUT_GROWTH = 2 };

typedef enum verdict {
  UNROLL,
  NOT_WANTED,
  TOO_MANY_TRIPS,
  TOO_LARGE,
  TANGLED_EXITS,
  OPAQUE_RESULT,
} verdict;

static const char* const reasons[] = {
    [TOO_MANY_TRIPS] = "it has more trips than `max-trips` allows",
    [TOO_LARGE] = "the function would grow by more than `max-instructions` allows",
    [TANGLED_EXITS] = "it both breaks, and continues from inside a switch",
    [OPAQUE_RESULT] = "it has several exits, and later code uses a value that no phi may carry",
};

typedef struct unroller {
  loop l;
  uint64_t max_trips, budget;
  bool takes_unmarked, may_grow;
  spvp_list refusals;  // pairs of a header and a verdict
} unroller;

typedef struct plan {
  uint64_t trips, work, breaks;
  bool breaks_early, is_tangled;
} plan;

static bool has_hint(const spvp_module* m, spvp_block header, uint32_t hint) {
  return spvp_operand(m, spvp_merge_inst(m, header), 2) & hint;
}

static bool counts_from_constant(const spvp_module* m, spvp_block header) {
  spvp_foreach_phi (m, header, phi) {
    spvp_foreach_reference (m, phi, i) {
      if (spvp_is(m, spvp_operand(m, phi, i), SPVP_CONSTANT)) return true;
    }
  }
  return false;
}

static bool is_candidate(const unroller* u, spvp_block block) {
  const spvp_module* m = u->l.m;
  if (!spvp_continue_target(m, block) || has_hint(m, block, SpvLoopControlDontUnrollMask)) {
    return false;
  }
  return has_hint(m, block, SpvLoopControlUnrollMask) ||
         (u->takes_unmarked && counts_from_constant(m, block));
}

static verdict count_trips(unroller* u, plan* p, bool may_grow) {
  loop* l = &u->l;
  uint32_t blind = 0;
  trips_start(l);
  for (bool repeats = true; repeats;) {
    trip t = trips_next(l);
    repeats = t.repeats;
    blind = t.tests_exit || !repeats ? 0 : blind + 1;
    p->trips++;
    p->work += t.work;
    p->breaks += t.breaks;
    p->breaks_early |= t.breaks_early;
    p->is_tangled |= t.body == WRAP_LOOP && t.breaks_early;
    if (blind > (may_grow ? PATIENCE : PATIENCE_WITHOUT_GROWTH)) return NOT_WANTED;
    if (!may_grow && (p->work > l->size || p->trips > PATIENCE)) return NOT_WANTED;
    uint64_t whole_trips = p->trips - !loop_row(l, l->continue_target)->runs;
    if (whole_trips > u->max_trips) return blind ? NOT_WANTED : TOO_MANY_TRIPS;
    if (p->trips * l->size > u->budget) return blind ? NOT_WANTED : TOO_LARGE;
  }
  return p->is_tangled ? TANGLED_EXITS : UNROLL;
}

static bool may_merge_results(const loop* l) {
  spvp_foreach (l->escaping, value) {
    spvp_type type = spvp_type_of(l->m, value);
    if (!spvp_may_merge(l->m, type) || spvp_is_for_storage_only(l->m, type)) return false;
  }
  return true;
}

static verdict try_to_unroll(unroller* u, spvp_block header) {
  loop* l = &u->l;
  bool is_marked = has_hint(l->m, header, SpvLoopControlUnrollMask);
  if (!loop_describe(l, header)) return NOT_WANTED;
  plan p = {0};
  verdict v = count_trips(u, &p, is_marked && u->may_grow);
  if (v != UNROLL) return is_marked ? v : NOT_WANTED;
  bool needs_wrapper = (p.breaks > 1 || p.breaks_early) && spvp_is_structured(l->m);
  // It is no more than such a wrapper already.
  if (!is_marked && needs_wrapper && p.trips == 1) return NOT_WANTED;
  loop_find_escaping(l);
  if (p.breaks > 1 && !may_merge_results(l)) return is_marked ? OPAQUE_RESULT : NOT_WANTED;
  u->budget -= p.trips * l->size;
  loop_expand(l, needs_wrapper);
  return UNROLL;
}

// One snapshot serves a round, because the loops inside an unrolled one are removed with it.
static bool run_round(unroller* u, spvp_function function) {
  spvp_module* m = u->l.m;
  const spvp_constructs* all = u->l.constructs = spvp_get_constructs(m, function);
  u->l.rows = spvp_alloc(m, loop_block, all->nesting.rows.count);
  u->refusals.count = 0;
  bool changed = false;
  spvp_foreach (all->nesting.preorder, block) {
    if (m->failed || spvp_is_removed(m, block) || !is_candidate(u, block)) continue;
    verdict v = try_to_unroll(u, block);
    changed |= v == UNROLL;
    if (v > NOT_WANTED) spvp_push_all(m, &u->refusals, SPVP_WORDS(block, v));
  }
  return changed;
}

static bool has_candidate(const unroller* u, spvp_function function) {
  spvp_foreach_block (u->l.m, function, block) {
    if (is_candidate(u, block)) return true;
  }
  return false;
}

spvp_status unroll_loops(spvp_module* m, spvp_function function) {
  unroller u = {.l = {.m = m}, .takes_unmarked = spvp_get_option(m, "unmarked")->integer};
  if (!has_candidate(&u, function)) return SPVP_OK;
  u.max_trips = (uint64_t)spvp_get_option(m, "max-trips")->integer;
  u.budget = (uint64_t)spvp_get_option(m, "max-instructions")->integer;
  u.may_grow = spvp_get_option(m, "grow")->integer;
  u.l.values = spvp_new_map(m);
  u.l.copies = spvp_new_map(m);
  spvp_remove_unreachable(m, function, u.l.copies);
  while (run_round(&u, function)) {
    if (!spvp_remove_unreachable(m, function, u.l.copies)) spvp_mend_phis(m, function, u.l.copies);
    if (!has_candidate(&u, function)) return SPVP_OK;
  }
  for (uint32_t at = 0; at + 1 < u.refusals.count; at += 2) {
    spvp_report(m, SPVP_NOTE, spvp_merge_inst(m, u.refusals.items[at]),
                "This loop is not unrolled: %s.", reasons[u.refusals.items[at + 1]]);
  }
  return SPVP_OK;
}
