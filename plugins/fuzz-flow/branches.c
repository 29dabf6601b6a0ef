// Rewrites conditional branches and phis, and trades them for selects.
#include "plugins/fuzz-flow/common.h"

enum { VERSION_WITH_ANY_SELECT = 0x00010400 };

bool propose_conditional(spvp_module* m, void* instance) {
  spvp_inst branch = random_with_opcode(m, SpvOpBranchConditional);
  return (((single*)instance)->subject = spvp_parent(m, branch));
}

const char* check_conditional(spvp_module* m, const void* instance) {
  spvp_block block = ((const single*)instance)->subject;
  if (spvp_opcode(m, block) == SpvOpLabel && is_site(m, spvp_at_exit(m, block).before) &&
      spvp_opcode(m, spvp_last(m, block)) == SpvOpBranchConditional) {
    return NULL;
  }
  return "the id is not that of a block with a conditional branch";
}

void apply_swap_arms(spvp_module* m, const void* instance) {
  spvp_block block = ((const single*)instance)->subject;
  spvp_inst branch = spvp_last(m, block);
  spvp_inst condition = spvp_operand(m, branch, 0);
  spvp_inst opposite =
      spvp_emit(m, spvp_at_exit(m, block), SpvOpLogicalNot, spvp_type_of(m, condition), condition);
  uint32_t words[] = {opposite, spvp_operand(m, branch, 2), spvp_operand(m, branch, 1),
                      spvp_operand(m, branch, 4), spvp_operand(m, branch, 3)};
  spvp_rewrite_span(m, branch, SpvOpBranchConditional, 0,
                    spvp_span_of(words, spvp_operand_count(m, branch) == 5 ? 5 : 3));
}

bool propose_phi_order(spvp_module* m, void* instance) {
  listing* t = instance;
  t->subject = random_with_opcode(m, SpvOpPhi);
  t->numbers = random_permutation(m, spvp_operand_count(m, t->subject) / 2);
  return t->numbers.count > 1;
}

const char* check_phi_order(spvp_module* m, const void* instance) {
  const listing* t = instance;
  if (spvp_opcode(m, t->subject) != SpvOpPhi) return "the id is not a phi's";
  if (is_permutation(m, t->numbers, spvp_operand_count(m, t->subject) / 2)) return NULL;
  return "the numbers are not a permutation of the phi's edges";
}

void apply_phi_order(spvp_module* m, const void* instance) {
  const listing* t = instance;
  spvp_list words = {0};
  spvp_foreach (t->numbers, edge) {
    spvp_push(m, &words, spvp_operand(m, t->subject, 2 * edge));
    spvp_push(m, &words, spvp_operand(m, t->subject, 2 * edge + 1));
  }
  spvp_rewrite_span(m, t->subject, SpvOpPhi, spvp_type_of(m, t->subject), spvp_list_span(&words));
}

static bool is_flattenable(const spvp_module* m, spvp_inst inst) {
  if (spvp_opcode(m, inst) != SpvOpLoad) return is_site(m, inst) && is_pure(m, inst);
  spvp_inst pointer = spvp_operand(m, inst, 0);
  SpvStorageClass storage = spvp_storage_class(m, spvp_type_of(m, pointer));
  return spvp_opcode(m, pointer) == SpvOpVariable && spvp_may_remove(m, inst) &&
         (storage == SpvStorageClassFunction || storage == SpvStorageClassPrivate ||
          storage == SpvStorageClassInput);
}

// The block from which one side of a selection reaches its merge block, which for an empty side is
// the header. 0 unless the side is a chain of blocks whose code `accepts` holds for.
static spvp_block end_of_arm(const spvp_module* m, spvp_block header, uint32_t side,
                             bool (*accepts)(const spvp_module* m, spvp_inst inst)) {
  spvp_block end = header;
  spvp_block next = spvp_operand(m, spvp_last(m, header), side);
  for (; next != spvp_merge_block(m, header); end = next, next = plain_successor(m, next)) {
    if (!plain_successor(m, next) || !has_one_entrance(m, next)) return 0;
    spvp_foreach_in (m, next, inst) {
      if (spvp_next(m, inst) && !accepts(m, inst)) return 0;
    }
  }
  return end;
}

