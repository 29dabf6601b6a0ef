// The memory that plugins borrow.
#include <string.h>

#include "core/host/analysis/analysis.h"
#include "core/host/plugin/offered_analyses.h"
#include "core/host/plugin/state.h"
#include "core/host/support/digest.h"

static void* take(ir_module* ir, size_t count, size_t size) {
  size_t bytes = 0;
  void* memory = __builtin_mul_overflow(count, size, &bytes)
                     ? NULL
                     : arena_try_alloc(&ir->plugin_state->scratch, bytes);
  if (!memory) ir_fail_memory(ir);
  return memory;
}

void* scratch_alloc(spvp_module* m, size_t count, size_t size) {
  void* memory = take(ir_of(m), count, size);
  return memory ? memset(memory, 0, count * size) : NULL;
}

// `items` points to the vector's own pointer, whose type is not known here.
bool scratch_grow_vector(spvp_module* m, void* items, uint32_t* capacity, size_t item_size) {
  if (*capacity >> 30) ir_fail_memory(ir_of(m));
  uint32_t doubled = *capacity ? 2 * *capacity : 16;
  void* grown = m->failed ? NULL : take(ir_of(m), doubled, item_size);
  if (!grown) return false;
  void* old = NULL;
  memcpy((void*)&old, items, sizeof old);
  if (old) memcpy(grown, old, *capacity * item_size);
  memcpy(items, (void*)&grown, sizeof grown);
  *capacity = doubled;
  return true;
}

bool scratch_grow_list(spvp_module* m, spvp_list* list) {
  return scratch_grow_vector(m, (void*)&list->items, &list->capacity, sizeof *list->items);
}

// A small map is a hash table with linear probing, at most three quarters full.
struct spvp_small_entry {
  uint64_t key;
  uint32_t value;
  bool is_taken;
};

// The key's entry, or the free one where it belongs.
static struct spvp_small_entry* find_entry(const spvp_small_map* map, uint64_t key) {
  for (uint64_t at = digest_mix(0, key);; at++) {
    struct spvp_small_entry* entry = &map->entries[at & (map->capacity - 1)];
    if (!entry->is_taken || entry->key == key) return entry;
  }
}

__attribute__((noinline)) static bool grow_small_map(spvp_module* m, spvp_small_map* map) {
  if (map->capacity >> 29) ir_fail_memory(ir_of(m));
  spvp_small_map grown = {NULL, map->count, map->capacity ? 4 * map->capacity : 64};
  grown.entries = m->failed ? NULL : scratch_alloc(m, grown.capacity, sizeof *grown.entries);
  if (!grown.entries) return false;
  for (uint32_t i = 0; i < map->capacity; i++) {
    if (map->entries[i].is_taken) *find_entry(&grown, map->entries[i].key) = map->entries[i];
  }
  *map = grown;
  return true;
}

uint32_t scratch_small_get(const spvp_small_map* map, uint64_t key) {
  return map->capacity ? find_entry(map, key)->value : 0;
}

uint32_t* scratch_small_slot(spvp_module* m, spvp_small_map* map, uint64_t key) {
  if (map->count >= map->capacity / 4 * 3 && !grow_small_map(m, map)) {
    ir_of(m)->plugin_state->blank_slot = 0;
    return &ir_of(m)->plugin_state->blank_slot;
  }
  struct spvp_small_entry* entry = find_entry(map, key);
  map->count += !entry->is_taken;
  entry->key = key;
  entry->is_taken = true;
  return &entry->value;
}

spvp_list* scratch_words(spvp_module* m) {
  spvp_list* words = &ir_of(m)->plugin_state->words;
  words->count = 0;
  return words;
}

spvp_map* scratch_map(spvp_module* m) {
  plugin_state* state = ir_of(m)->plugin_state;
  if (!state->copies) state->copies = scratch_new_map(m);
  spvp_clear(state->copies);
  return state->copies;
}

spvp_map* scratch_new_map(spvp_module* m) {
  plugin_state* state = ir_of(m)->plugin_state;
  if (!*state->next_map) {
    pooled_map* added = heap_try_resize(ir_of(m)->heap, NULL, sizeof *added);
    if (!added) {
      ir_fail_memory(ir_of(m));
      return &state->blank_map;
    }
    *added = (pooled_map){0};
    *state->next_map = added;
  }
  spvp_map* map = &(*state->next_map)->map;
  state->next_map = &(*state->next_map)->next;
  // Starting afresh long before the count can wrap keeps an old entry from looking current.
  if (map->generation >> 31) map->size = map->generation = 0;
  spvp_clear(map);
  return map;
}

bool scratch_grow_map(spvp_module* m, spvp_map* map, spvp_inst key) {
  ir_module* ir = ir_of(m);
  if (key >> 30) ir_fail(ir, "it used %u, which is no handle, as the key of a map", key);
  if (m->failed) return false;
  uint32_t size = key < m->handle_bound ? m->handle_bound : key + 1;
  size += size / 4;
  uint64_t* entries = heap_try_resize(ir->heap, map->entries, size * sizeof *entries);
  if (!entries) {
    ir_fail_memory(ir);
    return false;
  }
  memset(entries + map->size, 0, (size - map->size) * sizeof *entries);
  map->entries = entries;
  map->size = size;
  return true;
}

const void* scratch_blank_analysis(spvp_module* m, spvp_analysis which) {
  static const uint32_t zeros[2];
  static const spvp_construct nowhere;
  static const spvp_live_range no_range;
  static const spvp_liveness nothing_live = {&no_range, 1};
  plugin_state* state = ir_of(m)->plugin_state;
  spvp_rows rows = {m, zeros, 1};
  spvp_span none = {zeros, 0};
  spvp_tree tree = {rows, none, zeros, zeros, zeros};
  state->blank_cfg = (spvp_cfg){rows, none, zeros, zeros, zeros, zeros, zeros};
  state->blank_constructs = (spvp_constructs){tree, tree, &nowhere};
  state->blank_loops = (spvp_loops){tree, none, zeros};
  state->blank_calls = (spvp_call_graph){rows, none, zeros, zeros, zeros};
  switch (which) {
    case SPVP_ANALYSIS_CFG:
      return &state->blank_cfg;
    case SPVP_ANALYSIS_CONSTRUCTS:
      return &state->blank_constructs;
    case SPVP_ANALYSIS_LOOPS:
      return &state->blank_loops;
    case SPVP_ANALYSIS_LIVENESS:
      return &nothing_live;
    case SPVP_ANALYSIS_CALL_GRAPH:
      return &state->blank_calls;
    default:
      return &state->blank_loops.nesting;
  }
}

void scratch_reclaim(ir_module* ir) {
  plugin_state* state = ir->plugin_state;
  arena_reset(&state->scratch);
  state->next_map = &state->maps;
  state->words = (spvp_list){0};
  state->copies = NULL;
  state->simulator = NULL;
  analysis_free_retired(ir);
  offered_free_retired(ir);
}
