// Answers questions about a module's declarations, types and pointers.
#include "core/host/ir/queries.h"

#include <spirv/unified1/OpenCL.std.h>
#include <string.h>

#include "core/host/ir/module.h"

bool ir_is_division_or_root(const spvp_module* m, spvp_inst inst) {
  return spvp_opcode(m, inst) == SpvOpFDiv || spvp_glsl_opcode(m, inst) == GLSLstd450Sqrt ||
         (spvp_opcode(m, inst) == SpvOpExtInst && spvp_set_of(m, inst) == SPVP_SET_OPENCL &&
          spvp_operand(m, inst, 1) == OpenCLstd_Sqrt);
}

bool ir_may_be_decorated(const spvp_module* m, spvp_inst target, SpvDecoration kind) {
  switch (kind) {
    case SpvDecorationNoSignedWrap:
    case SpvDecorationNoUnsignedWrap:
      return spvp_has_trait(m, target, SPVP_TRAIT_WRAPS);
    case SpvDecorationFPRoundingMode:
      return spvp_has_trait(m, target, SPVP_TRAIT_CONVERSION) || ir_is_division_or_root(m, target);
    case SpvDecorationSaturatedConversion:
      return spvp_has_trait(m, target, SPVP_TRAIT_CONVERSION);
    case SpvDecorationSpecId:
      return spvp_has_trait(m, target, SPVP_TRAIT_SPEC_SCALAR);
    default:
      return true;
  }
}

spvp_opcode_class ir_class_of(const spvp_module* m, spvp_inst inst) {
  const grammar_entry* op = grammar_opcode(((const ir_module*)m)->grammar, spvp_opcode(m, inst));
  switch (op ? op->op_class : CLASS_Miscellaneous) {
    case CLASS_Memory:
      return SPVP_CLASS_MEMORY;
    case CLASS_Atomic:
      return SPVP_CLASS_ATOMIC;
    case CLASS_Image:
      return SPVP_CLASS_IMAGE;
    case CLASS_Composite:
      return SPVP_CLASS_COMPOSITE;
    case CLASS_Control_Flow:
      return SPVP_CLASS_CONTROL_FLOW;
    default:
      return SPVP_CLASS_OTHER;
  }
}

bool ir_has_capability(const spvp_module* m, SpvCapability capability) {
  spvp_foreach_in (m, SPVP_CAPABILITIES, inst) {
    if (spvp_capability_value(m, inst) == (uint32_t)capability) return true;
  }
  return false;
}

bool ir_is_structured(const spvp_module* m) {
  return spvp_model_memory(m, spvp_first(m, SPVP_MEMORY_MODEL)) != SpvMemoryModelOpenCL ||
         ir_has_capability(m, SpvCapabilityShader);
}

bool ir_is_non_semantic_set(const spvp_module* m, spvp_inst set) {
  return !strncmp(spvp_declared_name(m, set), "NonSemantic.", strlen("NonSemantic."));
}

uint32_t ir_element_count(const spvp_module* m, spvp_type type) {
  SpvOp opcode = spvp_opcode(m, type);
  if (opcode == SpvOpTypeStruct) return spvp_operand_count(m, type);
  if (opcode == SpvOpTypeVector || opcode == SpvOpTypeMatrix) return spvp_operand(m, type, 1);
  spvp_inst length = opcode == SpvOpTypeArray ? spvp_array_length(m, type) : 0;
  bool is_fixed = spvp_opcode(m, length) == SpvOpConstant && !spvp_operand(m, length, 1);
  return is_fixed ? spvp_operand(m, length, 0) : 0;
}

bool ir_all_parts(const spvp_module* m, spvp_type type,
                  bool (*accepts)(const spvp_module* m, spvp_type part)) {
  enum { MOST_PARTS = 64 };
  spvp_type parts[MOST_PARTS] = {type};
  for (uint32_t at = 0, count = 1; at < count; at++) {
    if (!accepts(m, parts[at])) return false;
    uint32_t elements = spvp_element_count(m, parts[at]);
    if (elements && spvp_opcode(m, parts[at]) != SpvOpTypeStruct) elements = 1;
    if (count + elements > MOST_PARTS) return false;
    for (uint32_t i = 0; i < elements; i++) parts[count++] = spvp_element_type(m, parts[at], i);
  }
  return true;
}

bool ir_is_physical_pointer(const spvp_module* m, spvp_type type) {
  uint32_t addressing = spvp_model_addressing(m, spvp_first(m, SPVP_MEMORY_MODEL));
  if (addressing == SpvAddressingModelPhysical32 || addressing == SpvAddressingModelPhysical64) {
    return spvp_is_pointer(m, type);
  }
  return spvp_storage_class(m, type) == SpvStorageClassPhysicalStorageBuffer;
}

