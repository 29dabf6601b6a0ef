// A growable string on a heap. Appending needs a heap_guard.
#ifndef CORE_HOST_SUPPORT_TEXT_H
#define CORE_HOST_SUPPORT_TEXT_H

#include <stdarg.h>

#include "core/host/support/heap.h"

// Set `heap` and zero the rest.
typedef struct text {
  struct heap* heap;
  char* bytes;
  size_t length, capacity;
} text;

void text_append(text* t, const char* bytes, size_t length);
void text_add(text* t, const char* string);
void text_add_char(text* t, char c);
__attribute__((format(printf, 2, 3))) void text_format(text* t, const char* format, ...);
__attribute__((format(printf, 2, 0))) void text_vformat(text* t, const char* format, va_list list);

// The text with a terminator; valid until the next append.
const char* text_string(text* t);
void text_free(text* t);

#endif
