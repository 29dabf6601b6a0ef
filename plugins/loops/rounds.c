// Takes a pass through the loops of a function.
#include "plugins/loops/loop.h"

static bool is_candidate(const loop* l, loop_pass pass, spvp_block block) {
  return spvp_continue_target(l->m, block) && pass.is_candidate(l, block);
}

static bool has_candidate(const loop* l, spvp_function function, loop_pass pass) {
  spvp_foreach_block (l->m, function, block) {
    if (is_candidate(l, pass, block)) return true;
  }
  return false;
}

// One snapshot serves a round, because the loops inside a replaced one are removed with it.
static bool run_round(loop* l, spvp_function function, loop_pass pass) {
  spvp_module* m = l->m;
  l->constructs = spvp_get_constructs(m, function);
  l->rows = spvp_alloc(m, loop_block, l->constructs->nesting.rows.count);
  if (!l->rows) return false;
  bool changed = false;
  spvp_foreach (l->constructs->nesting.preorder, block) {
    if (spvp_is_removed(m, block) || !is_candidate(l, pass, block)) continue;
    changed |= pass.rewrite(l, block);
  }
  return changed;
}

// Copies of trips come as long chains of small blocks.
static void join_new_blocks(spvp_module* m, spvp_function function, spvp_inst first_new) {
  spvp_foreach_block (m, function, block) {
    for (spvp_block next; (next = spvp_joinable_successor(m, block)) >= first_new;) {
      if (spvp_has_phis(m, next) || !spvp_join_blocks(m, block)) break;
    }
  }
}

void loops_rewrite(loop* l, spvp_function function, loop_pass pass) {
  spvp_module* m = l->m;
  l->values = spvp_new_map(m);
  if (!has_candidate(l, function, pass)) return;
  l->copies = spvp_new_map(m);
  l->budget = (uint64_t)spvp_get_option(m, "max-instructions")->integer;
  l->simulator = spvp_new_simulator(m);
  spvp_remove_unreachable(m, function, l->copies);
  spvp_inst first_new = m->handle_bound;
  spvp_while (m, run_round(l, function, pass)) {
    if (!spvp_remove_unreachable(m, function, l->copies)) spvp_mend_phis(m, function, l->copies);
    join_new_blocks(m, function, first_new);
    if (!has_candidate(l, function, pass)) return;
  }
}
