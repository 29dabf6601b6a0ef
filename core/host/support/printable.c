// Escapes the control characters of ASCII and of Latin-1, and those that reorder the text of a
// line.
#include "core/host/support/printable.h"

#include <stdio.h>
#include <string.h>

#include "core/host/support/utf8.h"

// U+2028 to U+202E and U+2066 to U+2069: line separators, and bidirectional overrides and isolates.
static bool reorders_text(const unsigned char* at) {
  return *at == 0xE2 && ((at[1] == 0x80 && at[2] >= 0xA8 && at[2] <= 0xAE) ||
                         (at[1] == 0x81 && at[2] >= 0xA6 && at[2] <= 0xA9));
}

size_t printable_length(const char* string, bool keeps_layout) {
  const unsigned char* at = (const unsigned char*)string;
  if (keeps_layout && (*at == '\t' || *at == '\n' || (*at == '\r' && at[1] == '\n'))) return 1;
  size_t length = utf8_length(at);
  if (!length || *at < ' ' || *at == 0x7F || (*at == 0xC2 && at[1] < 0xA0)) return 0;
  return reorders_text(at) ? 0 : length;
}

static const char* copy(char* buffer, size_t size, const char* string, bool keeps_layout) {
  size_t used = 0;
  for (const char* at = string; *at && used + PRINTABLE_GROWTH < size;) {
    size_t length = printable_length(at, keeps_layout);
    if (!length) {
      used += (size_t)snprintf(buffer + used, size - used, "\\x%02x", (unsigned char)*at++);
    } else if (*at == '\n' && at[1] && at[1] != ' ') {
      used += (size_t)snprintf(buffer + used, size - used, "%c  ", *at++);
    } else {
      memcpy(buffer + used, at, length);
      used += length;
      at += length;
    }
  }
  buffer[used] = '\0';
  return buffer;
}

const char* printable_copy(char* buffer, size_t size, const char* string) {
  return copy(buffer, size, string, false);
}

const char* printable_message(char* buffer, size_t size, const char* string) {
  return copy(buffer, size, string, true);
}
