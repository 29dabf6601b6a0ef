// Whether a load gives the same value on both sides of some code.
#ifndef SPVPASS_WRITES_H
#define SPVPASS_WRITES_H

#include <spvpass/containers.h>

// What some blocks may write. A zeroed one stands for no blocks.
typedef struct spvp_writes {
  spvp_list pointers;  // of their stores
  bool anything;       // they have other effects, or too many stores to compare a load with each
} spvp_writes;

// Adds what one more block may write.
SPVP_INLINE void spvp_note_writes(spvp_module* m, spvp_writes* writes, spvp_block block) {
  m->host->note_writes(m, writes, block);
}

// False only if the memory behind a pointer certainly stays the same while those blocks run.
SPVP_INLINE bool spvp_may_change(spvp_module* m, const spvp_writes* writes, spvp_inst pointer) {
  return m->host->may_change(m, writes, pointer);
}

#endif
