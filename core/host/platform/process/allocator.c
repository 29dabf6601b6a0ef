// Gives advice to glibc's malloc. If it refuses, nothing is lost but time.
#include <stdlib.h>
#ifdef __GLIBC__
#include <malloc.h>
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
