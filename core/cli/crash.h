// Names the plugin and the pass when a run in this process crashes.
#ifndef CORE_CLI_CRASH_H
#define CORE_CLI_CRASH_H

#include "core/lab/batch.h"

// From now on a crash is reported against `input`, and exits with CLI_FAILED. Keep the result up to
// date.
running_action* crash_watch(const char* input);

#endif
