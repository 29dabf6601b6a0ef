// Measures many similar pipelines on one module, doing each piece of work once.
//
// A module's state is a digest of its code that ignores ids. A memo maps a state and a step to the
// next state, so pipelines share their common beginning, the steps that change nothing, and their
// end whenever they converge. The module itself is brought up to date only for a step that the memo
// lacks. Since equal digests do not promise equal results, a value is a close estimate.
#ifndef CORE_CLI_TUNE_TRIAL_H
#define CORE_CLI_TUNE_TRIAL_H

#include "core/cli/batch/batch.h"
#include "core/cli/tune/tune.h"
#include "core/host/pipeline/plan.h"

// The entries that share a place in a memo, the most recently used first.
enum { MEMO_WAYS = 4 };
typedef struct memo_line {
  uint64_t keys[MEMO_WAYS], values[MEMO_WAYS];
} memo_line;

typedef struct trial_step {
  uint64_t key;
  // The starting pipeline does not run this pass with these options, so it must leave the module
  // valid and what an application can reflect as it is.
  bool is_new;
} trial_step;

typedef struct trial_result {
  double value;                     // of the goal; NaN if the module failed
  double limited[TUNE_MAX_LIMITS];  // the values of the metrics that have limits
  uint64_t work;       // the instructions that the module had at each step that was not idle
  bool lacked_memory;  // so the value, and what was put in the memo, mean nothing
} trial_result;

// Set the first group and zero the rest.
typedef struct trial_context {
  batch_task* task;
  const char* path;
  const pipeline* start;
  const metric_suite* suite;
  word_vec judged;       // the indices of the goal, and then of the metrics that have limits
  uint32_t driver_part;  // as in a driver_subject
  memo_line* memo;       // zeroed at first; later tasks on the same module may reuse it
  uint32_t memo_size;
  char* running;  // BLAME_NAME_SIZE bytes that get the name of the step under way, or ""

  struct trial_store* store;
} trial_context;

// Returns a digest of the step's pass, options and conditions.
uint64_t trial_step_key(const step* s);
// Returns one for each step of `p`, indexed by its position.
trial_step* trial_steps(arena* a, const pipeline_plan* p, const pipeline_plan* start);

// `p` has the settings and checks of the starting pipeline. Needs a heap_guard of the task's heap.
trial_result trial_run(trial_context* context, const pipeline* p, const trial_step* steps);

#endif
