// Writes JSON values the same way in any locale.
#include "core/host/support/json.h"

#include <inttypes.h>

#include "core/host/support/utf8.h"

// The character, if it is to be written by number; else 0. With no '<', JSON can stand inside a
// page's script element. YAML refuses the other ones, or takes them for line breaks.
static uint32_t escape_for(const unsigned char* at) {
  if (*at < ' ' || *at == '<' || *at == 0x7F) return *at;
  if (*at == 0xC2) return at[1] < 0xA0 ? at[1] : 0;
  if (*at >> 4 != 0xE) return 0;
  uint32_t code = (*at & 0xFU) << 12 | (at[1] & 0x3FU) << 6 | (at[2] & 0x3FU);
  return code == 0x2028 || code == 0x2029 || code == 0xFEFF || code >= 0xFFFE ? code : 0;
}

void json_string(text* out, const char* string) {
  text_add_char(out, '"');
  for (const unsigned char* at = (const unsigned char*)string; *at;) {
    size_t length = utf8_length(at);
    uint32_t escaped = length ? escape_for(at) : 0xFFFD;
    if (escaped) {
      text_format(out, "\\u%04x", escaped);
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
