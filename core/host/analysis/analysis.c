// Caches the snapshots of each function, and rebuilds one when its control flow has changed.
#include <string.h>

#include "core/host/analysis/builders.h"

void analysis_free_retired(ir_module* ir) {
  while (ir->retired_snapshots.count) heap_free(ir->heap, vec_pop(&ir->retired_snapshots));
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

static void compare_with_fresh(ir_module* ir, spvp_analysis which, spvp_function function,
                               void* fresh) {
  const void* cached = snapshot_if_current(ir_function_of(ir, function), which);
  spvp_foreach_block (&ir->view, function, block) {
    if (same_snapshot(which, fresh, cached, block)) continue;
    ir_fail(ir, "a cached analysis differs from the code, which was changed behind the API");
  }
  heap_free(ir->heap, fresh);
}

// Checked mode recomputes, after edits that claim to have left the flow alone, the two analyses
// that read the code. The others follow from them.
static void audit(ir_module* ir, spvp_function function) {
  ir_function* record = ir_function_of(ir, function);
  record->checked_epoch = ir->clock;
  const cfg_snapshot* cfg = snapshot_if_current(record, SPVP_ANALYSIS_CFG);
  if (!cfg) return;
  arena mark = ir->scratch;
  compare_with_fresh(ir, SPVP_ANALYSIS_CFG, function, build_cfg(ir, function));
  if (snapshot_if_current(record, SPVP_ANALYSIS_CONSTRUCTS)) {
    compare_with_fresh(ir, SPVP_ANALYSIS_CONSTRUCTS, function, build_constructs(ir, cfg));
  }
  arena_rewind(&ir->scratch, mark);
}

// NULL if the snapshot has to be built.
static inline const void* look_up(ir_module* ir, spvp_analysis which, spvp_function function) {
  const ir_function* record = ir_function_of(ir, function);
  if (ir->checked && function && record->checked_epoch < record->body_epoch) audit(ir, function);
  return snapshot_if_current(record, which);
}

// Caches a snapshot, and frees what its builder put in `scratch` after `mark`.
static const void* keep(ir_module* ir, spvp_analysis which, spvp_function function, void* snapshot,
                        arena mark) {
  arena_rewind(&ir->scratch, mark);
  return snapshot_store(ir, &ir_function_of(ir, function)->analyses[which], snapshot);
}

const spvp_cfg* analysis_cfg(ir_module* ir, spvp_function function) {
  const spvp_cfg* cached = look_up(ir, SPVP_ANALYSIS_CFG, function);
  if (cached) return cached;
  arena mark = ir->scratch;
  return keep(ir, SPVP_ANALYSIS_CFG, function, build_cfg(ir, function), mark);
}

const spvp_tree* analysis_dominators(ir_module* ir, spvp_function function) {
  const spvp_tree* cached = look_up(ir, SPVP_ANALYSIS_DOMINATORS, function);
  if (cached) return cached;
  arena mark = ir->scratch;
  void* built = build_dominators(ir, cfg_snapshot_of(ir, function));
  return keep(ir, SPVP_ANALYSIS_DOMINATORS, function, built, mark);
}

const spvp_constructs* analysis_constructs(ir_module* ir, spvp_function function) {
  const spvp_constructs* cached = look_up(ir, SPVP_ANALYSIS_CONSTRUCTS, function);
  if (cached) return cached;
  arena mark = ir->scratch;
  void* built = build_constructs(ir, cfg_snapshot_of(ir, function));
  return keep(ir, SPVP_ANALYSIS_CONSTRUCTS, function, built, mark);
}

const spvp_loops* analysis_loops(ir_module* ir, spvp_function function) {
  const spvp_loops* cached = look_up(ir, SPVP_ANALYSIS_LOOPS, function);
  if (cached) return cached;
  arena mark = ir->scratch;
  const cfg_snapshot* cfg = cfg_snapshot_of(ir, function);
  void* built = build_loops(ir, cfg, analysis_dominators(ir, function));
  return keep(ir, SPVP_ANALYSIS_LOOPS, function, built, mark);
}

const spvp_tree* analysis_post_dominators(ir_module* ir, spvp_function function) {
  const spvp_tree* cached = look_up(ir, SPVP_ANALYSIS_POST_DOMINATORS, function);
  if (cached) return cached;
  arena mark = ir->scratch;
  void* built = build_post_dominators(ir, cfg_snapshot_of(ir, function));
  return keep(ir, SPVP_ANALYSIS_POST_DOMINATORS, function, built, mark);
}

const spvp_block* analysis_guards(ir_module* ir, spvp_function function) {
  const spvp_analysis which = (spvp_analysis)IR_ANALYSIS_GUARDS;
  const spvp_block* cached = look_up(ir, which, function);
  if (cached) return cached;
  arena mark = ir->scratch;
  const cfg_snapshot* cfg = cfg_snapshot_of(ir, function);
  return keep(ir, which, function, build_guards(ir, cfg, analysis_dominators(ir, function)), mark);
}

bool analysis_is_reducible(ir_module* ir, spvp_function function) {
  const spvp_cfg* cfg = analysis_cfg(ir, function);
  const spvp_tree* dominators = analysis_dominators(ir, function);
  spvp_foreach (cfg->order, from) {
    spvp_foreach_of (spvp_successors(cfg, from), to) {
      bool goes_back = spvp_rank(cfg, to) <= spvp_rank(cfg, from);
      if (goes_back && !spvp_tree_contains(dominators, to, from)) return false;
    }
  }
  return true;
}
