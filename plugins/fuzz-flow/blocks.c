// Splitting, joining and reordering blocks.
#include "plugins/fuzz-flow/common.h"

bool propose_block(spvp_module* m, void* instance) {
  return (((single*)instance)->subject = spvp_random_block(m));
}

void apply_split(spvp_module* m, const void* instance) {
  spvp_inst site = ((const single*)instance)->subject;
  spvp_block head = spvp_parent(m, site);
  end_with_branch(m, head, split_before(m, site));
}

const char* check_merge_blocks(spvp_module* m, const void* instance) {
  spvp_block block = ((const single*)instance)->subject;
  if (!is_reachable_block(m, block)) return "the id is not a reachable block's";
  spvp_block next = plain_successor(m, block);
  if (!next) return "the block does not simply branch to another";
  return has_one_entrance(m, next) ? NULL : "another branch or a header names the successor";
}

void apply_merge_blocks(spvp_module* m, const void* instance) {
  spvp_block block = ((const single*)instance)->subject;
  spvp_block next = plain_successor(m, block);
  spvp_foreach_phi (m, next, phi) {
    spvp_rewrite(m, phi, SpvOpCopyObject, spvp_type_of(m, phi), spvp_operand(m, phi, 0));
  }
  spvp_remove(m, spvp_last(m, block));
  spvp_move_tail(m, spvp_first(m, next), spvp_at_end(m, block));
  spvp_rename_predecessor(m, next, block);
  spvp_remove(m, next);
}

const char* check_move_block(spvp_module* m, const void* instance) {
  spvp_block block = ((const single*)instance)->subject;
  spvp_block next = spvp_next(m, block);
  if (!is_reachable_block(m, block) || !is_reachable_block(m, next)) {
    return "the block and the next are not both reachable";
  }
  const spvp_tree* dominators = spvp_get_dominators(m, spvp_parent(m, block));
  return spvp_tree_contains(dominators, block, next) ? "the block dominates the next" : NULL;
}

void apply_move_down(spvp_module* m, const void* instance) {
  spvp_inst inst = ((const single*)instance)->subject;
  spvp_move(m, spvp_next(m, inst), spvp_before(m, inst));
}

bool propose_preheader(spvp_module* m, void* instance) {
  return (((single*)instance)->subject = spvp_parent(m, random_with_opcode(m, SpvOpLoopMerge)));
}

const char* check_preheader(spvp_module* m, const void* instance) {
  spvp_block header = ((const single*)instance)->subject;
  if (!is_reachable_block(m, header) || !spvp_continue_target(m, header)) {
    return "the id is not a reachable loop header's";
  }
  spvp_function function = spvp_parent(m, header);
  if (!is_fully_structured(m, function)) return "the function has unstructured blocks";
  // Under maximal reconvergence, paths may only join at a block that a header names.
  if (spvp_predecessors(spvp_get_cfg(m, function), header).count > 2 &&
      !spvp_construct_of(spvp_get_constructs(m, function), header)->merge_of) {
    return "several paths enter a loop that is no merge block";
  }
  return NULL;
}

void apply_preheader(spvp_module* m, const void* instance) {
  spvp_block header = ((const single*)instance)->subject;
  const spvp_tree* nesting = &spvp_get_constructs(m, spvp_parent(m, header))->nesting;
  spvp_block preheader = new_block_after(m, header);
  spvp_move(m, preheader, spvp_before(m, header));
  spvp_foreach_use (m, header, use) {
    spvp_inst user = spvp_user(m, use);
    if (spvp_opcode(m, user) == SpvOpPhi) continue;
    if (spvp_tree_contains(nesting, header, spvp_parent(m, user))) continue;
    spvp_set_operand(m, user, spvp_use_index(m, use), preheader);
  }
  spvp_foreach_phi (m, header, phi) {
    spvp_list entering = {0};
    spvp_list kept = {0};
    for (uint32_t at = 0; at < spvp_operand_count(m, phi); at += 2) {
      spvp_block from = spvp_operand(m, phi, at + 1);
      spvp_push_all(m, spvp_tree_contains(nesting, header, from) ? &kept : &entering,
                    SPVP_WORDS(spvp_operand(m, phi, at), from));
    }
    spvp_type type = spvp_type_of(m, phi);
    spvp_inst initial =
        spvp_emit_span(m, spvp_at_end(m, preheader), SpvOpPhi, type, spvp_list_span(&entering));
    spvp_push_all(m, &kept, SPVP_WORDS(standing_for(m, phi, initial), preheader));
    spvp_rewrite_span(m, phi, SpvOpPhi, type, spvp_list_span(&kept));
  }
  end_with_branch(m, preheader, header);
}
