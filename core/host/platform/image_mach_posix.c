// Looks into shared objects on Apple's systems, which use Mach-O.
#include "core/host/platform/image_internal.h"
#include "core/host/platform/library.h"

#ifdef __APPLE__

#include <dlfcn.h>
#include <mach-o/dyld.h>
#include <mach-o/loader.h>

bool has_loaded_image(image_name_test* test, const void* data) {
  const char* name = NULL;
  for (uint32_t i = 0; (name = _dyld_get_image_name(i)); i++) {
    if (test(name, data)) return true;
  }
  return false;
}

// Apple's loader checks the size of a file itself.
bool os_library_is_truncated(const char* path) {
  (void)path;
  return false;
}

// The linker gives every image a UUID, which it computes from the contents.
void os_library_visit_build(uintptr_t address, os_bytes_visitor* visit, void* user) {
  Dl_info image;
  if (!dladdr((const void*)address, &image)) return;
  const struct mach_header_64* header = image.dli_fbase;
  const struct load_command* command = (const struct load_command*)(header + 1);
  for (uint32_t i = 0; i < header->ncmds; i++) {
    if (command->cmd == LC_UUID) visit(user, command, command->cmdsize);
    command = (const struct load_command*)((const char*)command + command->cmdsize);
  }
}

#endif
