// Runs the invocations of one run.
#ifndef CORE_HOST_INTERPRET_SCHEDULE_H
#define CORE_HOST_INTERPRET_SCHEDULE_H

#include "core/host/interpret/machine.h"

// Runs invocations that are alive together and have begun, until all have ended. They are in the
// order of their subgroups and lanes.
void schedule_run(machine* x, invocation* all, uint32_t count);

#endif
