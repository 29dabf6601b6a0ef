// Numbers that a pass adds to by name.
#ifndef CORE_HOST_PLUGIN_COUNTERS_H
#define CORE_HOST_PLUGIN_COUNTERS_H

#include "core/host/support/hash_map.h"
#include "core/host/support/vec.h"

typedef struct counter {
  const char* name;
  int64_t value;
} counter;

// A zeroed one is empty. The counters are in the order in which they were first added to.
typedef struct counter_set {
  VEC(counter) list;
  hash_map named;  // to an index into `list`, plus one
} counter_set;

// A new name is copied onto the heap, which is the same for every call. Needs a heap_guard.
void counters_add(counter_set* set, heap* h, const char* name, int64_t amount);

#endif
