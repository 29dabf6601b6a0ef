// Looks through a module for instructions that join invocations, and for telling constants.
#include "core/host/interpret/survey.h"

#include <math.h>

#include "core/host/analysis/arithmetic.h"

static rendezvous of_scope(const spvp_module* m, spvp_inst inst) {
  bool is_subgroup = spvp_constant_bits(m, spvp_operand(m, inst, 0)) == SpvScopeSubgroup;
  return is_subgroup ? RENDEZVOUS_SUBGROUP : RENDEZVOUS_WORKGROUP;
}

rendezvous rendezvous_of(const spvp_module* m, spvp_inst inst) {
  // clang-format off
  switch ((uint32_t)spvp_opcode(m, inst)) {
    case SpvOpDPdx ... SpvOpFwidthCoarse:
    case SpvOpImageSampleImplicitLod: case SpvOpImageSampleDrefImplicitLod:
    case SpvOpImageSampleProjImplicitLod: case SpvOpImageSampleProjDrefImplicitLod:
    case SpvOpImageSparseSampleImplicitLod: case SpvOpImageSparseSampleDrefImplicitLod:
    case SpvOpImageQueryLod:
      return RENDEZVOUS_QUAD;
    case SpvOpControlBarrier:
    case SpvOpGroupAll ... SpvOpGroupSMax:
    case SpvOpGroupIAddNonUniformAMD ... SpvOpGroupSMaxNonUniformAMD:
    case SpvOpGroupIMulKHR ... SpvOpGroupLogicalXorKHR:
    case SpvOpGroupNonUniformElect ... SpvOpGroupNonUniformQuadSwap:
    case SpvOpGroupNonUniformRotateKHR:
      return of_scope(m, inst);
    case SpvOpSubgroupBallotKHR: case SpvOpSubgroupFirstInvocationKHR: case SpvOpSubgroupAllKHR:
    case SpvOpSubgroupAnyKHR: case SpvOpSubgroupAllEqualKHR: case SpvOpSubgroupReadInvocationKHR:
    case SpvOpGroupNonUniformQuadAllKHR: case SpvOpGroupNonUniformQuadAnyKHR:
    case SpvOpGroupNonUniformPartitionEXT:
    case SpvOpCooperativeMatrixLoadKHR ... SpvOpCooperativeMatrixMulAddKHR:
    case SpvOpCooperativeMatrixLoadNV ... SpvOpCooperativeMatrixMulAddNV:
      return RENDEZVOUS_SUBGROUP;
    default:
      return RENDEZVOUS_NONE;
  }
  // clang-format on
}

static void note_scalar(survey* s, heap* h, const spvp_module* m, spvp_inst constant,
                        bool is_divisor) {
  if (!spvp_is_scalar_constant(m, constant)) return;
  spvp_type type = spvp_type_of(m, constant);
  uint64_t bits = spvp_constant_bits(m, constant);
  if (is_divisor) {
    vec_push(h, &s->divisors, bits);
  } else if (spvp_is_int(m, type)) {
    vec_push(h, &s->compared, bits);
  } else if (spvp_width(m, type) >= 16) {
    double real = arithmetic_decode(bits, spvp_width(m, type));
    if (isnormal(real)) vec_push(h, &s->compared_floats, real);
  }
}

static void note_constant(survey* s, heap* h, const spvp_module* m, spvp_inst constant,
                          bool is_divisor) {
  bool is_vector = spvp_opcode(m, constant) == SpvOpConstantComposite;
  spvp_span parts = is_vector ? spvp_operands(m, constant, 0) : spvp_span_of(&constant, 1);
  spvp_foreach (parts, part) note_scalar(s, h, m, part, is_divisor);
}

static void note_operation(survey* s, heap* h, const spvp_module* m, uint32_t opcode,
                           spvp_span operands) {
  if (opcode >= SpvOpIEqual && opcode <= SpvOpFUnordGreaterThanEqual) {
    spvp_foreach (operands, operand) note_constant(s, h, m, operand, false);
  } else if (opcode >= SpvOpUDiv && opcode <= SpvOpSMod && opcode != SpvOpFDiv) {
    spvp_inst divisor = operands.items[operands.count - 1];
    note_constant(s, h, m, divisor, true);
    s->has_signed_division |=
        opcode != SpvOpUDiv && opcode != SpvOpUMod && spvp_parent(m, divisor) != SPVP_GLOBALS;
  }
}

static void note_cases(survey* s, heap* h, const spvp_module* m, spvp_inst inst) {
  uint32_t width = spvp_width(m, spvp_type_of(m, spvp_operand(m, inst, 0)));
  for (uint32_t i = 2; i<spvp_operand_count(m, inst); i += width> 32 ? 3 : 2) {
    vec_push(h, &s->compared, literal_at(m, inst, i, width));
  }
}

static bool orders_memory(SpvOp opcode) {
  return (opcode >= SpvOpControlBarrier && opcode <= SpvOpAtomicXor) ||
         opcode == SpvOpAtomicFAddEXT || opcode == SpvOpAtomicFMinEXT ||
         opcode == SpvOpAtomicFMaxEXT || opcode == SpvOpBeginInvocationInterlockEXT;
}

static bool may_be_coherent(const spvp_module* m) {
  spvp_foreach_in (m, SPVP_DECORATIONS, d) {
    if (spvp_decoration_kind(m, d) == SpvDecorationCoherent) return true;
  }
  return spvp_operand(m, spvp_first(m, SPVP_MEMORY_MODEL), 1) == SpvMemoryModelVulkan;
}

void survey_add(survey* s, heap* h, const spvp_module* m) {
  s->has_ordering |= may_be_coherent(m);
  spvp_foreach_in (m, SPVP_GLOBALS, inst) {
    s->has_spec_ids |= spvp_decoration(m, inst, SpvDecorationSpecId) != 0;
    s->has_aliased |= spvp_decoration(m, inst, SpvDecorationAliased) != 0;
    SpvOp opcode = spvp_opcode(m, inst);
    s->has_cooperative_matrices |=
        opcode == SpvOpTypeCooperativeMatrixKHR || opcode == SpvOpTypeCooperativeMatrixNV;
    if (opcode == SpvOpSpecConstantOp) {
      note_operation(s, h, m, spvp_operand(m, inst, 0), spvp_operands(m, inst, 1));
    }
  }
  spvp_foreach_function (m, function) {
    spvp_foreach_inst (m, function, inst) {
      SpvOp opcode = spvp_opcode(m, inst);
      s->has_rendezvous[rendezvous_of(m, inst)] = true;
      s->has_ordering |= orders_memory(opcode);
      s->has_array_lengths |= opcode == SpvOpArrayLength || opcode == SpvOpUntypedArrayLengthKHR;
      if (opcode == SpvOpSwitch) note_cases(s, h, m, inst);
      note_operation(s, h, m, opcode, spvp_operands(m, inst, 0));
    }
  }
}
