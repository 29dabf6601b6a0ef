// Text as editors and shells save it: UTF-8 with or without a byte-order mark, or UTF-16 with one.
// Decoding needs a heap_guard, and is false after reporting one error.
#ifndef CORE_HOST_SUPPORT_ENCODING_H
#define CORE_HOST_SUPPORT_ENCODING_H

#include "core/host/support/file.h"

// UTF-8 with no byte-order mark.
typedef struct decoded_text {
  const char* bytes;
  size_t length;
  char* converted;  // a block to free, or NULL if `bytes` points into what was given
} decoded_text;

bool decode_text(decoded_text* out, heap* h, const void* bytes, size_t size, diag_sink* sink);

// Like file_read_at_most, for a file of text. The contents are decoded, and hold no zero byte.
bool file_read_text(heap* h, const char* path, size_t limit, file_contents* contents,
                    diag_sink* sink);

// " The text has ..." if it has what pasting from a page leaves for a plain character, or else "".
const char* lookalike_advice(const char* bytes, size_t length);

#endif
