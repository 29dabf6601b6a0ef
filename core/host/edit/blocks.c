// Splits and joins blocks, and wraps them in a construct that runs once.
#include "core/host/edit/edit.h"

spvp_block edit_split_block(spvp_module* m, spvp_inst first) {
  if (!ir_expect_live(ir_of(m), first, "spvp_split_block")) return 0;
  spvp_block head = spvp_parent(m, first);
  spvp_block tail = spvp_add_block(m, spvp_after(m, head));
  spvp_move_tail(m, first, spvp_at_end(m, tail));
  edit_rename_predecessor(m, head, tail);
  return tail;
}

void edit_empty_loop_header(spvp_module* m, spvp_block header) {
  if (!spvp_continue_target(m, header)) return;
  spvp_inst merge = spvp_merge_inst(m, header);
  spvp_inst branch = spvp_last(m, header);
  bool is_whole_loop = spvp_branches_to(m, header, header);
  spvp_block body = edit_split_block(m, ir_first_of_body(m, header));
  spvp_move(m, merge, spvp_at_end(m, header));
  spvp_emit(m, spvp_at_end(m, header), SpvOpBranch, 0, body);
  if (!is_whole_loop) return;
  spvp_block latch = edit_split_block(m, branch);
  spvp_emit(m, spvp_located(spvp_at_end(m, body), branch), SpvOpBranch, 0, latch);
  spvp_set_operand(m, merge, 1, latch);
}

bool edit_join_blocks(spvp_module* m, spvp_block block) {
  if (!edit_expect(m, block, SpvOpLabel, "spvp_join_blocks")) return false;
  if (!edit_expect(m, spvp_last(m, block), SpvOpBranch, "spvp_join_blocks")) return false;
  spvp_block next = spvp_sole_successor(m, block);
  spvp_foreach_branch_to (m, next, branch) {
    if (branch == spvp_last(m, block) && next != block) continue;
    ir_fail(ir_of(m), "spvp_join_blocks was given a block whose successor has another edge");
    return false;
  }
  bool has_role = !ir_sole_predecessor(m, next);
  spvp_inst merge = spvp_merge_inst(m, block);
  spvp_foreach_phi (m, next, phi) spvp_forward(m, phi, spvp_operand(m, phi, 0));
  spvp_remove(m, spvp_last(m, block));
  spvp_move_tail(m, spvp_first(m, next), spvp_at_end(m, block));
  if (merge) spvp_move(m, merge, spvp_before(m, spvp_last(m, block)));
  // A merge block or continue target keeps its place behind the rest of its construct.
  if (has_role && !merge) spvp_move(m, block, spvp_before(m, next));
  spvp_substitute(m, next, block);
  return !m->failed;
}

spvp_block edit_run_once(spvp_module* m, spvp_cursor end, uint32_t kind, spvp_block first,
                         spvp_block merge) {
  if (!edit_expect(m, first, SpvOpLabel, "spvp_run_once") ||
      !edit_expect(m, merge, SpvOpLabel, "spvp_run_once")) {
    return 0;
  }
  if (kind == SPVP_WRAP_SWITCH) {
    spvp_emit_selection_merge(m, end, merge);
    spvp_emit(m, end, SpvOpSwitch, 0, spvp_uint(m, 0), first);
    return end.parent;
  }
  spvp_block header = spvp_add_block(m, spvp_before(m, first));
  spvp_block latch = spvp_add_block(m, spvp_before(m, merge));
  spvp_emit(m, end, SpvOpBranch, 0, header);
  edit_rename_predecessor(m, end.parent, header);
  end.parent = latch;
  spvp_emit(m, end, SpvOpBranch, 0, header);
  end.parent = header;
  spvp_emit(m, end, SpvOpLoopMerge, 0, merge, latch, SpvLoopControlMaskNone);
  spvp_emit(m, end, SpvOpBranch, 0, first);
  return header;
}
