// Runs both modules on plain bits, which settles most trials. Only if the bits differ are they run
// again with error bounds, to learn whether rounding or a choice of the device can explain it.
#include "core/host/interpret/trial.h"

#include "core/host/interpret/describe.h"
#include "core/host/interpret/dispatch.h"
#include "core/host/interpret/entry.h"
#include "core/host/interpret/load.h"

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

static outcome excuse(trial* t, const machine* x, incident what) {
  text_format(&t->finding, "The %s '%s' ", x->original ? "changed" : "original", name_of(t));
  describe_incident(x, what, &t->finding);
  return OUTCOME_INCONCLUSIVE;
}

// The modules disagree in a way that is not known to be wrong.
static outcome unexplained(trial* t, const machine* a, const machine* b, const machine* stopped) {
  const machine* user = b->uninterpreted.reason ? b : a;
  if (user->uninterpreted.reason) {
    text_format(&t->finding, "The results of '%s' differ, but the %s module ", name_of(t),
                user == a ? "original" : "changed");
    describe_incident(user, user->uninterpreted, &t->finding);
    return OUTCOME_UNMODELLED;
  }
  if (stopped) return excuse(t, stopped, stopped->stopped);
  text_format(&t->finding,
              "The results of '%s' differ, but rounding or a choice that SPIR-V leaves to the "
              "device could be the reason.",
              name_of(t));
  return OUTCOME_INCONCLUSIVE;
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

static outcome run_with_bounds(trial* t, const machine* first_changed) {
  machine a;
  machine b;
  run_original(t, &a, true);
  if (a.stop) return unexplained(t, &t->first, first_changed, &a);
  run_changed(t, &a, &b);
  bool is_excused = a.is_near_fault || has_unmodelled_effects(&b);
  if (b.stop == STOP_UNSTABLE || (b.stop == STOP_UNDEFINED && is_excused)) {
    return unexplained(t, &a, &b, &b);
  }
  if (b.stop) return blame_stop(t, &a, &b);
  comparison c = compare_runs(&a, &b);
  if (c.agreement <= AGREES_WITHIN_BOUNDS) return OUTCOME_CLOSE;
  if (c.agreement == DIFFERS_UNSTABLY || c.agreement == DIFFERS_UNMODELLED ||
      a.depends_on_schedule || b.depends_on_schedule) {
    return unexplained(t, &a, &b, NULL);
  }
  return blame_result(t, &a, &c);
}

outcome trial_compare(trial* t) {
  machine* a = &t->first;
  machine b;
  t->finding = (text){.heap = t->heap};
  run_original(t, a, false);
  if (a->stop) return excuse(t, a, a->stopped);
  run_changed(t, a, &b);
  if (!b.stop && compare_runs(a, &b).agreement == AGREES_EXACTLY) return OUTCOME_IDENTICAL;
  if (a->fault.reason) return excuse(t, a, a->fault);
  return run_with_bounds(t, &b);
}
