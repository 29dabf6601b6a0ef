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
  bool changed = false;
  spvp_foreach (l->constructs->nesting.preorder, block) {
    if (m->failed || spvp_is_removed(m, block) || !is_candidate(l, pass, block)) continue;
    changed |= pass.rewrite(l, block);
  }
  return changed;
}

// The block that this one alone leads to, if the two can be one.
static spvp_block sequel_of(const spvp_module* m, spvp_block block) {
  spvp_inst end = spvp_last(m, block);
  if (spvp_opcode(m, end) != SpvOpBranch || spvp_merge_inst(m, block)) return 0;
  spvp_block next = spvp_operand(m, end, 0);
  spvp_foreach_use (m, next, use) {
    if (spvp_user(m, use) != end && spvp_opcode(m, spvp_user(m, use)) != SpvOpPhi) return 0;
  }
  return spvp_opcode(m, spvp_first(m, next)) == SpvOpPhi ? 0 : next;
}

// Copies of trips come as long chains of small blocks.
static void join_new_blocks(spvp_module* m, spvp_function function, spvp_inst first_new) {
  spvp_foreach_block (m, function, block) {
    for (spvp_block next; !m->failed && (next = sequel_of(m, block)) >= first_new;) {
      spvp_remove(m, spvp_last(m, block));
      spvp_move_tail(m, spvp_first(m, next), spvp_at_end(m, block));
      spvp_rename_predecessor(m, next, block);
      spvp_remove(m, next);
    }
  }
}

void loops_rewrite(loop* l, spvp_function function, loop_pass pass) {
  spvp_module* m = l->m;
  l->values = spvp_new_map(m);
  if (!has_candidate(l, function, pass)) return;
  l->copies = spvp_new_map(m);
  l->simulator = spvp_new_simulator(m);
  spvp_remove_unreachable(m, function, l->copies);
  spvp_inst first_new = m->handle_bound;
  while (run_round(l, function, pass)) {
    if (!spvp_remove_unreachable(m, function, l->copies)) spvp_mend_phis(m, function, l->copies);
    join_new_blocks(m, function, first_new);
    if (!has_candidate(l, function, pass)) return;
  }
}
