// Looks into shared objects on the systems that use ELF, which are all but Apple's.
#include "core/host/platform/image_internal.h"
#include "core/host/platform/library.h"

#ifdef __ELF__

#include <fcntl.h>
#include <link.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MAX_SEGMENTS = 32 };

typedef struct name_search {
  image_name_test* test;
  const void* data;
} name_search;

static int test_name(struct dl_phdr_info* loaded, size_t size, void* data) {
  (void)size;
  const name_search* s = data;
  return loaded->dlpi_name && s->test(loaded->dlpi_name, s->data);
}

bool has_loaded_image(image_name_test* test, const void* data) {
  return dl_iterate_phdr(test_name, &(name_search){test, data});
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

#endif
