// Makes a folder that only its owner can enter.
#include "core/lab/temporary.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

const char* temporary_folder(arena* a, const char* parent, const char* stem, diag_sink* sink) {
  const char* place = parent ? parent : getenv("TMPDIR");
  if (!place || !*place) place = "/tmp";
  char* folder = arena_format(a, "%s/%s-XXXXXX", place, stem);
  if (parent && !file_make_parents(folder, sink)) return NULL;
  if (mkdtemp(folder)) return folder;
  diag_error(sink, "Cannot make a folder in '%s': %s.%s", place, strerror(errno),
             parent ? "" : " Set TMPDIR.");
  return NULL;
}
