// Files as the system offers them. Each function that returns an int returns 0 for success, or else
// an errno value. core/host/support/file.h adds messages and the rules for replacing a file.
#ifndef CORE_HOST_PLATFORM_FILE_H
#define CORE_HOST_PLATFORM_FILE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "core/host/platform/path.h"

// An open file, pipe or terminal. A program that this one starts does not inherit those that are
// opened here.
typedef int os_stream;
enum { OS_NO_STREAM = -1, OS_STDIN, OS_STDOUT, OS_STDERR };

typedef enum os_file_kind {
  OS_FILE_MISSING,
  OS_FILE_REGULAR,
  OS_FILE_FOLDER,
  OS_FILE_LINK,
  OS_FILE_DEVICE,  // a terminal, or another device that takes a character at a time
  OS_FILE_OTHER,
} os_file_kind;

typedef struct os_status {
  os_file_kind kind;
  uint32_t permissions;    // these mean something only to os_set_permissions
  uint64_t device, inode;  // together they tell the file from every other
  uint64_t name_count;     // how many hard links it has
  uint64_t size;
  uint64_t modified;  // in nanoseconds
} os_status;

// These zero the status if they fail. Only the first follows a link at the end of the path.
int os_read_status(const char* path, os_status* status);
int os_read_entry_status(const char* path, os_status* status);
int os_read_stream_status(os_stream stream, os_status* status);

bool os_exists(const char* path);
// Returns 0 if this process may write to the file, or may make files in the folder.
int os_check_writable(const char* path);
bool os_is_terminal(os_stream stream);

typedef enum os_open_mode {
  OS_OPEN_READ,
  OS_OPEN_WRITE,   // the file must exist, and is not emptied
  OS_OPEN_APPEND,  // the file must exist
  OS_OPEN_CREATE,  // the file must not exist
} os_open_mode;

int os_open(const char* path, os_open_mode mode, os_stream* stream);
int os_close(os_stream stream);
// Reads up to `size` bytes, and sets `got` to their number, which is 0 at the end of the file.
int os_read(os_stream stream, void* bytes, size_t size, size_t* got);
// Does the same from an offset, and leaves the stream's own position as it is.
int os_read_at(os_stream stream, uint64_t offset, void* bytes, size_t size, size_t* got);

// Returns the system's words for an errno value, which may be in the buffer. It is thread-safe.
const char* os_describe_error(int error, char* buffer, size_t size);

// The rest changes files. libspvpass calls none of it.

// Waits until the stream has taken all of the bytes.
int os_write_all(os_stream stream, const void* bytes, size_t size);
int os_set_permissions(os_stream stream, uint32_t permissions);
// Opens a new file without a name for reading and writing. It vanishes when it is closed.
int os_open_anonymous(os_stream* stream);
// Replaces `to`, if it exists, in one step.
int os_rename(const char* from, const char* to);
int os_remove_file(const char* path);

// Calls `body` and returns its result. An interrupt that arrives meanwhile waits until it is done.
int os_without_interrupts(int (*body)(const void* data), const void* data);

// No two processes that run at the same time have the same id, so it serves to name their files.
uint32_t os_process_id(void);

#endif
