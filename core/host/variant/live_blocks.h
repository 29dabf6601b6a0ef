// Which blocks of a function a variant keeps.
#ifndef CORE_HOST_VARIANT_LIVE_BLOCKS_H
#define CORE_HOST_VARIANT_LIVE_BLOCKS_H

#include "core/host/variant/source.h"

typedef enum block_fate {
  BLOCK_DROPPED,
  BLOCK_STUB,    // it cannot run, but a block that can names it, so an empty block stands for it
  BLOCK_LIVE,    // it is copied
  BLOCK_JOINED,  // its code is added to that of the one block that can lead to it
} block_fate;

typedef struct block_plan {
  block_fate fate;
  spvp_block taken;      // the only successor that it can go to, or 0 if that is not known
  spvp_block continued;  // the live loop whose continue target it is, or 0
  spvp_block joined_to;  // that block, if it is BLOCK_JOINED
  bool runs_on;  // its branch and any merge instruction go, as the next block is BLOCK_JOINED
} block_plan;

static inline bool can_run(const block_plan* plan) { return plan->fate >= BLOCK_LIVE; }

// By row. The caller frees the result. It appends the rows that are not dropped to `kept`, in
// order. Needs a heap_guard.
block_plan* plan_blocks(heap* h, const variant_source* source, const function_order* function,
                        word_vec* kept);

#endif
