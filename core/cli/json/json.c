// Items on one line are separated by ", ", and a key from its value by ": ".
#include "core/cli/json/json.h"

#include <inttypes.h>
#include <math.h>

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

json_writer json_continue_array(text* out, bool has_items) {
  return (json_writer){.out = out, .arrays = 1, .has_items = has_items};
}

void json_new_line(json_writer* w, uint32_t indent) {
  w->breaks_line = true;
  w->indent = indent;
}

static void break_line_if_asked(json_writer* w) {
  if (w->breaks_line) text_format(w->out, "\n%*s", (int)w->indent, "");
  w->breaks_line = false;
}

void json_begin_value(json_writer* w) {
  if (w->has_items && !w->follows_key) text_add(w->out, w->breaks_line ? "," : ", ");
  break_line_if_asked(w);
  w->has_items = true;
  w->follows_key = false;
}

static void begin_container(json_writer* w, bool is_array) {
  json_begin_value(w);
  text_add_char(w->out, is_array ? '[' : '{');
  w->arrays = w->arrays << 1 | is_array;
  w->has_items = false;
}

void json_begin_object(json_writer* w) { begin_container(w, false); }

void json_begin_array(json_writer* w) { begin_container(w, true); }

void json_end(json_writer* w) {
  break_line_if_asked(w);
  text_add_char(w->out, w->arrays & 1 ? ']' : '}');
  w->arrays >>= 1;
  w->has_items = true;
}

json_writer* json_key(json_writer* w, const char* key) {
  json_text(w, key);
  text_add(w->out, ": ");
  w->follows_key = true;
  return w;
}

void json_text(json_writer* w, const char* string) {
  json_begin_value(w);
  json_string(w->out, string);
}

void json_bool(json_writer* w, bool value) {
  json_begin_value(w);
  text_add(w->out, value ? "true" : "false");
}

void json_integer(json_writer* w, int64_t value) {
  json_begin_value(w);
  text_format(w->out, "%" PRId64, value);
}

void json_number(json_writer* w, double value) {
  json_begin_value(w);
  if (!isfinite(value)) {
    text_add(w->out, "null");
  } else if (value == floor(value) && fabs(value) < 1e15) {
    text_format(w->out, "%" PRId64, (int64_t)value);
  } else {
    text_format(w->out, "%.12g", value);
  }
}

void json_seconds(json_writer* w, uint64_t nanoseconds) {
  json_begin_value(w);
  text_format(w->out, "%" PRIu64 ".%09" PRIu64, nanoseconds / 1000000000, nanoseconds % 1000000000);
}
