// The file is written by its descriptor, as a stream's buffer would be copied into each worker.
#include "core/cli/system/spool.h"

#include <string.h>

#include "core/host/support/file_source.h"

enum { RECENT_LIMIT = 1 << 16 };

void spool_settle(spool* s) {
  if (s->recent.length < RECENT_LIMIT || s->is_full) return;
  if (!s->file) s->file = tmpfile();
  s->is_full = !s->file || file_write_all(fileno(s->file), s->recent.bytes, s->recent.length);
  if (s->is_full) return;
  s->file_size += s->recent.length;
  s->recent.length = 0;
}

bool spool_write(const spool* s, const char* path, const char* head, diag_sink* sink) {
  file_source source = {.head = head,
                        .head_size = strlen(head),
                        .middle = s->file ? fileno(s->file) : -1,
                        .middle_size = s->file_size,
                        .tail = s->recent.bytes,
                        .tail_size = s->recent.length};
  return file_write_source(path, &source, sink);
}

void spool_close(spool* s) {
  if (s->file) fclose(s->file);
  text_free(&s->recent);
  *s = (spool){.recent = s->recent};
}
