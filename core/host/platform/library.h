// Loads shared objects.
#ifndef CORE_HOST_PLATFORM_LIBRARY_H
#define CORE_HOST_PLATFORM_LIBRARY_H

#include <stdint.h>

#include "core/host/platform/path.h"

// Two digests that tell one build of a shared object from another.
typedef struct os_library_version {
  uint64_t identity;  // of the file, whatever it holds
  uint64_t contents;  // of what it holds now
} os_library_version;

// Returns a handle, or NULL after writing the system's reason to `cause`. The path must name a
// folder too. Without a version, the system may return what it loaded by that path earlier.
void* os_library_open(const char* path, const os_library_version* version, char* cause,
                      size_t cause_size);
// Returns NULL if the shared object exports no such symbol.
const void* os_library_symbol(void* handle, const char* name);
void os_library_close(void* handle);

// Tells whether the same file is loaded already, from a time when it had other contents.
bool os_library_is_loaded_with_other_contents(const os_library_version* version);
// Tells whether the file ends before its code does. Loading such a file can crash the process.
bool os_library_is_truncated(const char* path);

// Calls `visit` with bytes that tell the build of the program or shared object that holds an
// address: the identifier that its linker gave it, or else all of its code and constants. It visits
// nothing if the address is in neither.
typedef void os_bytes_visitor(void* user, const void* bytes, size_t size);
void os_library_visit_build(uintptr_t address, os_bytes_visitor* visit, void* user);

// Writes the real path of the shared object that this code is part of.
bool os_library_own_path(char path[OS_PATH_MAX]);

#endif
