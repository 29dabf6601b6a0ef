// Gives advice to glibc's malloc. If it refuses, nothing is lost but time.
#include <stdlib.h>
#ifdef __GLIBC__
#include <malloc.h>
#include <stdbool.h>
#include <stdint.h>
#include <sys/mman.h>
#endif

#include "core/host/platform/process/allocator.h"

// Memory that one module frees serves the next, instead of going back to the kernel and being
// faulted in again. That halves the page faults of a batch.
void allocator_tune(void) {
#ifdef __GLIBC__
  mallopt(M_MMAP_THRESHOLD, 32 << 20);
  mallopt(M_TRIM_THRESHOLD, 256 << 20);
  mallopt(M_TOP_PAD, 1 << 20);
#endif
}

// Asks for huge pages in the next part of the heap, which spares a large module nearly all of its
// page faults. The block is never written to, so it costs no memory, and malloc keeps it when
// freed.
void allocator_expect_large_job(void) {
#ifdef __GLIBC__
  enum { HUGE_PAGE = 2 << 20, HUGE_PAGES = 12 };
  static bool has_asked;
  if (has_asked) return;
  has_asked = true;
  char* block = malloc((size_t)(HUGE_PAGES + 1) * HUGE_PAGE);
  if (!block) return;
  madvise(block + (-(uintptr_t)block & (HUGE_PAGE - 1)), (size_t)HUGE_PAGES * HUGE_PAGE,
          MADV_HUGEPAGE);
  free(block);
#endif
}
