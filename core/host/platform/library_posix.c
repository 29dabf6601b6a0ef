// dlopen does not look at the file if it has already loaded one by the same name. After a change of
// directory, or a rebuild, it would return the wrong code. So each version of a file gets a name of
// its own: a digest of the file's identity and one of its version are spelled out in path
// components that lead nowhere, "/" for a 0 and "/." for a 1.
//
//   plugins/libacme.so  ->  plugins//././//.[...]/.//libacme.so
//
// Unlike a temporary copy, this writes nothing, and debuggers and $ORIGIN still find the real file.
#include <dlfcn.h>
#include <fcntl.h>
#include <limits.h>
#include <link.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/host/platform/library.h"

enum { DIGEST_BITS = 40, SPELLING_SIZE = 2 * DIGEST_BITS + 1, MAX_SEGMENTS = 32 };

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

static int is_other_version(struct dl_phdr_info* loaded, size_t size, void* data) {
  (void)size;
  const spelt_version* version = data;
  const char* identity = strstr(loaded->dlpi_name, version->identity);
  return identity && !strstr(identity, version->contents);
}

bool os_library_is_loaded_with_other_contents(const os_library_version* version) {
  spelt_version spelt = spell(version);
  return dl_iterate_phdr(is_other_version, &spelt);
}

// dlopen maps a segment that ends past the file without complaint, and then dies on touching it.
bool os_library_is_truncated(const char* path) {
  int file = open(path, O_RDONLY | O_CLOEXEC);
  if (file < 0) return false;
  struct stat status;
  // Linkers put the table of segments right after the header.
  struct {
    ElfW(Ehdr) header;
    ElfW(Phdr) segments[MAX_SEGMENTS];
  } start = {0};
  bool is_elf = !fstat(file, &status) && read(file, &start, sizeof start) > 0 &&
                !memcmp(start.header.e_ident, ELFMAG, SELFMAG) &&
                start.header.e_phoff == sizeof start.header;
  close(file);
  for (size_t i = 0; is_elf && i < start.header.e_phnum && i < MAX_SEGMENTS; i++) {
    if (start.segments[i].p_offset + start.segments[i].p_filesz > (size_t)status.st_size)
      return true;
  }
  return false;
}

typedef struct build_search {
  uintptr_t address;
  os_bytes_visitor* visit;
  void* user;
} build_search;

static const char* start_of(const struct dl_phdr_info* loaded, const ElfW(Phdr) * segment) {
  return (const char*)(loaded->dlpi_addr + segment->p_vaddr);  // NOLINT(performance-no-int-to-ptr)
}

static size_t padded(size_t size, size_t unit) { return (size + unit - 1) / unit * unit; }

static bool visit_build_id(const build_search* s, const char* notes, const ElfW(Phdr) * segment) {
  size_t unit = segment->p_align == 8 ? 8 : 4;
  ElfW(Nhdr) note;
  for (size_t at = 0; at + sizeof note <= segment->p_memsz;) {
    memcpy(&note, notes + at, sizeof note);
    const char* owner = notes + at + sizeof note;
    size_t contents = padded(at + sizeof note + note.n_namesz, unit);
    if (contents + note.n_descsz > segment->p_memsz) return false;
    if (note.n_type == NT_GNU_BUILD_ID && note.n_namesz == 4 && !memcmp(owner, "GNU", 4)) {
      s->visit(s->user, notes + contents, note.n_descsz);
      return true;
    }
    at = padded(contents + note.n_descsz, unit);
  }
  return false;
}

static int visit_if_it_holds(struct dl_phdr_info* loaded, size_t size, void* data) {
  (void)size;
  const build_search* s = data;
  const ElfW(Phdr)* end = loaded->dlpi_phdr + loaded->dlpi_phnum;
  bool holds = false;
  for (const ElfW(Phdr)* at = loaded->dlpi_phdr; at != end; at++)
    holds |= at->p_type == PT_LOAD && s->address - (uintptr_t)start_of(loaded, at) < at->p_memsz;
  if (!holds) return 0;
  for (const ElfW(Phdr)* at = loaded->dlpi_phdr; at != end; at++) {
    if (at->p_type == PT_NOTE && visit_build_id(s, start_of(loaded, at), at)) return 1;
  }
  for (const ElfW(Phdr)* at = loaded->dlpi_phdr; at != end; at++) {
    if (at->p_type == PT_LOAD && (at->p_flags & (PF_R | PF_W)) == PF_R)
      s->visit(s->user, start_of(loaded, at), at->p_filesz);
  }
  return 1;
}

void os_library_visit_build(uintptr_t address, os_bytes_visitor* visit, void* user) {
  dl_iterate_phdr(visit_if_it_holds, &(build_search){address, visit, user});
}

bool os_library_own_path(char path[OS_PATH_MAX]) {
  static const char inside = 0;
  Dl_info library;
  void* handle = NULL;
  if (!dladdr1(&inside, &library, &handle, RTLD_DL_LINKMAP)) return false;
  // The file's name may be relative to a working directory that has since changed.
  char file[OS_PATH_MAX + NAME_MAX + 1];
  const char* slash = strrchr(library.dli_fname, '/');
  if (!slash || dlinfo(handle, RTLD_DI_ORIGIN, file)) return false;
  size_t length = strlen(file);
  (void)snprintf(file + length, sizeof file - length, "%s", slash);
  return os_real_path(file, path);
}
