// Puts the pipeline's output into a copy of the arguments of one Vulkan call. The program's own
// structures are never written, so the call can be made again with them.
#ifndef VULKAN_LAYER_REWRITE_H
#define VULKAN_LAYER_REWRITE_H

#include "device.h"

typedef struct rewrite {
  device* device;
  bool has_changes;  // whether the copy differs from the program's arguments
  char names[256];   // the shaders that were replaced, for the log
  struct owned_block* blocks;
} rewrite;

// The copy lives until rewrite_end. If memory is short, this logs that and returns NULL.
void* rewrite_copy(rewrite* r, const void* bytes, size_t size);
// Runs the pipeline on the code. Returns its output and changes `size`, or else returns `code`.
const void* rewrite_code(rewrite* r, const void* code, size_t* size);
// Changes a copy of a stage, whether it names a module or holds its code.
void rewrite_stage(rewrite* r, VkPipelineShaderStageCreateInfo* stage);

// Logs that the driver refused the copy with that result, and took the program's own arguments.
void rewrite_log_refusal(const rewrite* r, VkResult result);
void rewrite_end(rewrite* r);

// The first structure of that type in a pNext chain, or NULL.
const void* find_in_chain(const void* chain, VkStructureType type);

#endif
