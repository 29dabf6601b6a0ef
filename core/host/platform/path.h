// How this system spells paths, and where they lead. Paths are in UTF-8 on Windows too.
#ifndef CORE_HOST_PLATFORM_PATH_H
#define CORE_HOST_PLATFORM_PATH_H

#include <stdbool.h>
#include <stddef.h>

// OS_SEPARATORS are the characters that may stand between a folder and a name in it. A slash always
// can, so code that joins the two uses that. OS_LIST_SEPARATOR stands between the folders of a
// list.
#ifdef _WIN32
#define OS_SEPARATORS "/\\"
#define OS_LIST_SEPARATOR ";"
#define OS_LIBRARY_SUFFIX ".dll"
#define OS_PROGRAM_SUFFIX ".exe"
#else
#define OS_SEPARATORS "/"
#define OS_LIST_SEPARATOR ":"
#define OS_LIBRARY_SUFFIX ".so"
#define OS_PROGRAM_SUFFIX ""
#endif

// The size of a buffer that holds any path that the system accepts, with its terminator.
enum { OS_PATH_MAX = 4096 };
// A chain of more symbolic links than this is taken to be a cycle.
enum { OS_MAX_LINKS = 40 };

static inline bool os_is_separator(char c) {
  return c == OS_SEPARATORS[0] || c == OS_SEPARATORS[sizeof OS_SEPARATORS - 2];
}

// Returns the length of the root that starts the path, such as "/", "C:/", "C:" or
// "//server/share/". It is 0 for a path that can be put after a folder.
size_t os_root_length(const char* path);

// Returns the length of the path up to and including its last separator, or else of its root.
size_t os_folder_length(const char* path);
static inline const char* os_file_name(const char* path) { return path + os_folder_length(path); }

// These change a path in place, and do nothing on POSIX. The first two make every separator a
// slash, or the one that the system's own commands need. The third gives one spelling to names that
// the system does not tell apart.
void os_use_slashes(char* path);
void os_use_native_separators(char* path);
void os_fold_case(char path[OS_PATH_MAX]);

// Writes the absolute path of an existing file, with slashes, and with no link, "." or ".." in it.
bool os_real_path(const char* path, char real[OS_PATH_MAX]);

// Replaces the path of a symbolic link by that of its target, which need not exist. Returns 0, or
// an errno value, as it does if the path is not a link.
int os_follow_link(char path[OS_PATH_MAX]);

// Tells whether the path, read as a shell pattern, matches the name of some other file.
bool os_path_matches_other_files(const char* path);

#endif
