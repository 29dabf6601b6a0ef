// The growth policy of vec.h.
#include "core/host/support/vec.h"

void* vec_grow(heap* h, void* items, uint32_t* capacity, size_t needed, size_t item_size) {
  size_t count = *capacity ? 2 * (size_t)*capacity : 16;
  if (count < needed) count = needed;
  if (count > UINT32_MAX) heap_exhausted(h);
  items = heap_resize(h, items, count * item_size);
  *capacity = (uint32_t)count;
  return items;
}
