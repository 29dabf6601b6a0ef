// The shared library lies in the lib folder of its installation.
#include "core/host/api/call.h"
#include "core/host/platform/library.h"

const char* library_installation(char* path) {
  if (!os_library_own_path(path)) return NULL;
  for (int level = 0; level < 2; level++) {
    size_t length = os_folder_length(path);
    if (length) path[length - 1] = '\0';
  }
  return path;
}
