// What a variable may hold, by its storage class, the capabilities and the environment.
#include "core/host/validate/rules.h"

static const char RULE[] = "variable";

typedef struct variable {
  spvp_inst inst;
  SpvStorageClass storage;
  spvp_type data;  // 0 for an untyped variable that does not say
  spvp_inst initializer;
} variable;

static const char* storage_name(validator* v, const variable* var) {
  return enumerant_name(v, OPERAND_StorageClass, var->storage);
}

static bool is_invocation_private(SpvStorageClass storage) {
  return storage == SpvStorageClassFunction || storage == SpvStorageClassPrivate;
}

static bool check_storage_class(validator* v, const variable* var) {
  const spvp_module* m = v->m;
  spvp_type type = spvp_type_of(m, var->inst);
  bool is_typed = spvp_opcode(m, var->inst) == SpvOpVariable;
  CHECK(v, var->inst,
        spvp_opcode(m, type) == (is_typed ? SpvOpTypePointer : SpvOpTypeUntypedPointerKHR), RULE,
        "the result type must be %s pointer", is_typed ? "a typed" : "an untyped");
  CHECK(v, var->inst, spvp_storage_class(m, type) == var->storage, RULE,
        "the storage class differs from that of the result type");
  CHECK(v, var->inst, (var->storage == SpvStorageClassFunction) != spvp_is_global(m, var->inst),
        RULE, "a variable has the Function storage class exactly when it is in a function");
  return REQUIRE(v, var->inst,
                 var->storage != SpvStorageClassGeneric &&
                     var->storage != SpvStorageClassPhysicalStorageBuffer,
                 RULE, "no variable can have the %s storage class", storage_name(v, var));
}

static bool check_untyped(validator* v, const variable* var) {
  CHECK(v, var->inst,
        !is_invocation_private(var->storage) && var->storage != SpvStorageClassWorkgroup, RULE,
        "an untyped %s variable needs a data type", storage_name(v, var));
  if (!v->vulkan) return true;
  CHECK(v, var->inst, var->storage == SpvStorageClassUniformConstant,
        VUID(OpUntypedVariableKHR, 11167), "an untyped %s variable needs a data type",
        storage_name(v, var));
  uint32_t built_in =
      spvp_decoration_value(v->m, spvp_decoration(v->m, var->inst, SpvDecorationBuiltIn));
  return REQUIRE(v, var->inst,
                 built_in == SpvBuiltInSamplerHeapEXT || built_in == SpvBuiltInResourceHeapEXT,
                 VUID(OpUntypedVariableKHR, 11347), "only a descriptor heap can lack a data type");
}

static bool check_initializer(validator* v, const variable* var) {
  const spvp_module* m = v->m;
  spvp_inst value = var->initializer;
  CHECK(v, var->inst, is_constant(m, value) || (is_variable(m, value) && spvp_is_global(m, value)),
        RULE, "the initializer %s must be a constant or a global variable", name_of(v, value));
  CHECK(v, var->inst, spvp_type_of(m, value) == var->data, RULE,
        "the initializer is a %s, but the variable holds a %s", type_name_of(v, value),
        name_of(v, var->data));
  switch (var->storage) {
    case SpvStorageClassFunction:
    case SpvStorageClassPrivate:
    case SpvStorageClassOutput:
      return true;
    case SpvStorageClassWorkgroup:
      return REQUIRE(v, var->inst, !v->vulkan || spvp_opcode(m, value) == SpvOpConstantNull,
                     VUID(OpVariable, 04734), "a Workgroup initializer must be OpConstantNull");
    case SpvStorageClassInput:
    case SpvStorageClassPushConstant:
    case SpvStorageClassTaskPayloadWorkgroupEXT:
    case SpvStorageClassCallableDataKHR ... SpvStorageClassShaderRecordBufferKHR:
    case SpvStorageClassHitObjectAttributeNV:
    case SpvStorageClassHitObjectAttributeEXT:
      break;
    default:
      if (!v->vulkan) return true;
  }
  return invalid(v, var->inst, v->vulkan ? VUID(OpVariable, 04651) : RULE,
                 "a variable in the %s storage class cannot have an initializer",
                 storage_name(v, var));
}

// A built-in struct may hold booleans too.
static bool is_built_in(const spvp_module* m, const variable* var) {
  spvp_foreach_decoration (m, strip_arrays(m, var->data), decoration) {
    if (spvp_decoration_kind(m, decoration) == SpvDecorationBuiltIn) return true;
  }
  return spvp_decoration(m, var->inst, SpvDecorationBuiltIn);
}

