// Loading a shared object takes longer than optimising a small module, and a shipped pipeline has a
// dozen. So an installation may hold a cache: one more shared object, which is linked from the same
// compiled code as those plugins. Plugins are found as files in the usual way, and the cache stands
// in for a file only if it holds that very build. Removing the cache changes nothing but the time.
#ifndef CORE_HOST_PLUGIN_PRELINKED_H
#define CORE_HOST_PLUGIN_PRELINKED_H

#include <spvpass/plugin.h>

#include "core/host/support/arena.h"

typedef struct prelinked_cache prelinked_cache;

// Loads the cache in a folder of plugins, for the rest of the process's life. If there is none that
// can be used, the result is an empty cache. Needs a heap_guard.
prelinked_cache* prelinked_open(arena* a, const char* folder);

// Returns the descriptor that loading the file would give, or NULL if the file has to be loaded.
const spvp_plugin* prelinked_find(prelinked_cache* cache, const char* path);

#endif
