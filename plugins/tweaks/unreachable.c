// Turns each OpUnreachable in a loop into a break. The new edge never runs, but must leave every
// value after the loop dominated by its definition.
#include "plugins/tweaks/passes.h"

static bool may_take_edge(const spvp_module* m, const spvp_tree* dominators, spvp_block from,
                          spvp_block merge) {
  spvp_foreach_phi (m, merge, phi) {
    if (!spvp_may_pass_phi(m, phi)) return false;
  }
  if (!spvp_subtree(dominators, from).count) return true;
  if (spvp_subtree(dominators, merge).count) {
    return spvp_tree_contains(dominators, spvp_tree_parent(dominators, merge), from);
  }
  SpvOp first = spvp_opcode(m, spvp_first(m, merge));
  return first == SpvOpReturn || first == SpvOpUnreachable;
}

spvp_status break_instead_of_unreachable(spvp_module* m, spvp_function function) {
  const spvp_constructs* all = spvp_get_constructs(m, function);
  const spvp_tree* dominators = spvp_get_dominators(m, function);
  // The new predecessors of each block, by its row. Phis are extended once for all of them.
  spvp_list* sources = spvp_alloc(m, spvp_list, all->nesting.rows.count);
  if (!sources) return SPVP_FAILED;
  spvp_foreach (all->nesting.preorder, block) {
    const spvp_construct* around = spvp_construct_of(all, block);
    spvp_inst end = spvp_last(m, block);
    if (spvp_opcode(m, end) != SpvOpUnreachable || !around->loop) continue;
    spvp_block merge = spvp_merge_block(m, around->loop);
    // An inner loop's merge block may just have been given its first way in.
    bool is_newly_reached = sources[spvp_row(&all->nesting.rows, block)].count &&
                            !spvp_subtree(dominators, block).count;
    spvp_block from = is_newly_reached ? around->merge_of : block;
    if (around->continuing == around->loop || !may_take_edge(m, dominators, from, merge)) {
      spvp_report(m, SPVP_WARNING, end, "This stays, as a break from here would not be valid.");
      continue;
    }
    spvp_set_branch(m, block, merge);
    spvp_push(m, &sources[spvp_row(&all->nesting.rows, merge)], block);
  }
  spvp_foreach (all->nesting.preorder, merge) {
    spvp_add_edges(m, spvp_list_span(&sources[spvp_row(&all->nesting.rows, merge)]), merge, NULL);
  }
  return SPVP_OK;
}
