// Writes files so that each is either whole or as it was.
#include <errno.h>
#include <inttypes.h>
#include <stdio.h>

#include "core/host/platform/stream.h"
#include "core/host/support/file_internal.h"
#include "core/host/support/file_source.h"

enum { MAX_TEMPORARY_NAMES = 100 };

static int write_source(os_stream stream, const file_source* source) {
  int error = os_write_all(stream, source->head, source->head_size);
  char buffer[1 << 15];
  for (size_t at = 0, got = 0; !error && at < source->middle_size; at += got) {
    error = os_read_at(source->middle, at, buffer, sizeof buffer, &got);
    if (!error) error = got ? os_write_all(stream, buffer, got) : EIO;
  }
  return error ? error : os_write_all(stream, source->tail, source->tail_size);
}

static int write_and_close(os_stream stream, const file_source* source) {
  int error = write_source(stream, source), closing_error = os_close(stream);
  return error ? error : closing_error;
}

static int write_directly(const char* path, os_open_mode mode, const file_source* source) {
  os_stream stream = OS_NO_STREAM;
  int error = os_open(path, mode, &stream);
  return error ? error : write_and_close(stream, source);
}

// Unlike os_real_path, this accepts a link whose target does not exist yet.
static int follow_links(char path[OS_PATH_MAX]) {
  for (int links = 0; links < OS_MAX_LINKS; links++) {
    int error = os_follow_link(path);
    if (error) return error == ENAMETOOLONG ? error : 0;
  }
  return ELOOP;
}

typedef struct replacement {
  const char* path;
  const os_status* old;  // the file to replace, whose permissions carry over, or NULL
  const file_source* source;
} replacement;

static int write_and_rename(const void* data) {
  const replacement* r = data;
  char temporary[OS_PATH_MAX + 32];
  os_stream stream = OS_NO_STREAM;
  int error = EEXIST;
  for (int attempt = 0; error == EEXIST && attempt < MAX_TEMPORARY_NAMES; attempt++) {
    (void)snprintf(temporary, sizeof temporary, "%.*s.spvpass-%" PRIu32 "-%d",
                   (int)os_folder_length(r->path), r->path, os_process_id(), attempt);
    error = os_open(temporary, OS_OPEN_CREATE, &stream);
  }
  if (error) return error;
  if (r->old) os_set_permissions(stream, r->old->permissions);
  error = write_and_close(stream, r->source);
  if (!error) error = os_rename(temporary, r->path);
  if (error) os_remove_file(temporary);
  return error;
}

// An interrupt waits, so that it cannot leave the temporary file behind.
static int replace(const char* path, const os_status* old, const file_source* source) {
  return os_without_interrupts(write_and_rename, &(replacement){path, old, source});
}

// `old` is what os_read_entry_status says of the path.
static int write_existing(const char* path, os_status old, const file_source* source) {
  bool is_link = old.kind == OS_FILE_LINK;
  bool exists = !is_link || !os_read_status(path, &old);
  if (exists && old.kind != OS_FILE_REGULAR) return write_directly(path, OS_OPEN_WRITE, source);
  // A rename would get around the file's write protection.
  int error = exists ? os_check_writable(path) : 0;
  char target[OS_PATH_MAX];
  (void)snprintf(target, sizeof target, "%s", path);
  if (!error && is_link) error = follow_links(target);
  return error ? error : replace(target, exists ? &old : NULL, source);
}

static bool is_empty(os_stream stream) {
  os_status status;
  return !os_read_stream_status(stream, &status) && !status.size;
}

static bool names_standard_output(const char* path) {
  return is_standard_stream(path) || os_names_standard_output(path);
}

os_stream file_stream_of(const char* path) {
  if (names_standard_output(path)) return OS_STDOUT;
  os_status entry;
  return os_read_entry_status(path, &entry) ? OS_NO_STREAM : os_find_writer(path, &entry).stream;
}

bool file_is_standard_output(const char* path) { return file_stream_of(path) == OS_STDOUT; }

static bool write_path(const char* path, const file_source* source, bool is_module,
                       diag_sink* sink) {
  const char* action = "write the file";
  if (names_standard_output(path))
    return file_conclude(sink, "write", "<stdout>", write_source(OS_STDOUT, source));
  os_status entry;
  int error = os_read_entry_status(path, &entry);
  if (error)
    return file_conclude(sink, action, path, error == ENOENT ? replace(path, NULL, source) : error);
  os_writer writer = os_find_writer(path, &entry);
  if (writer.stream == OS_NO_STREAM) {
    // A path can also name a stream of another process.
    error = writer.is_named ? write_directly(path, OS_OPEN_APPEND, source)
                            : write_existing(path, entry, source);
    return file_conclude(sink, action, path, error);
  }
  if (!is_module || writer.is_named || is_empty(writer.stream))
    return file_conclude(sink, action, path, write_source(writer.stream, source));
  diag_report(sink, DIAG_ERROR, (diag_place){.file = path},
              "Cannot replace the file, because an open stream (descriptor %d) writes to it. "
              "Choose another file, or redirect the stream elsewhere.",
              writer.stream);
  return false;
}

bool file_write_source(const char* path, const file_source* source, diag_sink* sink) {
  return write_path(path, source, false, sink);
}

bool file_write(const char* path, const void* bytes, size_t size, diag_sink* sink) {
  return write_path(path, &(file_source){.head = bytes, .head_size = size}, false, sink);
}

bool file_write_module(const char* path, const void* bytes, size_t size, diag_sink* sink) {
  if (names_standard_output(path) && os_is_terminal(OS_STDOUT)) {
    diag_error(sink,
               "A binary module is not written to a terminal. Name a file with -o, or pipe "
               "the output to `spvpass dis`.");
    return false;
  }
  return write_path(path, &(file_source){.head = bytes, .head_size = size}, true, sink);
}
