// An observer that makes one self-contained HTML page of the code, diff and time after each step.
#ifndef CORE_CLI_DEBUG_TRACE_PAGE_H
#define CORE_CLI_DEBUG_TRACE_PAGE_H

#include "core/cli/observe/stats.h"

// Zero it for each module. What it holds is on the job's heap.
typedef struct trace_page {
  VEC(text) listings;  // the input, then the module after each step that changed it
} trace_page;

pipeline_observer trace_page_observer(trace_page* page);

// `stats` watched the same run. Needs a heap_guard.
void trace_page_write(text* out, const trace_page* page, const run_stats* stats, const char* input,
                      bool succeeded);

#endif
