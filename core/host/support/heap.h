// The owner of all memory of one job. Releasing a heap frees everything that came from it, so code
// that runs out of memory jumps to the nearest heap_guard instead of checking each allocation.
// A heap belongs to one thread at a time.
#ifndef CORE_HOST_SUPPORT_HEAP_H
#define CORE_HOST_SUPPORT_HEAP_H

#include <setjmp.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// A zeroed heap is ready for use.
typedef struct heap {
  size_t limit;               // the most bytes that may be in use; 0 for no limit
  uint64_t fail_at;           // the ordinal of an allocation to refuse, for tests; 0 for none
  uint64_t allocations;       // requests so far
  size_t used, peak;          // bytes
  struct heap_block* blocks;  // every live block
  jmp_buf* guard;             // the innermost heap_guard
  bool has_refused;           // some request, whatever came of that
  bool system_has_refused;    // one of those was within the limit
} heap;

// Runs `body`; false if it ran out of memory. What it had allocated stays with the heap.
// The jump must not cross a plugin's frames: host code that a plugin calls sets its own guard.
bool heap_guard(heap* h, void (*body)(void* data), void* data);
__attribute__((noreturn)) void heap_exhausted(heap* h);

// Jumps to the guard if any request has been refused. Call it before going on from a failure, as
// the result would otherwise depend on the memory at hand.
static inline void heap_check(heap* h) {
  if (h->has_refused) heap_exhausted(h);
}

// Like realloc. On failure it returns NULL and `block` stays valid.
void* heap_try_resize(heap* h, void* block, size_t size);

// These never return NULL, and need a guard.
void* heap_resize(heap* h, void* block, size_t size);
void* heap_zeroed(heap* h, size_t count, size_t size);

void heap_free(heap* h, void* block);
// Frees everything, and forgets what was refused.
void heap_release(heap* h);

#endif