static bool check_booleans(validator* v, const variable* var) {
  switch (var->storage) {
    case SpvStorageClassInput:
    case SpvStorageClassOutput:
      return REQUIRE(v, var->inst, is_built_in(v->m, var), v->vulkan ? VUID(Input, 07290) : RULE,
                     "an Input or Output variable can hold a boolean only if it is a built-in");
    case SpvStorageClassUniformConstant:
    case SpvStorageClassWorkgroup ... SpvStorageClassFunction:
    case SpvStorageClassNodePayloadAMDX ... SpvStorageClassIncomingRayPayloadKHR:
    case SpvStorageClassHitObjectAttributeNV ... SpvStorageClassHitObjectAttributeEXT:
      return true;
    default:
      return invalid(v, var->inst, RULE,
                     "a boolean has no layout, so a %s variable cannot hold one",
                     storage_name(v, var));
  }
}

static bool check_held_pointer(validator* v, const variable* var) {
  CHECK(v, var->inst, !type_holds(v, var->data, HOLDS_FIXED_POINTER), "logical-pointer",
        "a variable can hold a logical pointer only into StorageBuffer or Workgroup, and with the "
        "matching variable-pointers capability");
  return REQUIRE(v, var->inst, is_invocation_private(var->storage), "logical-pointer",
                 "only a Function or Private variable can hold a logical pointer");
}

// The capabilities that let each storage class hold a storage-only type.
static const struct {
  SpvStorageClass storage;
  SpvCapability for_8_bits, for_16_bits;
} small_storage[] = {
    {SpvStorageClassStorageBuffer, SpvCapabilityStorageBuffer8BitAccess,
     SpvCapabilityStorageBuffer16BitAccess},
    {SpvStorageClassPhysicalStorageBuffer, SpvCapabilityStorageBuffer8BitAccess,
     SpvCapabilityStorageBuffer16BitAccess},
    {SpvStorageClassUniform, SpvCapabilityUniformAndStorageBuffer8BitAccess,
     SpvCapabilityUniformAndStorageBuffer16BitAccess},
    {SpvStorageClassPushConstant, SpvCapabilityStoragePushConstant8,
     SpvCapabilityStoragePushConstant16},
    {SpvStorageClassInput, SpvCapabilityMax, SpvCapabilityStorageInputOutput16},
    {SpvStorageClassOutput, SpvCapabilityMax, SpvCapabilityStorageInputOutput16},
    {SpvStorageClassWorkgroup, SpvCapabilityWorkgroupMemoryExplicitLayout8BitAccessKHR,
     SpvCapabilityWorkgroupMemoryExplicitLayout16BitAccessKHR},
};

bool can_store_bits(const validator* v, SpvStorageClass storage, uint32_t bits) {
  for (size_t i = 0; i < COUNT_OF(small_storage); i++) {
    if (small_storage[i].storage != storage) continue;
    return has_capability(v,
                          bits == 8 ? small_storage[i].for_8_bits : small_storage[i].for_16_bits);
  }
  return false;
}

static bool check_small_types(validator* v, const variable* var) {
  const spvp_module* m = v->m;
  SpvStorageClass storage = var->storage;
  spvp_type data = var->data;
  bool is_buffer_block = spvp_decoration(m, strip_arrays(m, data), SpvDecorationBufferBlock);
  for (uint32_t bits = 8; bits <= 16; bits += 8) {
    if (!type_holds(v, data, v->storage_only & (bits == 8 ? HOLDS_8_BIT : HOLDS_16_BIT))) continue;
    CHECK(
        v, var->inst,
        can_store_bits(v, storage, bits) || (storage == SpvStorageClassUniform && is_buffer_block &&
                                             can_store_bits(v, SpvStorageClassStorageBuffer, bits)),
        "small-type", "no declared capability lets a %s variable hold %u-bit values",
        storage_name(v, var), bits);
  }
  return true;
}

