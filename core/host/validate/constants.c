// Constants, specialisation constants and OpUndef.
#include "core/host/validate/rules.h"

static const char RULE[] = "constant";

bool check_literal(validator* v, spvp_inst inst, spvp_type type, uint32_t word) {
  uint32_t bits = spvp_width(v->m, type) % 32;
  uint32_t extended = spvp_is_signed(v->m, type) ? (uint32_t)spvp_sign_extend(word, bits)
                                                 : (uint32_t)spvp_truncate(word, bits);
  return REQUIRE(v, inst, word == extended, "literal",
                 "a literal's unused high bits must be 0, or copies of a signed integer's sign");
}

static bool check_number(validator* v, spvp_inst constant, spvp_type type) {
  const spvp_module* m = v->m;
  CHECK(v, constant, is_int_scalar(m, type, 0) || is_float_scalar(m, type, 0), RULE,
        "the result type must be an integer or float scalar");
  uint32_t words = (spvp_width(m, type) + 31) / 32;
  CHECK(v, constant, spvp_operand_count(m, constant) == words, RULE, "a %s takes %u words",
        name_of(v, type), words);
  return check_literal(v, constant, type, spvp_operand(m, constant, words - 1));
}

// False if a specialisation constant gives it.
static bool constituent_count(const spvp_module* m, spvp_type type, uint64_t* count) {
  switch (spvp_opcode(m, type)) {
    case SpvOpTypeArray:
    case SpvOpTypeVectorIdEXT:
      return known_integer(m, spvp_operand(m, type, 1), count);
    case SpvOpTypeCooperativeMatrixKHR:
    case SpvOpTypeCooperativeMatrixNV:
      *count = 1;
      return true;
    default:
      *count = spvp_element_count(m, type);
      return true;
  }
}

static bool is_constant_or_undefined(const spvp_module* m, spvp_inst inst) {
  SpvOp opcode = spvp_opcode(m, inst);
  return is_constant(m, inst) || opcode == SpvOpUndef || opcode == SpvOpPoisonKHR ||
         opcode == SpvOpConstantFunctionPointerINTEL;
}

static bool check_constituent(validator* v, spvp_inst constant, spvp_inst part, spvp_type type) {
  const spvp_module* m = v->m;
  CHECK(v, constant, is_constant_or_undefined(m, part), RULE, "the constituent %s is no constant",
        name_of(v, part));
  CHECK(v, constant, !spvp_is(m, part, SPVP_SPEC_CONSTANT) || !spvp_is(m, constant, SPVP_CONSTANT),
        RULE, "%s is a specialisation constant, so the composite must be one too",
        name_of(v, part));
  return REQUIRE(v, constant, !type || spvp_type_of(m, part) == type, RULE,
                 "the constituent %s must be a %s, not a %s", name_of(v, part), name_of(v, type),
                 type_name_of(v, part));
}

static bool check_composite(validator* v, spvp_inst constant, spvp_type type, bool replicates) {
  const spvp_module* m = v->m;
  SpvOp kind = spvp_opcode(m, type);
  bool is_tensor = kind == SpvOpTypeTensorARM;
  CHECK(v, constant,
        kind == SpvOpTypeStruct || is_tensor ||
            (spvp_element_type(m, type, 0) && kind != SpvOpTypeRuntimeArray),
        RULE, "the result type %s is no composite of a fixed size", name_of(v, type));
  uint32_t given = spvp_operand_count(m, constant);
  uint64_t count = 0;
  CHECK(v, constant,
        replicates || is_tensor || !constituent_count(m, type, &count) || count == given ||
            (count > given && has_capability(v, SpvCapabilityLongCompositesINTEL)),
        RULE, "a %s has %llu constituents, not %u", name_of(v, type), (unsigned long long)count,
        given);
  if (replicates && kind == SpvOpTypeStruct) given = spvp_operand_count(m, type);
  for (uint32_t i = 0; i < given; i++) {
    spvp_inst part = spvp_operand(m, constant, replicates ? 0 : i);
    if (!check_constituent(v, constant, part, spvp_element_type(m, type, i))) return false;
  }
  return !is_tensor || replicates || check_tensor_constant(v, constant);
}

