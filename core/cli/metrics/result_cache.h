// A folder of results that are named by the content that they came from. Any number of processes
// may use one at once. Everything here needs a heap_guard.
#ifndef CORE_CLI_METRICS_RESULT_CACHE_H
#define CORE_CLI_METRICS_RESULT_CACHE_H

#include "core/host/support/file.h"

// Start it with two different numbers.
typedef struct cache_key {
  uint64_t halves[2];
} cache_key;

void cache_key_add(cache_key* key, const void* bytes, size_t size);

// Returns the folder of that name among the user's caches, or NULL if the user has none.
const char* cache_default_folder(arena* a, const char* name);
// Makes the folder. False after reporting why it cannot take results.
bool cache_prepare(arena* a, const char* folder, diag_sink* sink);

// The folder may be NULL, for no cache. A result that cannot be read or written is only missed.
bool cache_load(const char* folder, cache_key key, heap* h, void* result, size_t size);
void cache_store(const char* folder, cache_key key, heap* h, const void* result, size_t size);

#endif
