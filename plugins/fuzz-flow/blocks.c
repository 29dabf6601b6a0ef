// Splitting, joining and reordering blocks.
#include "plugins/fuzz-flow/common.h"

bool propose_block(spvp_module* m, void* instance) {
  return (((single*)instance)->subject = spvp_random_block(m));
}

void apply_split(spvp_module* m, const void* instance) {
  spvp_inst site = ((const single*)instance)->subject;
  spvp_block head = spvp_parent(m, site);
  spvp_set_branch(m, head, split_before(m, site));
}

const char* check_merge_blocks(spvp_module* m, const void* instance) {
  spvp_block block = ((const single*)instance)->subject;
  if (!is_reachable_block(m, block)) return "the id is not a reachable block's";
  spvp_block next = spvp_plain_successor(m, block);
  if (!next) return "the block does not simply branch to another";
  return spvp_sole_predecessor(m, next) ? NULL : "another branch or a header names the successor";
}

void apply_merge_blocks(spvp_module* m, const void* instance) {
  spvp_block block = ((const single*)instance)->subject;
  // The phis stay as copies, because later transformations of a record may name their ids.
  spvp_foreach_phi (m, spvp_sole_successor(m, block), phi) {
    spvp_rewrite(m, phi, SpvOpCopyObject, spvp_type_of(m, phi), spvp_phi_value(m, phi, block));
  }
  spvp_join_blocks(m, block);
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
  return (((single*)instance)->subject =
              spvp_parent(m, spvp_random_with_opcode(m, SpvOpLoopMerge)));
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
  const spvp_constructs* constructs = spvp_get_constructs(m, spvp_parent(m, header));
  inherit_facts(m, header, spvp_add_preheader(m, constructs, header, 0));
}