bool ir_may_merge(const spvp_module* m, spvp_type type) {
  SpvOp kind = spvp_opcode(m, type);
  if (spvp_is_pointer(m, type)) return ir_is_physical_pointer(m, type);
  return kind != SpvOpTypeVoid && kind != SpvOpTypeImage && kind != SpvOpTypeSampler &&
         kind != SpvOpTypeSampledImage && kind != SpvOpTypeAccelerationStructureKHR &&
         kind != SpvOpTypeRayQueryKHR && kind != SpvOpTypeTensorARM;
}

bool ir_is_for_storage_only(const spvp_module* m, spvp_type type) {
  type = spvp_column_type(m, type);
  uint32_t width = spvp_width(m, type);
  if (width != 8 && width != 16) return false;
  if (spvp_is_int(m, type)) {
    return !ir_has_capability(m, width == 8 ? SpvCapabilityInt8 : SpvCapabilityInt16);
  }
  bool is_half = spvp_operand_count(m, spvp_scalar_type(m, type)) == 1;
  return is_half && !ir_has_capability(m, SpvCapabilityFloat16);
}

spvp_inst ir_base_pointer(const spvp_module* m, spvp_inst pointer) {
  for (int i = 0; i < IR_LONGEST_DERIVATION && spvp_derived_from(m, pointer); i++) {
    pointer = spvp_derived_from(m, pointer);
  }
  return pointer;
}

static bool asks_for_samples(const spvp_module* m, spvp_inst target) {
  spvp_foreach_decoration (m, target, decoration) {
    SpvDecoration kind = spvp_decoration_kind(m, decoration);
    uint32_t which = kind == SpvDecorationBuiltIn ? spvp_decoration_value(m, decoration) : 0;
    if (kind == SpvDecorationSample || which == SpvBuiltInSampleId ||
        which == SpvBuiltInSamplePosition) {
      return true;
    }
  }
  return false;
}

bool ir_turns_on_sample_shading(const spvp_module* m, spvp_inst input) {
  spvp_type type = spvp_without_arrays(m, spvp_pointee_of(m, input));
  return asks_for_samples(m, input) || asks_for_samples(m, type);
}

bool ir_is_named_by_location(const spvp_module* m, spvp_inst variable) {
  uint32_t storage = spvp_variable_storage(m, variable);
  return (storage == SpvStorageClassRayPayloadKHR ||
          storage == SpvStorageClassIncomingRayPayloadKHR ||
          storage == SpvStorageClassCallableDataKHR ||
          storage == SpvStorageClassIncomingCallableDataKHR) &&
         ir_has_capability(m, SpvCapabilityRayTracingNV);
}

bool ir_may_remove(const spvp_module* m, spvp_inst inst) {
  if (spvp_is(m, inst, SPVP_WRITES | SPVP_EFFECTS | SPVP_EXPORTED)) return false;
  return spvp_opcode(m, inst) != SpvOpLoad ||
         !spvp_points_to_volatile(m, spvp_load_pointer(m, inst));
}

static bool answer_yes(const spvp_module* m, spvp_inst inst) {
  (void)m, (void)inst;
  return true;
}

static bool answer_no(const spvp_module* m, spvp_inst inst) { return !answer_yes(m, inst); }

static spvp_stability answer_unstable(const spvp_module* m, spvp_inst pointer) {
  (void)m, (void)pointer;
  return SPVP_UNSTABLE;
}

static bool answer_signs_differ(const spvp_module* m, SpvOp opcode, spvp_type type,
                                spvp_span words) {
  (void)m, (void)opcode, (void)type, (void)words;
  return false;
}

// There is no pass that the checks of SPVP_DEBUG could fail.

static spvp_inst accept_handle(const spvp_module* m, spvp_inst inst, const char* call,
                               const char* place) {
  (void)m, (void)call, (void)place;
  return inst;
}

static void ignore_literal(const spvp_module* m, uint32_t literal, spvp_inst source,
                           const char* call, const char* place) {
  (void)m, (void)literal, (void)source, (void)call, (void)place;
}

static void ignore_section(const spvp_module* m, spvp_inst section) { (void)m, (void)section; }

const spvp_host ir_reading_host = {
    IR_READING_ENTRIES,
    .stability = answer_unstable,
    .points_to_volatile = answer_yes,
    .matters_unused = answer_yes,
    .may_be_discarded = answer_yes,
    .may_speculate = answer_no,
    .may_be_poison = answer_yes,
    .signs_agree = answer_signs_differ,
    .check_handle = accept_handle,
    .note_literal = ignore_literal,
    .note_section = ignore_section,
};
