// Reading and editing the ends and starts of blocks.
#ifndef SPVPASS_CONTROL_FLOW_H
#define SPVPASS_CONTROL_FLOW_H

#include <spvpass/edit.h>

// 0 while the block has none.
SPVP_INLINE spvp_inst spvp_terminator(const spvp_module* m, spvp_block block) {
  spvp_inst last = spvp_last(m, block);
  return spvp_is(m, last, SPVP_TERMINATOR) ? last : 0;
}

// The block's OpSelectionMerge or OpLoopMerge, or 0.
SPVP_INLINE spvp_inst spvp_merge_inst(const spvp_module* m, spvp_block block) {
  spvp_inst merge = spvp_prev(m, spvp_last(m, block));
  SpvOp opcode = spvp_opcode(m, merge);
  return opcode == SpvOpSelectionMerge || opcode == SpvOpLoopMerge ? merge : 0;
}

// 0 if the block is no header.
SPVP_INLINE spvp_block spvp_merge_block(const spvp_module* m, spvp_block header) {
  return spvp_operand(m, spvp_merge_inst(m, header), 0);
}

// 0 if the block is no loop header.
SPVP_INLINE spvp_block spvp_continue_target(const spvp_module* m, spvp_block header) {
  spvp_inst merge = spvp_merge_inst(m, header);
  return spvp_opcode(m, merge) == SpvOpLoopMerge ? spvp_operand(m, merge, 1) : 0;
}

// Where a terminator goes when its condition or selector has these (zero-extended) bits.
SPVP_INLINE spvp_block spvp_branch_target(const spvp_module* m, spvp_inst branch, uint64_t bits) {
  SpvOp opcode = spvp_opcode(m, branch);
  if (opcode == SpvOpBranch) return spvp_operand(m, branch, 0);
  if (opcode == SpvOpBranchConditional) return spvp_operand(m, branch, bits ? 1 : 2);
  if (opcode != SpvOpSwitch) return 0;
  uint32_t width = spvp_operand(m, spvp_type_of(m, spvp_operand(m, branch, 0)), 0);
  uint32_t words = width > 32 ? 2 : 1;
  uint64_t mask = width < 64 ? (UINT64_C(1) << width) - 1 : UINT64_MAX;
  for (uint32_t at = 2; at < spvp_operand_count(m, branch); at += words + 1) {
    uint64_t literal =
        (uint64_t)spvp_operand(m, branch, at + 1) << 32 | spvp_operand(m, branch, at);
    if ((literal & mask) == bits) return spvp_operand(m, branch, at + words);
  }
  return spvp_operand(m, branch, 1);
}

// After the block's phis and variables.
SPVP_INLINE spvp_cursor spvp_at_body(const spvp_module* m, spvp_block block) {
  spvp_inst inst = spvp_first(m, block);
  while (spvp_opcode(m, inst) == SpvOpPhi || spvp_opcode(m, inst) == SpvOpVariable ||
         spvp_opcode(m, inst) == SpvOpUntypedVariableKHR) {
    inst = spvp_next(m, inst);
  }
  return inst ? spvp_before(m, inst) : spvp_at_end(m, block);
}

// Before the block's merge instruction and terminator.
SPVP_INLINE spvp_cursor spvp_at_exit(const spvp_module* m, spvp_block block) {
  spvp_inst merge = spvp_merge_inst(m, block);
  spvp_inst first = merge ? merge : spvp_terminator(m, block);
  return first ? spvp_before(m, first) : spvp_at_end(m, block);
}

// What a phi takes from one predecessor, or 0.
SPVP_INLINE spvp_inst spvp_phi_value(const spvp_module* m, spvp_inst phi, spvp_block from) {
  for (uint32_t at = 0; at < spvp_operand_count(m, phi); at += 2) {
    if (spvp_operand(m, phi, at + 1) == from) return spvp_operand(m, phi, at);
  }
  return 0;
}

// The one value that a phi takes, apart from itself; 0 if there are several or none.
SPVP_INLINE spvp_inst spvp_trivial_phi_value(const spvp_module* m, spvp_inst phi) {
  spvp_inst only = 0;
  for (uint32_t at = 0; at < spvp_operand_count(m, phi); at += 2) {
    spvp_inst value = spvp_operand(m, phi, at);
    if (value == phi || value == only) continue;
    if (only) return 0;
    only = value;
  }
  return only;
}

// The block where a use needs its value: for a phi, the predecessor.
SPVP_INLINE spvp_block spvp_use_block(const spvp_module* m, spvp_use use) {
  spvp_inst user = spvp_user(m, use);
  if (spvp_opcode(m, user) != SpvOpPhi) return spvp_parent(m, user);
  return spvp_operand(m, user, spvp_use_index(m, use) | 1);
}

// Makes every phi that names `from` as a predecessor name `to`.
SPVP_INLINE void spvp_rename_predecessor(spvp_module* m, spvp_block from, spvp_block to) {
  spvp_foreach_use (m, from, use) {
    spvp_inst user = spvp_user(m, use);
    if (spvp_opcode(m, user) == SpvOpPhi) spvp_set_operand(m, user, spvp_use_index(m, use), to);
  }
}

// Moves `first` and what follows it into a new block, placed next, and returns that. The old block
// is left without a terminator. A loop's OpLoopMerge moves too: the caller puts it back.
SPVP_INLINE spvp_block spvp_split_block(spvp_module* m, spvp_inst first) {
  spvp_block head = spvp_parent(m, first);
  spvp_block tail = spvp_emit(m, spvp_after(m, head), SpvOpLabel, 0);
  spvp_move_tail(m, first, spvp_at_end(m, tail));
  spvp_rename_predecessor(m, head, tail);
  return tail;
}

#endif
