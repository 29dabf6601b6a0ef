// Finds the known name nearest to a misspelt one.
#ifndef CORE_HOST_SUPPORT_SUGGEST_H
#define CORE_HOST_SUPPORT_SUGGEST_H

#include "core/host/support/arena.h"

// Set `typed` and `length`, zero the rest, and offer every known name.
typedef struct suggestion {
  const char* typed;
  size_t length;
  const char* best;  // NULL while nothing is near enough to be what was meant
  size_t distance;
} suggestion;

void suggestion_offer(suggestion* s, const char* name);
// " Did you mean 'x'?", or nothing. Needs a heap_guard.
const char* suggestion_hint(const suggestion* s, arena* a);

#endif
