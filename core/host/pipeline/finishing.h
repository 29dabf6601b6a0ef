// The passes that plugins ask to be run after a pipeline's last step.
#ifndef CORE_HOST_PIPELINE_FINISHING_H
#define CORE_HOST_PIPELINE_FINISHING_H

#include "core/host/pipeline/loading.h"
#include "core/host/pipeline/run_state.h"

// Finds the finishing pass of each optimising pass that has been bound.
void bind_finishers(loading* l);

// Runs those that are due. False after reporting a failure. Needs a heap_guard.
bool run_finishers(runner* r);

#endif
