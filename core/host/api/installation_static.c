// The static library is part of someone's program, whose place says nothing of an installation.
#include "core/host/api/call.h"

// NOLINTNEXTLINE(readability-non-const-parameter): the shared library's version writes to it.
const char* library_installation(char* path) {
  (void)path;
  return NULL;
}
