// Chooses the order in which a round's tasks start.
#ifndef CORE_CLI_BATCH_SCHEDULE_H
#define CORE_CLI_BATCH_SCHEDULE_H

#include "core/cli/batch/protocol.h"

// The tail is on the heap. Needs a heap_guard.
task_order batch_schedule(const batch* b, uint32_t task_count, heap* h);

#endif
