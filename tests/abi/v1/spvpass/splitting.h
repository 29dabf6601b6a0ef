// What a pass needs around spvp_split_block, to put control flow in the middle of any block.
#ifndef SPVPASS_SPLITTING_H
#define SPVPASS_SPLITTING_H

#include <spvpass/control_flow.h>

SPVP_INLINE bool spvp_loops_to_itself_(const spvp_module* m, spvp_block header) {
  spvp_inst end = spvp_last(m, header);
  return spvp_branch_target(m, end, 0) == header || spvp_branch_target(m, end, 1) == header;
}

// False for a loop header that opens its own continue construct of several blocks, which cannot
// hand its branch to another block.
SPVP_INLINE bool spvp_may_split(const spvp_module* m, spvp_block block) {
  return spvp_continue_target(m, block) != block || spvp_loops_to_itself_(m, block);
}

// Leaves only the phis in a loop header, so that its code can be split. Ignores any other block.
SPVP_INLINE void spvp_empty_loop_header(spvp_module* m, spvp_block header) {
  if (!spvp_continue_target(m, header)) return;
  spvp_inst merge = spvp_merge_inst(m, header);
  spvp_inst branch = spvp_last(m, header);
  bool is_whole_loop = spvp_loops_to_itself_(m, header);
  spvp_block body = spvp_split_block(m, spvp_at_body(m, header).before);
  spvp_move(m, merge, spvp_at_end(m, header));
  spvp_emit(m, spvp_at_end(m, header), SpvOpBranch, 0, body);
  if (!is_whole_loop) return;
  spvp_block latch = spvp_split_block(m, branch);
  spvp_emit(m, spvp_located(spvp_at_end(m, body), branch), SpvOpBranch, 0, latch);
  spvp_set_operand(m, merge, 1, latch);
}

// An OpSampledImage has to be in the block of each of its users: repeats it where it is not.
SPVP_INLINE void spvp_rejoin_sampled_image(spvp_module* m, spvp_inst sampled, spvp_map* scratch) {
  bool was_used = spvp_is_used(m, sampled);
  spvp_foreach_use (m, sampled, use) {
    spvp_inst user = spvp_user(m, use);
    if (spvp_parent(m, user) == spvp_parent(m, sampled) || spvp_opcode(m, user) == SpvOpPhi) {
      continue;
    }
    spvp_clear(scratch);
    spvp_clone(m, SPVP_WORDS(sampled), spvp_before(m, user), scratch, 0);
    spvp_set_operand(m, user, spvp_use_index(m, use), spvp_get(scratch, sampled));
  }
  if (was_used && !spvp_is_used(m, sampled)) spvp_remove(m, sampled);
}

#endif
