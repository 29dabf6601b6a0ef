// Says what a GPU's compiler is likely to make of each instruction. Such a compiler works on
// scalars, inlines every call and keeps local variables in registers, so much of SPIR-V is only
// plumbing to it.
#include "plugins/metrics/terms.h"

#include "plugins/metrics/metrics.h"

static uint32_t operand_scalars(const spvp_module* m, spvp_inst inst, uint32_t index) {
  return scalars_in(m, spvp_type_of(m, spvp_operand(m, inst, index)));
}

// A dot product or a comparison may work on more scalars than it gives.
static spvp_type widest_type(const spvp_module* m, spvp_inst inst) {
  spvp_type widest = spvp_type_of(m, inst);
  spvp_foreach_reference (m, inst, i) {
    spvp_type type = spvp_type_of(m, spvp_operand(m, inst, i));
    if (scalars_in(m, type) > scalars_in(m, widest)) widest = type;
  }
  return widest;
}

static bool has_float(const spvp_module* m, spvp_inst inst) {
  spvp_foreach_reference (m, inst, i) {
    if (spvp_is_float(m, spvp_type_of(m, spvp_operand(m, inst, i)))) return true;
  }
  return spvp_is_float(m, spvp_type_of(m, inst));
}

static charge glsl_charge(const spvp_module* m, spvp_inst inst, charge plain) {
  uint32_t scalars = plain.amount;
  switch (spvp_glsl_opcode(m, inst)) {
    // A GPU has these as modifiers of an operand.
    case GLSLstd450FAbs:
      return (charge){TERM_PLUMBING, 1};
    case GLSLstd450Sin:
    case GLSLstd450Cos:
    case GLSLstd450Exp:
    case GLSLstd450Exp2:
    case GLSLstd450Log:
    case GLSLstd450Log2:
    case GLSLstd450Sqrt:
    case GLSLstd450InverseSqrt:
      return (charge){TERM_SLOW, scalars};
    case GLSLstd450Pow:
    case GLSLstd450SmoothStep:
      return (charge){TERM_SLOW, 2 * scalars};
    case GLSLstd450Tan:
    case GLSLstd450Asin:
    case GLSLstd450Acos:
    case GLSLstd450Atan:
    case GLSLstd450Atan2:
    case GLSLstd450Sinh:
    case GLSLstd450Cosh:
    case GLSLstd450Tanh:
      return (charge){TERM_SLOW, 4 * scalars};
    case GLSLstd450FMix:
    case GLSLstd450Cross:
    case GLSLstd450Length:
    case GLSLstd450Reflect:
      return (charge){TERM_FLOAT, 2 * scalars};
    case GLSLstd450Distance:
    case GLSLstd450Normalize:
    case GLSLstd450Refract:
      return (charge){TERM_FLOAT, 3 * scalars};
    case GLSLstd450MatrixInverse:
      return (charge){TERM_FLOAT, scalars * scalars / 2};
    default:
      return plain;
  }
}

static charge alu_charge(const spvp_module* m, spvp_inst inst) {
  uint32_t scalars = scalars_in(m, widest_type(m, inst));
  if (!scalars) scalars = 1;
  if (spvp_class_of(m, inst) == SPVP_CLASS_COMPOSITE) return (charge){TERM_PLUMBING, 1};
  switch (spvp_opcode(m, inst)) {
    case SpvOpBitcast:
    case SpvOpFNegate:
      return (charge){TERM_PLUMBING, 1};
    case SpvOpMatrixTimesMatrix: {
      spvp_type left = spvp_type_of(m, spvp_operand(m, inst, 0));
      return (charge){TERM_FLOAT,
                      spvp_element_count(m, left) * scalars_in(m, spvp_type_of(m, inst))};
    }
    // Division by a constant becomes a multiplication.
    case SpvOpFDiv:
    case SpvOpFMod:
    case SpvOpFRem:
      return (charge){spvp_is(m, spvp_operand(m, inst, 1), SPVP_CONSTANT) ? TERM_FLOAT : TERM_SLOW,
                      scalars};
    case SpvOpUDiv:
    case SpvOpSDiv:
    case SpvOpUMod:
    case SpvOpSMod:
    case SpvOpSRem:
      return (charge){TERM_SLOW,
                      scalars * (spvp_is(m, spvp_operand(m, inst, 1), SPVP_CONSTANT) ? 1 : 6)};
    default:
      return glsl_charge(m, inst,
                         (charge){has_float(m, inst) ? TERM_FLOAT : TERM_INTEGER, scalars});
  }
}

static bool is_uniform_block(const spvp_module* m, spvp_inst pointer) {
  spvp_type block = spvp_without_arrays(m, spvp_data_type(m, spvp_base_pointer(m, pointer)));
  return !spvp_decoration(m, block, SpvDecorationBufferBlock);
}

static charge memory_charge(const spvp_module* m, spvp_inst inst) {
  if (!spvp_is(m, inst, SPVP_READS | SPVP_WRITES | SPVP_EFFECTS)) return (charge){TERM_PLUMBING, 1};
  spvp_inst pointer = spvp_accessed_pointer(m, inst);
  uint32_t scalars = spvp_opcode(m, inst) == SpvOpStore ? operand_scalars(m, inst, 1)
                                                        : scalars_in(m, spvp_type_of(m, inst));
  if (!scalars) scalars = 1;
  switch (spvp_storage_of(m, pointer)) {
    case SpvStorageClassFunction:
    case SpvStorageClassPrivate:
    case SpvStorageClassUniformConstant:
      return (charge){TERM_PLUMBING, 1};
    case SpvStorageClassInput:
      return (charge){TERM_INPUT, scalars};
    case SpvStorageClassOutput:
      return (charge){TERM_OUTPUT, scalars};
    case SpvStorageClassPushConstant:
      return (charge){TERM_UNIFORM, 1};
    case SpvStorageClassUniform:
      return (charge){is_uniform_block(m, pointer) ? TERM_UNIFORM : TERM_BUFFER, 1};
    default:
      return (charge){TERM_BUFFER, 1};
  }
}

charge charge_for(const spvp_module* m, spvp_inst inst) {
  SpvOp opcode = spvp_opcode(m, inst);
  bool decides = opcode == SpvOpBranchConditional || opcode == SpvOpSwitch;
  switch (work_of(m, inst)) {
    case WORK_ALU:
      return alu_charge(m, inst);
    case WORK_MEMORY:
      return memory_charge(m, inst);
    case WORK_TEXTURE:
      return (charge){TERM_TEXTURE, 1};
    case WORK_CONTROL_FLOW:
      return (charge){decides ? TERM_DECISION : TERM_PLUMBING, 1};
    case WORK_EFFECT:
      return (charge){TERM_EFFECT, 1};
    default:
      return (charge){TERM_PLUMBING, 0};
  }
}
