// Advice to malloc and the kernel. Where either refuses, nothing is lost but time.
#include "core/cli/commands/allocator.h"

#include <malloc.h>
#include <stdlib.h>
#include <sys/mman.h>

// Memory that one module frees serves the next, instead of going back to the kernel and being
// faulted in again.
static void keep_freed_memory(void) {
  mallopt(M_MMAP_THRESHOLD, 32 << 20);
  mallopt(M_TRIM_THRESHOLD, 256 << 20);
  mallopt(M_TOP_PAD, 1 << 20);
}

// Even a small run touches this much of malloc's memory, and one call costs less than a fault for
// each page.
static void map_first_pages(void) {
  enum { PAGE = 4096, PAGES = 40 };
  void* block = aligned_alloc(PAGE, (size_t)PAGES * PAGE);
  if (block) madvise(block, (size_t)PAGES * PAGE, MADV_POPULATE_WRITE);
  free(block);
}

void allocator_tune(void) {
  keep_freed_memory();
  map_first_pages();
}
