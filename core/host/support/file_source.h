// Writing a file that is too big to hold in memory.
#ifndef CORE_HOST_SUPPORT_FILE_SOURCE_H
#define CORE_HOST_SUPPORT_FILE_SOURCE_H

#include "core/host/support/file.h"

// Three pieces in turn, any of which may be empty.
typedef struct file_source {
  const char* head;
  size_t head_size;
  os_stream middle;  // an open file, read from its start
  size_t middle_size;
  const char* tail;
  size_t tail_size;
} file_source;

// As file_write.
bool file_write_source(const char* path, const file_source* source, diag_sink* sink);

#define file_write_all os_write_all

#endif
