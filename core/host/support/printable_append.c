// This is apart from printable.c because it allocates. Diagnostics use that file, and the heap
// uses diagnostics.
#include "core/host/support/printable.h"

void printable_append(text* out, const char* string, size_t length) {
  for (const char *at = string, *end = string + length; at < end;) {
    size_t shown = printable_length(at, true);
    if (!shown) text_format(out, "\\x%02x", (unsigned char)*at++);
    text_append(out, at, shown);
    at += shown;
  }
}
