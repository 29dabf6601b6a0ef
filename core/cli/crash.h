// Names the plugin and the pass when a run in this process crashes.
#ifndef CORE_CLI_CRASH_H
#define CORE_CLI_CRASH_H

#include "core/lab/batch/batch.h"

// From now on a crash is reported against `input`, and exits with CLI_FAILED. Keep the result up to
// date.
running_action* crash_watch(const char* input);
// The same, as an observer for a run.
pipeline_observer crash_observer(const char* input);

// Has `sequel` called after a crash is reported, in a copy of the process. NULL cancels it.
void crash_follow_with(void (*sequel)(const void* data), const void* data);

// After crash_watch: ends the program likewise once plugins have had control for this long. 0 lifts
// the limit.
void crash_limit_time(uint32_t seconds);

#endif
