// Notices when the passes of a repeat undo each other: they go on changing the module, and yet a
// round leaves the code as an earlier one left it. The repeat still runs to its `max`, so the
// warning never changes an output.
#include "core/host/pipeline/rounds.h"

// A digest of the code takes a walk over the module. Most repeats settle before this round, and so
// pay nothing. One with a lower `max` is watched in its last two rounds.
enum { FIRST_WATCHED_ROUND = 5 };

typedef struct round_end {
  uint64_t code_digest;
  uint32_t change_count;
} round_end;

typedef struct step_history {
  uint32_t last_change;  // of a pass: the run's count of changes after its last one
  VEC(round_end) ends;   // of a repeat, since it was last entered
  bool has_warned;
} step_history;

typedef struct watcher {
  runner* r;
  step_history* histories;  // by position
} watcher;

static step_outcome take_step(void* user, const step* s) {
  watcher* w = user;
  step_outcome outcome = runner_step(w->r, s);
  if (outcome == STEP_CHANGED) w->histories[s->position].last_change = w->r->change_count;
  return outcome;
}

static void warn(const watcher* w, const step* repeat, uint32_t since) {
  const pipeline* p = w->r->p;
  heap* h = w->r->job->heap;
  text names = {.heap = h};
  bool* is_named = heap_zeroed(h, p->bindings.count, sizeof *is_named);
  for (uint32_t at = repeat->position; at < repeat->partner->position; at++) {
    const binding* b = p->steps.items[at]->binding;
    if (w->histories[at].last_change <= since || is_named[b->index]) continue;
    is_named[b->index] = true;
    text_format(&names, "%s'%s'", names.length ? ", " : "", b->action.name);
  }
  diag_report(w->r->job->sink, DIAG_WARNING, repeat->place,
              "The passes of this repeat undo each other, so it never settles: %s.\n  Move one of "
              "them out of the repeat. If one lowers an instruction that another brings back, list "
              "that instruction under the target's `lacks`.",
              text_string(&names));
}

static void end_round(void* user, const step* repeat, uint32_t round) {
  watcher* w = user;
  step_history* own = &w->histories[repeat->position];
  if (round == 1) own->ends.count = 0;
  bool is_watched = round >= FIRST_WATCHED_ROUND || round + 1 >= repeat->max_rounds;
  if (own->has_warned || !is_watched || repeat->max_rounds == 1) return;
  round_end now = {runner_measure(w->r, MEASURE_CODE).code_digest, w->r->change_count};
  for (uint32_t i = own->ends.count; i-- && !own->has_warned;) {
    own->has_warned = own->ends.items[i].code_digest == now.code_digest;
    if (own->has_warned) warn(w, repeat, own->ends.items[i].change_count);
  }
  vec_push(w->r->job->heap, &own->ends, now);
}

bool run_steps(runner* r, uint32_t end) {
  heap* h = r->job->heap;
  watcher w = {r, heap_zeroed(h, r->p->steps.count, sizeof *w.histories)};
  return walk_with_hooks(r->p, h, r->first_step, end, (walk_hooks){&w, take_step, end_round});
}
