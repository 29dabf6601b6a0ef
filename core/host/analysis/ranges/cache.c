// Computes ranges on demand, and keeps each until an instruction that it rests on is edited.
//
// Nothing here recurses with the input. An evaluation that needs a range which is not cached goes
// on as if nothing were known of it. Its result is thrown away, and it is repeated once the missing
// ranges are there.
#include "core/host/analysis/analysis.h"
#include "core/host/analysis/edit_log.h"
#include "core/host/analysis/ranges/finder.h"
#include "core/host/analysis/ranges/ranges.h"
#include "core/host/support/hash_map.h"

typedef enum entry_state { ENTRY_MISSING, ENTRY_IN_PROGRESS, ENTRY_KNOWN } entry_state;

// There is an entry for each instruction that has a range or that a range rests on.
typedef struct entry {
  spvp_inst inst;
  entry_state state;
  uint64_t epoch;            // when its ranges were found
  uint32_t first, lanes;     // its room in `ranges`
  uint32_t first_dependent;  // an index into `dependents`, from 1
} entry;

typedef struct dependent {
  uint32_t entry, next;
} dependent;

typedef struct range_cache {
  edit_log log;
  hash_map entry_numbers;  // by handle, from 1
  VEC(entry) entries;
  VEC(range) ranges;
  VEC(dependent) dependents;
  word_vec stack, read;
  workgroup_bounds workgroup;
} range_cache;

typedef struct query {
  range_finder finder;  // first, so that it can be cast
  range_cache* cache;
  uint64_t cfg_epoch;
  // One of these is asked for.
  spvp_inst value, at;
  spvp_block header;
  range result;
  uint64_t back_edges;
} query;

static uint32_t entry_of(ir_module* ir, range_cache* cache, spvp_inst inst) {
  uint32_t* number = hash_map_slot(&cache->entry_numbers, inst);
  if (!*number) {
    *number = cache->entries.count + 1;
    vec_push(ir->heap, &cache->entries, (entry){.inst = inst});
  }
  return *number - 1;
}

// Following edits

static void forget(ir_module* ir, range_cache* cache, spvp_inst inst) {
  uint32_t number = hash_map_get(&cache->entry_numbers, inst);
  if (number) vec_push(ir->heap, &cache->stack, number - 1);
  while (cache->stack.count) {
    entry* e = &cache->entries.items[vec_pop(&cache->stack)];
    e->state = ENTRY_MISSING;
    for (; e->first_dependent;
         e->first_dependent = cache->dependents.items[e->first_dependent - 1].next) {
      vec_push(ir->heap, &cache->stack, cache->dependents.items[e->first_dependent - 1].entry);
    }
  }
}

static range_cache* current_cache(ir_module* ir) {
  if (!ir->ranges) ir->ranges = heap_zeroed(ir->heap, 1, sizeof *ir->ranges);
  range_cache* cache = ir->ranges;
  bool can_update = edit_log_is_complete(&cache->log, ir);
  // If memory runs out before the query ends, the next one starts afresh.
  cache->log.is_set = false;
  if (can_update) {
    for (spvp_inst inst; (inst = edit_log_next(&cache->log, ir));) forget(ir, cache, inst);
    return cache;
  }
  cache->entry_numbers.heap = ir->heap;
  hash_map_free(&cache->entry_numbers);
  cache->entries.count = cache->ranges.count = cache->dependents.count = cache->stack.count = 0;
  cache->workgroup.were_sought = false;
  return cache;
}

// Finding ranges

static bool is_known(const query* q, const entry* e) {
  return e->state == ENTRY_KNOWN && e->epoch >= q->cfg_epoch;
}

static range look_up_cached(range_finder* f, component c) {
  query* q = (query*)f;
  uint32_t number = entry_of(f->ir, q->cache, c.value);
  const entry* e = &q->cache->entries.items[number];
  if (is_known(q, e)) return q->cache->ranges.items[e->first + c.lane];
  // Only code that a pass has left unfinished can make a range need itself.
  if (e->state != ENTRY_IN_PROGRESS) vec_push(f->ir->heap, &q->cache->stack, number);
  return range_any(kind_of(f->m, c.value));
}

static void keep(query* q, uint32_t number, const range* lanes, uint32_t count) {
  ir_module* ir = q->finder.ir;
  range_cache* cache = q->cache;
  spvp_foreach (cache->read, inst) {
    uint32_t source = entry_of(ir, cache, inst);
    uint32_t head = cache->entries.items[source].first_dependent;
    if (head && cache->dependents.items[head - 1].entry == number) continue;
    vec_push(ir->heap, &cache->dependents, (dependent){number, head});
    cache->entries.items[source].first_dependent = cache->dependents.count;
  }
  entry* e = &cache->entries.items[number];
  if (e->lanes < count) {
    vec_reserve(ir->heap, &cache->ranges, count);
    e->first = cache->ranges.count;
    e->lanes = count;
    cache->ranges.count += count;
  }
  memcpy(cache->ranges.items + e->first, lanes, count * sizeof *lanes);
  e->state = ENTRY_KNOWN;
  e->epoch = ir->clock;
}

