// Lists the branches into a block, and rewrites the one at its end.
#include "core/host/edit/edit.h"

void edit_list_predecessors(spvp_module* m, spvp_block block, spvp_map* scratch,
                            spvp_list* sources) {
  spvp_clear(scratch);
  spvp_foreach_branch_to (m, block, branch) {
    if (spvp_mark(m, scratch, branch)) spvp_push(m, sources, spvp_parent(m, branch));
  }
}

void edit_set_branch(spvp_module* m, spvp_block block, spvp_block target) {
  if (!edit_expect(m, block, SpvOpLabel, "spvp_set_branch")) return;
  if (spvp_is_selection_header(m, block)) spvp_remove(m, spvp_merge_inst(m, block));
  spvp_inst end = spvp_terminator(m, block);
  if (end) {
    spvp_rewrite(m, end, SpvOpBranch, 0, target);
  } else {
    spvp_emit(m, spvp_at_end(m, block), SpvOpBranch, 0, target);
  }
}

void edit_swap_targets(spvp_module* m, spvp_inst branch, spvp_inst condition) {
  if (!edit_expect(m, branch, SpvOpBranchConditional, "spvp_swap_targets")) return;
  // The two targets may be followed by their two weights.
  uint32_t words[] = {condition, spvp_operand(m, branch, 2), spvp_operand(m, branch, 1),
                      spvp_operand(m, branch, 4), spvp_operand(m, branch, 3)};
  spvp_rewrite_span(m, branch, SpvOpBranchConditional, 0,
                    spvp_span_of(words, spvp_operand_count(m, branch) == 5 ? 5 : 3));
}
