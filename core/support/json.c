// Writes JSON values the same way in any locale.
#include "core/support/json.h"

#include <inttypes.h>

// The length of the well-formed UTF-8 sequence at `s`, or 0 (Unicode, table 3-7).
static size_t sequence_length(const unsigned char* s) {
  if (s[0] < 0x80) return 1;
  if (s[0] < 0xC2 || s[0] > 0xF4) return 0;
  unsigned low = s[0] == 0xE0 ? 0xA0 : s[0] == 0xF0 ? 0x90 : 0x80;
  unsigned high = s[0] == 0xED ? 0x9F : s[0] == 0xF4 ? 0x8F : 0xBF;
  if (s[1] < low || s[1] > high) return 0;
  size_t length = s[0] < 0xE0 ? 2 : s[0] < 0xF0 ? 3 : 4;
  for (size_t i = 2; i < length; i++) {
    if ((s[i] & 0xC0) != 0x80) return 0;
  }
  return length;
}

void json_string(text* out, const char* string) {
  text_add_char(out, '"');
  for (const unsigned char* at = (const unsigned char*)string; *at;) {
    size_t length = sequence_length(at);
    if (!length || *at < ' ') {
      text_format(out, "\\u%04x", length ? *at : 0xFFFDU);
    } else {
      if (*at == '"' || *at == '\\') text_add_char(out, '\\');
      text_append(out, (const char*)at, length);
    }
    at += length ? length : 1;
  }
  text_add_char(out, '"');
}

void json_seconds(text* out, uint64_t nanoseconds) {
  text_format(out, "%" PRIu64 ".%09" PRIu64, nanoseconds / 1000000000, nanoseconds % 1000000000);
}
