// Makes a folder that only its owner can enter.
#include "core/lab/system/temporary.h"

#include <errno.h>
#include <ftw.h>
#include <stdio.h>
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

static int remove_entry(const char* path, const struct stat* status, int type, struct FTW* place) {
  (void)status;
  (void)type;
  (void)place;
  return remove(path) && errno != ENOENT;
}

// A process that is just being killed may add a last file.
void temporary_remove(const char* folder) {
  enum { ATTEMPTS = 4, OPEN_FOLDERS = 16 };
  for (int i = 0;
       i < ATTEMPTS && nftw(folder, remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS) > 0;)
    i++;
}
