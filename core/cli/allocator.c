// Advice to malloc and the kernel. Where either refuses, nothing is lost but time.
#include "core/cli/allocator.h"

#include <malloc.h>
#include <stdint.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

enum { PAGE = 4096, MEGABYTE = 1 << 20 };

// Even a small run touches this much, and one call costs less than a fault for each page.
enum { FIRST_BYTES = 40 * PAGE };
// Only a large module comes this far into the heap, and gains more from huge pages than it wastes.
enum { HUGE_FROM = 4 * MEGABYTE, HUGE_TO = 32 * MEGABYTE };

void allocator_tune(void) {
  // Memory that one module frees serves the next, instead of going back to the kernel and being
  // faulted in again.
  mallopt(M_MMAP_THRESHOLD, 32 * MEGABYTE);
  mallopt(M_TRIM_THRESHOLD, 256 * MEGABYTE);
  mallopt(M_TOP_PAD, HUGE_TO);
  char* first = aligned_alloc(PAGE, FIRST_BYTES);
  mallopt(M_TOP_PAD, MEGABYTE);
  if (!first) return;
  madvise(first, FIRST_BYTES, MADV_POPULATE_WRITE);
  if ((uintptr_t)first + HUGE_TO <= (uintptr_t)sbrk(0))
    madvise(first + HUGE_FROM, HUGE_TO - HUGE_FROM, MADV_HUGEPAGE);
  free(first);
}
