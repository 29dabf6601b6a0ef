// What a run's outputs depend on, in the part of Make's syntax that Ninja also reads.
#ifndef CORE_CLI_FILES_DEPFILE_H
#define CORE_CLI_FILES_DEPFILE_H

#include "core/cli/files/mirror.h"
#include "core/host/pipeline/pipeline.h"
#include "core/host/support/text.h"

// The files that the pipeline was loaded from, each once: YAML, plugins and donors.
path_vec depfile_sources(const pipeline* p, heap* h);

// Appends one rule for each output, by which it depends on its input and on `shared`. If `targets`
// has any, the rules are for those instead, and each depends on every input. False after reporting
// a path that the syntax cannot hold. Both need a heap_guard.
bool depfile_add_rules(text* out, arena* a, const mirror* m, path_vec targets, path_vec shared,
                       diag_sink* sink);

#endif
