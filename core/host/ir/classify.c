// Derives an instruction's flags, and tells attachments from uses.
#include "core/host/grammar/effects.h"
#include "core/host/ir/block_flag.h"
#include "core/host/ir/debug_opcodes.h"
#include "core/host/ir/storage.h"

// Where DebugGlobalVariable and DebugFunction name what they describe.
enum { DESCRIBED_VARIABLE = 9, DESCRIBED_FUNCTION = 11 };

static uint32_t set_flags(ext_set set) {
  spvp_set kind = ext_set_is_non_semantic(set) ? SPVP_SET_NON_SEMANTIC : SPVP_SET_OTHER;
  if (set == EXT_SET_GLSL_STD_450) kind = SPVP_SET_GLSL;
  if (set == EXT_SET_OPENCL_STD) kind = SPVP_SET_OPENCL;
  if (ext_set_is_debug_info(set)) kind = SPVP_SET_DEBUG_INFO;
  return (uint32_t)kind << 24;
}

// A volatile access, or one that takes part in the memory model's ordering, must stay as it is.
static bool has_ordered_access(const ir_module* ir, spvp_inst inst) {
  const uint32_t memory = SpvMemoryAccessVolatileMask | SpvMemoryAccessMakePointerAvailableMask |
                          SpvMemoryAccessMakePointerVisibleMask;
  const uint32_t image = SpvImageOperandsVolatileTexelMask | SpvImageOperandsMakeTexelVisibleMask;
  spvp_span words = spvp_operands(&ir->view, inst, 0);
  const uint8_t* kinds = ir_kinds(ir, inst);
  for (uint32_t i = 1; i < words.count; i++) {
    if (kinds[i] == OPERAND_MemoryAccess && words.items[i] & memory) return true;
    if (kinds[i] == OPERAND_ImageOperands && words.items[i] & image) return true;
  }
  return false;
}

// Whether it is a load or a store that the memory model does not make visible to other invocations.
static bool is_private_access(const spvp_module* m, spvp_inst inst) {
  SpvOp opcode = spvp_opcode(m, inst);
  if (opcode != SpvOpLoad && opcode != SpvOpStore) return false;
  uint32_t mask = opcode == SpvOpLoad ? spvp_load_mask(m, inst) : spvp_store_mask(m, inst);
  return !(mask & SpvMemoryAccessNonPrivatePointerMask);
}

static bool is_unfit_for_access(const spvp_module* m, spvp_inst inst) {
  spvp_type type = spvp_type_of(m, inst);
  uint32_t last = spvp_operand(m, inst, spvp_operand_count(m, inst) - 1);
  return spvp_opcode(m, type) == SpvOpTypeInt ? last >> 31 : spvp_is_pointer(m, type);
}

uint32_t ir_classify(const ir_module* ir, spvp_inst inst, const grammar_entry* op) {
  const spvp_module* m = &ir->view;
  uint32_t flags = effects_of_opcode(ir->grammar, op);
  switch (op->value) {
    case SpvOpExtInstImport:
      return flags | set_flags(ir_ext_set(ir, inst));
    case SpvOpExtInst:
    case SpvOpExtInstWithForwardRefsKHR: {
      ext_set set = ir_ext_set(ir, inst);
      flags = effects_of_ext_inst(ir->grammar, set, spvp_operand(m, inst, 1)) | set_flags(set);
      return flags & SPVP_DEBUG_INFO ? flags | IR_ATTACHES : flags;
    }
    case SpvOpName:
    case SpvOpMemberName:
    case SpvOpEntryPoint:
    case SpvOpExecutionMode:
    case SpvOpExecutionModeId:
    case SpvOpTypeForwardPointer:
      return flags | IR_ATTACHES;
    case SpvOpConstant:
    case SpvOpUndef:
      return is_unfit_for_access(m, inst) ? flags | IR_UNFIT_FOR_ACCESS : flags;
    default:
      break;
  }
  if (op->op_class == CLASS_Annotation) return flags | IR_ATTACHES;
  if (flags & (SPVP_READS | SPVP_WRITES | SPVP_ANCHORED) && has_ordered_access(ir, inst)) {
    return flags | SPVP_EFFECTS;
  }
  if (flags & (SPVP_READS | SPVP_WRITES) && is_private_access(m, inst)) flags |= SPVP_PLAIN_ACCESS;
  // Every invocation of its scope holds a part of a cooperative matrix.
  SpvOp type = spvp_opcode(m, spvp_type_of(m, inst));
  bool is_shared = type == SpvOpTypeCooperativeMatrixKHR || type == SpvOpTypeCooperativeMatrixNV;
  if (is_shared && !(flags & (SPVP_CONSTANT | SPVP_SPEC_CONSTANT))) {
    flags |= SPVP_CONVERGENT | SPVP_ANCHORED;
  }
  return flags;
}

