// Questions to the file system whose answers can be recorded and given again. Code that asks all
// of its questions here does the same in another process, even if a file has changed since or was a
// pipe that can be read only once.
//
// With a `log` that writes, these ask the system and append the answer. With one that reads, they
// take the next answer and touch no file. With NULL, they only ask. Each is otherwise like the
// function that it is named after.
#ifndef CORE_HOST_SUPPORT_FILE_LOG_H
#define CORE_HOST_SUPPORT_FILE_LOG_H

#include "core/host/support/archive.h"

bool logged_file_exists(archive* log, const char* path);
bool logged_file_is_folder(archive* log, const char* path);

// A log that reads must have an arena on the heap `h`.
bool logged_file_read(archive* log, heap* h, const char* path, file_contents* contents,
                      diag_sink* sink);
bool logged_file_read_text(archive* log, heap* h, const char* path, size_t limit,
                           file_contents* contents, diag_sink* sink);

// `paths` must be empty.
bool logged_file_walk(archive* log, arena* a, const char* folder, path_vec* paths, diag_sink* sink);

#endif
