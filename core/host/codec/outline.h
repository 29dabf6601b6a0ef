// Orders and nests a function's blocks for reading. It trusts nothing, as the module may be
// invalid.
#ifndef CORE_HOST_CODEC_OUTLINE_H
#define CORE_HOST_CODEC_OUTLINE_H

#include "core/host/codec/binary.h"
#include "core/host/support/vec.h"

typedef struct outline_block {
  uint32_t first, end;  // its instructions, from the label on
  uint32_t depth;       // two steps inside a construct, and one for a continue target
  bool has_depth, reached;
} outline_block;

// Start with a zeroed one, which can serve one function after another.
typedef struct outline {
  VEC(outline_block) blocks;  // in the module's order
  word_vec order;             // reverse postorder with merge blocks last, then what is unreachable
  word_vec pending;
} outline;

// Takes the blocks from the OpLabel at index `first` to the next OpFunctionEnd. Needs a heap_guard.
void outline_build(outline* o, const binary* b, uint32_t first);
void outline_free(outline* o, heap* h);

#endif
