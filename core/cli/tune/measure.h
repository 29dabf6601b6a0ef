// Runs a pipeline on modules as `spvpass run` does, and measures the outputs by every metric.
#ifndef CORE_CLI_TUNE_MEASURE_H
#define CORE_CLI_TUNE_MEASURE_H

#include "core/cli/tune/race.h"

// Returns a row of values for each module, as one block of the heap. A module that fails has only
// NaNs, and the sink is told why. Needs a heap_guard.
double* tune_measure(tuning* t, const pipeline* p, race_module_vec modules, heap* h,
                     diag_sink* sink);

#endif
