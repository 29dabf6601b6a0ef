// Paths with slashes and symbolic links.
#include <errno.h>
#include <glob.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "core/host/platform/path.h"

_Static_assert(OS_PATH_MAX >= PATH_MAX, "realpath may fill a buffer of PATH_MAX bytes.");

size_t os_root_length(const char* path) { return *path == '/'; }

size_t os_folder_length(const char* path) {
  const char* slash = strrchr(path, '/');
  return slash ? (size_t)(slash + 1 - path) : 0;
}

// NOLINTBEGIN(readability-non-const-parameter)
void os_use_slashes(char* path) { (void)path; }

void os_use_native_separators(char* path) { (void)path; }

void os_fold_case(char path[OS_PATH_MAX]) { (void)path; }
// NOLINTEND(readability-non-const-parameter)

bool os_real_path(const char* path, char real[OS_PATH_MAX]) { return realpath(path, real); }

int os_follow_link(char path[OS_PATH_MAX]) {
  char target[OS_PATH_MAX];
  ssize_t length = readlink(path, target, sizeof target);
  if (length <= 0) return length ? errno : ENOENT;
  size_t kept = target[0] == '/' ? 0 : os_folder_length(path);
  if (kept + (size_t)length >= OS_PATH_MAX) return ENAMETOOLONG;
  memcpy(path + kept, target, (size_t)length);
  path[kept + (size_t)length] = '\0';
  return 0;
}

bool os_path_matches_other_files(const char* path) {
  glob_t matches = {0};
  bool has_match = !glob(path, GLOB_NOSORT, NULL, &matches) &&
                   (matches.gl_pathc > 1 || strcmp(matches.gl_pathv[0], path) != 0);
  globfree(&matches);
  return has_match;
}
