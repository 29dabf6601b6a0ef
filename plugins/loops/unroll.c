// Chooses the loops to unroll. Outer ones go first, as their counters may bound the inner ones.
#include "plugins/loops/loop.h"
#include "plugins/loops/passes.h"

// How many trips to simulate without a constant exit test. The long wait is for a loop that may
// grow and has other constant branches, and also bounds the trips of one that may not grow.
enum { PATIENCE = 64, SHORT_PATIENCE = 2 };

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
  spvp_list refusals;  // pairs of a header and a verdict, the latest last
} unroller;

// Whether an instruction may come out constant if the values in `known` do.
static bool may_fold(const spvp_module* m, const spvp_map* known, spvp_inst inst) {
  if (spvp_is(m, inst, SPVP_READS | SPVP_WRITES | SPVP_EFFECTS)) return false;
  if (spvp_may_ignore_operands(spvp_opcode(m, inst))) return true;
  spvp_foreach_reference (m, inst, i) {
    spvp_inst operand = spvp_operand(m, inst, i);
    bool is_code = spvp_opcode(m, spvp_parent(m, operand)) == SpvOpLabel;
    if (is_code && !spvp_get(known, operand)) return false;
  }
  return true;
}

static bool takes_constant(const spvp_module* m, spvp_inst phi) {
  spvp_foreach_reference (m, phi, i) {
    if (spvp_is(m, spvp_operand(m, phi, i), SPVP_CONSTANT)) return true;
  }
  return false;
}

// Whether the constants that a header's phis take may decide some branch. Most loops have an
// unknown bound, and following their counters shows that without a simulation.
static bool counts_to_a_decision(const loop* l, spvp_block header) {
  enum { MOST_USES = 128 };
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
      SpvOp opcode = spvp_opcode(m, user);
      if (opcode == SpvOpBranchConditional || opcode == SpvOpSwitch || ++uses > MOST_USES)
        return true;
      bool is_carried = opcode == SpvOpPhi && spvp_parent(m, user) == header;
      if ((is_carried || may_fold(m, l->values, user)) && spvp_mark(m, l->values, user)) {
        spvp_push(m, &known, user);
      }
    }
  }
  return false;
}

static bool is_candidate(const loop* l, spvp_block block) {
  const unroller* u = (const unroller*)l;
  const spvp_module* m = l->m;
  if (loop_has_hint(m, block, SpvLoopControlDontUnrollMask)) return false;
  return loop_has_hint(m, block, SpvLoopControlUnrollMask) ||
         (u->takes_unmarked && counts_to_a_decision(l, block));
}

static verdict count_trips(unroller* u, plan* p, bool may_grow) {
  loop* l = &u->l;
  uint32_t blind = 0;
  spvp_seek_first_trip(l->m, l->simulator);
  for (bool repeats = true; repeats;) {
    trip t = trips_skim(l);
    repeats = t.repeats;
    blind = t.tests_exit || !repeats ? 0 : blind + 1;
    plan_add(p, &t);
    if (blind > (may_grow && t.decides ? PATIENCE : SHORT_PATIENCE)) return NOT_WANTED;
    if (!may_grow && (p->work > l->size || p->trips > PATIENCE)) return NOT_WANTED;
    uint64_t whole_trips = p->trips - !spvp_trip_runs(l->simulator, l->continue_target);
    if (whole_trips > u->max_trips) return blind ? NOT_WANTED : TOO_MANY_TRIPS;
    if (p->trips * l->size > u->budget) return blind ? NOT_WANTED : TOO_LARGE;
  }
  return UNROLL;
}

static verdict make_plan(unroller* u, plan* p, bool may_grow) {
  plan outline = {0};
  verdict v = count_trips(u, &outline, may_grow);
  if (v != UNROLL) return v;
  for (spvp_seek_first_trip(u->l.m, u->l.simulator); p->trips < outline.trips;) {
    trip t = trips_next(&u->l);
    plan_add(p, &t);
  }
  return p->is_tangled ? TANGLED_EXITS : UNROLL;
}

static verdict try_to_unroll(unroller* u, spvp_block header) {
  loop* l = &u->l;
  bool is_marked = loop_has_hint(l->m, header, SpvLoopControlUnrollMask);
  if (!loop_describe(l, header)) return NOT_WANTED;
  plan p = {0};
  verdict v = make_plan(u, &p, is_marked && u->may_grow);
  if (v != UNROLL) return is_marked ? v : NOT_WANTED;
  bool needs_wrapper = plan_needs_wrapper(l, &p);
  // It is no more than such a wrapper already.
  if (!is_marked && needs_wrapper && p.trips == 1) return NOT_WANTED;
  if (!loop_find_escaping(l) && p.breaks > 1) return is_marked ? OPAQUE_RESULT : NOT_WANTED;
  u->budget -= p.trips * l->size;
  loop_expand(l, needs_wrapper);
  return UNROLL;
}

static bool rewrite(loop* l, spvp_block header) {
  unroller* u = (unroller*)l;
  verdict v = try_to_unroll(u, header);
  if (v > NOT_WANTED) spvp_push_all(l->m, &u->refusals, SPVP_WORDS(header, v));
  return v == UNROLL;
}

// A loop may have been refused in several rounds, and unrolled in a later one.
static void explain_refusals(unroller* u) {
  spvp_module* m = u->l.m;
  spvp_map* latest = u->l.copies;
  if (!u->refusals.count) return;
  spvp_clear(latest);
  for (uint32_t at = 0; at + 1 < u->refusals.count; at += 2) {
    spvp_put(m, latest, u->refusals.items[at], at);
  }
  for (uint32_t at = 0; at + 1 < u->refusals.count; at += 2) {
    spvp_block header = u->refusals.items[at];
    if (spvp_is_removed(m, header) || spvp_get(latest, header) != at) continue;
    spvp_report(m, SPVP_NOTE, spvp_merge_inst(m, header), "This loop is not unrolled: %s.",
                reasons[u->refusals.items[at + 1]]);
  }
}

spvp_status unroll_loops(spvp_module* m, spvp_function function) {
  unroller u = {.l = {.m = m},
                .max_trips = (uint64_t)spvp_get_option(m, "max-trips")->integer,
                .budget = (uint64_t)spvp_get_option(m, "max-instructions")->integer,
                .takes_unmarked = spvp_get_option(m, "unmarked")->integer,
                .may_grow = spvp_get_option(m, "grow")->integer};
  loops_rewrite(&u.l, function, (loop_pass){is_candidate, rewrite});
  explain_refusals(&u);
  return SPVP_OK;
}