static bool check_operation_allowed(validator* v, spvp_inst constant) {
  SpvOp operation = spvp_operand(v->m, constant, 0);
  const char* name = grammar_opcode_name(v->grammar, operation);
  bool is_kernel = has_capability(v, SpvCapabilityKernel);
  switch (operation) {
    case SpvOpQuantizeToF16:
      return REQUIRE(v, constant, has_capability(v, SpvCapabilityShader), "capability",
                     "specialising %s needs the Shader capability", name);
    case SpvOpUConvert:
      return REQUIRE(v, constant,
                     is_kernel || v->version >= SPIRV_VERSION(1, 4) ||
                         has_extension(v, EXTENSION_SPV_AMD_gpu_shader_int16),
                     "capability", "specialising %s needs SPIR-V 1.4 or the Kernel capability",
                     name);
    case SpvOpConvertFToU ... SpvOpConvertUToF:
    case SpvOpConvertPtrToU ... SpvOpBitcast:
    case SpvOpFNegate:
    case SpvOpFAdd:
    case SpvOpFSub:
    case SpvOpFMul:
    case SpvOpFDiv:
    case SpvOpFRem:
    case SpvOpFMod:
      break;
    default:
      if (chain_base_index(operation) == UINT32_MAX) return true;
  }
  return REQUIRE(v, constant, is_kernel, "capability",
                 "specialising %s needs the Kernel capability", name);
}

static bool check_data(validator* v, spvp_inst constant, spvp_type type) {
  const spvp_module* m = v->m;
  spvp_type element = spvp_element_type(m, type, 0);
  CHECK(v, constant, spvp_opcode(m, type) == SpvOpTypeArray && is_int_scalar(m, element, 0), RULE,
        "the result type must be an array of integer scalars");
  uint64_t needed = ((uint64_t)spvp_element_count(m, type) * spvp_width(m, element) + 31) / 32;
  uint32_t given = spvp_operand_count(m, constant);
  return REQUIRE(v, constant, given && (!needed || given == needed), RULE,
                 "%u words of data do not fill a %s exactly", given, name_of(v, type));
}

static bool check_size_of(validator* v, spvp_inst constant, spvp_type type) {
  const spvp_module* m = v->m;
  CHECK(v, constant, is_int_scalar(m, type, 32) || is_int_scalar(m, type, 64), RULE,
        "the result type must be a 32- or 64-bit integer");
  return REQUIRE(v, constant, is_descriptor_type(spvp_opcode(m, spvp_operand(m, constant, 0))),
                 RULE, "the operand must be a descriptor type");
}

static bool check_not_storage_only(validator* v, spvp_inst inst) {
  return REQUIRE(v, inst, !type_is_storage_only(v, spvp_type_of(v->m, inst)), "small-type",
                 "a value of %s needs the Int8, Int16 or Float16 capability",
                 type_name_of(v, inst));
}

bool check_constant(validator* v, spvp_inst constant) {
  const spvp_module* m = v->m;
  spvp_type type = spvp_type_of(m, constant);
  if (!check_not_storage_only(v, constant)) return false;
  switch (spvp_opcode(m, constant)) {
    case SpvOpConstantTrue:
    case SpvOpConstantFalse:
    case SpvOpSpecConstantTrue:
    case SpvOpSpecConstantFalse:
      return REQUIRE(v, constant, spvp_opcode(m, type) == SpvOpTypeBool, RULE,
                     "the result type must be a boolean scalar");
    case SpvOpConstant:
    case SpvOpSpecConstant:
      return check_number(v, constant, type);
    case SpvOpConstantComposite:
    case SpvOpSpecConstantComposite:
      return check_composite(v, constant, type, false);
    case SpvOpConstantCompositeReplicateEXT:
    case SpvOpSpecConstantCompositeReplicateEXT:
      return check_composite(v, constant, type, true);
    case SpvOpConstantSampler:
      return REQUIRE(v, constant, spvp_opcode(m, type) == SpvOpTypeSampler, RULE,
                     "the result type must be a sampler");
    case SpvOpConstantNull:
      return REQUIRE(v, constant, !type_holds(v, type, HOLDS_NO_NULL), RULE, "%s has no null value",
                     name_of(v, type));
    case SpvOpSpecConstantOp:
      return check_operation_allowed(v, constant);
    case SpvOpConstantDataKHR:
    case SpvOpSpecConstantDataKHR:
      return check_data(v, constant, type);
    case SpvOpConstantSizeOfEXT:
      return check_size_of(v, constant, type);
    default:
      return true;
  }
}

bool check_undef(validator* v, spvp_inst inst) {
  CHECK(v, inst, spvp_opcode(v->m, spvp_type_of(v->m, inst)) != SpvOpTypeVoid, "result-type",
        "an undefined value cannot be void");
  return check_not_storage_only(v, inst);
}
