// What the sources behind file.h and file_identity.h share.
#ifndef CORE_HOST_SUPPORT_FILE_INTERNAL_H
#define CORE_HOST_SUPPORT_FILE_INTERNAL_H

#include <string.h>

#include "core/host/support/file.h"

static inline bool is_standard_stream(const char* path) { return !strcmp(path, "-"); }

// Reports `error`, which is an errno value, unless it is 0. True if it is 0.
bool file_conclude(diag_sink* sink, const char* action, const char* path, int error);

#endif
