// Runs a pipeline on one module, a step at a time. pipeline_run is this sequence:
//
//   runner* r = runner_open(p, job);
//   pipeline_walk(p, job->heap, call_runner_step, r);
//   runner_finish(r, &result);
//
// A caller may also choose the steps itself, and start from a snapshot of another run. Every
// function needs a heap_guard of the job's heap. A runner goes away with that heap.
#ifndef CORE_HOST_PIPELINE_RUNNER_H
#define CORE_HOST_PIPELINE_RUNNER_H

#include "core/host/pipeline/plan.h"

typedef struct runner runner;

// Reads and validates the job's input, or copies its snapshot, and sets its spec values. The job
// must outlive the runner. NULL after reporting why.
runner* runner_open(const pipeline* p, const pipeline_job* job);

// Runs one of the pipeline's steps that has a binding. STEP_FAILED comes after reporting why, and
// ends the run.
step_outcome runner_step(runner* r, const step* s);

// Copies the module as it is now onto `h`, which needs a heap_guard too. The copy still refers to
// the input that was first read, so the heap of that job must outlive it.
const module_snapshot* runner_snapshot(const runner* r, heap* h);

// Each measure takes a walk over the module, so a caller asks for those that it needs.
enum { MEASURE_CODE = 1, MEASURE_INTERFACE = 2, MEASURE_VALIDITY = 4 };

typedef struct module_measures {
  // MEASURE_CODE. The digest ignores ids, and the order in which types and constants were added.
  uint64_t instruction_count, code_digest;
  // MEASURE_INTERFACE. It covers everything that any kind of `preserve` would protect.
  uint64_t interface_digest;
  // MEASURE_VALIDITY, by the rules that hold between passes. Errors go to the job's sink.
  bool is_valid;
} module_measures;

// `wanted` has MEASURE_* bits. The other measures are left at zero.
module_measures runner_measure(const runner* r, uint32_t wanted);

// Runs the finishing passes and the checks, validates the module and writes it. False after
// reporting why. No step may follow.
bool runner_finish(runner* r, pipeline_result* result);

#endif
