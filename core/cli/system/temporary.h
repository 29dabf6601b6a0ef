// Folders with names that nothing else has.
#ifndef CORE_CLI_SYSTEM_TEMPORARY_H
#define CORE_CLI_SYSTEM_TEMPORARY_H

#include "core/host/support/file.h"

// Makes STEM-XXXXXX in `parent`, or with NULL in the system's temporary folder. Returns its path,
// or NULL after reporting why not. Needs a heap_guard.
const char* temporary_folder(arena* a, const char* parent, const char* stem, diag_sink* sink);

// Removes such a folder and all in it.
void temporary_remove(const char* folder);

// A process that removes a folder once this one has ended, however it does, or calls
// janitor_finish.
typedef struct janitor {
  const char* folder;
  int pid, lifeline;
} janitor;

janitor janitor_start(const char* folder);
void janitor_finish(const janitor* j);

#endif
