// Writes JSON values the same way in any locale.
#include "core/support/json.h"

#include <inttypes.h>

#include "core/support/utf8.h"

void json_string(text* out, const char* string) {
  text_add_char(out, '"');
  for (const unsigned char* at = (const unsigned char*)string; *at;) {
    size_t length = utf8_length(at);
    // With no '<', JSON can stand inside a page's script element.
    if (!length || *at < ' ' || *at == '<') {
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
