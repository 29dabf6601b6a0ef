// Writes JSON a value at a time, with the commas and brackets where they belong. In an object, a
// key comes before each value. Everything here appends to a text, and needs a heap_guard.
#ifndef CORE_CLI_JSON_JSON_H
#define CORE_CLI_JSON_JSON_H

#include "core/host/support/text.h"

// Set `out` and zero the rest. `out` may be changed between calls. It nests to a depth of 64.
typedef struct json_writer {
  text* out;
  uint64_t arrays;  // a bit for each open container, the innermost lowest, that is set for an array
  bool has_items;   // the innermost container has, so the next needs a comma
  bool follows_key;
  bool breaks_line;
  uint32_t indent;
} json_writer;

// A writer for more items of an array that another writer opens and closes.
json_writer json_continue_array(text* out, bool has_items);

void json_begin_object(json_writer* w);
void json_begin_array(json_writer* w);
// Ends the innermost object or array.
void json_end(json_writer* w);
// Puts the next key, item or closing bracket on a new line, after that many spaces.
void json_new_line(json_writer* w, uint32_t indent);

// Returns `w`, so that a member is one statement: json_bool(json_key(w, "changed"), true).
json_writer* json_key(json_writer* w, const char* key);

void json_text(json_writer* w, const char* string);
void json_bool(json_writer* w, bool value);
void json_integer(json_writer* w, int64_t value);
// It keeps twelve significant digits of a fraction. An infinity or a NaN is written as null.
void json_number(json_writer* w, double value);
// A number of seconds, with all nine decimals.
void json_seconds(json_writer* w, uint64_t nanoseconds);
// Makes room for a value that another writer has written, which the caller then appends to `out`.
void json_begin_value(json_writer* w);

// A string in quotes, on its own. A byte that is not part of valid UTF-8, as a file name may have,
// becomes U+FFFD.
void json_string(text* out, const char* string);

#endif
