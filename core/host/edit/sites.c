// Chooses places and values for fuzz transformations. The order of the candidates decides what a
// seed gives.
#include "core/host/edit/edit.h"

spvp_block edit_random_block(spvp_module* m) {
  spvp_list blocks = {0};
  spvp_foreach_function (m, function) {
    spvp_foreach_block (m, function, block) spvp_push(m, &blocks, block);
  }
  return spvp_pick(m, spvp_list_span(&blocks));
}

// Without a predicate, this goes by the opcode.
spvp_inst edit_random_inst(spvp_module* m, bool (*wanted)(const spvp_module* m, spvp_inst inst),
                           SpvOp opcode) {
  spvp_list found = {0};
  spvp_foreach_inst_in_module (m, inst) {
    if (wanted ? wanted(m, inst) : spvp_opcode(m, inst) == opcode) spvp_push(m, &found, inst);
  }
  return spvp_pick(m, spvp_list_span(&found));
}

spvp_inst edit_random_in(spvp_module* m, spvp_inst parent,
                         bool (*wanted)(const spvp_module* m, spvp_inst inst)) {
  spvp_list found = {0};
  spvp_foreach_in (m, parent, inst) {
    if (wanted(m, inst)) spvp_push(m, &found, inst);
  }
  return spvp_pick(m, spvp_list_span(&found));
}

bool edit_is_available_before(spvp_module* m, spvp_inst value, spvp_inst inst) {
  if (!spvp_type_of(m, value) || spvp_opcode(m, value) == SpvOpFunction) return false;
  if (spvp_is_global(m, value)) return spvp_parent(m, value) == SPVP_GLOBALS;
  spvp_function function = spvp_function_of(m, inst);
  if (spvp_function_of(m, value) != function) return false;
  if (spvp_parent(m, value) == spvp_parent(m, inst)) return spvp_precedes(m, value, inst);
  return spvp_is_available(spvp_get_dominators(m, function), value, spvp_parent(m, inst));
}

static void list_values_back_from(spvp_module* m, spvp_inst last, spvp_list* values) {
  for (spvp_inst value = last; value; value = spvp_prev(m, value)) {
    spvp_type type = spvp_type_of(m, value);
    if (type && spvp_opcode(m, type) != SpvOpTypeVoid) spvp_push(m, values, value);
  }
}

void edit_list_values_before(spvp_module* m, spvp_inst inst, spvp_list* values) {
  spvp_function function = spvp_function_of(m, inst);
  if (!function) return;
  const spvp_tree* dominators = spvp_get_dominators(m, function);
  list_values_back_from(m, spvp_prev(m, inst), values);
  for (spvp_block block = spvp_parent(m, inst); (block = spvp_tree_parent(dominators, block));) {
    list_values_back_from(m, spvp_last(m, block), values);
  }
  list_values_back_from(m, spvp_last(m, SPVP_GLOBALS), values);
  spvp_foreach_parameter (m, function, parameter) spvp_push(m, values, parameter);
}

bool edit_never_runs(spvp_module* m, spvp_inst inst) {
  spvp_block block = spvp_opcode(m, inst) == SpvOpLabel ? inst : spvp_parent(m, inst);
  return spvp_has_fact(m, block, SPVP_FACT_DEAD) ||
         spvp_has_fact(m, spvp_parent(m, block), SPVP_FACT_DEAD);
}
