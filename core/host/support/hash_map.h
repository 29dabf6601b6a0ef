// Hash maps to 32-bit values, where 0 means absent. They cannot be iterated, so no output can
// depend on their order. Set `heap` and zero the rest; adding needs a heap_guard.
#ifndef CORE_HOST_SUPPORT_HASH_MAP_H
#define CORE_HOST_SUPPORT_HASH_MAP_H

#include "core/host/support/heap.h"

typedef struct hash_map {
  struct heap* heap;
  struct hash_entry* entries;
  uint32_t count, capacity;
} hash_map;

// One map takes either integer keys or byte keys. A slot is valid until the next key is added.
uint32_t hash_map_get(const hash_map* map, uint64_t key);
uint32_t* hash_map_slot(hash_map* map, uint64_t key);

// The map keeps the pointer, not a copy of the bytes.
uint32_t hash_map_get_bytes(const hash_map* map, const void* key, size_t size);
uint32_t* hash_map_slot_bytes(hash_map* map, const void* key, size_t size);

void hash_map_free(hash_map* map);

#endif
