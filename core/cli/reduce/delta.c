// Chunks are removed from the end first, because later items tend to need earlier ones.
#include "core/cli/reduce/delta.h"

static void copy_without(word_vec* to, const word_vec* from, uint32_t start, uint32_t end) {
  to->count = 0;
  for (uint32_t i = 0; i < from->count; i++) {
    if (i < start || i >= end) to->items[to->count++] = from->items[i];
  }
}

bool delta_minimise(word_vec* items, heap* h, delta_test* test, void* user) {
  word_vec candidate = {0};
  vec_reserve(h, &candidate, items->count);
  delta_verdict verdict = DELTA_UNINTERESTING;
  for (uint32_t chunk = items->count; chunk && verdict != DELTA_STOP;) {
    uint32_t before = items->count;
    for (uint32_t end = before; end && verdict != DELTA_STOP;) {
      uint32_t start = end > chunk ? end - chunk : 0;
      copy_without(&candidate, items, start, end);
      verdict = test(user, &candidate);
      if (verdict == DELTA_INTERESTING) copy_without(items, &candidate, 0, 0);
      end = start < items->count ? start : items->count;
    }
    if (chunk == 1 && items->count == before) break;
    chunk = ((chunk < items->count ? chunk : items->count) + 1) / 2;
  }
  vec_free(h, &candidate);
  return verdict != DELTA_STOP;
}
