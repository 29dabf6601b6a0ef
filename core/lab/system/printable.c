// Escapes the control characters of ASCII and of Latin-1.
#include "core/lab/system/printable.h"

#include <stdio.h>
#include <string.h>

#include "core/support/utf8.h"

const char* printable_copy(char* buffer, size_t size, const char* string) {
  size_t used = 0;
  for (const unsigned char* at = (const unsigned char*)string;
       *at && used + PRINTABLE_GROWTH < size;) {
    size_t length = utf8_length(at);
    if (!length || *at < ' ' || *at == 0x7F || (*at == 0xC2 && at[1] < 0xA0)) {
      used += (size_t)snprintf(buffer + used, size - used, "\\x%02x", *at++);
    } else {
      memcpy(buffer + used, at, length);
      used += length;
      at += length;
    }
  }
  buffer[used] = '\0';
  return buffer;
}
