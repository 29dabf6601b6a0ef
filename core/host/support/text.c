// The buffer always has room for a terminator, which text_string writes on request.
#include "core/host/support/text.h"

#include <stdio.h>
#include <string.h>

static char* make_room(text* t, size_t extra) {
  if (t->length + extra >= t->capacity) {
    size_t capacity = 2 * t->capacity + extra + 128;
    t->bytes = heap_resize(t->heap, t->bytes, capacity);
    t->capacity = capacity;
  }
  return t->bytes + t->length;
}

void text_append(text* t, const char* bytes, size_t length) {
  if (!length) return;
  memcpy(make_room(t, length), bytes, length);
  t->length += length;
}

void text_add(text* t, const char* string) { text_append(t, string, strlen(string)); }

void text_add_char(text* t, char c) {
  *make_room(t, 1) = c;
  t->length++;
}

void text_vformat(text* t, const char* format, va_list list) {
  va_list measured;
  va_copy(measured, list);
  size_t length = (size_t)vsnprintf(NULL, 0, format, measured);
  va_end(measured);
  vsnprintf(make_room(t, length), length + 1, format, list);
  t->length += length;
}

void text_format(text* t, const char* format, ...) {
  va_list list;
  va_start(list, format);
  text_vformat(t, format, list);
  va_end(list);
}

const char* text_string(text* t) {
  if (!t->bytes) return "";
  t->bytes[t->length] = '\0';
  return t->bytes;
}

void text_free(text* t) {
  heap_free(t->heap, t->bytes);
  *t = (text){.heap = t->heap};
}
