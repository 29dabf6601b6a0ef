// Whole files and folders. The path "-" is standard input or output. A function that fails reports
// one error that names the path, and returns false. All need a heap_guard, and leave nothing open
// when memory runs out.
#ifndef CORE_HOST_SUPPORT_FILE_H
#define CORE_HOST_SUPPORT_FILE_H

#include "core/host/platform/file.h"
#include "core/host/support/arena.h"
#include "core/host/support/diag.h"
#include "core/host/support/vec.h"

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
// is followed, and a device or a pipe is written directly. A file that an open stream writes to is
// never replaced: the bytes go to that stream. A closed pipe is an error only if the program
// ignores SIGPIPE.
bool file_write(const char* path, const void* bytes, size_t size, diag_sink* sink);
// The same for a module, which is useless after other bytes. It is an error if an open stream
// writes to the file and the file is not empty, unless the path names the stream itself. A terminal
// on standard output is refused too, as the module's strings could steer it.
bool file_write_module(const char* path, const void* bytes, size_t size, diag_sink* sink);

// Returns the open stream to which file_write would write, or OS_NO_STREAM.
os_stream file_stream_of(const char* path);
bool file_is_standard_output(const char* path);

// Makes the folders that lead to `path`.
bool file_make_parents(const char* path, diag_sink* sink);

bool file_is_folder(const char* path);

typedef VEC(const char*) path_vec;

// Appends the path, relative to `folder`, of each regular file at any depth in it, sorted by bytes.
// Links are followed, except one that leads back to a folder on its own relative path. The strings
// are in the arena and the array is on its heap.
bool file_walk(arena* a, const char* folder, path_vec* paths, diag_sink* sink);
// The same without entering the subfolder `skipped` by any name. It may be NULL.
bool file_walk_except(arena* a, const char* folder, const char* skipped, path_vec* paths,
                      diag_sink* sink);

// What stands between `prefix` and `suffix` in the names directly in `folder` that have both,
// sorted by bytes. A folder that cannot be read has none.
path_vec file_list(arena* a, const char* folder, const char* prefix, const char* suffix);

// Whether the path ends in a separator or is a root, so that it can only name a folder.
static inline bool file_is_spelt_as_folder(const char* path) {
  return *path && !*os_file_name(path);
}

// The path of `name` in `folder`, with a slash between them unless the folder needs none.
const char* file_join(arena* a, const char* folder, const char* name);

bool file_has_suffix(const char* path, const char* suffix);

#endif
