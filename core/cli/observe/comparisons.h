// Counts what `verify: semantic` could and could not decide, and sums it up at the end of a run.
#ifndef CORE_CLI_OBSERVE_COMPARISONS_H
#define CORE_CLI_OBSERVE_COMPARISONS_H

#include "core/host/pipeline/run.h"

// Of one module, or of several. It holds no pointer, so a worker can send it.
typedef struct comparison_tally {
  uint64_t passes[COMPARISON_OUTCOME_COUNT];  // a pass counts each time that it changes a module
  uint32_t modules, undecided_modules;
} comparison_tally;

// Counts one module's run in a zeroed tally.
pipeline_observer comparison_observer(comparison_tally* tally);
void comparison_tally_add(comparison_tally* total, const comparison_tally* more);

// Whether any step of the pipeline has `verify: semantic`.
bool pipeline_compares(const pipeline* p);
void comparison_tally_report(const comparison_tally* tally, diag_sink* sink);

#endif
