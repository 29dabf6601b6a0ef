// A result has no room to say how it is freed, so its allocator stands before its bytes.
#include "core/host/api/output.h"

#include <string.h>

#include "core/host/support/heap.h"

typedef struct output_block {
  spvp_allocator allocator;
  _Alignas(max_align_t) char bytes[];
} output_block;

void* output_copy(spvp_allocator allocator, const void* bytes, size_t size) {
  output_block* block = allocator_resize(allocator, NULL, sizeof *block + size);
  if (!block) return NULL;
  block->allocator = allocator;
  return memcpy(block->bytes, bytes, size);
}

static void release(void* bytes) {
  if (!bytes) return;
  output_block* block = (output_block*)((char*)bytes - offsetof(output_block, bytes));
  allocator_release(block->allocator, block);
}

void spvp_output_free(spvp_output* output) {
  if (!output) return;
  release(output->words);
  *output = (spvp_output){0};
}

void spvp_listing_free(spvp_listing* listing) {
  if (!listing) return;
  release(listing->text);
  *listing = (spvp_listing){0};
}
