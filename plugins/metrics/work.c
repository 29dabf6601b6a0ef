// Sorts instructions by the kind of work that they do, and counts them.
#include "plugins/metrics/metrics.h"

work_kind work_of(const spvp_module* m, spvp_inst inst) {
  SpvOp opcode = spvp_opcode(m, inst);
  if (spvp_is(m, inst, SPVP_TERMINATOR) || opcode == SpvOpFunctionCall) return WORK_CONTROL_FLOW;
  spvp_set set = spvp_set_of(m, inst);
  if (set) return set == SPVP_SET_DEBUG_INFO || set == SPVP_SET_NON_SEMANTIC ? WORK_NONE : WORK_ALU;
  switch (spvp_class_of(m, inst)) {
    case SPVP_CLASS_MEMORY:
    case SPVP_CLASS_ATOMIC:
      return spvp_has_trait(m, inst, SPVP_TRAIT_VARIABLE) ? WORK_NONE : WORK_MEMORY;
    case SPVP_CLASS_IMAGE:
      return opcode == SpvOpSampledImage || opcode == SpvOpImage ? WORK_NONE : WORK_TEXTURE;
    case SPVP_CLASS_CONTROL_FLOW:
      return WORK_NONE;
    default:
      if (opcode == SpvOpUndef) return WORK_NONE;
      return spvp_is(m, inst, SPVP_READS | SPVP_WRITES | SPVP_EFFECTS) ? WORK_EFFECT : WORK_ALU;
  }
}

uint32_t scalars_in(const spvp_module* m, spvp_type type) {
  if (spvp_opcode(m, type) == SpvOpTypeMatrix)
    return spvp_element_count(m, type) * spvp_lanes(m, spvp_matrix_column(m, type));
  bool is_bool = spvp_opcode(m, spvp_scalar_type(m, type)) == SpvOpTypeBool;
  return is_bool || spvp_width(m, type) ? spvp_lanes(m, type) : 0;
}

double count_work(const spvp_module* m, work_kind kind) {
  uint32_t count = 0;
  spvp_foreach_function (m, function) {
    spvp_foreach_inst (m, function, inst) count += work_of(m, inst) == kind;
  }
  return count;
}
