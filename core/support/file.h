// Whole files and folders. The path "-" is standard input or output. A function that fails reports
// one error that names the path, and returns false. All need a heap_guard, and leave nothing open
// when memory runs out.
#ifndef CORE_SUPPORT_FILE_H
#define CORE_SUPPORT_FILE_H

#include "core/support/arena.h"
#include "core/support/diag.h"
#include "core/support/vec.h"

// `bytes` is a block of the heap, aligned for any type, with a zero byte after the last.
typedef struct file_contents {
  char* bytes;
  size_t size;
} file_contents;

// Reads a file of at most FILE_SIZE_LIMIT bytes.
#define FILE_SIZE_LIMIT ((size_t)1 << 30)
bool file_read(heap* h, const char* path, file_contents* contents, diag_sink* sink);
bool file_read_at_most(heap* h, const char* path, size_t limit, file_contents* contents,
                       diag_sink* sink);

// Writes under a temporary name and renames, so a failure leaves what was there. A symbolic link
// is followed, and a device or a pipe is written directly. A closed pipe is an error only if the
// program ignores SIGPIPE.
bool file_write(const char* path, const void* bytes, size_t size, diag_sink* sink);

// Makes the folders that lead to `path`.
bool file_make_parents(const char* path, diag_sink* sink);

bool file_is_folder(const char* path);

typedef VEC(const char*) path_vec;

// Appends the path, relative to `folder`, of each regular file at any depth in it, sorted by bytes.
// Links to files count, and links to folders are not entered. The strings are in the arena and the
// array is on its heap.
bool file_walk(arena* a, const char* folder, path_vec* paths, diag_sink* sink);

// What stands between `prefix` and `suffix` in the names directly in `folder` that have both,
// sorted by bytes. A folder that cannot be read has none.
path_vec file_list(arena* a, const char* folder, const char* prefix, const char* suffix);

bool file_has_suffix(const char* path, const char* suffix);

#endif
