// The file is opened only once there is enough text to need it.
#include "core/cli/system/spool.h"

#include <string.h>

#include "core/host/support/file_source.h"

enum { RECENT_LIMIT = 1 << 16 };

void spool_settle(spool* s) {
  if (s->recent.length < RECENT_LIMIT || s->is_full) return;
  if (!s->has_file) s->has_file = !os_open_anonymous(&s->file);
  s->is_full = !s->has_file || os_write_all(s->file, s->recent.bytes, s->recent.length);
  if (s->is_full) return;
  s->file_size += s->recent.length;
  s->recent.length = 0;
}

bool spool_write(const spool* s, const char* path, const char* head, diag_sink* sink) {
  file_source source = {.head = head,
                        .head_size = strlen(head),
                        .middle = s->file,
                        .middle_size = s->file_size,
                        .tail = s->recent.bytes,
                        .tail_size = s->recent.length};
  return file_write_source(path, &source, sink);
}

void spool_close(spool* s) {
  if (s->has_file) os_close(s->file);
  text_free(&s->recent);
  *s = (spool){.recent = s->recent};
}
