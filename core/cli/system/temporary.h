// Folders with names that nothing else has.
#ifndef CORE_CLI_SYSTEM_TEMPORARY_H
#define CORE_CLI_SYSTEM_TEMPORARY_H

#include "core/host/platform/folder.h"
#include "core/host/support/file.h"

// Makes STEM-XXXXXX in `parent`, or with NULL in the system's temporary folder. Returns its path,
// or NULL after reporting why not. os_remove_folder removes it again. Needs a heap_guard.
const char* temporary_folder(arena* a, const char* parent, const char* stem, diag_sink* sink);

#endif
