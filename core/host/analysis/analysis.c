// Caches the snapshots by epoch. A stale one is retired, not freed: a pass may still be reading it.
#include <string.h>

#include "core/host/analysis/builders.h"

static void retire(ir_module* ir, void* snapshot) {
  if (snapshot) vec_push(ir->heap, &ir->retired_snapshots, snapshot);
}

void analysis_free_retired(ir_module* ir) {
  while (ir->retired_snapshots.count) heap_free(ir->heap, vec_pop(&ir->retired_snapshots));
}

static void* build(ir_module* ir, spvp_analysis which, spvp_function function) {
  switch (which) {
    case SPVP_ANALYSIS_CFG:
      return build_cfg(ir, function);
    case SPVP_ANALYSIS_DOMINATORS:
      return build_dominators(ir, function);
    case SPVP_ANALYSIS_CONSTRUCTS:
      return build_constructs(ir, function);
    case SPVP_ANALYSIS_LOOPS:
      return build_loops(ir, function);
    default:
      return build_call_graph(ir);
  }
}

static ir_cache* cache_of(ir_module* ir, spvp_analysis which, spvp_function function) {
  return which == SPVP_ANALYSIS_CALL_GRAPH ? &ir->call_graph
                                           : &ir_function_of(ir, function)->analyses[which];
}

static bool is_current(ir_module* ir, spvp_analysis which, spvp_function function) {
  const ir_cache* cache = cache_of(ir, which, function);
  const ir_function* record = ir_function_of(ir, function);
  if (!cache->snapshot) return false;
  if (which == SPVP_ANALYSIS_CALL_GRAPH) return cache->epoch == ir->clock;
  return cache->epoch >= record->cfg_epoch;
}

static bool same_span(spvp_span a, spvp_span b) {
  return a.count == b.count && (!a.count || !memcmp(a.items, b.items, a.count * sizeof *a.items));
}

static bool same_snapshot(spvp_analysis which, const void* a, const void* b, spvp_block block) {
  if (which == SPVP_ANALYSIS_CFG) {
    return spvp_rank(a, block) == spvp_rank(b, block) &&
           same_span(spvp_predecessors(a, block), spvp_predecessors(b, block));
  }
  return !memcmp(spvp_construct_of(a, block), spvp_construct_of(b, block), sizeof(spvp_construct));
}

// Checked mode recomputes, after edits that claim to have left the flow alone, the two analyses
// that read the code. The others follow from them.
static void audit(ir_module* ir, spvp_function function) {
  const spvp_analysis audited[] = {SPVP_ANALYSIS_CFG, SPVP_ANALYSIS_CONSTRUCTS};
  ir_function_of(ir, function)->checked_epoch = ir->clock;
  for (size_t i = 0; i < COUNT_OF(audited); i++) {
    if (!is_current(ir, audited[i], function)) continue;
    void* fresh = build(ir, audited[i], function);
    spvp_foreach_block (&ir->view, function, block) {
      if (same_snapshot(audited[i], fresh, cache_of(ir, audited[i], function)->snapshot, block)) {
        continue;
      }
      ir_fail(ir, "a cached analysis differs from the code, which was changed behind the API");
    }
    heap_free(ir->heap, fresh);
  }
}

static bool needs_audit(ir_module* ir, spvp_function function) {
  const ir_function* record = ir_function_of(ir, function);
  return ir->checked && function && record->checked_epoch < record->body_epoch;
}

static const void* get(ir_module* ir, spvp_analysis which, spvp_function function) {
  if (is_current(ir, which, function) && !needs_audit(ir, function)) {
    return cache_of(ir, which, function)->snapshot;
  }
  arena mark = ir->scratch;
  if (needs_audit(ir, function)) audit(ir, function);
  if (!is_current(ir, which, function)) {
    void* snapshot = build(ir, which, function);
    retire(ir, cache_of(ir, which, function)->snapshot);
    *cache_of(ir, which, function) = (ir_cache){snapshot, ir->clock};
  }
  arena_rewind(&ir->scratch, mark);
  return cache_of(ir, which, function)->snapshot;
}

const spvp_cfg* analysis_cfg(ir_module* ir, spvp_function function) {
  return get(ir, SPVP_ANALYSIS_CFG, function);
}

const spvp_tree* analysis_dominators(ir_module* ir, spvp_function function) {
  return get(ir, SPVP_ANALYSIS_DOMINATORS, function);
}

const spvp_constructs* analysis_constructs(ir_module* ir, spvp_function function) {
  return get(ir, SPVP_ANALYSIS_CONSTRUCTS, function);
}

const spvp_loops* analysis_loops(ir_module* ir, spvp_function function) {
  return get(ir, SPVP_ANALYSIS_LOOPS, function);
}

const spvp_call_graph* analysis_call_graph(ir_module* ir) {
  return get(ir, SPVP_ANALYSIS_CALL_GRAPH, 0);
}

typedef struct request {
  ir_module* ir;
  spvp_analysis which;
  spvp_function function;
  const void* snapshot;
} request;

static void serve(void* data) {
  request* r = data;
  r->snapshot = get(r->ir, r->which, r->function);
}

const void* analysis_for_plugin(ir_module* ir, spvp_analysis which, spvp_function function) {
  if (which == SPVP_ANALYSIS_CALL_GRAPH) {
    function = 0;
  } else if (which > SPVP_ANALYSIS_CALL_GRAPH || function >= ir->view.handle_bound ||
             spvp_opcode(&ir->view, function) != SpvOpFunction) {
    ir_fail(ir, "it asked for the analysis of something that is no function");
  }
  if (ir->view.failed) return NULL;
  if (is_current(ir, which, function) && !ir->checked)
    return cache_of(ir, which, function)->snapshot;
  request r = {ir, which, function, NULL};
  ir_guard(ir, serve, &r);
  return r.snapshot;
}
