// Turns each OpUnreachable in a loop into a break. The new edge never runs, but must leave every
// value after the loop dominated by its definition.
#include "plugins/tweaks/passes.h"

static bool may_take_edge(const spvp_module* m, const spvp_tree* dominators, spvp_block from,
                          spvp_block merge) {
  spvp_foreach_phi (m, merge, phi) {
    if (!spvp_may_merge(m, spvp_type_of(m, phi))) return false;
  }
  if (!spvp_subtree(dominators, from).count) return true;
  if (spvp_subtree(dominators, merge).count) {
    return spvp_tree_contains(dominators, spvp_tree_parent(dominators, merge), from);
  }
  SpvOp first = spvp_opcode(m, spvp_first(m, merge));
  return first == SpvOpReturn || first == SpvOpUnreachable;
}

static void add_phi_edges(spvp_module* m, spvp_block merge, const spvp_map* breaks) {
  spvp_list sources = {0};
  spvp_list words = {0};
  spvp_foreach_use (m, merge, use) {
    spvp_inst user = spvp_user(m, use);
    if (spvp_get(breaks, user)) spvp_push(m, &sources, spvp_parent(m, user));
  }
  spvp_foreach_phi (m, merge, phi) {
    spvp_type type = spvp_type_of(m, phi);
    spvp_inst nothing = spvp_undef(m, type);
    words.count = 0;
    spvp_push_all(m, &words, spvp_operands(m, phi, 0));
    spvp_foreach (sources, source) spvp_push_all(m, &words, SPVP_WORDS(nothing, source));
    spvp_rewrite_span(m, phi, SpvOpPhi, type, spvp_list_span(&words));
  }
}

spvp_status break_instead_of_unreachable(spvp_module* m, spvp_function function) {
  const spvp_constructs* all = spvp_get_constructs(m, function);
  const spvp_tree* dominators = spvp_get_dominators(m, function);
  spvp_map* changed = spvp_new_map(m);
  spvp_list merges = {0};
  spvp_foreach (all->nesting.preorder, block) {
    const spvp_construct* around = spvp_construct_of(all, block);
    spvp_inst end = spvp_last(m, block);
    if (spvp_opcode(m, end) != SpvOpUnreachable || !around->loop) continue;
    spvp_block merge = spvp_merge_block(m, around->loop);
    // An inner loop's merge block may just have been given its first way in.
    bool is_newly_reached = spvp_get(changed, block) && !spvp_subtree(dominators, block).count;
    spvp_block from = is_newly_reached ? around->merge_of : block;
    if (around->continuing == around->loop || !may_take_edge(m, dominators, from, merge)) {
      spvp_report(m, SPVP_WARNING, end, "This stays, as a break from here would not be valid.");
      continue;
    }
    spvp_rewrite(m, end, SpvOpBranch, 0, merge);
    spvp_mark(m, changed, end);
    if (spvp_mark(m, changed, merge)) spvp_push(m, &merges, merge);
  }
  spvp_foreach (merges, merge) add_phi_edges(m, merge, changed);
  return SPVP_OK;
}
