// Finds the open stream that writes to a file. If that file were replaced, what the stream wrote
// before would be lost, and so would all that it writes later.
#ifndef CORE_HOST_PLATFORM_STREAM_H
#define CORE_HOST_PLATFORM_STREAM_H

#include "core/host/platform/file.h"

typedef struct os_writer {
  os_stream stream;  // the stream of this process that writes to the file, or OS_NO_STREAM
  bool is_named;     // the path stands for a stream, as /dev/stderr and /proc/PID/fd/3 do
} os_writer;

// `entry` is what os_read_entry_status says of the path.
os_writer os_find_writer(const char* path, const os_status* entry);

// Tells whether the path is the system's own name for standard output.
bool os_names_standard_output(const char* path);

#endif
