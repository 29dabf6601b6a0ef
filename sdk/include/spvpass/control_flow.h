// Reading and editing the ends and starts of blocks.
#ifndef SPVPASS_CONTROL_FLOW_H
#define SPVPASS_CONTROL_FLOW_H

#include <spvpass/constants.h>
#include <spvpass/edit.h>
#include <spvpass/iteration.h>
#include <spvpass/traits.h>

// The ends of blocks

// The block's terminator, or 0 while it has none.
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

// The merge block that a header names, or 0 if the block is no header.
SPVP_INLINE spvp_block spvp_merge_block(const spvp_module* m, spvp_block header) {
  return spvp_operand(m, spvp_merge_inst(m, header), 0);
}

// The continue target that a loop header names, or 0 if the block is no loop header.
SPVP_INLINE spvp_block spvp_continue_target(const spvp_module* m, spvp_block header) {
  spvp_inst merge = spvp_merge_inst(m, header);
  return spvp_opcode(m, merge) == SpvOpLoopMerge ? spvp_operand(m, merge, 1) : 0;
}

SPVP_INLINE bool spvp_is_selection_header(const spvp_module* m, spvp_block block) {
  return spvp_opcode(m, spvp_merge_inst(m, block)) == SpvOpSelectionMerge;
}

SPVP_INLINE bool spvp_is_return(const spvp_module* m, spvp_inst inst) {
  return spvp_has_trait_(m, inst, SPVP_TRAIT_RETURN);
}

// The value by which a conditional branch or a switch chooses; 0 for any other instruction.
SPVP_INLINE spvp_inst spvp_branch_selector(const spvp_module* m, spvp_inst branch) {
  SpvOp opcode = spvp_opcode(m, branch);
  return opcode == SpvOpBranchConditional || opcode == SpvOpSwitch ? spvp_operand(m, branch, 0) : 0;
}

// Where a terminator goes when its condition or selector has these (zero-extended) bits. It is 0
// for a terminator that leaves the function.
SPVP_INLINE spvp_block spvp_branch_target(const spvp_module* m, spvp_inst branch, uint64_t bits) {
  return m->host->branch_target(m, branch, bits);
}

// Where a branch goes when its selector is `value`, or 0 if that is no scalar constant.
SPVP_INLINE spvp_block spvp_taken_target(const spvp_module* m, spvp_inst branch, spvp_inst value) {
  if (!spvp_is_scalar_constant(m, value)) return 0;
  return spvp_branch_target(m, branch, spvp_constant_bits(m, value));
}

// The target of a conditional branch that is not `target`.
SPVP_INLINE spvp_block spvp_other_target(const spvp_module* m, spvp_inst branch,
                                         spvp_block target) {
  return spvp_operand(m, branch, spvp_operand(m, branch, 1) == target ? 2 : 1);
}

// Edges. These read the code and its use lists, so unlike an analysis they are right after every
// edit.

// Where a block goes if it ends in OpBranch; otherwise 0.
SPVP_INLINE spvp_block spvp_sole_successor(const spvp_module* m, spvp_block block) {
  spvp_inst end = spvp_last(m, block);
  return spvp_opcode(m, end) == SpvOpBranch ? spvp_operand(m, end, 0) : 0;
}

// The same, but 0 if the branch also carries a merge instruction or a loop hint.
SPVP_INLINE spvp_block spvp_plain_successor(const spvp_module* m, spvp_block block) {
  return spvp_sole_successor(m, block) ? m->host->plain_successor(m, block) : 0;
}

// The block that the only edge into `block` comes from. It is 0 if there are several edges or none,
// or if a merge instruction names `block`.
SPVP_INLINE spvp_block spvp_sole_predecessor(const spvp_module* m, spvp_block block) {
  return m->host->sole_predecessor(m, block);
}

// The blocks that branch to `block`, each once. It clears and uses the map.
SPVP_INLINE spvp_span spvp_list_predecessors(spvp_module* m, spvp_block block, spvp_map* scratch) {
  spvp_list sources = {NULL, 0, 0};
  m->host->list_predecessors(m, block, scratch, &sources);
  return spvp_list_span(&sources);
}

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are names being declared.

