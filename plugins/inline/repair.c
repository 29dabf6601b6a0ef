// Restores dominance after returns have become early exits from a loop. All that follows a loop is
// under its merge block, so one phi there, or one recomputation, serves every later use of a value.
#include "plugins/inline/returns.h"

static bool is_variable_pointer(const spvp_module* m, spvp_type type) {
  SpvStorageClass storage = spvp_storage_class(m, type);
  if (storage != SpvStorageClassStorageBuffer && storage != SpvStorageClassWorkgroup) return false;
  return spvp_has_capability(m, SpvCapabilityVariablePointers) ||
         (storage == SpvStorageClassStorageBuffer &&
          spvp_has_capability(m, SpvCapabilityVariablePointersStorageBuffer));
}

bool may_carry(const return_merger* r, spvp_type type) {
  const spvp_module* m = r->m;
  if (spvp_may_merge(m, type)) return !spvp_is_for_storage_only(m, type);
  return is_variable_pointer(m, type) || (r->merges_opaque_values && !spvp_is_pointer(m, type));
}

static bool may_recompute(const spvp_module* m, spvp_inst inst) {
  if (spvp_opcode(m, inst) == SpvOpLoad) {
    spvp_type pointer = spvp_type_of(m, spvp_operand(m, inst, 0));
    return spvp_storage_class(m, pointer) == SpvStorageClassUniformConstant &&
           spvp_may_remove(m, inst);
  }
  return spvp_opcode(m, inst) != SpvOpPhi &&
         !spvp_is(m, inst, SPVP_READS | SPVP_WRITES | SPVP_EFFECTS | SPVP_CONVERGENT);
}

static bool is_returning_edge(const spvp_module* m, spvp_inst flag, uint32_t at) {
  return spvp_constant_bits(m, spvp_operand(m, flag, at)) != 0;
}

static spvp_inst carry(return_merger* r, spvp_inst value, spvp_inst flag) {
  spvp_module* m = r->m;
  spvp_type type = spvp_type_of(m, value);
  r->words.count = 0;
  for (uint32_t at = 0; at < spvp_operand_count(m, flag); at += 2) {
    spvp_inst given = is_returning_edge(m, flag, at) ? spvp_undef(m, type) : value;
    spvp_push_all(m, &r->words, SPVP_WORDS(given, spvp_operand(m, flag, at + 1)));
  }
  spvp_inst phi =
      spvp_emit_span(m, spvp_before(m, flag), SpvOpPhi, type, spvp_list_span(&r->words));
  if (spvp_is(m, value, SPVP_NON_UNIFORM)) spvp_decorate(m, phi, SpvDecorationNonUniform);
  return phi;
}

// The value as it is after the loop, or 0. A recomputation has to stay out of the way of returning
// invocations, so it goes behind the test, where a loop header's phis could not see it.
static spvp_inst stand_in(return_merger* r, spvp_inst value, spvp_inst flag) {
  spvp_module* m = r->m;
  spvp_type type = spvp_type_of(m, value);
  spvp_block rest = spvp_operand(m, spvp_last(m, spvp_parent(m, flag)), 2);
  if (spvp_may_pass_phi(m, value)) return carry(r, value, flag);
  if (!may_recompute(m, value) || spvp_continue_target(m, rest)) {
    // This module or pipeline may allow phis of types that others do not.
    return !spvp_may_merge(m, type) && may_carry(r, type) ? carry(r, value, flag) : 0;
  }
  spvp_clear(r->carried);
  spvp_clone(m, SPVP_WORDS(value), spvp_at_body(m, rest), r->carried, 0);
  return spvp_get(r->carried, value);
}

static bool repair_value(return_merger* r, const spvp_tree* dominators, spvp_inst value,
                         spvp_inst flag) {
  spvp_module* m = r->m;
  spvp_inst after = 0;
  spvp_foreach_use (m, value, use) {
    spvp_block block = spvp_use_block(m, use);
    if (!spvp_subtree(dominators, block).count || spvp_is_available(dominators, value, block)) {
      continue;
    }
    if (!after) after = stand_in(r, value, flag);
    if (!after) return false;
    spvp_set_operand(m, spvp_user(m, use), spvp_use_index(m, use), after);
  }
  return true;
}

bool repair_skipped_values(return_merger* r, const spvp_tree* dominators, spvp_inst flag) {
  const spvp_module* m = r->m;
  // A value that is used after the loop dominates each of its old exits, so any one will do.
  spvp_block block = 0;
  for (uint32_t at = 0; at < spvp_operand_count(m, flag) && !block; at += 2) {
    spvp_block from = spvp_operand(m, flag, at + 1);
    if (!is_returning_edge(m, flag, at) && spvp_subtree(dominators, from).count) block = from;
  }
  if (!block) return false;
  for (; block && !spvp_tree_contains(dominators, block, spvp_parent(m, flag));
       block = spvp_tree_parent(dominators, block)) {
    // Backwards, because a recomputation uses earlier values.
    for (spvp_inst inst = spvp_last(m, block); inst; inst = spvp_prev(m, inst)) {
      if (!repair_value(r, dominators, inst, flag)) return false;
    }
  }
  return true;
}
