// Makes folders that only their owner can enter.
#include "core/cli/system/temporary.h"

#include <string.h>

#include "core/host/platform/process/program.h"

const char* temporary_folder(arena* a, const char* parent, const char* stem, diag_sink* sink) {
  const char* place = parent && *parent ? parent : program_temporary_folder();
  char* folder = arena_format(a, "%s/%s-XXXXXX", place, stem);
  if (parent && !file_make_parents(folder, sink)) return NULL;
  int error = os_make_unique_folder(folder);
  if (!error) return folder;
  diag_error(sink, "Cannot make a folder in '%s': %s.%s", place, strerror(error),
             parent ? "" : arena_format(a, " Set %s.", program_temporary_variable));
  return NULL;
}
