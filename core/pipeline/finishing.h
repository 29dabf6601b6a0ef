// The passes that plugins ask to be run after a pipeline's last step.
#ifndef CORE_PIPELINE_FINISHING_H
#define CORE_PIPELINE_FINISHING_H

#include "core/pipeline/loading.h"
#include "core/pipeline/runner.h"

// Finds the finishing pass of each optimising pass that has been bound.
void bind_finishers(loading* l);

// Runs those that are due. False after reporting a failure. Needs a heap_guard.
bool run_finishers(runner* r);

#endif
