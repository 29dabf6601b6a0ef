// Open addressing with linear probing, at most half full.
#include "core/host/support/hash_map.h"

#include <string.h>

#include "core/host/support/digest.h"

typedef struct hash_entry {
  uint64_t key;       // the integer, or the size of the bytes
  const void* bytes;  // NULL for an integer key
  uint32_t hash;      // odd; 0 marks a free entry
  uint32_t value;
} hash_entry;

static hash_entry integer_key(uint64_t key) {
  return (hash_entry){.key = key, .hash = (uint32_t)digest_mix(0, key) | 1};
}

static hash_entry bytes_key(const void* bytes, size_t size) {
  uint32_t hash = (uint32_t)digest_bytes(0, bytes, size);
  return (hash_entry){.key = size, .bytes = bytes, .hash = hash | 1};
}

static hash_entry* probe(const hash_map* map, const hash_entry* wanted) {
  for (uint32_t at = wanted->hash >> 1;; at++) {
    hash_entry* entry = &map->entries[at & (map->capacity - 1)];
    if (!entry->hash) return entry;
    if (entry->hash != wanted->hash || entry->key != wanted->key) continue;
    if (!wanted->bytes || !memcmp(entry->bytes, wanted->bytes, wanted->key)) return entry;
  }
}

static void grow(hash_map* map) {
  hash_map old = *map;
  if (old.capacity > UINT32_MAX / 2) heap_exhausted(map->heap);
  uint32_t capacity = old.capacity ? 2 * old.capacity : 32;
  map->entries = heap_zeroed(map->heap, capacity, sizeof(hash_entry));
  map->capacity = capacity;
  for (uint32_t i = 0; i < old.capacity; i++) {
    if (old.entries[i].hash) *probe(map, &old.entries[i]) = old.entries[i];
  }
  heap_free(map->heap, old.entries);
}

static uint32_t get(const hash_map* map, hash_entry wanted) {
  return map->count ? probe(map, &wanted)->value : 0;
}

static uint32_t* slot(hash_map* map, hash_entry wanted) {
  if (map->count >= map->capacity / 2) grow(map);
  hash_entry* entry = probe(map, &wanted);
  if (!entry->hash) {
    *entry = wanted;
    map->count++;
  }
  return &entry->value;
}

uint32_t hash_map_get(const hash_map* map, uint64_t key) { return get(map, integer_key(key)); }

uint32_t* hash_map_slot(hash_map* map, uint64_t key) { return slot(map, integer_key(key)); }

uint32_t hash_map_get_bytes(const hash_map* map, const void* key, size_t size) {
  return get(map, bytes_key(key, size));
}

uint32_t* hash_map_slot_bytes(hash_map* map, const void* key, size_t size) {
  return slot(map, bytes_key(key, size));
}

void hash_map_free(hash_map* map) {
  heap_free(map->heap, map->entries);
  *map = (hash_map){.heap = map->heap};
}
