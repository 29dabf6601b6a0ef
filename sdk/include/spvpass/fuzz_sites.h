// Choosing places and values for a fuzz transformation, and checking those that a record names.
#ifndef SPVPASS_FUZZ_SITES_H
#define SPVPASS_FUZZ_SITES_H

#include <spvpass/analysis.h>
#include <spvpass/control_flow.h>
#include <spvpass/fuzz.h>

// Any block of the module, reachable or not; 0 if there is none.
SPVP_INLINE spvp_block spvp_random_block(spvp_module* m) { return m->host->random_block(m); }

// Any instruction in a block that `wanted` accepts; 0 if there is none.
SPVP_INLINE spvp_inst spvp_random_inst(spvp_module* m,
                                       bool (*wanted)(const spvp_module* m, spvp_inst inst)) {
  return m->host->random_inst(m, wanted, SpvOpNop);
}

// Any instruction in a block that has this opcode; 0 if there is none.
SPVP_INLINE spvp_inst spvp_random_with_opcode(spvp_module* m, SpvOp opcode) {
  return m->host->random_inst(m, NULL, opcode);
}

// Any child of a section, function or block that `wanted` accepts; 0 if there is none.
SPVP_INLINE spvp_inst spvp_random_in(spvp_module* m, spvp_inst parent,
                                     bool (*wanted)(const spvp_module* m, spvp_inst inst)) {
  return m->host->random_in(m, parent, wanted);
}

// Whether `accepts` holds for a type, for the types of its elements, for theirs, and so on. It is
// also false for a type with more than 64 such parts, whose values would be costly to make.
SPVP_INLINE bool spvp_all_parts(const spvp_module* m, spvp_type type,
                                bool (*accepts)(const spvp_module* m, spvp_type part)) {
  return m->host->all_parts(m, type, accepts);
}

// Whether ordinary code may go just before it: not among phis or variables, nor between a branch
// and the merge instruction or loop hint that belongs to it.
SPVP_INLINE bool spvp_may_insert_before(const spvp_module* m, spvp_inst inst) {
  return m->host->may_insert_before(m, inst);
}

// Whether a value is defined on every way to the place just before `inst`. In an unreachable block,
// only globals, parameters and the block's own earlier values are.
SPVP_INLINE bool spvp_is_available_before(spvp_module* m, spvp_inst value, spvp_inst inst) {
  return m->host->is_available_before(m, value, inst);
}

// The values that are available just before `inst` and have a type other than void, nearest first.
SPVP_INLINE spvp_list spvp_values_before(spvp_module* m, spvp_inst inst) {
  spvp_list values = {NULL, 0, 0};
  m->host->list_values_before(m, inst, &values);
  return values;
}

// Whether the block that holds an instruction, or a block itself, is known never to run.
SPVP_INLINE bool spvp_never_runs(spvp_module* m, spvp_inst inst) {
  return m->host->never_runs(m, inst);
}

#endif
