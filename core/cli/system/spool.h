// Text that grows with a corpus. All but its end waits in a file that has no name, so it takes
// little memory and an interrupt leaves nothing behind.
#ifndef CORE_CLI_SYSTEM_SPOOL_H
#define CORE_CLI_SYSTEM_SPOOL_H

#include "core/host/platform/file.h"
#include "core/host/support/diag.h"
#include "core/host/support/text.h"

// Set `recent.heap` and zero the rest.
typedef struct spool {
  text recent;  // append here
  bool has_file;
  os_stream file;
  size_t file_size;
  bool is_full;  // the file takes no more, so the rest stays in memory
} spool;

// Moves the recent text to the file, if there is much of it.
void spool_settle(spool* s);
// Writes `head` and all the text, as file_write does.
bool spool_write(const spool* s, const char* path, const char* head, diag_sink* sink);
void spool_close(spool* s);

#endif
