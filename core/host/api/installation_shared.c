// The shared library lies in the lib folder of its installation.
#include <dlfcn.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "core/host/api/call.h"

const char* library_installation(char* path) {
  static const char inside = 0;
  Dl_info library;
  void* handle = NULL;
  if (!dladdr1(&inside, &library, &handle, RTLD_DL_LINKMAP)) return NULL;
  // The file's name may be relative to a working directory that has since changed.
  char file[PATH_MAX + NAME_MAX + 1];
  const char* slash = strrchr(library.dli_fname, '/');
  if (!slash || dlinfo(handle, RTLD_DI_ORIGIN, file)) return NULL;
  size_t length = strlen(file);
  snprintf(file + length, sizeof file - length, "%s", slash);
  if (!realpath(file, path)) return NULL;
  for (int level = 0; level < 2; level++) {
    char* last = strrchr(path, '/');
    if (last) *last = '\0';
  }
  return path;
}
