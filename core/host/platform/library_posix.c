// dlopen does not look at the file if it has already loaded one by the same name. After a change of
// directory, or a rebuild, it would return the wrong code. So each version of a file gets a name of
// its own: a digest of the file's identity and one of its version are spelled out in path
// components that lead nowhere, "/" for a 0 and "/." for a 1.
//
//   plugins/libacme.so  ->  plugins//././//.[...]/.//libacme.so
//
// Unlike a temporary copy, this writes nothing, and debuggers and $ORIGIN still find the real file.
#include <dlfcn.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>

#include "core/host/platform/image_internal.h"
#include "core/host/platform/library.h"

enum { DIGEST_BITS = 40, SPELLING_SIZE = 2 * DIGEST_BITS + 1 };

typedef struct spelt_version {
  char identity[SPELLING_SIZE], contents[SPELLING_SIZE];
} spelt_version;

static void spell_digest(char* out, uint64_t digest) {
  for (int bit = 0; bit < DIGEST_BITS; bit++) out = stpcpy(out, digest >> bit & 1 ? "/." : "/");
}

static spelt_version spell(const os_library_version* version) {
  spelt_version spelt;
  spell_digest(spelt.identity, version->identity);
  spell_digest(spelt.contents, version->contents);
  return spelt;
}

void* os_library_open(const char* path, const os_library_version* version, char* cause,
                      size_t cause_size) {
  char versioned[OS_PATH_MAX + sizeof(spelt_version)];
  const char* name = path;
  if (version) {
    spelt_version spelt = spell(version);
    const char* file = strrchr(path, '/');
    (void)snprintf(versioned, sizeof versioned, "%.*s%s%s%s", (int)(file - path), path,
                   spelt.identity, spelt.contents, file);
    name = versioned;
  }
  void* handle = dlopen(name, RTLD_NOW | RTLD_LOCAL);
  if (handle) return handle;
  const char* error = dlerror();
  bool names_file = !strncmp(error, name, strlen(name));
  (void)snprintf(cause, cause_size, "%s%s", names_file ? path : "",
                 names_file ? error + strlen(name) : error);
  return NULL;
}

const void* os_library_symbol(void* handle, const char* name) { return dlsym(handle, name); }

void os_library_close(void* handle) { dlclose(handle); }

static bool is_other_version(const char* name, const void* data) {
  const spelt_version* version = data;
  const char* identity = strstr(name, version->identity);
  return identity && !strstr(identity, version->contents);
}

bool os_library_is_loaded_with_other_contents(const os_library_version* version) {
  spelt_version spelt = spell(version);
  return has_loaded_image(is_other_version, &spelt);
}

static const char inside_this_library = 0;

#ifdef __GLIBC__

// glibc keeps the name that the file was loaded by, which may be relative to a working directory
// that has since changed.
bool os_library_own_path(char path[OS_PATH_MAX]) {
  Dl_info library;
  void* handle = NULL;
  if (!dladdr1(&inside_this_library, &library, &handle, RTLD_DL_LINKMAP)) return false;
  char file[OS_PATH_MAX + NAME_MAX + 1];
  const char* slash = strrchr(library.dli_fname, '/');
  if (!slash || dlinfo(handle, RTLD_DI_ORIGIN, file)) return false;
  size_t length = strlen(file);
  (void)snprintf(file + length, sizeof file - length, "%s", slash);
  return os_real_path(file, path);
}

#else

bool os_library_own_path(char path[OS_PATH_MAX]) {
  Dl_info library;
  return dladdr(&inside_this_library, &library) && os_real_path(library.dli_fname, path);
}

#endif
