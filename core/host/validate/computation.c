// Finds the signature of a computational instruction in its family's table, and checks it.
#include "core/host/validate/instructions/families.h"
#include "core/host/validate/rules.h"

// The grammar's classes do not tell the extensions' instructions apart.
__attribute__((noinline)) static const signature* extension_signature(SpvOp opcode) {
  static const signature* (*const families[])(SpvOp) = {
      ray_signature,   stage_signature, cooperative_signature, tensor_signature,
      image_signature, graph_signature, arithmetic_signature,  pipe_signature,
  };
  const signature* row = NULL;
  for (size_t i = 0; !row && i < COUNT_OF(families); i++) row = families[i](opcode);
  return row;
}

static const signature* class_signature(opcode_class op_class, SpvOp opcode) {
  switch (op_class) {
    case CLASS_Arithmetic:
    case CLASS_Bit:
    case CLASS_Relational_and_Logical:
      return arithmetic_signature(opcode);
    case CLASS_Composite:
      return composite_signature(opcode);
    case CLASS_Conversion:
      return conversion_signature(opcode);
    case CLASS_Image:
      return image_signature(opcode);
    case CLASS_Memory:
      return predicated_signature(opcode);
    case CLASS_Atomic:
    case CLASS_Barrier:
      return synchronization_signature(opcode);
    case CLASS_Group:
    case CLASS_Non_Uniform:
      return group_signature(opcode);
    default:
      return NULL;
  }
}

__attribute__((noinline)) static void check_extended(validator* v, spvp_inst inst) {
  uint32_t number = spvp_operand(v->m, inst, 1);
  const signature* row = NULL;
  if (spvp_set_of(v->m, inst) == SPVP_SET_GLSL) {
    row = glsl_signature(number);
  } else {
    ext_set set = ir_ext_set(v->ir, inst);
    if (set == EXT_SET_OPENCL_STD) row = opencl_signature(number);
    if (set == EXT_SET_GRAPH_DEBUG_INFO) check_graph_debug_info(v, inst);
    const grammar_entry* added =
        set < EXT_SET_COUNT ? NULL : grammar_ext_inst(v->grammar, set, number);
    if (added) check_opcode_enabled(v, inst, added);
    if (set == EXT_SET_DEBUG_PRINTF) check_debug_printf(v, inst);
    if (set == EXT_SET_CLSPV_REFLECTION) check_reflection(v, inst);
    if (set == EXT_SET_SHADER_DEBUG_INFO || set == EXT_SET_OPENCL_DEBUG_INFO) {
      check_debug_info(v, inst, set);
    }
  }
  if (row) check_signature(v, inst, row, 2);
}

void check_computation(validator* v, spvp_inst inst) {
  SpvOp opcode = spvp_opcode(v->m, inst);
  if (opcode_is_ext_inst(opcode)) {
    check_extended(v, inst);
    return;
  }
  const signature* row = class_signature(grammar_opcode(v->grammar, opcode)->op_class, opcode);
  if (!row) row = extension_signature(opcode);
  if (row) check_signature(v, inst, row, 0);
}
