// Values are copied as they are in memory. A block follows its size, and ends with a zero byte.
#include "core/host/support/archive.h"

#include <string.h>

// The size that stands for a NULL block.
#define NO_BLOCK SIZE_MAX

archive archive_writer(heap* h) { return (archive){.packed.heap = h}; }

archive archive_reader(const char* bytes, size_t size, arena* a, diag_sink* sink) {
  return (archive){
      .is_reading = true, .next = bytes, .end = bytes + size, .arena = a, .sink = sink};
}

void archive_fail(archive* ar, const char* format, ...) {
  if (ar->has_failed) return;
  ar->has_failed = true;
  va_list list;
  va_start(list, format);
  diag_vreport(ar->sink, DIAG_ERROR, (diag_place){0}, format, list);
  va_end(list);
}

// NULL if the reader has failed.
static const char* take(archive* ar, size_t size) {
  if (size > (size_t)(ar->end - ar->next)) archive_fail(ar, "The packed data ends too early.");
  if (ar->has_failed) return NULL;
  ar->next += size;
  return ar->next - size;
}

void archive_bytes(archive* ar, void* bytes, size_t size) {
  if (!size) return;
  if (!ar->is_reading) {
    text_append(&ar->packed, bytes, size);
    return;
  }
  const char* packed = take(ar, size);
  if (packed) {
    memcpy(bytes, packed, size);
  } else {
    memset(bytes, 0, size);
  }
}

void archive_block(archive* ar, const char** bytes, size_t* size) {
  size_t length = ar->is_reading || !*bytes ? NO_BLOCK : *size;
  ARCHIVE_VALUE(ar, length);
  if (ar->is_reading) {
    *bytes = length == NO_BLOCK ? NULL : take(ar, length + 1);
    *size = *bytes ? length : 0;
  } else if (*bytes) {
    text_append(&ar->packed, *bytes, length);
    text_add_char(&ar->packed, '\0');
  }
}

void archive_contents(archive* ar, file_contents* contents) {
  const char* bytes = contents->bytes;
  archive_block(ar, &bytes, &contents->size);
  if (!ar->is_reading) return;
  size_t size = contents->size + 1;
  contents->bytes = bytes ? memcpy(heap_resize(ar->arena->heap, NULL, size), bytes, size) : NULL;
}

void archive_string(archive* ar, const char** string) {
  size_t length = !ar->is_reading && *string ? strlen(*string) : 0;
  archive_block(ar, string, &length);
}

void archive_strings(archive* ar, path_vec* strings) {
  ARCHIVE_VEC(ar, strings);
  for (uint32_t i = 0; i < strings->count; i++) archive_string(ar, &strings->items[i]);
}

void* archive_array(archive* ar, const void* items, uint32_t* count, size_t item_size) {
  archive_bytes(ar, count, sizeof *count);
  return ar->is_reading ? arena_zeroed(ar->arena, *count, item_size) : (void*)items;
}
