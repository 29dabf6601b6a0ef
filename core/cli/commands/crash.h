// Names the plugin and the pass when a run in this process crashes, exits or hangs.
#ifndef CORE_CLI_COMMANDS_CRASH_H
#define CORE_CLI_COMMANDS_CRASH_H

#include "core/cli/batch/batch.h"

// Between these two calls, any call of exit or one of its relatives must come from a plugin. It is
// reported, and the process ends with the status of a failure.
void crash_forbid_exit(void);
void crash_allow_exit(void);
// The status of such a failure, if it is not CLI_FAILED.
void crash_set_status(int status);
// Keep the path of a plugin here while it is being loaded, so that it can be blamed.
const char** crash_loading_plugin(void);

// From now on a crash is reported against `input`, and ends the process with the status of a
// failure. The caller stores the running pass in the result, so that the report can name it.
running_action* crash_watch(const char* input);
// The same, as an observer for a run.
pipeline_observer crash_observer(const char* input);

// Has `callback` called after a crash is reported and before the process ends. NULL cancels it.
void crash_follow_with(void (*callback)(const void* data), const void* data);

// After crash_watch: ends the program likewise once plugins have had control for this long, as a
// time_meter counts. 0 lifts the limit.
void crash_limit_time(uint32_t seconds);

#endif
