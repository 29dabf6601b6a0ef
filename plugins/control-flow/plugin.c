// The control-flow passes. Each is a choice of rules, which run in rounds until none applies.
#include "plugins/control-flow/flow.h"

enum { FOLD = 1 << 0, JOIN = 1 << 1 };

static void clear_up(flow* f) {
  if (!spvp_remove_unreachable(f->m, f->function, f->scratch) && f->lost_edges) {
    spvp_mend_phis(f->m, f->function, f->scratch);
  }
  f->lost_edges = false;
  f->constructs = NULL;
}

static spvp_status apply(spvp_module* m, spvp_function function, uint32_t rules) {
  if (!spvp_next(m, spvp_entry_block(m, function))) return SPVP_OK;
  flow f = {m, function, spvp_is_structured(m), .scratch = spvp_new_map(m)};
  clear_up(&f);
  do {
    f.changed = false;
    f.constructs = NULL;
    if (rules & FOLD) {
      spvp_foreach_block (m, function, block) fold_branch(&f, block);
    }
    if (f.lost_edges) clear_up(&f);
    spvp_foreach_block (m, function, block) {
      remove_trivial_phis(&f, block);
      if (rules & JOIN) absorb_successors(&f, block);
    }
  } while (f.changed && !m->failed);
  return SPVP_OK;
}

static spvp_status clean_up(spvp_module* m, spvp_function function) {
  return apply(m, function, 0);
}

static spvp_status eliminate_dead_branches(spvp_module* m, spvp_function function) {
  return apply(m, function, FOLD);
}

static spvp_status merge_blocks(spvp_module* m, spvp_function function) {
  return apply(m, function, JOIN);
}

static spvp_status simplify(spvp_module* m, spvp_function function) {
  return apply(m, function, FOLD | JOIN);
}

static const spvp_pass passes[] = {
    {.name = "cfg-cleanup",
     .summary = "Removes unreachable blocks, and phis that have only one value.",
     .flags = SPVP_PASS_OPTIMISES,
     .run_function = clean_up},
    {.name = "eliminate-dead-branches",
     .summary = "Folds branches and switches that can only go one way, and removes what they skip.",
     .flags = SPVP_PASS_OPTIMISES,
     .run_function = eliminate_dead_branches},
    {.name = "merge-blocks",
     .summary = "Joins each block to a successor that has no other predecessor.",
     .flags = SPVP_PASS_OPTIMISES,
     .run_function = merge_blocks},
    {.name = "simplify-cfg",
     .summary = "Applies every control-flow simplification until none is left.",
     .flags = SPVP_PASS_OPTIMISES,
     .run_function = simplify},
};

SPVP_PLUGIN(.name = "control-flow", .version = "1.0", .passes = SPVP_ARRAY(passes));
