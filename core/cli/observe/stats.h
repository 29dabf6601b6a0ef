// An observer that records what each step did and how long it took.
#ifndef CORE_CLI_OBSERVE_STATS_H
#define CORE_CLI_OBSERVE_STATS_H

#include "core/cli/json/json.h"
#include "core/host/pipeline/run.h"
#include "core/host/support/text.h"

typedef struct step_stats {
  const pipeline_action* pass;
  step_outcome outcome;
  uint64_t nanoseconds;  // its verification included
  counter_set counters;
} step_stats;

// Zero it for each module. The steps are on the job's heap.
typedef struct run_stats {
  const char* variant;  // its name, if the run makes one
  VEC(step_stats) steps;
  const pipeline_action* running;  // the step under way, if any
  uint64_t started;
  counter_set counters;  // of that step
} run_stats;

pipeline_observer stats_observer(run_stats* stats);

// Records the step under way as failed, for a run that will never end it. Needs a heap_guard.
void stats_abandon(run_stats* stats, heap* h);

const char* stats_outcome_name(step_outcome outcome);

// The JSON of --stats is begun, given its modules and ended. These need a heap_guard.
json_writer stats_begin_report(text* out);
// Returns the text to which the next module's object must be appended.
text* stats_next_module(json_writer* report);
void stats_end_report(json_writer* report, const pipeline* p);
// A member that lists the name and version of each of a pipeline's plugins.
void stats_write_plugins(json_writer* w, const pipeline* p);
// A member with an object of the counters, or nothing if there are none.
void stats_write_counters(json_writer* w, const counter_set* counters);
// Appends one module's object. A worker may do that to a text of its own, and send the bytes.
void stats_write_module(text* out, const char* input, const char* status, size_t bytes_in,
                        size_t bytes_out, const run_stats* stats);

// Appends a line for each step, and their total. Needs a heap_guard.
void stats_write_table(text* out, const char* input, const run_stats* stats);

#endif
