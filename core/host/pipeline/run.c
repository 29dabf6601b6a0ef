// Runs a whole pipeline on one module, and turns a lack of memory into an error.
#include <string.h>

#include "core/host/pipeline/rounds.h"

typedef struct whole_run {
  const pipeline* p;
  const pipeline_job* job;
  fuzz_run* fuzzing;
  pipeline_result* result;
  bool succeeded;
} whole_run;

static bool replay_candidate(runner* r) {
  static const binding replay = {.action = {"replay", "spvpass", "pass"}};
  step_outcome outcome = run_fuzzing(r, &replay);
  r->change_count = outcome == STEP_CHANGED;
  r->last_changer = &replay;
  return outcome != STEP_FAILED;
}

static void run(void* data) {
  whole_run* w = data;
  runner* r = runner_open_for_fuzzing(w->p, w->job, w->fuzzing);
  if (!r) return;
  bool has_run = r->newer_grammar ||
                 (r->fuzzing->candidate ? replay_candidate(r) : run_steps(r, w->p->steps.count));
  w->succeeded = has_run && runner_finish(r, w->result);
}

bool pipeline_fuzz(const pipeline* p, const pipeline_job* job, fuzz_run* fuzzing,
                   pipeline_result* result) {
  *result = (pipeline_result){0};
  whole_run w = {p, job, fuzzing, result, false};
  heap* h = job->heap;
  uint32_t errors_before = job->sink->errors;
  h->assertion_sink = job->checked ? job->sink : NULL;
  if (!heap_guard_reporting(h, job->sink, run, &w)) enter_plugin(job, NULL);
  ASSERT_REPORTED(h, w.succeeded, job->sink, errors_before);
  h->assertion_sink = NULL;
  return w.succeeded && !h->has_failed_assertion;
}

bool pipeline_run(const pipeline* p, const pipeline_job* job, pipeline_result* result) {
  return pipeline_fuzz(p, job, NULL, result);
}

typedef struct parsing {
  const pipeline* p;
  pipeline_job job;
  bool shares_steps;
  const module_snapshot* snapshot;
} parsing;

// The snapshot refers to the bytes, so it gets a copy of its own.
static void parse(void* data) {
  parsing* s = data;
  pipeline_job* job = &s->job;
  job->bytes = memcpy(heap_resize(job->heap, NULL, job->size), job->bytes, job->size);
  if (s->shares_steps) s->snapshot = snapshot_after_shared_steps(s->p, job);
  if (!s->snapshot) s->snapshot = snapshot_of_input(s->p, job);
}

static const module_snapshot* parse_guarded(parsing s) {
  heap_guard_reporting(s.job.heap, s.job.sink, parse, &s);
  return s.snapshot;
}

const module_snapshot* pipeline_parse(const pipeline* p, const pipeline_job* job) {
  return parse_guarded((parsing){.p = p, .job = *job});
}

const module_snapshot* pipeline_parse_for_variants(const pipeline* p, const pipeline_job* job) {
  return parse_guarded((parsing){.p = p, .job = *job, .shares_steps = p->variants.makes_variants});
}
