// Chunks double in size up to a cap, so that small jobs stay small and large ones allocate seldom.
#include "core/host/support/arena.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "core/host/support/assertion.h"

typedef struct arena_chunk {
  struct arena_chunk* older;
  size_t size;
} arena_chunk;

// Under AddressSanitizer each object gets a chunk of its own, so that overruns are seen.
#ifdef __SANITIZE_ADDRESS__
enum { FIRST_CHUNK = 0, LARGEST_CHUNK = 0 };
#else
enum { FIRST_CHUNK = 8 << 10, LARGEST_CHUNK = 1 << 20 };
#endif

static bool add_chunk(arena* a, size_t needed) {
  size_t size = a->chunk ? 2 * a->chunk->size : FIRST_CHUNK;
  if (size > LARGEST_CHUNK) size = LARGEST_CHUNK;
  if (size < needed) size = needed;
  arena_chunk* chunk = heap_try_resize(a->heap, NULL, sizeof(arena_chunk) + size);
  if (!chunk) return false;
  *chunk = (arena_chunk){a->chunk, size};
  a->chunk = chunk;
  a->next = (char*)(chunk + 1);
  a->end = a->next + size;
  return true;
}

void* arena_try_alloc(arena* a, size_t size) {
  if (size > SIZE_MAX / 2) return NULL;
  size = (size + 7) & ~(size_t)7;
  if ((!a->chunk || size > (size_t)(a->end - a->next)) && !add_chunk(a, size)) return NULL;
  void* object = a->next;
  a->next += size;
  return object;
}

void* arena_alloc(arena* a, size_t count, size_t size) {
  ASSERT_GUARDED(a->heap);
  size_t bytes = 0;
  void* object = __builtin_mul_overflow(count, size, &bytes) ? NULL : arena_try_alloc(a, bytes);
  if (!object) heap_exhausted(a->heap);
  return object;
}

void* arena_zeroed(arena* a, size_t count, size_t size) {
  return memset(arena_alloc(a, count, size), 0, count * size);
}

char* arena_string(arena* a, const char* bytes, size_t length) {
  char* copy = arena_alloc(a, length + 1, 1);
  if (length) memcpy(copy, bytes, length);
  copy[length] = '\0';
  return copy;
}

char* arena_format(arena* a, const char* format, ...) {
  char first_try[256];
  va_list arguments;
  va_start(arguments, format);
  size_t size = (size_t)vsnprintf(first_try, sizeof first_try, format, arguments) + 1;
  va_end(arguments);
  char* result = arena_alloc(a, size, 1);
  if (size <= sizeof first_try) return memcpy(result, first_try, size);
  va_start(arguments, format);
  vsnprintf(result, size, format, arguments);
  va_end(arguments);
  return result;
}

void arena_rewind(arena* a, arena mark) {
  while (a->chunk != mark.chunk) {
    arena_chunk* older = a->chunk->older;
    heap_free(a->heap, a->chunk);
    a->chunk = older;
  }
  *a = mark;
}

void arena_reset(arena* a) {
  arena_chunk* kept = a->chunk;
  if (!kept) return;
  a->chunk = kept->older;
  arena_release(a);
  kept->older = NULL;
  char* start = (char*)(kept + 1);
  *a = (arena){a->heap, kept, start, start + kept->size};
}

void arena_release(arena* a) { arena_rewind(a, (arena){.heap = a->heap}); }
