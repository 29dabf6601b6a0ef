// Tells whether two paths lead to one file, however they are spelt and whether or not it exists.
#ifndef CORE_HOST_SUPPORT_FILE_IDENTITY_H
#define CORE_HOST_SUPPORT_FILE_IDENTITY_H

#include "core/host/platform/file.h"
#include "core/host/support/arena.h"
#include "core/host/support/hash_map.h"

// A file or folder that exists, and a digest of a path below it, which is 0 for the thing itself.
typedef struct file_key {
  uint64_t device, inode, below;
} file_key;

typedef enum file_kind { FILE_MISSING, FILE_REGULAR, FILE_FOLDER, FILE_SPECIAL } file_kind;

typedef struct file_identity {
  file_key file;  // the same for all names of a file, including its hard links
  // What writing to the path replaces. It differs between hard links, because each is replaced
  // separately.
  file_key entry;
  file_kind kind;
} file_identity;

// Follows links. A missing file is told by where writing would put it. "-" is standard input.
file_identity file_identify(const char* path);
file_identity file_identify_stream(os_stream stream);

static inline bool file_keys_equal(file_key a, file_key b) {
  return a.device == b.device && a.inode == b.inode && a.below == b.below;
}

// For a hash map by file_key, whose keys are kept in the arena. Adding needs a heap_guard.
uint32_t* file_key_slot(hash_map* map, arena* a, file_key key);
static inline uint32_t file_key_get(const hash_map* map, file_key key) {
  return hash_map_get_bytes(map, &key, sizeof key);
}

// How many of the path's components are symbolic links.
uint32_t file_count_links(const char* path);

// The path with its folder spelt without links or "..", or NULL if the folder does not exist. The
// first is absolute, and the second is relative to the working folder, or NULL if it is on another
// drive. They need a heap_guard.
const char* file_absolute_path(arena* a, const char* path);
const char* file_relative_path(arena* a, const char* path);

#endif
