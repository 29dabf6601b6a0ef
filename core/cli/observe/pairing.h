// Finds which ids of one module stand for which of another, by what defines them and what uses
// them. It is a guess, on which only the size of a diff depends: no id gets two partners.
#ifndef CORE_CLI_OBSERVE_PAIRING_H
#define CORE_CLI_OBSERVE_PAIRING_H

#include "core/cli/observe/fingerprints.h"

typedef struct paired_module {
  const binary* b;
  fingerprint* fingerprints;
  // For each instruction that defines an id: the index of its partner in the other module plus
  // one, or 0.
  uint32_t* partners;
} paired_module;

// Set `b` in both. The rest comes from `memory`. Needs a heap_guard.
void pair_ids(paired_module sides[2], arena* memory);

#endif
