// The routines for text that are the same on every system.
#include "core/host/platform/strings.h"

#include <string.h>

size_t os_bounded_length(const char* string, size_t limit) { return strnlen(string, limit); }

// The compiler must assume that the empty assembly reads the bytes.
void os_wipe(void* bytes, size_t size) {
  memset(bytes, 0, size);
  __asm__ volatile("" : : "r"(bytes) : "memory");
}
