// Runs both modules on plain bits, which settles most trials. Only if the bits differ are they run
// again with error bounds, to learn whether rounding or a choice of the device can explain it.
#include "core/host/interpret/trial.h"

#include <string.h>

#include "core/host/interpret/describe.h"
#include "core/host/interpret/dispatch.h"
#include "core/host/interpret/entry.h"
#include "core/host/interpret/load.h"
#include "core/host/interpret/ordering.h"

enum {
  SLOWDOWN = 16,          // The changed module may take this many times the original's steps,
  GRACE_STEPS = 1 << 20,  // and this many more.
};

static const char* name_of(const trial* t) {
  return name_of_entry(&t->original->ir->view, t->original->entry);
}

static void run_original(trial* t, machine* a, bool has_bounds) {
  *a = machine_make(t->heap, t->original, t->inputs);
  a->has_bounds = has_bounds;
  a->probes = has_bounds ? NULL : t->probes;
  // Error bounds cost steps too.
  a->budget = has_bounds ? t->budget * SLOWDOWN : t->budget;
  dispatch_run(a);
  t->steps += a->steps;
}

static void run_changed(trial* t, machine* a, machine* b) {
  *b = machine_make(t->heap, t->changed, t->inputs);
  b->original = a;
  b->has_bounds = a->has_bounds;
  // After undefined behaviour a long run proves nothing, so it is not waited for.
  b->budget = a->fault.reason ? a->steps * 4 + GRACE_STEPS / 64 : a->steps * SLOWDOWN + GRACE_STEPS;
  if (b->fault.reason) machine_fault(b, b->fault.reason);
  dispatch_run(b);
  t->steps += b->steps;
}

static outcome excuse(trial* t, const machine* x, incident what, outcome result) {
  text_format(&t->finding, "The %s '%s' ", x->original ? "changed" : "original", name_of(t));
  describe_incident(x, what, &t->finding);
  return result;
}

// The modules disagree in a way that is not known to be wrong.
static outcome unexplained(trial* t, const machine* a, const machine* b) {
  const machine* user = b->uninterpreted.reason ? b : a;
  if (user->uninterpreted.reason) {
    text_format(&t->finding, "The results of '%s' differ, but the %s module ", name_of(t),
                user == a ? "original" : "changed");
    describe_incident(user, user->uninterpreted, &t->finding);
    return OUTCOME_UNMODELLED;
  }
  const machine* decider = a->unstable.reason ? a : b;
  if (decider->unstable.reason) return excuse(t, decider, decider->unstable, OUTCOME_UNSTABLE);
  text_format(&t->finding,
              "The results of '%s' differ, but rounding or a choice that SPIR-V leaves to the "
              "device could be the reason.",
              name_of(t));
  return OUTCOME_UNSTABLE;
}

static outcome blame_stop(trial* t, const machine* a, const machine* b) {
  text_format(&t->finding, "The original '%s' runs to its end, but the changed one ", name_of(t));
  describe_incident(b, b->stopped, &t->finding);
  if (b->stop == STOP_UNSUPPORTED) return OUTCOME_UNMODELLED;
  describe_inputs(a, &t->finding);
  return b->stop == STOP_BUDGET ? OUTCOME_MAY_HANG : OUTCOME_DIFFERENT;
}

static outcome blame_result(trial* t, const machine* a, const comparison* c) {
  text_format(&t->finding,
              c->agreement == DIFFERS ? "'%s' gives another result."
                                      : "'%s' computes a result with lower precision.",
              name_of(t));
  describe_difference(a, c, &t->finding);
  describe_inputs(a, &t->finding);
  return OUTCOME_DIFFERENT;
}

static bool has_unmodelled_effects(const machine* x) {
  for (uint32_t i = 0; i < x->outputs.count; i++) {
    if (x->outputs.items[i].place.kind == PLACE_UNINTERPRETED) return true;
  }
  return false;
}

static bool may_take_other_paths(const machine* a, const machine* b) {
  return a->unstable.reason || b->unstable.reason || a->depends_on_schedule ||
         b->depends_on_schedule;
}

// The results agree. A run in which the modules may take different paths, and so pass different
// barriers, is no evidence either way.
static outcome judge_ordering(trial* t, const machine* a, const machine* b) {
  incident loss = ordering_find_loss(a, b);
  if (!loss.reason && !b->added_store.reason) return OUTCOME_CLOSE;
  if (a->fault.reason) return excuse(t, a, a->fault, OUTCOME_EXCUSED);
  text_add(&t->finding,
           "The results agree, but invocations that run at once might disturb each other. ");
  outcome result = may_take_other_paths(a, b) ? OUTCOME_UNSTABLE : OUTCOME_UNMODELLED;
  return loss.reason ? excuse(t, a, loss, result) : excuse(t, b, b->added_store, result);
}

// Both have run with error bounds, and the original has reached its end.
static outcome judge(trial* t, machine* a, machine* b) {
  comparison c = b->stop ? (comparison){.agreement = DIFFERS} : compare_runs(a, b);
  if (c.agreement <= AGREES_WITHIN_BOUNDS) return judge_ordering(t, a, b);
  if (a->fault.reason) return excuse(t, a, a->fault, OUTCOME_EXCUSED);
  bool may_be_right = may_take_other_paths(a, b) || c.agreement == DIFFERS_UNSTABLY ||
                      c.agreement == DIFFERS_UNMODELLED;
  if (b->stop == STOP_UNDEFINED) may_be_right |= a->is_near_fault || has_unmodelled_effects(b);
  if (may_be_right) return unexplained(t, a, b);
  if (!b->stop && c.agreement == DIFFERS && a->has_sampled && b->image_query.reason &&
      !a->image_query.reason) {
    text_add(&t->finding, "The results differ. ");
    return excuse(t, b, b->image_query, OUTCOME_UNMODELLED);
  }
  return b->stop ? blame_stop(t, a, b) : blame_result(t, a, &c);
}

void trial_run_original(trial* t) { run_original(t, &t->first, false); }

outcome trial_compare(trial* t) {
  machine a;
  machine b;
  t->finding = (text){.heap = t->heap};
  if (t->first.stop) return excuse(t, &t->first, t->first.stopped, OUTCOME_UNFINISHED);
  run_changed(t, &t->first, &b);
  if (memcmp(b.used_nudges, t->first.used_nudges, sizeof b.used_nudges) != 0) {
    return OUTCOME_UNFINISHED;
  }
  if (!b.stop && compare_runs(&t->first, &b).agreement == AGREES_EXACTLY &&
      !ordering_find_loss(&t->first, &b).reason && !b.added_store.reason) {
    return OUTCOME_IDENTICAL;
  }
  run_original(t, &a, true);
  if (a.stop) return excuse(t, &a, a.stopped, OUTCOME_UNFINISHED);
  run_changed(t, &a, &b);
  return judge(t, &a, &b);
}
