// Scratch memory. It lasts until the pass's `run` or `run_function` returns; nothing is freed by
// hand. When memory runs out the host fails the pass: the containers then stop growing and stay
// safe to use, so only spvp_alloc needs a check.
#ifndef SPVPASS_CONTAINERS_H
#define SPVPASS_CONTAINERS_H

#include <spvpass/host.h>
#include <string.h>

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

// Does nothing past the end.
SPVP_INLINE void spvp_set_at(spvp_list* list, uint32_t index, uint32_t item) {
  if (index < list->count) list->items[index] = item;
}

SPVP_INLINE spvp_span spvp_list_span(const spvp_list* list) {
  return spvp_span_of(list->items, list->count);
}

SPVP_INLINE void spvp_push_all(spvp_module* m, spvp_list* list, spvp_span items) {
  spvp_foreach (items, item) spvp_push(m, list, item);
}

// Puts an item before the one at `index`, or at the end if there is none.
SPVP_INLINE void spvp_insert(spvp_module* m, spvp_list* list, uint32_t index, uint32_t item) {
  uint32_t count = list->count;
  spvp_push(m, list, item);
  if (list->count == count || index >= count) return;
  memmove(list->items + index + 1, list->items + index, (count - index) * sizeof item);
  list->items[index] = item;
}

// The items of two spans, in scratch memory. Unlike a span of operands, it outlasts edits.
SPVP_INLINE spvp_span spvp_concat(spvp_module* m, spvp_span first, spvp_span second) {
  spvp_list list = {NULL, 0, 0};
  spvp_push_all(m, &list, first);
  spvp_push_all(m, &list, second);
  return spvp_list_span(&list);
}

// One item `count` times, in scratch memory.
SPVP_INLINE spvp_span spvp_repeat_item(spvp_module* m, uint32_t item, uint32_t count) {
  spvp_list list = {NULL, 0, 0};
  spvp_foreach_index (m, count, i) spvp_push(m, &list, item);
  return spvp_list_span(&list);
}

// A growable array of any plain type. A zeroed one is empty, and appending may move its items.
//
//   SPVP_VECTOR(edge) edges = {0};
//   spvp_append(m, &edges, (edge){from, to});
//   spvp_foreach_item (edges, edge, e) visit(e->from, e->to);
//
// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types and names being declared.
#define SPVP_VECTOR(type)     \
  struct {                    \
    type* items;              \
    uint32_t count, capacity; \
  }

#define spvp_append(m, vector, ...)                                                  \
  ((vector)->count < (vector)->capacity ||                                           \
           (m)->host->grow_vector(m, (void*)&(vector)->items, &(vector)->capacity,   \
                                  sizeof *(vector)->items)                           \
       ? (void)((vector)->items[(vector)->count] = (__VA_ARGS__), (vector)->count++) \
       : (void)0)

// `item` points to each item in turn. The body may not append to the vector.
#define spvp_foreach_item(vector, type, item) \
  for (type* item = (vector).items; item && item < (vector).items + (vector).count; item++)
// NOLINTEND(bugprone-macro-parentheses)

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

// Maps any 64-bit keys to words; 0 means absent. A zeroed one is empty, and it holds memory only in
// proportion to its entries, so a pass may make many. The key may be a pair of handles, or a hash.
typedef struct spvp_small_map {
  struct spvp_small_entry* entries;
  uint32_t count, capacity;
} spvp_small_map;

SPVP_INLINE uint32_t spvp_small_get(const spvp_module* m, const spvp_small_map* map, uint64_t key) {
  return m->host->small_get(map, key);
}

// Where a key's value is kept, to read or to set. It is never NULL, and lasts until the next call.
SPVP_INLINE uint32_t* spvp_small_slot(spvp_module* m, spvp_small_map* map, uint64_t key) {
  return m->host->small_slot(m, map, key);
}

// Mixes words into a hash. Hashes may differ between releases, so let no output depend on them.
SPVP_INLINE uint64_t spvp_hash_words(const spvp_module* m, uint64_t seed, spvp_span words) {
  return m->host->hash_words(seed, words);
}

#endif
