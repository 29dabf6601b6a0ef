// Divides a pipeline into the parts that each stage takes by itself, exactly as in a run of one
// module, and those in which the stages go step by step together.
#include "core/host/pipeline/stages.h"

#include "core/host/pipeline/rounds.h"
#include "core/host/pipeline/stage_order.h"
#include "core/host/pipeline/stage_step.h"

typedef struct joint_run {
  const pipeline* p;
  const pipeline_job* jobs;
  pipeline_result* results;
  stage_chain chain;
  bool succeeded;
} joint_run;

static bool open_stages(joint_run* j) {
  j->chain.runs = heap_zeroed(j->jobs->heap, j->chain.count, sizeof(runner*));
  for (uint32_t i = 0; i < j->chain.count; i++) {
    j->chain.runs[i] = runner_open(j->p, &j->jobs[i]);
    if (!j->chain.runs[i]) return false;
  }
  return order_stages(j->chain.runs, j->chain.count);
}

// The position after a step, or after the whole of a repeat.
static uint32_t end_of(const step* s) {
  return (s->kind == STEP_REPEAT ? s->partner : s)->position + 1;
}

static bool needs_neighbours(const pipeline* p, const step* s) {
  for (uint32_t at = s->position; at < end_of(s); at++) {
    if (reads_stages(p->steps.items[at]->binding)) return true;
  }
  return false;
}

static bool run_apart(const joint_run* j, uint32_t first, uint32_t end) {
  for (uint32_t i = 0; i < j->chain.count; i++) {
    j->chain.runs[i]->first_step = first;
    if (!run_steps(j->chain.runs[i], end)) return false;
  }
  return true;
}

static step_outcome take_step(void* chain, const step* s) { return step_all_stages(chain, s); }

static bool run_all_steps(joint_run* j) {
  const pipeline* p = j->p;
  walk_hooks together = {.user = &j->chain, .run = take_step};
  uint32_t taken = 0;
  for (uint32_t at = 0; at < p->steps.count; at = end_of(p->steps.items[at])) {
    if (!needs_neighbours(p, p->steps.items[at])) continue;
    if (!run_apart(j, taken, at)) return false;
    taken = end_of(p->steps.items[at]);
    if (!walk_with_hooks(p, j->jobs->heap, at, taken, together)) return false;
  }
  return run_apart(j, taken, p->steps.count);
}

static void run(void* data) {
  joint_run* j = data;
  if (!open_stages(j) || !run_all_steps(j)) return;
  for (uint32_t i = 0; i < j->chain.count; i++) {
    runner* r = j->chain.runs[i];
    if (!runner_finish(r, &j->results[r->job - j->jobs])) return;
  }
  j->succeeded = true;
}

bool may_run_stages(const pipeline* p, uint32_t count, diag_sink* sink) {
  if (!p->is_for_stages) {
    diag_error(sink, "Load the pipeline with SPVP_LOAD_FOR_STAGES to run it on stages.");
    return false;
  }
  if (count >= 2 && count <= MOST_STAGES) return true;
  diag_error(sink, "Give one module for each of 2 to %d stages, and not %u in all.", MOST_STAGES,
             count);
  return false;
}

bool pipeline_run_stages(const pipeline* p, const pipeline_job* jobs, uint32_t count,
                         diag_sink* sink, pipeline_result* results) {
  joint_run j = {.p = p, .jobs = jobs, .results = results, .chain.count = count};
  heap* h = jobs->heap;
  h->assertion_sink = jobs->checked ? sink : NULL;
  if (!heap_guard_reporting(h, sink, run, &j)) enter_plugin(jobs, NULL);
  h->assertion_sink = NULL;
  return j.succeeded && !h->has_failed_assertion;
}
