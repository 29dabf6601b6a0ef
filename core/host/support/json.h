// Pieces of JSON. They append, and need a heap_guard.
#ifndef CORE_HOST_SUPPORT_JSON_H
#define CORE_HOST_SUPPORT_JSON_H

#include "core/host/support/text.h"

// A byte that is not part of valid UTF-8, as a file name may have, becomes U+FFFD.
void json_string(text* out, const char* string);
void json_seconds(text* out, uint64_t nanoseconds);

#endif
