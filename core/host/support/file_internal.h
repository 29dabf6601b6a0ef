// What the sources behind file.h and file_identity.h share.
#ifndef CORE_HOST_SUPPORT_FILE_INTERNAL_H
#define CORE_HOST_SUPPORT_FILE_INTERNAL_H

#include <limits.h>
#include <string.h>
#include <sys/stat.h>

#include "core/host/support/file.h"

enum { FILE_MAX_LINKS = 40 };

static inline bool is_standard_stream(const char* path) { return !strcmp(path, "-"); }

// The length of the path up to and including its last slash.
static inline size_t folder_length(const char* path) {
  const char* slash = strrchr(path, '/');
  return slash ? (size_t)(slash + 1 - path) : 0;
}

// Reports `error`, which is an errno value, unless it is 0. True if it is 0.
bool file_conclude(diag_sink* sink, const char* action, const char* path, int error);

// Replaces the path of a symbolic link by that of its target, which need not exist. False if the
// path is not a link.
bool file_follow_link(char path[PATH_MAX]);

// How a path to write relates to the streams that are open.
typedef struct file_stream {
  int descriptor;  // the stream of this process that writes to the file, or -1
  bool is_named;   // the path stands for a stream, as /dev/stderr and /proc/PID/fd/3 do
} file_stream;

// `entry` is what lstat says of the path.
file_stream file_find_stream(const char* path, const struct stat* entry);

#endif
