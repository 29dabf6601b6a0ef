// Delta debugging (Zeller and Hildebrandt, 2002), in the form that only removes chunks.
#ifndef CORE_CLI_REDUCE_DELTA_H
#define CORE_CLI_REDUCE_DELTA_H

#include "core/host/support/vec.h"

typedef enum delta_verdict { DELTA_UNINTERESTING, DELTA_INTERESTING, DELTA_STOP } delta_verdict;

// It may remove more items from the candidate, keeping their order; the verdict is on what is left.
typedef delta_verdict delta_test(void* user, word_vec* candidate);

// Shortens an interesting list until no single item can go. False if the test stopped it first.
// Needs a heap_guard.
bool delta_minimise(word_vec* items, heap* h, delta_test* test, void* user);

#endif
