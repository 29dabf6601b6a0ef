// dlopen does not look at the file if it has already loaded one by the same name. After a change of
// directory, or a rebuild, it would return the wrong code. So each version of a file gets a name of
// its own: a digest of the file's identity and one of its version are spelled out in path
// components that lead nowhere, "/" for a 0 and "/." for a 1.
//
//   plugins/libacme.so  ->  plugins//././//.[...]/.//libacme.so
//
// Unlike a temporary copy, this writes nothing, and debuggers and $ORIGIN still find the real file.
#include "core/host/plugin/shared_object.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <link.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/host/support/digest.h"
#include "core/host/support/vec.h"

enum { DIGEST_BITS = 40, SPELLING_SIZE = 2 * DIGEST_BITS + 1 };

typedef struct file_version {
  char identity[SPELLING_SIZE];  // of the file, whatever it holds
  char contents[SPELLING_SIZE];  // of its size and the time of its last change
} file_version;

static void spell(char* out, uint64_t digest) {
  for (int bit = 0; bit < DIGEST_BITS; bit++) out = stpcpy(out, digest >> bit & 1 ? "/." : "/");
}

static bool read_version(const char* path, file_version* version) {
  struct stat status;
  if (stat(path, &status)) return false;
  *version = (file_version){0};
  spell(version->identity, digest_mix(digest_mix(0, status.st_dev), status.st_ino));
  uint64_t time = digest_mix(digest_mix(0, status.st_mtim.tv_sec), status.st_mtim.tv_nsec);
  spell(version->contents, digest_mix(time, status.st_size));
  return true;
}

static const char* name_of_version(arena* a, const char* path, const file_version* version) {
  const char* file = strrchr(path, '/');
  return arena_format(a, "%.*s%s%s%s", (int)(file - path), path, version->identity,
                      version->contents, file);
}

static int is_other_version(struct dl_phdr_info* loaded, size_t size, void* data) {
  (void)size;
  const file_version* version = data;
  const char* identity = strstr(loaded->dlpi_name, version->identity);
  return identity && !strstr(identity, version->contents);
}

// dlopen maps a segment that ends past the file without complaint, and then dies on touching it.
static bool is_truncated(const char* path) {
  int file = open(path, O_RDONLY | O_CLOEXEC);
  if (file < 0) return false;
  struct stat status;
  // Linkers put the table of segments right after the header.
  struct {
    ElfW(Ehdr) header;
    ElfW(Phdr) segments[32];
  } start = {0};
  bool is_elf = !fstat(file, &status) && read(file, &start, sizeof start) > 0 &&
                !memcmp(start.header.e_ident, ELFMAG, SELFMAG) &&
                start.header.e_phoff == sizeof start.header;
  close(file);
  for (size_t i = 0; is_elf && i < start.header.e_phnum && i < COUNT_OF(start.segments); i++) {
    if (start.segments[i].p_offset + start.segments[i].p_filesz > (size_t)status.st_size)
      return true;
  }
  return false;
}

static const char* open_as(arena* a, const char* path, const char* name, void** handle) {
  if (is_truncated(path)) return "is truncated. Build or copy it again";
  *handle = dlopen(name, RTLD_NOW | RTLD_LOCAL);
  if (*handle) return NULL;
  const char* cause = dlerror();
  bool names_file = !strncmp(cause, name, strlen(name));
  return arena_format(a, "cannot be loaded as a shared object: %s%s", names_file ? path : "",
                      names_file ? cause + strlen(name) : cause);
}

const char* shared_object_open(arena* a, const char* path, bool loads_once, void** handle) {
  file_version before, after;
  if (loads_once || !read_version(path, &before)) return open_as(a, path, path, handle);
  // The system maps a file only once, under whatever name, so the new code cannot be had.
  if (dl_iterate_phdr(is_other_version, &before)) {
    return "was changed in place while this program had it loaded. Free the pipelines that use it "
           "before you change it, or replace it with a new file, as a linker or a rename does";
  }
  const char* problem = open_as(a, path, name_of_version(a, path, &before), handle);
  if (problem || (read_version(path, &after) && !memcmp(&before, &after, sizeof before)))
    return problem;
  return "changed while it was being loaded. Load it again";
}

const void* shared_object_symbol(void* handle, const char* name) { return dlsym(handle, name); }

void shared_object_close(void* handle) { dlclose(handle); }