// Either finds the ranges of an entry, or pushes those that must be found first.
static void attempt(query* q, uint32_t number) {
  range_finder* f = &q->finder;
  range_cache* cache = q->cache;
  spvp_inst inst = cache->entries.items[number].inst;
  spvp_block block = spvp_parent(f->m, inst);
  bool is_loop_phi = spvp_opcode(f->m, inst) == SpvOpPhi && spvp_loop_of(f->loops, block) == block;
  cache->entries.items[number].state = ENTRY_IN_PROGRESS;
  cache->read.count = 0;
  uint32_t waiting = cache->stack.count;
  range lanes[MOST_LANES];
  uint32_t count = spvp_lanes(f->m, spvp_type_of(f->m, inst));
  for (component c = {inst, 0}; c.lane < count; c.lane++) {
    lanes[c.lane] = is_loop_phi ? range_of_loop_phi(f, c) : range_of_instruction(f, c);
  }
  if (cache->stack.count == waiting) keep(q, number, lanes, count);
}

static void find_missing(query* q) {
  range_cache* cache = q->cache;
  while (cache->stack.count) {
    uint32_t number = vec_last(&cache->stack);
    if (is_known(q, &cache->entries.items[number])) {
      cache->stack.count--;
    } else {
      attempt(q, number);
    }
  }
}

// Queries

static void answer(query* q) {
  range_finder* f = &q->finder;
  if (q->header) {
    q->back_edges = most_back_edges(f, q->header);
    return;
  }
  spvp_block block = ir_block_at(f->ir, q->at);
  for (component c = {q->value, 0}; c.lane < spvp_lanes(f->m, spvp_type_of(f->m, q->value));
       c.lane++) {
    range one = block ? range_in_block(f, c, block) : range_of(f, c);
    q->result = c.lane ? range_union(q->result, one) : one;
  }
}

static void serve(void* data) {
  query* q = data;
  range_finder* f = &q->finder;
  ir_module* ir = f->ir;
  q->cache = current_cache(ir);
  spvp_function function = spvp_function_of(f->m, q->at ? q->at : q->value);
  if (function) {
    f->cfg = analysis_cfg(ir, function);
    f->dominators = analysis_dominators(ir, function);
    f->loops = analysis_loops(ir, function);
    f->guards = analysis_guards(ir, function);
    q->cfg_epoch = ir_function_of(ir, function)->cfg_epoch;
  }
  f->workgroup = &q->cache->workgroup;
  f->read = &q->cache->read;
  do {
    find_missing(q);
    q->cache->read.count = 0;
    answer(q);
  } while (q->cache->stack.count);
  q->cache->log = edit_log_now(ir);
}

static bool run_query(ir_module* ir, query* q) {
  q->finder = (range_finder){.ir = ir, .m = &ir->view, .look_up = look_up_cached};
  return !ir->view.failed && ir_guard(ir, serve, q);
}

// False if nothing is known.
static bool find_range(spvp_module* m, spvp_inst value, spvp_inst at, range* result) {
  if (value >= m->handle_bound || at >= m->handle_bound) {
    ir_fail(ir_of(m), "it asked for a range with a number that is no handle");
    return false;
  }
  if (!kind_of(m, value).width) return false;
  spvp_function home = spvp_function_of(m, value);
  spvp_function place = spvp_function_of(m, at);
  query q = {.value = value, .at = place && (!home || home == place) ? at : 0};
  if (!run_query(ir_of(m), &q)) return false;
  *result = q.result;
  return true;
}

void ranges_of_int(spvp_module* m, spvp_inst value, spvp_inst at, spvp_int_range* result) {
  range r;
  *result = find_range(m, value, at, &r) && !r.kind.is_float ? r.ints : int_any(64).ints;
}

void ranges_of_float(spvp_module* m, spvp_inst value, spvp_inst at, spvp_float_range* result) {
  range r;
  *result = find_range(m, value, at, &r) && r.kind.is_float ? r.floats : float_any(64).floats;
}

uint64_t ranges_most_back_edges(ir_module* ir, spvp_block header) {
  query q = {.at = header, .header = header};
  return run_query(ir, &q) ? q.back_edges : UINT64_MAX;
}
