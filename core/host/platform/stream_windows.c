// A Windows shell can redirect only standard output and standard error, and no path names them.
#include "core/host/platform/stream.h"

os_writer os_find_writer(const char* path, const os_status* entry) {
  os_status file = *entry;
  if (file.kind == OS_FILE_LINK) os_read_status(path, &file);
  for (os_stream stream = OS_STDOUT; file.kind == OS_FILE_REGULAR && stream <= OS_STDERR;
       stream++) {
    os_status status;
    if (!os_read_stream_status(stream, &status) && status.device == file.device &&
        status.inode == file.inode)
      return (os_writer){stream, false};
  }
  return (os_writer){OS_NO_STREAM, false};
}

bool os_names_standard_output(const char* path) {
  (void)path;
  return false;
}
