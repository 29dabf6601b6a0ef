// Applies a choice of rules to a function, in sweeps over its blocks, until none fits.
#include "plugins/control-flow/flow.h"

// Each sweep starts with every block reachable, or a stub, and every phi up to date.
static void clean_up_edges(flow* f) {
  bool has_mended = f->lost_edges && spvp_remove_unreachable(f->m, f->function, f->scratch);
  if (!has_mended && (f->lost_edges || f->stale_phis)) {
    spvp_mend_phis(f->m, f->function, f->scratch);
  }
  f->lost_edges = f->stale_phis = false;
  f->constructs = NULL;
}

static void join_blocks(flow* f) {
  spvp_foreach_block (f->m, f->function, block) {
    remove_trivial_phis(f, block);
    if (f->rules & JOIN) join_successors(f, block);
    if (f->rules & RESHAPE) canonicalize_branch(f, block);
  }
}

// Backwards, so that an inner branch is gone when the one around it has its turn.
static void flatten_branches(flow* f) {
  f->loops = NULL;
  spvp_foreach_backwards (f->m, f->function, block) flatten_branch(f, block);
}

static void fold_branches(flow* f) {
  spvp_clear(f->scratch);
  spvp_foreach_block (f->m, f->function, block) {
    if (f->lost_edges) follow_lost_edges(f, block);
    fold_branch(f, block);
    if (f->rules & RESHAPE) simplify_construct(f, block);
  }
  clean_up_edges(f);
}

static const struct {
  void (*run)(flow* f);
  uint32_t rules;  // 0 for every pass
} SWEEPS[] = {
    {join_blocks, 0},    {flatten_branches, FLATTEN}, {bypass_empty_blocks, RESHAPE},
    {clean_up_edges, 0}, {fold_branches, FOLD},
};

// Goes round the sweeps until each has found nothing since the last change.
static void sweep_until_settled(flow* f) {
  for (uint32_t i = 0, idle = 0; idle < SPVP_COUNT(SWEEPS); i = (i + 1) % SPVP_COUNT(SWEEPS)) {
    uint32_t edits = spvp_edit_count(f->m);
    if (!(SWEEPS[i].rules & ~f->rules)) SWEEPS[i].run(f);
    idle = spvp_edit_count(f->m) == edits ? idle + 1 : 0;
  }
}

spvp_status apply_rules(spvp_module* m, spvp_function function, uint32_t rules) {
  if (!spvp_next(m, spvp_entry_block(m, function))) return SPVP_OK;
  flow f = {m, function, rules, spvp_is_structured(m), spvp_new_map(m), .marks = spvp_new_map(m)};
  if (rules & FLATTEN) prepare_speculation(&f);
  spvp_remove_unreachable(m, function, f.scratch);
  do {
    sweep_until_settled(&f);
  } while (rules & RESHAPE && decide_repeated_conditions(&f));
  return SPVP_OK;
}
