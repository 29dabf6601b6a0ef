// Rewrites conditional branches and phis, and trades them for selects.
#include "plugins/fuzz-flow/common.h"

bool propose_conditional(spvp_module* m, void* instance) {
  spvp_inst branch = spvp_random_with_opcode(m, SpvOpBranchConditional);
  return (((single*)instance)->subject = spvp_parent(m, branch));
}

const char* check_conditional(spvp_module* m, const void* instance) {
  spvp_block block = ((const single*)instance)->subject;
  if (spvp_opcode(m, block) == SpvOpLabel &&
      spvp_may_insert_before(m, spvp_at_exit(m, block).before) &&
      spvp_opcode(m, spvp_last(m, block)) == SpvOpBranchConditional) {
    return NULL;
  }
  return "the id is not that of a block with a conditional branch";
}

void apply_swap_arms(spvp_module* m, const void* instance) {
  spvp_block block = ((const single*)instance)->subject;
  spvp_inst branch = spvp_last(m, block);
  spvp_inst condition = spvp_condition(m, branch);
  spvp_inst opposite =
      spvp_emit(m, spvp_at_exit(m, block), SpvOpLogicalNot, spvp_type_of(m, condition), condition);
  spvp_swap_targets(m, branch, opposite);
}

bool propose_phi_order(spvp_module* m, void* instance) {
  listing* t = instance;
  t->subject = spvp_random_with_opcode(m, SpvOpPhi);
  t->numbers = random_permutation(m, spvp_incoming_count(m, t->subject));
  return t->numbers.count > 1;
}

const char* check_phi_order(spvp_module* m, const void* instance) {
  const listing* t = instance;
  if (spvp_opcode(m, t->subject) != SpvOpPhi) return "the id is not a phi's";
  if (is_permutation(m, t->numbers, spvp_incoming_count(m, t->subject))) return NULL;
  return "the numbers are not a permutation of the phi's edges";
}

void apply_phi_order(spvp_module* m, const void* instance) {
  const listing* t = instance;
  spvp_list edges = {0};
  spvp_foreach (t->numbers, number) {
    spvp_incoming edge = spvp_incoming_at(m, t->subject, 2 * number);
    spvp_push_edge(m, &edges, edge.value, edge.from);
  }
  spvp_set_edges(m, t->subject, spvp_list_span(&edges));
}

static bool is_flattenable(const spvp_module* m, spvp_inst inst) {
  if (spvp_opcode(m, inst) != SpvOpLoad) return spvp_may_insert_before(m, inst) && is_pure(m, inst);
  spvp_inst pointer = spvp_load_pointer(m, inst);
  SpvStorageClass storage = spvp_storage_of(m, pointer);
  return spvp_opcode(m, pointer) == SpvOpVariable && spvp_may_remove(m, inst) &&
         (storage == SpvStorageClassFunction || storage == SpvStorageClassPrivate ||
          storage == SpvStorageClassInput);
}

// The block from which one side of a selection reaches its merge block, which for an empty side is
// the header. 0 unless the side is a chain of blocks whose code `accepts` holds for.
static spvp_block end_of_arm(const spvp_module* m, spvp_block header, bool outcome,
                             bool (*accepts)(const spvp_module* m, spvp_inst inst)) {
  spvp_block end = header;
  spvp_block next = spvp_branch_target(m, spvp_last(m, header), outcome);
  for (; next != spvp_merge_block(m, header); end = next, next = spvp_plain_successor(m, next)) {
    if (!spvp_plain_successor(m, next) || !spvp_sole_predecessor(m, next)) return 0;
    spvp_foreach_code (m, next, inst) {
      if (!accepts(m, inst)) return 0;
    }
  }
  return end;
}

bool propose_flatten(spvp_module* m, void* instance) {
  if (!propose_conditional(m, instance) || check_flatten(m, instance)) return false;
  spvp_block header = ((const single*)instance)->subject;
  return end_of_arm(m, header, true, spvp_may_speculate) &&
         end_of_arm(m, header, false, spvp_may_speculate);
}

