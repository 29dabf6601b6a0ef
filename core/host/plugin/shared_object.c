// Decides which version of a file to load, and says why one cannot be loaded.
#include "core/host/plugin/shared_object.h"

#include "core/host/platform/file.h"
#include "core/host/platform/library.h"
#include "core/host/support/digest.h"

static bool read_version(const char* path, os_library_version* version) {
  os_status status;
  if (os_read_status(path, &status)) return false;
  *version = (os_library_version){digest_mix(digest_mix(0, status.device), status.inode),
                                  digest_mix(digest_mix(0, status.modified), status.size)};
  return true;
}

static const char* open_version(arena* a, const char* path, const os_library_version* version,
                                void** handle) {
  if (os_library_is_truncated(path)) return "is truncated. Build or copy it again";
  char cause[2 * OS_PATH_MAX];
  *handle = os_library_open(path, version, cause, sizeof cause);
  return *handle ? NULL : arena_format(a, "cannot be loaded as a shared object: %s", cause);
}

static bool read_digest(const char* path, uint64_t* digest) {
  os_stream file = OS_NO_STREAM;
  if (os_open(path, OS_OPEN_READ, &file)) return false;
  char piece[32768];
  size_t got = 0;
  int error = 0;
  while (!(error = os_read(file, piece, sizeof piece, &got)) && got)
    *digest = digest_bytes(*digest, piece, got);
  os_close(file);
  return !error;
}

const char* shared_object_open(arena* a, const char* path, bool loads_once, void** handle,
                               uint64_t* digest) {
  os_library_version before, after;
  if (loads_once || !read_version(path, &before)) return open_version(a, path, NULL, handle);
  // The system maps a file only once, under whatever name, so the new code cannot be had.
  if (os_library_is_loaded_with_other_contents(&before)) {
    return "was changed in place while this program had it loaded. Free the pipelines that use it "
           "before you change it, or replace it with a new file, as a linker or a rename does";
  }
  const char* problem = open_version(a, path, &before, handle);
  if (problem) return problem;
  bool is_same = read_digest(path, digest) && read_version(path, &after) &&
                 before.identity == after.identity && before.contents == after.contents;
  return is_same ? NULL : "changed while it was being loaded. Load it again";
}

const void* shared_object_symbol(void* handle, const char* name) {
  return os_library_symbol(handle, name);
}

void shared_object_close(void* handle) { os_library_close(handle); }
