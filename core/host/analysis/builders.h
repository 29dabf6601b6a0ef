// How each snapshot of a function is made, from the code and from the snapshots that it is given.
// Each is one heap block. A builder may leave things in `scratch`.
#ifndef CORE_HOST_ANALYSIS_BUILDERS_H
#define CORE_HOST_ANALYSIS_BUILDERS_H

#include "core/host/analysis/analysis.h"
#include "core/host/analysis/graph.h"

// What analysis_cfg really returns: the graph by rows follows the public part.
typedef struct cfg_snapshot {
  spvp_cfg view;
  graph graph;
  uint32_t entry;   // 0 without a body
  spvp_span order;  // as in the view, by rows
} cfg_snapshot;

static inline const cfg_snapshot* cfg_snapshot_of(ir_module* ir, spvp_function function) {
  return (const cfg_snapshot*)analysis_cfg(ir, function);
}

// A zeroed block with `*memory` at the words that follow the struct.
static inline void* snapshot_new(ir_module* ir, size_t struct_size, size_t words,
                                 uint32_t** memory) {
  char* block = (char*)heap_zeroed(ir->heap, 1, struct_size + words * sizeof(uint32_t));
  *memory = (uint32_t*)(void*)(block + struct_size);
  return block;
}

void* build_cfg(ir_module* ir, spvp_function function);
void* build_dominators(ir_module* ir, const cfg_snapshot* cfg);
void* build_post_dominators(ir_module* ir, const cfg_snapshot* cfg);
void* build_guards(ir_module* ir, const cfg_snapshot* cfg, const spvp_tree* dominators);
void* build_constructs(ir_module* ir, const cfg_snapshot* cfg);
void* build_loops(ir_module* ir, const cfg_snapshot* cfg, const spvp_tree* dominators);

// NULL if the function has no such snapshot, or its control flow has changed since.
static inline const void* snapshot_if_current(const ir_function* function, spvp_analysis which) {
  const ir_cache* cache = &function->analyses[which];
  return cache->epoch >= function->cfg_epoch ? cache->snapshot : NULL;
}

// Puts a new snapshot into a cache. The stale one is kept, because a pass may still be reading it.
static inline const void* snapshot_store(ir_module* ir, ir_cache* cache, void* snapshot) {
  if (cache->snapshot) vec_push(ir->heap, &ir->retired_snapshots, cache->snapshot);
  cache->snapshot = snapshot;
  cache->epoch = ir->clock;
  return snapshot;
}

#endif
