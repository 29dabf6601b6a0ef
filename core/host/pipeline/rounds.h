// Runs all the steps of a pipeline, and watches its repeats.
#ifndef CORE_HOST_PIPELINE_ROUNDS_H
#define CORE_HOST_PIPELINE_ROUNDS_H

#include "core/host/pipeline/run_state.h"

// False after reporting why. It warns of each repeat whose passes undo each other. Needs a
// heap_guard.
bool run_steps(runner* r);

#endif