static bool check_vulkan_runtime_array(validator* v, const variable* var) {
  const spvp_module* m = v->m;
  const char* rule = VUID(OpTypeRuntimeArray, 04680);
  bool is_buffer =
      var->storage == SpvStorageClassStorageBuffer || var->storage == SpvStorageClassUniform;
  if (spvp_opcode(m, var->data) == SpvOpTypeRuntimeArray) {
    CHECK(v, var->inst, has_capability(v, SpvCapabilityRuntimeDescriptorArray), rule,
          "a variable can be a runtime array only with the RuntimeDescriptorArray capability");
    return REQUIRE(v, var->inst, is_buffer || var->storage == SpvStorageClassUniformConstant, rule,
                   "a %s variable cannot be a runtime array", storage_name(v, var));
  }
  spvp_type last = spvp_operand(m, var->data, spvp_operand_count(m, var->data) - 1);
  if (spvp_opcode(m, var->data) != SpvOpTypeStruct ||
      spvp_opcode(m, last) != SpvOpTypeRuntimeArray) {
    return true;
  }
  CHECK(v, var->inst, is_buffer, rule, "a %s variable cannot hold a runtime array",
        storage_name(v, var));
  return REQUIRE(
      v, var->inst,
      var->storage == SpvStorageClassUniform || spvp_decoration(m, var->data, SpvDecorationBlock),
      rule, "a storage buffer that holds a runtime array must be a Block");
}

static bool check_vulkan_data(validator* v, const variable* var) {
  const spvp_module* m = v->m;
  spvp_type element = is_array(m, var->data) ? spvp_operand(m, var->data, 0) : var->data;
  while (v->options->unlegalized && is_array(m, element)) element = spvp_operand(m, element, 0);
  SpvOp kind = spvp_opcode(m, element);
  switch (var->storage) {
    case SpvStorageClassUniformConstant:
      if (v->options->unlegalized && kind == SpvOpTypeStruct) return true;
      return REQUIRE(v, var->inst, is_descriptor_type(kind) || kind == SpvOpTypeSampledImage,
                     VUID(UniformConstant, 04655),
                     "a UniformConstant variable must be an opaque resource or an array of them");
    case SpvStorageClassUniform:
    case SpvStorageClassStorageBuffer:
      return REQUIRE(v, var->inst, kind == SpvOpTypeStruct, VUID(Uniform, 06807),
                     "a %s variable must be a struct or an array of structs", storage_name(v, var));
    case SpvStorageClassPushConstant:
      return REQUIRE(v, var->inst, spvp_opcode(m, var->data) == SpvOpTypeStruct,
                     VUID(PushConstant, 06808), "a PushConstant variable must be a struct");
    case SpvStorageClassInput:
    case SpvStorageClassOutput:
      return REQUIRE(v, var->inst, !type_holds(v, var->data, HOLDS_LONG_VECTOR), VUID(Type, 12297),
                     "an Input or Output variable cannot hold a vector of more than 4 components");
    default:
      return true;
  }
}

static bool check_data(validator* v, const variable* var) {
  if (type_holds(v, var->data, HOLDS_BOOL) && !check_booleans(v, var)) return false;
  if (v->has_logical_pointers && type_holds(v, var->data, HOLDS_LOGICAL_POINTER) &&
      !check_held_pointer(v, var))
    return false;
  if (type_is_storage_only(v, var->data) && !check_small_types(v, var)) return false;
  if (is_invocation_private(var->storage) && !type_holds(v, var->data, HOLDS_RUNTIME_ARRAY)) {
    return true;
  }
  CHECK(v, var->inst, !type_holds(v, var->data, HOLDS_SUB_BYTE_FLOAT), RULE,
        "only a Function or Private variable can hold a 4- or 6-bit float");
  CHECK(v, var->inst, !type_holds(v, var->data, HOLDS_COOPERATIVE_MATRIX), RULE,
        "only a Function or Private variable can hold a cooperative matrix");
  CHECK(v, var->inst,
        !type_holds(v, var->data, HOLDS_COOPERATIVE_VECTOR) ||
            has_capability(v, SpvCapabilityLongVectorEXT),
        RULE, "only a Function or Private variable can hold a cooperative vector");
  return !v->vulkan || (check_vulkan_data(v, var) && check_vulkan_runtime_array(v, var));
}

bool check_variable(validator* v, spvp_inst inst) {
  const spvp_module* m = v->m;
  bool is_typed = spvp_opcode(m, inst) == SpvOpVariable;
  variable var = {inst, spvp_operand(m, inst, 0), variable_data_type(m, inst),
                  spvp_operand(m, inst, is_typed ? 1 : 2)};
  if (!check_storage_class(v, &var)) return false;
  if (!var.data) return check_untyped(v, &var);
  return (!var.initializer || check_initializer(v, &var)) && check_data(v, &var);
}
