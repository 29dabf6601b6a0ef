// Estimates the work of an instruction on a GPU that computes one scalar at a time.
#include "plugins/uniforms/uniforms.h"

// In operations for each scalar. Reciprocals, roots and the like issue at a quarter of the rate.
enum { SLOW = 4, INTEGER_DIVISION = 20, POLYNOMIAL = 16 };

static uint32_t scalars_in(const spvp_module* m, spvp_type type) {
  return columns_of(m, type) * spvp_lanes(m, spvp_column_type(m, type));
}

static uint32_t operations_of_function(const spvp_module* m, spvp_inst inst, uint32_t scalars) {
  // clang-format off
  switch (spvp_glsl_opcode(m, inst)) {
    case GLSLstd450FAbs:  // It becomes a modifier of its user's operand.
      return 0;
    case GLSLstd450FMix: case GLSLstd450Step: case GLSLstd450Cross:
      return 2 * scalars;
    case GLSLstd450Exp: case GLSLstd450Exp2: case GLSLstd450Log: case GLSLstd450Log2:
    case GLSLstd450Sin: case GLSLstd450Cos: case GLSLstd450Sqrt: case GLSLstd450InverseSqrt:
      return SLOW * scalars;
    case GLSLstd450Pow: case GLSLstd450Tan: case GLSLstd450SmoothStep:
      return (2 * SLOW + 1) * scalars;
    case GLSLstd450Asin ... GLSLstd450Atan2:
      return POLYNOMIAL * scalars;
    case GLSLstd450Length:
      return scalars + SLOW;
    case GLSLstd450Distance: case GLSLstd450Normalize: case GLSLstd450Reflect:
    case GLSLstd450Refract:
      return 2 * scalars + SLOW;
    case GLSLstd450MatrixInverse:
      return scalars * scalars / 2 + SLOW;
    default:
      return scalars;
  }
  // clang-format on
}

static uint32_t operations_of(const spvp_module* m, spvp_inst inst) {
  if (spvp_class_of(m, inst) == SPVP_CLASS_COMPOSITE || spvp_is_access_chain(m, inst)) return 0;
  uint32_t results = scalars_in(m, spvp_type_of(m, inst));
  // A dot product works on more scalars than it gives.
  uint32_t scalars = results;
  spvp_foreach_input (m, inst, input) {
    uint32_t taken = scalars_in(m, spvp_type_of(m, input));
    if (taken > scalars) scalars = taken;
  }
  // clang-format off
  switch (spvp_opcode(m, inst)) {
    case SpvOpBitcast: case SpvOpFNegate: case SpvOpUndef:
      return 0;
    case SpvOpMatrixTimesMatrix:
      return results * columns_of(m, spvp_type_of(m, spvp_operand(m, inst, 0)));
    case SpvOpFDiv: case SpvOpFRem: case SpvOpFMod:
      return scalars * (spvp_is(m, spvp_operand(m, inst, 1), SPVP_CONSTANT) ? 1 : SLOW + 1);
    case SpvOpUDiv: case SpvOpSDiv: case SpvOpUMod: case SpvOpSRem: case SpvOpSMod:
      return scalars * (spvp_is(m, spvp_operand(m, inst, 1), SPVP_CONSTANT) ? 2 : INTEGER_DIVISION);
    default:
      return operations_of_function(m, inst, scalars);
  }
  // clang-format on
}

// One instruction loads a whole column, but each scalar then takes a register.
static uint32_t work_of_load(const spvp_module* m, spvp_type type) {
  return columns_of(m, type) * OPERATION + scalars_in(m, type) * OPERATION / 4;
}

uint32_t work_of(const spvp_module* m, spvp_inst inst) {
  if (spvp_opcode(m, inst) != SpvOpLoad) return operations_of(m, inst) * OPERATION;
  // Push constants are often in registers from the start.
  bool is_pushed = spvp_storage_of(m, spvp_load_pointer(m, inst)) == SpvStorageClassPushConstant;
  return is_pushed ? 0 : work_of_load(m, spvp_type_of(m, inst)) / 2;
}

// A boolean is kept as an integer, which has to be compared.
uint32_t work_of_loading(const spvp_module* m, spvp_type type) {
  return work_of_load(m, type) + (spvp_is_bool(m, type) ? OPERATION : 0);
}