SPVP_INLINE spvp_block spvp_next_successor_(const spvp_module* m, spvp_block block, uint32_t* at) {
  for (spvp_inst end = spvp_last(m, block); spvp_seek_reference_(m, end, at);) {
    spvp_inst target = spvp_operand(m, end, (*at)++);
    if (spvp_opcode(m, target) == SpvOpLabel) return target;
  }
  return 0;
}

// The targets of a block's terminator, once for each time that it names them.
#define spvp_foreach_successor(m, block, to) \
  for (uint32_t to, to##_at_ = 0; (to = spvp_next_successor_(m, block, &to##_at_));)

SPVP_INLINE spvp_inst spvp_next_branch_(const spvp_module* m, spvp_use* use) {
  spvp_inst user = spvp_next_user_(m, use);
  while (user && !spvp_is(m, user, SPVP_TERMINATOR)) user = spvp_next_user_(m, use);
  return user;
}

// The terminators that lead to a block, once for each time that they name it.
#define spvp_foreach_branch_to(m, block, branch)                   \
  for (spvp_inst branch, branch##_use_ = spvp_first_use(m, block); \
       (branch = spvp_next_branch_(m, &branch##_use_));)

SPVP_INLINE spvp_inst spvp_next_return_(const spvp_module* m, spvp_block* block) {
  while (*block && !spvp_is_return(m, spvp_last(m, *block))) *block = spvp_next(m, *block);
  spvp_inst found = spvp_last(m, *block);
  *block = spvp_next(m, *block);
  return found;
}

// The returns of a function, in layout order. The body may not remove blocks.
#define spvp_foreach_return(m, function, end)                       \
  for (spvp_inst end, end##_block_ = spvp_entry_block(m, function); \
       (end = spvp_next_return_(m, &end##_block_));)

// One pair of a phi's operands.
typedef struct spvp_incoming {
  spvp_inst value;
  spvp_block from;
  uint32_t index;  // of the operand that holds the value
} spvp_incoming;

SPVP_INLINE spvp_incoming spvp_incoming_at(const spvp_module* m, spvp_inst phi, uint32_t index) {
  spvp_incoming edge = {spvp_operand(m, phi, index), spvp_operand(m, phi, index + 1), index};
  return edge;
}

// The edges of a phi, each as an spvp_incoming.
#define spvp_foreach_incoming(m, phi, edge)                                                       \
  for (spvp_incoming edge = spvp_incoming_at(m, phi, 0); edge.index < spvp_operand_count(m, phi); \
       edge = spvp_incoming_at(m, phi, edge.index + 2))

SPVP_INLINE spvp_inst spvp_until_(spvp_inst inst, spvp_inst end) { return inst == end ? 0 : inst; }

// The instructions of a block before its merge instruction and terminator.
#define spvp_foreach_code(m, block, inst)                                     \
  for (spvp_inst inst, inst##_next_ = spvp_first(m, block),                   \
                       inst##_end_ = spvp_at_exit(m, block).before;           \
       (inst = spvp_until_(spvp_surviving_(m, inst##_next_), inst##_end_)) && \
       (inst##_next_ = spvp_next(m, inst), true);)

// NOLINTEND(bugprone-macro-parentheses)

SPVP_INLINE bool spvp_branches_to(const spvp_module* m, spvp_block block, spvp_block target) {
  spvp_foreach_successor (m, block, to) {
    if (to == target) return true;
  }
  return false;
}

// Places in a block

// After the block's phis and variables.
SPVP_INLINE spvp_cursor spvp_at_body(const spvp_module* m, spvp_block block) {
  spvp_inst inst = m->host->first_of_body(m, block);
  return inst ? spvp_before(m, inst) : spvp_at_end(m, block);
}

// Before the block's merge instruction and terminator.
SPVP_INLINE spvp_cursor spvp_at_exit(const spvp_module* m, spvp_block block) {
  spvp_inst merge = spvp_merge_inst(m, block);
  spvp_inst first = merge ? merge : spvp_terminator(m, block);
  return first ? spvp_before(m, first) : spvp_at_end(m, block);
}

// Phis

SPVP_INLINE bool spvp_has_phis(const spvp_module* m, spvp_block block) {
  return spvp_opcode(m, spvp_first(m, block)) == SpvOpPhi;
}

SPVP_INLINE uint32_t spvp_incoming_count(const spvp_module* m, spvp_inst phi) {
  return spvp_operand_count(m, phi) / 2;
}

// The pair of a phi's operands that a use is one of.
SPVP_INLINE spvp_incoming spvp_incoming_of(const spvp_module* m, spvp_use use) {
  return spvp_incoming_at(m, spvp_user(m, use), spvp_use_index(m, use) & ~1U);
}

// What a phi takes from one predecessor, or 0.
SPVP_INLINE spvp_inst spvp_phi_value(const spvp_module* m, spvp_inst phi, spvp_block from) {
  spvp_foreach_incoming (m, phi, edge) {
    if (edge.from == from) return edge.value;
  }
  return 0;
}

// The one value that a phi takes, apart from itself; 0 if there are several or none.
SPVP_INLINE spvp_inst spvp_trivial_phi_value(const spvp_module* m, spvp_inst phi) {
  return m->host->trivial_phi_value(m, phi);
}

// The block where a use needs its value. For a phi, that is the predecessor.
SPVP_INLINE spvp_block spvp_use_block(const spvp_module* m, spvp_use use) {
  spvp_inst user = spvp_user(m, use);
  return spvp_opcode(m, user) == SpvOpPhi ? spvp_incoming_of(m, use).from : spvp_parent(m, user);
}

// Edits

// Makes one use refer to another value.
SPVP_INLINE void spvp_set_use(spvp_module* m, spvp_use use, spvp_inst value) {
  spvp_set_operand(m, spvp_user(m, use), spvp_use_index(m, use), value);
}

// Adds an empty block. The cursor is in a function, such as spvp_after(m, other_block).
SPVP_INLINE spvp_block spvp_add_block(spvp_module* m, spvp_cursor at) {
  return spvp_emit(m, at, SpvOpLabel, 0);
}

// Makes the block at the cursor the header of a selection. Its branch has to come next.
SPVP_INLINE void spvp_emit_selection_merge(spvp_module* m, spvp_cursor at, spvp_block merge) {
  spvp_emit(m, at, SpvOpSelectionMerge, 0, merge, SpvSelectionControlMaskNone);
}

// Makes a block branch straight to `target`, and removes its OpSelectionMerge. Phis are left as
// they are, so that one spvp_mend_phis can serve many such edits.
SPVP_INLINE void spvp_set_branch(spvp_module* m, spvp_block block, spvp_block target) {
  m->host->set_branch(m, block, target);
}

// Makes a block's terminator name `to` wherever it names `old`. Unlike spvp_redirect_edge, this
// leaves the phis as they are.
SPVP_INLINE void spvp_set_target(spvp_module* m, spvp_block block, spvp_block old, spvp_block to) {
  spvp_inst branch = spvp_last(m, block);
  spvp_foreach_reference (m, branch, i) {
    if (spvp_operand(m, branch, i) == old) spvp_set_operand(m, branch, i, to);
  }
}

// Swaps the targets and weights of a conditional branch, and makes it test `condition`.
SPVP_INLINE void spvp_swap_targets(spvp_module* m, spvp_inst branch, spvp_inst condition) {
  m->host->swap_targets(m, branch, condition);
}

// Makes a terminator return `value`, or for 0 return nothing.
SPVP_INLINE void spvp_set_return(spvp_module* m, spvp_inst terminator, spvp_inst value) {
  spvp_rewrite_span(m, terminator, value ? SpvOpReturnValue : SpvOpReturn, 0,
                    spvp_span_of(&value, value != 0));
}

// Makes every phi that names `from` as a predecessor name `to`.
SPVP_INLINE void spvp_rename_predecessor(spvp_module* m, spvp_block from, spvp_block to) {
  m->host->rename_predecessor(m, from, to);
}

// Moves `first` and what follows it into a new block, placed next, and returns that. The old block
// is left without a terminator. A loop's OpLoopMerge moves too, so call spvp_empty_loop_header
// first, or use the builder.
SPVP_INLINE spvp_block spvp_split_block(spvp_module* m, spvp_inst first) {
  return m->host->split_block(m, first);
}

#endif