bool propose_flatten(spvp_module* m, void* instance) {
  if (!propose_conditional(m, instance) || check_flatten(m, instance)) return false;
  spvp_block header = ((const single*)instance)->subject;
  return end_of_arm(m, header, 1, spvp_may_speculate) &&
         end_of_arm(m, header, 2, spvp_may_speculate);
}

const char* check_flatten(spvp_module* m, const void* instance) {
  spvp_block header = ((const single*)instance)->subject;
  if (check_conditional(m, instance) || !is_reachable_block(m, header) ||
      spvp_opcode(m, spvp_merge_inst(m, header)) != SpvOpSelectionMerge) {
    return "the id is not that of a reachable selection header with a conditional branch";
  }
  spvp_block merge = spvp_merge_block(m, header);
  spvp_block yes = end_of_arm(m, header, 1, is_flattenable);
  spvp_block no = end_of_arm(m, header, 2, is_flattenable);
  if (!yes || !no) return "an arm branches, or does something that may not always run";
  if (yes == no || spvp_predecessors(spvp_get_cfg(m, spvp_parent(m, header)), merge).count != 2) {
    return "the merge block is not entered from just the two arms";
  }
  spvp_foreach_phi (m, merge, phi) {
    spvp_type type = spvp_type_of(m, phi);
    bool is_simple = spvp_is_bool(m, type) || spvp_width(m, type);
    if (!is_plain_type(m, type) || (!is_simple && m->version < VERSION_WITH_ANY_SELECT)) {
      return "no select may have the type of a phi";
    }
  }
  return NULL;
}

// Older versions select a vector by a vector.
static spvp_inst condition_for(spvp_module* m, spvp_inst select, spvp_inst condition) {
  uint32_t lanes = spvp_lanes(m, spvp_type_of(m, select));
  if (lanes == 1 || m->version >= VERSION_WITH_ANY_SELECT) return condition;
  spvp_list copies = {0};
  for (uint32_t i = 0; i < lanes; i++) spvp_push(m, &copies, condition);
  spvp_type type = spvp_vector_type(m, spvp_type_of(m, condition), lanes);
  return spvp_emit_span(m, spvp_before(m, select), SpvOpCompositeConstruct, type,
                        spvp_list_span(&copies));
}

void apply_flatten(spvp_module* m, const void* instance) {
  spvp_block header = ((const single*)instance)->subject;
  spvp_block merge = spvp_merge_block(m, header);
  spvp_inst branch = spvp_last(m, header);
  spvp_inst condition = spvp_operand(m, branch, 0);
  spvp_block yes = end_of_arm(m, header, 1, is_flattenable);
  spvp_block no = end_of_arm(m, header, 2, is_flattenable);
  spvp_foreach_phi (m, merge, phi) {
    spvp_inst chooser = condition_for(m, phi, condition);
    spvp_rewrite(m, phi, SpvOpSelect, spvp_type_of(m, phi), chooser, spvp_phi_value(m, phi, yes),
                 spvp_phi_value(m, phi, no));
  }
  spvp_block second_arm = spvp_operand(m, branch, 2);
  spvp_remove(m, spvp_merge_inst(m, header));
  spvp_rewrite(m, branch, SpvOpBranch, 0, spvp_operand(m, branch, 1));
  spvp_set_operand(m, spvp_last(m, yes), 0, second_arm);
  // What was known of an arm may have held only because it did not always run.
  for (spvp_block block = plain_successor(m, header); block && block != merge && !m->failed;
       block = plain_successor(m, block)) {
    spvp_forget_facts(m, block);
    spvp_foreach_in (m, block, inst) spvp_forget_facts(m, inst);
  }
}

bool propose_select(spvp_module* m, void* instance) {
  return (((single*)instance)->subject = random_with_opcode(m, SpvOpSelect));
}

const char* check_expand_select(spvp_module* m, const void* instance) {
  spvp_inst select = ((const single*)instance)->subject;
  if (spvp_opcode(m, select) != SpvOpSelect) return "the id is not a select's";
  spvp_inst condition = spvp_operand(m, select, 0);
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
  add_selection_merge(m, head, tail);
  spvp_emit(m, spvp_at_end(m, head), SpvOpBranchConditional, 0, spvp_operand(m, select, 0), arm,
            tail);
  end_with_branch(m, arm, tail);
  spvp_rewrite(m, select, SpvOpPhi, spvp_type_of(m, select), spvp_operand(m, select, 1), arm,
               spvp_operand(m, select, 2), head);
}
