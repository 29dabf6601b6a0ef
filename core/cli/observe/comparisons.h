// Counts what `verify: semantic` could and could not decide, and sums it up at the end of a
// command.
#ifndef CORE_CLI_OBSERVE_COMPARISONS_H
#define CORE_CLI_OBSERVE_COMPARISONS_H

#include "core/host/pipeline/run.h"

// Zero it first. It holds no pointer, so it can be in memory that a worker shares.
typedef struct comparison_tally {
  uint64_t passes[COMPARISON_OUTCOME_COUNT];  // a pass counts each time that it changes a module
  uint32_t modules, undecided_modules;  // a module counts each time that a pipeline runs on it
  bool is_latest_undecided;
} comparison_tally;

void comparison_tally_begin_module(comparison_tally* tally);
void comparison_tally_count(comparison_tally* tally, comparison_outcome outcome);
// Calls those two for each run that it watches.
pipeline_observer comparison_observer(comparison_tally* tally);
void comparison_tally_add(comparison_tally* total, const comparison_tally* more);

// Says nothing if no pipeline had `verify: semantic`.
void comparison_tally_report(const comparison_tally* tally, diag_sink* sink);

#endif
