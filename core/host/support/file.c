// Reads files and makes folders. While a descriptor is open only allocations that return on failure
// are made, so that running out of memory cannot leak it.
#include "core/host/support/file.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/host/support/file_internal.h"

bool file_conclude(diag_sink* sink, const char* action, const char* path, int error) {
  char buffer[128];
  if (error) {
    diag_report(sink, DIAG_ERROR, (diag_place){.file = path}, "Cannot %s: %s.", action,
                strerror_r(error, buffer, sizeof buffer));
  }
  return !error;
}

static int read_all(heap* h, int descriptor, size_t limit, file_contents* contents) {
  struct stat status;
  if (fstat(descriptor, &status)) return errno;
  size_t expected = S_ISREG(status.st_mode) ? (size_t)status.st_size : 0;
  if (expected > limit) return EFBIG;
  for (size_t capacity = 0;;) {
    if (contents->size > limit) return EFBIG;
    if (contents->size == capacity) {
      capacity = capacity || !expected ? 2 * capacity + 65536 : expected + 1;
      if (capacity > limit) capacity = limit + 1;
      char* grown = heap_try_resize(h, contents->bytes, capacity);
      if (!grown) return ENOMEM;
      contents->bytes = grown;
    }
    ssize_t got = read(descriptor, contents->bytes + contents->size, capacity - contents->size);
    if (got < 0 && errno != EINTR) return errno;
    if (got > 0) contents->size += (size_t)got;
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
  int descriptor = standard ? STDIN_FILENO : open(path, O_RDONLY | O_CLOEXEC);
  int error = descriptor < 0 ? errno : read_all(h, descriptor, limit, contents);
  if (descriptor >= 0 && !standard) close(descriptor);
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
  struct stat status;
  return !is_standard_stream(path) && !stat(path, &status) && S_ISDIR(status.st_mode);
}

bool file_make_parents(const char* path, diag_sink* sink) {
  char folder[PATH_MAX];
  size_t length = folder_length(path);
  if (length >= sizeof folder) return file_conclude(sink, "make its folder", path, ENAMETOOLONG);
  memcpy(folder, path, length);
  folder[length] = '\0';
  if (!length || file_is_folder(folder)) return true;
  for (char* slash = strchr(folder + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
    *slash = '\0';
    int error = mkdir(folder, 0777) ? errno : 0;
    if (error && !file_is_folder(folder))
      return file_conclude(sink, "make the folder", folder, error);
    *slash = '/';
  }
  return true;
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
