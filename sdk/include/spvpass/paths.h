// The indices by which an access chain, an extraction or an insertion selects a part of a
// composite, and the pointers that lead into a variable.
#ifndef SPVPASS_PATHS_H
#define SPVPASS_PATHS_H

#include <spvpass/memory.h>

// One index of such an instruction. The Element operand of an OpPtrAccessChain does not count.
typedef struct spvp_path_step {
  uint32_t at;       // which operand it is
  spvp_type type;    // the composite that it selects from
  spvp_inst index;   // in an access chain, the operand's value; otherwise 0
  uint32_t literal;  // the index as a number, or 0 if it is not constant
} spvp_path_step;

SPVP_INLINE spvp_path_step spvp_make_step_(const spvp_module* m, spvp_inst inst, uint32_t at,
                                           spvp_type type) {
  spvp_path_step step = {at, type, 0, spvp_operand(m, inst, at)};
  if (!spvp_is_reference(m, inst, at)) return step;
  step.index = step.literal;
  step.literal = (uint32_t)spvp_constant_bits(m, step.index);
  return step;
}

// An instruction without indices has its first step past its last operand.
SPVP_INLINE spvp_path_step spvp_first_step(const spvp_module* m, spvp_inst inst) {
  spvp_type type = 0;
  uint32_t at = m->host->path_start(m, inst, &type);
  return spvp_make_step_(m, inst, at, type);
}

// The type of what a step selects.
SPVP_INLINE spvp_type spvp_step_result(const spvp_module* m, spvp_path_step step) {
  return spvp_element_type(m, step.type, step.literal);
}

SPVP_INLINE spvp_path_step spvp_next_step_(const spvp_module* m, spvp_inst inst,
                                           spvp_path_step step) {
  return spvp_make_step_(m, inst, step.at + 1, spvp_step_result(m, step));
}

// The body may change the operand of the current step.
// NOLINTBEGIN(bugprone-macro-parentheses): the argument is a name being declared.
#define spvp_foreach_step(m, inst, step)                                                      \
  for (spvp_path_step step = spvp_first_step(m, inst); step.at < spvp_operand_count(m, inst); \
       step = spvp_next_step_(m, inst, step))
// NOLINTEND(bugprone-macro-parentheses)

// The step at an operand. Past the last one, its type is that of the selected part.
SPVP_INLINE spvp_path_step spvp_step_at(const spvp_module* m, spvp_inst inst, uint32_t at) {
  spvp_path_step step = spvp_first_step(m, inst);
  while (step.at < at && step.at < spvp_operand_count(m, inst))
    step = spvp_next_step_(m, inst, step);
  return step;
}

// The type of the selected part, going by the operands and not by the result type.
SPVP_INLINE spvp_type spvp_selected_type(const spvp_module* m, spvp_inst inst) {
  return spvp_step_at(m, inst, UINT32_MAX).type;
}

// Whether the index is constant, and within a composite of a fixed size.
SPVP_INLINE bool spvp_is_constant_step(const spvp_module* m, spvp_path_step step) {
  if (step.index) return spvp_constant_index(m, step.index, step.type, &step.literal);
  return step.literal < spvp_element_count(m, step.type);
}

// Whether it points to all or part of what its first operand does, as an OpAccessChain, an
// OpInBoundsAccessChain or an OpCopyObject of a pointer does.
SPVP_INLINE bool spvp_is_chain_or_copy(const spvp_module* m, spvp_inst inst) {
  return spvp_is_access_chain(m, inst) || spvp_opcode(m, inst) == SpvOpCopyObject;
}

// Makes `pointers` list a variable and the chains and copies that lead from it, breadth first. The
// result is true if they have no uses but access chains and plain loads and stores of their own
// types, and the memory is not volatile. The variable's address is then of no importance.
SPVP_INLINE bool spvp_list_pointers(spvp_module* m, spvp_inst variable, spvp_list* pointers) {
  return m->host->list_pointers(m, variable, pointers);
}

#endif
