// The difference between two listings, as the hunks of a unified diff or in two columns.
#ifndef CORE_CLI_OBSERVE_DIFF_H
#define CORE_CLI_OBSERVE_DIFF_H

#include "core/host/support/text.h"

// Appends nothing if they are equal. Needs a heap_guard.
void diff_lines(text* out, const char* before, const char* after, bool colour);
// The same hunks side by side. Between the columns, `|` marks a changed line, `<` a removed one and
// `>` an added one. No line is cut short.
void diff_columns(text* out, const char* before, const char* after, bool colour);

#endif
