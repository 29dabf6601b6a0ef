// Writes a pipeline that came from a command line as a file. It needs a heap_guard.
#ifndef CORE_CLI_YAML_ENTRIES_H
#define CORE_CLI_YAML_ENTRIES_H

#include "core/host/pipeline/plan.h"

// Appends a pipeline file that does what `p`, which was loaded from entries, does.
// Its includes stay whole, and its paths are absolute, so that it can be saved anywhere.
// False after reporting text that YAML cannot hold.
bool entries_write(const pipeline* p, text* out, diag_sink* sink);

#endif
