// Scratch memory. It lasts until the pass's `run` or `run_function` returns; nothing is freed by
// hand. When memory runs out the host fails the pass: lists and maps then stop growing and stay
// safe to use, so only spvp_alloc needs a check.
#ifndef SPVPASS_CONTAINERS_H
#define SPVPASS_CONTAINERS_H

#include <spvpass/host.h>

// Zeroed, or NULL.
#define spvp_alloc(m, type, count) ((type*)(m)->host->alloc(m, count, sizeof(type)))

// A growable array of handles or words. A zeroed one is empty.
typedef struct spvp_list {
  uint32_t* items;
  uint32_t count, capacity;
} spvp_list;

SPVP_INLINE void spvp_push(spvp_module* m, spvp_list* list, uint32_t item) {
  if (list->count < list->capacity || m->host->grow_list(m, list)) {
    list->items[list->count++] = item;
  }
}

// 0 when the list is empty or the pass has failed, which ends a worklist loop either way.
SPVP_INLINE uint32_t spvp_pop(const spvp_module* m, spvp_list* list) {
  return list->count && !m->failed ? list->items[--list->count] : 0;
}

// 0 past the end.
SPVP_INLINE uint32_t spvp_at(const spvp_list* list, uint32_t index) {
  return index < list->count ? list->items[index] : 0;
}

SPVP_INLINE spvp_span spvp_list_span(const spvp_list* list) {
  return spvp_span_of(list->items, list->count);
}

SPVP_INLINE void spvp_push_all(spvp_module* m, spvp_list* list, spvp_span items) {
  spvp_foreach (items, item) spvp_push(m, list, item);
}

// Maps handles to words; 0 means absent. Making and clearing one take constant time, but each holds
// memory in proportion to the module: make a few, outside loops.
typedef struct spvp_map {
  uint64_t* entries;  // the generation above the value
  uint32_t size, generation;
} spvp_map;

SPVP_INLINE spvp_map* spvp_new_map(spvp_module* m) { return m->host->new_map(m); }

SPVP_INLINE void spvp_clear(spvp_map* map) { map->generation++; }

SPVP_INLINE uint32_t spvp_get(const spvp_map* map, spvp_inst key) {
  if (key >= map->size || map->entries[key] >> 32 != map->generation) return 0;
  return (uint32_t)map->entries[key];
}

SPVP_INLINE void spvp_put(spvp_module* m, spvp_map* map, spvp_inst key, uint32_t value) {
  if (key < map->size || m->host->grow_map(m, map, key)) {
    map->entries[key] = map->generation * (UINT64_C(1) << 32) | value;
  }
}

// Treats the map as a set. True if the key was not yet in it.
SPVP_INLINE bool spvp_mark(spvp_module* m, spvp_map* set, spvp_inst key) {
  if (spvp_get(set, key)) return false;
  spvp_put(m, set, key, 1);
  return !m->failed;
}

// What the map holds for a handle, or else the handle.
SPVP_INLINE spvp_inst spvp_mapped(const spvp_map* map, spvp_inst key) {
  spvp_inst value = spvp_get(map, key);
  return value ? value : key;
}

#endif
