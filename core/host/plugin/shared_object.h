// Loads the shared object that a path names now, whatever this process has loaded before.
#ifndef CORE_HOST_PLUGIN_SHARED_OBJECT_H
#define CORE_HOST_PLUGIN_SHARED_OBJECT_H

#include <stdbool.h>

#include "core/host/support/arena.h"

// Returns NULL, or else the problem, as the rest of a sentence that starts with the path. If it
// sets `handle`, that must be closed either way. `path` must have a slash. `loads_once` promises
// that the process neither changes its directory nor loads again to get newer code. Without that
// promise, `digest` gets a digest of the file that was loaded. Needs a heap_guard.
const char* shared_object_open(arena* a, const char* path, bool loads_once, void** handle,
                               uint64_t* digest);

// NULL if it exports no such symbol.
const void* shared_object_symbol(void* handle, const char* name);
void shared_object_close(void* handle);

#endif
