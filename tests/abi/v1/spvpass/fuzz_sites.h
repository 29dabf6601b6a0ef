// Choosing places and values for a fuzz transformation, and checking those that a record names.
#ifndef SPVPASS_FUZZ_SITES_H
#define SPVPASS_FUZZ_SITES_H

#include <spvpass/analysis.h>
#include <spvpass/control_flow.h>
#include <spvpass/fuzz.h>

// Any block of the module, reachable or not; 0 if there is none.
SPVP_INLINE spvp_block spvp_random_block(spvp_module* m) {
  spvp_list blocks = {NULL, 0, 0};
  spvp_foreach_function (m, function) {
    spvp_foreach_block (m, function, block) spvp_push(m, &blocks, block);
  }
  return spvp_pick(m, spvp_list_span(&blocks));
}

// Any instruction in a block that `wanted` accepts; 0 if there is none.
SPVP_INLINE spvp_inst spvp_random_inst(spvp_module* m,
                                       bool (*wanted)(const spvp_module* m, spvp_inst inst)) {
  spvp_list found = {NULL, 0, 0};
  spvp_foreach_function (m, function) {
    spvp_foreach_inst (m, function, inst) {
      if (wanted(m, inst)) spvp_push(m, &found, inst);
    }
  }
  return spvp_pick(m, spvp_list_span(&found));
}

// Whether ordinary code may go just before it: not among phis or variables, nor between a merge
// instruction and its branch.
SPVP_INLINE bool spvp_may_insert_before(const spvp_module* m, spvp_inst inst) {
  SpvOp opcode = spvp_opcode(m, inst);
  spvp_block block = spvp_parent(m, inst);
  return spvp_opcode(m, block) == SpvOpLabel && opcode != SpvOpPhi && opcode != SpvOpVariable &&
         opcode != SpvOpUntypedVariableKHR &&
         !(spvp_is(m, inst, SPVP_TERMINATOR) && spvp_merge_inst(m, block));
}

// Whether a value is defined on every way to the place just before `inst`. In an unreachable block,
// only globals, parameters and the block's own earlier values are.
SPVP_INLINE bool spvp_is_available_before(spvp_module* m, spvp_inst value, spvp_inst inst) {
  if (!spvp_type_of(m, value) || spvp_opcode(m, value) == SpvOpFunction) return false;
  if (spvp_is_global(m, value)) return spvp_parent(m, value) == SPVP_GLOBALS;
  spvp_function function = spvp_function_of(m, inst);
  if (spvp_function_of(m, value) != function) return false;
  if (spvp_parent(m, value) == spvp_parent(m, inst)) return spvp_precedes(m, value, inst);
  return spvp_is_available(spvp_get_dominators(m, function), value, spvp_parent(m, inst));
}

// The values that are available just before `inst` and have a type other than void, nearest first.
SPVP_INLINE spvp_list spvp_values_before(spvp_module* m, spvp_inst inst) {
  spvp_list values = {NULL, 0, 0};
  spvp_function function = spvp_function_of(m, inst);
  if (!function) return values;
  const spvp_tree* dominators = spvp_get_dominators(m, function);
  spvp_inst last = spvp_prev(m, inst);
  for (spvp_inst home = spvp_parent(m, inst); home; last = spvp_last(m, home)) {
    for (spvp_inst value = last; value; value = spvp_prev(m, value)) {
      spvp_type type = spvp_type_of(m, value);
      if (type && spvp_opcode(m, type) != SpvOpTypeVoid) spvp_push(m, &values, value);
    }
    if (home == SPVP_GLOBALS) break;
    home = spvp_tree_parent(dominators, home);
    if (!home) home = SPVP_GLOBALS;
  }
  spvp_foreach_parameter (m, function, parameter) spvp_push(m, &values, parameter);
  return values;
}

// Whether the block that holds an instruction, or a block itself, is known never to run.
SPVP_INLINE bool spvp_never_runs(spvp_module* m, spvp_inst inst) {
  spvp_block block = spvp_opcode(m, inst) == SpvOpLabel ? inst : spvp_parent(m, inst);
  return spvp_has_fact(m, block, SPVP_FACT_DEAD) ||
         spvp_has_fact(m, spvp_parent(m, block), SPVP_FACT_DEAD);
}

#endif
