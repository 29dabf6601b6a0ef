// Tracks a job's blocks in one list, and enforces its memory budget.
#include "core/host/support/heap.h"

#include <stdlib.h>
#include <string.h>

#include "core/host/support/assertion.h"

typedef struct heap_block {
  _Alignas(max_align_t) struct heap_block* prev;
  struct heap_block* next;
  size_t size;
} heap_block;

void* allocator_resize(spvp_allocator a, void* block, size_t size) {
  return a.reallocate ? a.reallocate(a.user, block, size) : realloc(block, size);
}

void allocator_release(spvp_allocator a, void* block) {
  if (a.release) {
    a.release(a.user, block);
  } else {
    free(block);
  }
}

static void link_block(heap* h, heap_block* block) {
  block->prev = NULL;
  block->next = h->blocks;
  if (h->blocks) h->blocks->prev = block;
  h->blocks = block;
  h->used += block->size;
  if (h->used > h->peak) h->peak = h->used;
}

static void unlink_block(heap* h, heap_block* block) {
  *(block->prev ? &block->prev->next : &h->blocks) = block->next;
  if (block->next) block->next->prev = block->prev;
  h->used -= block->size;
}

bool heap_guard(heap* h, void (*body)(void* data), void* data) {
  jmp_buf here;
  jmp_buf* outer = h->guard;
  h->guard = &here;
  if (setjmp(here)) {
    h->guard = outer;
    return false;
  }
  body(data);
  h->guard = outer;
  return true;
}

bool heap_guard_reporting(heap* h, diag_sink* sink, void (*body)(void* data), void* data) {
  uint32_t errors_before = sink->errors;
  if (heap_guard(h, body, data)) return true;
  if (!h->was_abandoned) diag_error(sink, "Out of memory.");
  ASSERT_REPORTED(h, false, sink, errors_before);
  return false;
}

void heap_resume_jump(heap* h) {
  ASSERT_GUARDED(h);
  longjmp(*h->guard, 1);
}

void heap_exhausted(heap* h) {
  h->has_refused = true;
  h->was_abandoned = false;
  heap_resume_jump(h);
}

void heap_abandon(heap* h) {
  h->was_abandoned = true;
  heap_resume_jump(h);
}

static void* refuse(heap* h) {
  h->has_refused = true;
  return NULL;
}

void* heap_try_resize(heap* h, void* block, size_t size) {
  heap_block* old = block ? (heap_block*)block - 1 : NULL;
  if (++h->allocations == h->fail_at || size > SIZE_MAX / 2) return refuse(h);
  if (h->limit && h->used - (old ? old->size : 0) + size > h->limit) return refuse(h);
  if (old) unlink_block(h, old);
  heap_block* grown = allocator_resize(h->allocator, old, sizeof(heap_block) + size);
  if (!grown) {
    if (old) link_block(h, old);
    h->system_has_refused = true;
    return refuse(h);
  }
  grown->size = size;
  link_block(h, grown);
  return grown + 1;
}

void* heap_resize(heap* h, void* block, size_t size) {
  ASSERT_GUARDED(h);
  void* grown = heap_try_resize(h, block, size);
  if (!grown) heap_exhausted(h);
  return grown;
}

void* heap_zeroed(heap* h, size_t count, size_t size) {
  size_t bytes = 0;
  if (__builtin_mul_overflow(count, size, &bytes)) heap_exhausted(h);
  return memset(heap_resize(h, NULL, bytes), 0, bytes);
}

void heap_free(heap* h, void* block) {
  if (!block) return;
  heap_block* header = (heap_block*)block - 1;
  unlink_block(h, header);
  allocator_release(h->allocator, header);
}

void heap_release(heap* h) {
  for (heap_block *block = h->blocks, *next; block; block = next) {
    next = block->next;
    allocator_release(h->allocator, block);
  }
  h->blocks = NULL;
  h->used = 0;
  h->has_refused = h->system_has_refused = h->has_failed_assertion = false;
}
