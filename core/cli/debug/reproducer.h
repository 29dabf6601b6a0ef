// After a run has failed, finds the pass at fault and saves what it takes to see it fail again.
#ifndef CORE_CLI_DEBUG_REPRODUCER_H
#define CORE_CLI_DEBUG_REPRODUCER_H

#include "core/host/pipeline/pipeline.h"
#include "core/host/support/file.h"

typedef struct reproducer {
  const struct pipeline* pipeline;
  bool checked;
  const char* program;  // the absolute path of spvpass
  const char* parent;   // where folders go; NULL for the temporary folder
} reproducer;

// Plugins run only in other processes. It reports no error, only a note or a warning, and is silent
// and false if no pass is at fault. Needs a heap_guard.
bool reproducer_write(const reproducer* r, heap* h, const char* input, file_contents module,
                      diag_sink* sink);

#endif