const char* check_flatten(spvp_module* m, const void* instance) {
  spvp_block header = ((const single*)instance)->subject;
  if (check_conditional(m, instance) || !is_reachable_block(m, header) ||
      !spvp_is_selection_header(m, header)) {
    return "the id is not that of a reachable selection header with a conditional branch";
  }
  spvp_block merge = spvp_merge_block(m, header);
  spvp_block yes = end_of_arm(m, header, true, is_flattenable);
  spvp_block no = end_of_arm(m, header, false, is_flattenable);
  if (!yes || !no) return "an arm branches, or does something that may not always run";
  if (yes == no || spvp_predecessors(spvp_get_cfg(m, spvp_parent(m, header)), merge).count != 2) {
    return "the merge block is not entered from just the two arms";
  }
  spvp_foreach_phi (m, merge, phi) {
    spvp_type type = spvp_type_of(m, phi);
    if (!is_plain_type(m, type) || !spvp_may_select(m, type)) {
      return "no select may have the type of a phi";
    }
  }
  return NULL;
}

void apply_flatten(spvp_module* m, const void* instance) {
  spvp_block header = ((const single*)instance)->subject;
  spvp_block merge = spvp_merge_block(m, header);
  spvp_inst branch = spvp_last(m, header);
  spvp_block yes = end_of_arm(m, header, true, is_flattenable);
  spvp_block no = end_of_arm(m, header, false, is_flattenable);
  spvp_foreach_phi (m, merge, phi) {
    spvp_type type = spvp_type_of(m, phi);
    spvp_inst condition =
        spvp_condition_for(m, spvp_before(m, phi), type, spvp_condition(m, branch));
    spvp_rewrite(m, phi, SpvOpSelect, type, condition, spvp_phi_value(m, phi, yes),
                 spvp_phi_value(m, phi, no));
  }
  spvp_block second_arm = spvp_false_target(m, branch);
  spvp_set_branch(m, header, spvp_true_target(m, branch));
  spvp_set_branch(m, yes, second_arm);
  // What was known of an arm may have held only because it did not always run.
  spvp_block block = header;
  spvp_while (m, (block = spvp_sole_successor(m, block)) && block != merge) {
    spvp_forget_facts(m, block);
    spvp_foreach_in (m, block, inst) spvp_forget_facts(m, inst);
  }
}

bool propose_select(spvp_module* m, void* instance) {
  return (((single*)instance)->subject = spvp_random_with_opcode(m, SpvOpSelect));
}

const char* check_expand_select(spvp_module* m, const void* instance) {
  spvp_inst select = ((const single*)instance)->subject;
  if (spvp_opcode(m, select) != SpvOpSelect) return "the id is not a select's";
  spvp_inst condition = spvp_select_condition(m, select);
  if (spvp_opcode(m, spvp_type_of(m, condition)) != SpvOpTypeBool) return "it selects by a vector";
  // A select may choose by an undefined value, but a branch may not.
  if (spvp_opcode(m, condition) == SpvOpUndef ||
      spvp_has_fact(m, condition, SPVP_FACT_IRRELEVANT)) {
    return "the condition may be undefined";
  }
  if (!is_plain_type(m, spvp_type_of(m, select))) return "its result is not plain data";
  return why_not_split(m, select);
}

void apply_expand_select(spvp_module* m, const void* instance) {
  spvp_inst select = ((const single*)instance)->subject;
  spvp_block head = spvp_parent(m, select);
  spvp_block tail = split_before(m, select);
  spvp_block arm = new_block_after(m, head);
  spvp_emit_selection_merge(m, spvp_at_end(m, head), tail);
  spvp_emit(m, spvp_at_end(m, head), SpvOpBranchConditional, 0, spvp_select_condition(m, select),
            arm, tail);
  spvp_set_branch(m, arm, tail);
  spvp_rewrite(m, select, SpvOpPhi, spvp_type_of(m, select), spvp_select_true(m, select), arm,
               spvp_select_false(m, select), head);
}
