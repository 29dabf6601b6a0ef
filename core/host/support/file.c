// Reads files and makes folders. While a file is open only allocations that return on failure
// are made, so that running out of memory cannot leak it.
#include "core/host/support/file.h"

#include <errno.h>

#include "core/host/platform/folder.h"
#include "core/host/support/file_internal.h"

bool file_conclude(diag_sink* sink, const char* action, const char* path, int error) {
  char buffer[128];
  if (error) {
    diag_report(sink, DIAG_ERROR, (diag_place){.file = path}, "Cannot %s: %s.", action,
                os_describe_error(error, buffer, sizeof buffer));
  }
  return !error;
}

static int read_all(heap* h, os_stream stream, size_t limit, file_contents* contents) {
  os_status status;
  int error = os_read_stream_status(stream, &status);
  if (error) return error;
  if (status.kind == OS_FILE_REGULAR && status.size > limit) return EFBIG;
  size_t expected = status.kind == OS_FILE_REGULAR ? (size_t)status.size : 0;
  for (size_t capacity = 0;;) {
    if (contents->size > limit) return EFBIG;
    if (contents->size == capacity) {
      capacity = capacity || !expected ? 2 * capacity + 65536 : expected + 1;
      if (capacity > limit) capacity = limit + 1;
      char* grown = heap_try_resize(h, contents->bytes, capacity);
      if (!grown) return ENOMEM;
      contents->bytes = grown;
    }
    size_t got = 0;
    error = os_read(stream, contents->bytes + contents->size, capacity - contents->size, &got);
    if (error) return error;
    contents->size += got;
    if (got == 0 || (expected && contents->size == expected)) break;
  }
  contents->bytes[contents->size] = '\0';
  return 0;
}

bool file_read(heap* h, const char* path, file_contents* contents, diag_sink* sink) {
  return file_read_at_most(h, path, FILE_SIZE_LIMIT, contents, sink);
}

bool file_read_at_most(heap* h, const char* path, size_t limit, file_contents* contents,
                       diag_sink* sink) {
  *contents = (file_contents){0};
  bool standard = is_standard_stream(path);
  os_stream stream = OS_STDIN;
  int error = standard ? 0 : os_open(path, OS_OPEN_READ, &stream);
  if (!error) {
    error = read_all(h, stream, limit, contents);
    if (!standard) os_close(stream);
  }
  if (error) {
    heap_free(h, contents->bytes);
    *contents = (file_contents){0};
  }
  if (standard) path = "<stdin>";
  if (error != EFBIG) return file_conclude(sink, "read the file", path, error);
  diag_report(sink, DIAG_ERROR, (diag_place){.file = path},
              "The file is larger than the limit of %zu bytes.", limit);
  return false;
}

bool file_is_folder(const char* path) {
  os_status status;
  return !is_standard_stream(path) && !os_read_status(path, &status) &&
         status.kind == OS_FILE_FOLDER;
}

bool file_make_parents(const char* path, diag_sink* sink) {
  char folder[OS_PATH_MAX];
  size_t length = os_folder_length(path);
  if (length >= sizeof folder) return file_conclude(sink, "make its folder", path, ENAMETOOLONG);
  memcpy(folder, path, length);
  folder[length] = '\0';
  if (!length || file_is_folder(folder)) return true;
  os_use_slashes(folder);
  for (char* slash = folder + os_root_length(folder); (slash = strchr(slash, '/')); slash++) {
    *slash = '\0';
    int error = os_make_folder(folder);
    if (error && !file_is_folder(folder))
      return file_conclude(sink, "make the folder", folder, error);
    *slash = '/';
  }
  return true;
}

const char* file_join(arena* a, const char* folder, const char* name) {
  return arena_format(a, "%s%s%s", folder, file_is_spelt_as_folder(folder) ? "" : "/", name);
}

// The path's letters may be in either case, as files from Windows have them. The suffix's are
// small.
bool file_has_suffix(const char* path, const char* suffix) {
  size_t length = strlen(path);
  if (length < strlen(suffix)) return false;
  for (const char* at = path + length - strlen(suffix); *at; at++, suffix++) {
    if (*at != *suffix && (*at < 'A' || *at > 'Z' || *at - 'A' + 'a' != *suffix)) return false;
  }
  return true;
}
