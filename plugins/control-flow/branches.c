// Folds branches that can only go one way.
#include "plugins/control-flow/flow.h"

static spvp_block only_target(const spvp_module* m, spvp_inst branch) {
  spvp_inst selector = spvp_operand(m, branch, 0);
  if (spvp_is_scalar_constant(m, selector)) {
    return spvp_branch_target(m, branch, spvp_constant_bits(m, selector));
  }
  spvp_block target = spvp_operand(m, branch, 1);
  spvp_foreach_reference (m, branch, i) {
    if (i && spvp_operand(m, branch, i) != target) return 0;
  }
  return target;
}

bool arms_end_plainly(flow* f, spvp_block header) {
  const spvp_module* m = f->m;
  spvp_foreach_use (m, spvp_merge_block(m, header), use) {
    spvp_inst user = spvp_user(m, use);
    spvp_block from = spvp_parent(m, user);
    if (!spvp_is(m, user, SPVP_TERMINATOR) || from == header) continue;
    if (spvp_opcode(m, user) != SpvOpBranch) return false;
    // Most arms are one block, which needs no analysis to place.
    if (spvp_parent(m, sole_entrance(m, from)) == header) continue;
    if (place_of(f, from)->header != header) return false;
  }
  return true;
}

// A structured loop has to keep its back edge.
static bool would_lose_back_edge(flow* f, spvp_inst branch, spvp_block target) {
  const spvp_module* m = f->m;
  if (!f->is_structured || spvp_opcode(m, branch) != SpvOpBranchConditional) return false;
  spvp_block other = spvp_operand(m, branch, spvp_operand(m, branch, 1) == target ? 2 : 1);
  return other != target && spvp_continue_target(m, other) &&
         place_of(f, spvp_parent(m, branch))->continuing == other;
}

void fold_branch(flow* f, spvp_block block) {
  spvp_module* m = f->m;
  spvp_inst branch = spvp_last(m, block);
  SpvOp opcode = spvp_opcode(m, branch);
  if (opcode != SpvOpBranchConditional && opcode != SpvOpSwitch) return;
  spvp_block target = only_target(m, branch);
  if (!target || would_lose_back_edge(f, branch, target)) return;
  spvp_inst merge = spvp_merge_inst(m, block);
  bool is_selection = spvp_opcode(m, merge) == SpvOpSelectionMerge;
  if (!is_selection || !f->is_structured || target == spvp_operand(m, merge, 0) ||
      arms_end_plainly(f, block)) {
    if (is_selection) spvp_remove(m, merge);
    spvp_rewrite(m, branch, SpvOpBranch, 0, target);
  } else if (opcode == SpvOpSwitch && spvp_operand_count(m, branch) > 2) {
    // Something breaks out of it, so the construct stays.
    spvp_rewrite(m, branch, SpvOpSwitch, 0, spvp_operand(m, branch, 0), target);
  } else {
    return;
  }
  f->changed = f->lost_edges = true;
}
