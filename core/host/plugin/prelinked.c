// Matches the files of plugins against the table that tools/generate_prelinked.py writes.
#include "core/host/plugin/prelinked.h"

#include <string.h>

#include "core/host/platform/file.h"
#include "core/host/plugin/shared_object.h"

// The number changes with the layout of the table.
#define TABLE_SYMBOL "spvp_prelinked_1"

// The start of a shared object holds its build ID, which is the linker's digest of all of it.
enum { HEAD_SIZE = 1024 };

typedef struct prelinked_plugin {
  const spvp_plugin* descriptor;  // NULL ends the table
  uint64_t file_size;
  const char* head;
} prelinked_plugin;

struct prelinked_cache {
  const prelinked_plugin* plugins;
  uint32_t count;
  os_status* first_files;  // by plugin, the first file that it stood in for
};

prelinked_cache* prelinked_open(arena* a, const char* folder) {
  prelinked_cache* cache = ARENA_NEW(a, prelinked_cache, 1);
  void* handle = NULL;
  if (shared_object_open(a, arena_format(a, "%s/prelinked.cache", folder), true, &handle, NULL))
    return cache;
  cache->plugins = shared_object_symbol(handle, TABLE_SYMBOL);
  while (cache->plugins && cache->plugins[cache->count].descriptor) cache->count++;
  cache->first_files = ARENA_NEW(a, os_status, cache->count);
  return cache;
}

static bool read_head(const char* path, os_status* status, char head[HEAD_SIZE]) {
  os_stream file = OS_NO_STREAM;
  if (os_open(path, OS_OPEN_READ, &file)) return false;
  size_t got = 0;
  bool is_read = !os_read_stream_status(file, status) && status->kind == OS_FILE_REGULAR &&
                 !os_read(file, head, HEAD_SIZE, &got);
  os_close(file);
  return is_read && got == HEAD_SIZE;
}

const spvp_plugin* prelinked_find(prelinked_cache* cache, const char* path) {
  os_status file;
  char head[HEAD_SIZE];
  if (!cache->count || !read_head(path, &file, head)) return NULL;
  for (uint32_t i = 0; i < cache->count; i++) {
    const prelinked_plugin* p = &cache->plugins[i];
    if (p->file_size != file.size || memcmp(p->head, head, HEAD_SIZE) != 0) continue;
    // To the system's loader, two names of a file are one plugin, and a copy is another.
    os_status* first = &cache->first_files[i];
    if (first->kind == OS_FILE_MISSING) *first = file;
    return first->device == file.device && first->inode == file.inode ? p->descriptor : NULL;
  }
  return NULL;
}
