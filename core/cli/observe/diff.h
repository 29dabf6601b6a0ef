// The difference between two listings, as the hunks of a unified diff.
#ifndef CORE_CLI_OBSERVE_DIFF_H
#define CORE_CLI_OBSERVE_DIFF_H

#include "core/host/support/text.h"

// Appends nothing if they are equal. Needs a heap_guard.
void diff_lines(text* out, const char* before, const char* after, bool colour);

#endif
