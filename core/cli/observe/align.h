// Lines up two sequences: matches equal items, in order, and as many as it can in near-linear time.
// These need a heap_guard.
#ifndef CORE_CLI_OBSERVE_ALIGN_H
#define CORE_CLI_OBSERVE_ALIGN_H

#include "core/host/support/arena.h"

// Items are equal if their symbols are.
typedef struct symbol_lists {
  const uint64_t* of[2];
} symbol_lists;

typedef struct alignment {
  struct arena* arena;
  uint32_t count[2];
  uint32_t* partners;  // for each item of the first sequence: its match's index plus one, or 0
} alignment;

// Fills in `partners`. Where there are several ways to match equally many, it prefers to match the
// items whose `hints` are equal and occur once on each side.
void align(alignment* a, symbol_lists symbols, symbol_lists hints);

// Matches more items between those that are matched already, by symbols that tell fewer apart.
void align_gaps(alignment* a, symbol_lists symbols);

#endif
