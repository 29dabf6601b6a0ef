// The owner of all memory of one job. Releasing a heap frees everything that came from it, so code
// that runs out of memory jumps to the nearest heap_guard instead of checking each allocation.
// A heap belongs to one thread at a time. docs/contributing/errors.md has the rules for failing.
#ifndef CORE_HOST_SUPPORT_HEAP_H
#define CORE_HOST_SUPPORT_HEAP_H

#include <setjmp.h>
#include <spvpass/embed.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct diag_sink;

// A zeroed heap is ready for use.
typedef struct heap {
  size_t limit;               // the most bytes that may be in use; 0 for no limit
  uint64_t fail_at;           // the ordinal of an allocation to refuse, for tests; 0 for none
  uint64_t allocations;       // requests so far
  size_t used, peak;          // bytes
  struct heap_block* blocks;  // every live block
  jmp_buf* guard;             // the innermost heap_guard
  bool has_refused;           // the job has lacked memory, whether or not it then jumped
  bool system_has_refused;    // a refused request was within the limit
  bool was_abandoned;         // the latest jump came from heap_abandon, not from a lack of memory

  // Checked mode sets this sink, which turns the job's assertions on. See assertion.h.
  struct diag_sink* assertion_sink;
  bool has_failed_assertion;

  spvp_allocator allocator;  // where the blocks come from
} heap;

// Like realloc and free, which a zeroed allocator stands for.
void* allocator_resize(spvp_allocator a, void* block, size_t size);
void allocator_release(spvp_allocator a, void* block);

// Runs `body`, and returns false if it jumped out. What it had allocated stays with the heap.
// The jump must not cross a plugin's frames: host code that a plugin calls sets its own guard.
bool heap_guard(heap* h, void (*body)(void* data), void* data);
// The guard at the edge of a job. When it returns false an error has been reported to `sink`,
// either by `body` before it called heap_abandon, or by this function for a lack of memory.
bool heap_guard_reporting(heap* h, struct diag_sink* sink, void (*body)(void* data), void* data);

// Jumps to the nearest guard because memory has run out.
__attribute__((noreturn)) void heap_exhausted(heap* h);
// Jumps to the nearest guard because of an error that has been reported.
__attribute__((noreturn)) void heap_abandon(heap* h);
// Continues a jump that a guard of this heap stopped in order to clean up.
__attribute__((noreturn)) void heap_resume_jump(heap* h);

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
