// Which of the original's blocks were run in runs that could be compared.
#ifndef CORE_HOST_INTERPRET_COVERAGE_H
#define CORE_HOST_INTERPRET_COVERAGE_H

#include "core/host/interpret/machine.h"

typedef struct coverage {
  word_vec blocks;          // Those that count, which an entry can reach as far as constants show.
  const spvp_block* taken;  // By handle: the only successor that constants leave a block, or 0.
  bool* is_met;  // By handle: whether a block was reached. probes.h marks other goals in it.
  uint32_t reached;
} coverage;

// `is_fixed` marks the specialisation constants that no run varies. It needs a heap_guard.
coverage coverage_make(heap* h, const spvp_module* m, const bool* is_fixed);
bool coverage_would_grow(const coverage* c, const machine* original);
void coverage_add(coverage* c, const machine* original);

// The second counts and marks the blocks to which `start` leads without passing a marked one. The
// first gives it a copy of `is_met` to begin with, which the caller frees. Both need a heap_guard.
bool* coverage_copy_marks(heap* h, const coverage* c, const spvp_module* m);
uint32_t coverage_count_unseen(heap* h, const coverage* c, const spvp_module* m, spvp_block start,
                               bool* is_seen);

static inline bool coverage_suffices(const coverage* c) {
  return (uint64_t)c->reached * 100 >= (uint64_t)c->blocks.count * EQUIV_NEEDED_PERCENT;
}

#endif
