// A bump allocator over a heap, for many small objects that die together.
#ifndef CORE_HOST_SUPPORT_ARENA_H
#define CORE_HOST_SUPPORT_ARENA_H

#include "core/host/support/heap.h"

// Set `heap` and zero the rest. A copy of an arena is a mark for arena_rewind.
typedef struct arena {
  struct heap* heap;
  struct arena_chunk* chunk;
  char *next, *end;
} arena;

// Uninitialised and 8-byte aligned; NULL when memory is exhausted.
void* arena_try_alloc(arena* a, size_t size);

// These never return NULL, and need a heap_guard.
void* arena_alloc(arena* a, size_t count, size_t size);
void* arena_zeroed(arena* a, size_t count, size_t size);
char* arena_string(arena* a, const char* bytes, size_t length);
__attribute__((format(printf, 2, 3))) char* arena_format(arena* a, const char* format, ...);

#define ARENA_NEW(a, type, count) ((type*)arena_zeroed(a, count, sizeof(type)))
#define ARENA_RAW(a, type, count) ((type*)arena_alloc(a, count, sizeof(type)))

// Frees what was allocated since `mark` was copied from the arena.
void arena_rewind(arena* a, arena mark);
// Frees every object, and keeps the newest chunk for reuse.
void arena_reset(arena* a);
void arena_release(arena* a);

#endif
