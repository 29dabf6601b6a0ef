// How this system spells paths, and where they lead.
#ifndef CORE_HOST_PLATFORM_PATH_H
#define CORE_HOST_PLATFORM_PATH_H

#include <stdbool.h>
#include <stddef.h>

// The size of a buffer that holds any path that the system accepts, with its terminator.
enum { OS_PATH_MAX = 4096 };
// A chain of more symbolic links than this is taken to be a cycle.
enum { OS_MAX_LINKS = 40 };

// Returns the length of the path up to and including its last separator.
size_t os_folder_length(const char* path);
static inline const char* os_file_name(const char* path) { return path + os_folder_length(path); }

// Writes the absolute path of an existing file, with no link, "." or ".." in it.
bool os_real_path(const char* path, char real[OS_PATH_MAX]);

// Replaces the path of a symbolic link by that of its target, which need not exist. Returns 0, or
// an errno value, as it does if the path is not a link.
int os_follow_link(char path[OS_PATH_MAX]);

// Tells whether the path, read as a shell pattern, matches the name of some other file.
bool os_path_matches_other_files(const char* path);

#endif