uint32_t ir_decoration_flags(const ir_module* ir, spvp_inst decoration) {
  const spvp_module* m = &ir->view;
  bool is_member = spvp_decoration_member(m, decoration) != SPVP_NO_MEMBER;
  uint32_t last = spvp_operand(m, decoration, spvp_operand_count(m, decoration) - 1);
  spvp_inst target = spvp_operand(m, decoration, 0);
  switch (spvp_decoration_kind(m, decoration)) {
    case SpvDecorationBlock:
      return SPVP_DECORATED | (is_member ? 0 : IR_BLOCK);
    case SpvDecorationVolatile:
      return SPVP_DECORATED | SPVP_VOLATILE;
    case SpvDecorationCoherent:
      return SPVP_DECORATED | SPVP_COHERENT;
    case SpvDecorationRelaxedPrecision:
      return SPVP_DECORATED | (is_member ? 0 : SPVP_RELAXED_PRECISION);
    case SpvDecorationNoContraction:
      return SPVP_DECORATED | SPVP_NO_CONTRACTION;
    case SpvDecorationNonUniform:
      return SPVP_DECORATED | SPVP_NON_UNIFORM;
    // Behaviour is undefined where one of these is false, and a branch may be what makes it true.
    case SpvDecorationNoSignedWrap:
    case SpvDecorationNoUnsignedWrap:
    case SpvDecorationUniform:
    case SpvDecorationUniformId:
    case SpvDecorationAlignment:
    case SpvDecorationAlignmentId:
    case SpvDecorationMaxByteOffset:
    case SpvDecorationMaxByteOffsetId:
      return SPVP_DECORATED | (is_member ? 0 : SPVP_ASSERTS | SPVP_ANCHORED);
    case SpvDecorationLinkageAttributes:
      return SPVP_DECORATED | (last == SpvLinkageTypeImport ? 0 : SPVP_EXPORTED);
    case SpvDecorationBuiltIn:
      if (spvp_is(m, target, SPVP_CONSTANT | SPVP_SPEC_CONSTANT)) {
        return SPVP_DECORATED | SPVP_EXPORTED;
      }
      return SPVP_DECORATED;
    default:
      return SPVP_DECORATED;
  }
}

bool ir_is_attachment(const ir_module* ir, spvp_use use) {
  const spvp_module* m = &ir->view;
  spvp_inst user = spvp_user(m, use);
  uint32_t index = spvp_use_index(m, use);
  if (spvp_opcode(m, user) == SpvOpEntryPoint) return index > 1;
  if (!spvp_is(m, user, SPVP_DEBUG_INFO)) return index == 0;
  if (index == 0 || index == SPVP_RESULT_TYPE) return false;
  if (spvp_is(m, ir->words[use], SPVP_DEBUG_INFO | SPVP_CONSTANT)) return false;
  debug_opcode opcode = ir_debug_opcode(ir, user);
  return spvp_is(m, user, IR_DEBUG_RECORD) ||
         (opcode == DEBUG_GLOBAL_VARIABLE && index == DESCRIBED_VARIABLE) ||
         (opcode == DEBUG_FUNCTION && index == DESCRIBED_FUNCTION);
}
