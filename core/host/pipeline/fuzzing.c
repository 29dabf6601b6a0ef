// Runs a fuzz step or a replay as one step of a pipeline.
#include "core/host/pipeline/run_state.h"

static void enter(void* user, const fuzz_kind* kind) {
  const runner* r = user;
  enter_plugin(r->job, kind ? &r->p->bindings.items[kind->index]->action : NULL);
}

static bool accept(void* user, const char* culprit, diag_sink* sink) {
  return keeps_promises(user, culprit, sink);
}

static bool generate(runner* r, fuzz_plan plan) {
  fuzz_run* run = r->fuzzing;
  if (!run->tallies) {
    run->tallies = heap_zeroed(r->job->heap, r->p->bindings.count, sizeof *run->tallies);
  }
  plan.seed += run->variant;
  return fuzzer_generate(r->fuzzer, &plan, run->tallies);
}

step_outcome run_fuzzing(runner* r, const binding* b) {
  fuzz_run* run = r->fuzzing;
  if (!r->fuzzer) {
    fuzz_owner owner = {r, r->job->sink, &r->p->settings.validate, &run->record, enter, accept};
    r->fuzzer = fuzzer_create(r->ir, &owner);
  }
  uint32_t before = run->record.count;
  bool ok = b->plan ? generate(r, *b->plan)
                    : fuzzer_replay(r->fuzzer, b->record ? b->record : run->candidate, !b->record);
  if (!ok) return STEP_FAILED;
  return run->record.count > before ? STEP_CHANGED : STEP_UNCHANGED;
}
