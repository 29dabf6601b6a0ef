// Runs the steps of a pipeline, and watches its repeats.
#ifndef CORE_HOST_PIPELINE_ROUNDS_H
#define CORE_HOST_PIPELINE_ROUNDS_H

#include "core/host/pipeline/run_state.h"

// Takes the run's steps up to the one at `end`, and warns of each repeat whose passes undo each
// other. False after reporting why. Needs a heap_guard.
bool run_steps(runner* r, uint32_t end);

#endif
