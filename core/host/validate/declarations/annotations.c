// The rules for one decorating instruction: its form, its target and its parameters.
#include "core/host/codec/write.h"
#include "core/host/ir/queries.h"
#include "core/host/validate/declarations/declarations.h"

// What a decoration may stand on.
enum {
  ON_MEMBER = 1 << 0,
  ON_VARIABLE = 1 << 1,
  ON_POINTER_SOURCE = 1 << 2,  // the other memory object declarations
  ON_STRUCT = 1 << 3,
  ON_STRIDED_TYPE = 1 << 4,
  ON_OTHER_TYPE = 1 << 5,
  ON_SPEC_SCALAR = 1 << 6,
  ON_OTHER = 1 << 7,

  ON_OBJECT = ON_VARIABLE | ON_POINTER_SOURCE,
  ON_VALUE = ON_OBJECT | ON_SPEC_SCALAR | ON_OTHER,
  ON_ID = ON_VALUE | ON_STRUCT | ON_STRIDED_TYPE | ON_OTHER_TYPE,
  ON_ANYTHING = ON_ID | ON_MEMBER,
};

static const char* const target_names[] = {
    "a struct member",
    "a variable",
    "a pointer parameter",
    "a struct type",
    "an array or pointer type",
    "another type",
    "a scalar specialisation constant",
    "another instruction",
};

typedef bool decoration_check(validator* v, spvp_inst inst, spvp_inst target);

typedef struct decoration_rule {
  uint32_t targets;
  decoration_check* check;  // or NULL
} decoration_rule;

static const char* kind_name(validator* v, spvp_inst inst) {
  return enumerant_name(v, OPERAND_Decoration, spvp_decoration_kind(v->m, inst));
}

static uint32_t classify_target(const spvp_module* m, spvp_inst target) {
  switch (spvp_opcode(m, target)) {
    case SpvOpVariable:
    case SpvOpUntypedVariableKHR:
      return ON_VARIABLE;
    case SpvOpFunctionParameter:
    case SpvOpRawAccessChainNV:
    case SpvOpBufferPointerEXT:
      return spvp_is_pointer(m, spvp_type_of(m, target)) ? ON_POINTER_SOURCE : ON_OTHER;
    case SpvOpTypeStruct:
      return ON_STRUCT;
    case SpvOpTypeArray:
    case SpvOpTypeRuntimeArray:
    case SpvOpTypePointer:
    case SpvOpTypeUntypedPointerKHR:
      return ON_STRIDED_TYPE;
    case SpvOpSpecConstant:
    case SpvOpSpecConstantTrue:
    case SpvOpSpecConstantFalse:
    case SpvOpSpecConstantDataKHR:
      return ON_SPEC_SCALAR;
    default:
      return spvp_is(m, target, SPVP_TYPE) ? ON_OTHER_TYPE : ON_OTHER;
  }
}

static const char* describe_targets(validator* v, uint32_t targets) {
  const char* list = "";
  for (uint32_t rest = targets; rest; rest &= rest - 1) {
    list = add_choice(v, list, target_names[__builtin_ctz(rest)], rest);
  }
  return list;
}

// Storage classes

static bool takes_location(SpvStorageClass storage) {
  switch (storage) {
    case SpvStorageClassInput:
    case SpvStorageClassOutput:
    case SpvStorageClassRayPayloadKHR:
    case SpvStorageClassIncomingRayPayloadKHR:
    case SpvStorageClassHitAttributeKHR:
    case SpvStorageClassCallableDataKHR:
    case SpvStorageClassIncomingCallableDataKHR:
    case SpvStorageClassShaderRecordBufferKHR:
    case SpvStorageClassHitObjectAttributeNV:
    case SpvStorageClassHitObjectAttributeEXT:
    case SpvStorageClassTileImageEXT:
      return true;
    default:
      return false;
  }
}

static bool check_vulkan_storage(validator* v, spvp_inst inst, spvp_inst target) {
  if (!v->vulkan || spvp_decorates_member_(v->m, inst)) return true;
  SpvStorageClass storage = storage_of(v->m, target);
  bool fits = is_stage_interface(storage);
  const char* rule = VUID(Flat, 04670);
  switch (spvp_decoration_kind(v->m, inst)) {
    case SpvDecorationLocation:
    case SpvDecorationComponent:
      fits = takes_location(storage);
      rule = VUID(Location, 06672);
      break;
    case SpvDecorationBinding:
    case SpvDecorationDescriptorSet:
      fits = storage == SpvStorageClassUniform || storage == SpvStorageClassUniformConstant ||
             storage == SpvStorageClassStorageBuffer ||
             storage == SpvStorageClassTileAttachmentQCOM;
      rule = VUID(DescriptorSet, 06491);
      break;
    case SpvDecorationInputAttachmentIndex:
      fits = storage == SpvStorageClassUniformConstant;
      rule = VUID(InputAttachmentIndex, 06678);
      break;
    case SpvDecorationIndex:
      fits = storage == SpvStorageClassOutput;
      rule = "decoration-storage";
      break;
    case SpvDecorationPerVertexKHR:
      fits = storage == SpvStorageClassInput;
      rule = VUID(PerVertexKHR, 06777);
      break;
    case SpvDecorationInvariant:
      rule = VUID(Invariant, 04677);
      break;
    default:
      break;
  }
  return REQUIRE(v, inst, fits, rule, "%s does not apply to the %s storage class",
                 kind_name(v, inst), enumerant_name(v, OPERAND_StorageClass, storage));
}

// Particular decorations

static bool check_component(validator* v, spvp_inst inst, spvp_inst target) {
  const spvp_module* m = v->m;
  if (!check_vulkan_storage(v, inst, target)) return false;
  CHECK(v, inst, !is_variable(m, target) || is_stage_interface(storage_of(m, target)),
        "decoration-storage", "Component applies only to Input and Output variables");
  if (!v->vulkan) return true;

  spvp_type type = spvp_decorates_member_(m, inst)
                       ? spvp_operand(m, target, spvp_decoration_member(m, inst))
                       : spvp_pointee_of(m, target);
  type = innermost_element(v, type);
  uint32_t lanes = lanes_of(m, type), first = spvp_decoration_value(m, inst);
  uint32_t width = spvp_width(m, component_type(m, type));
  CHECK(v, inst, width, VUID(Component, 10583),
        "Component needs numbers or vectors, or arrays of them, not %s", name_of(v, type));
  CHECK(v, inst, first <= 3, VUID(Component, 04920), "a location has only components 0 to 3");
  if (width == 64) {
    CHECK(v, inst, lanes <= 2, VUID(Component, 07703),
          "a 64-bit vector of more than two components cannot have a Component");
    CHECK(v, inst, first % 2 == 0, VUID(Component, 04923),
          "a 64-bit type must start at component 0 or 2");
  }
  return REQUIRE(v, inst, first + (uint64_t)lanes * (width == 64 ? 2 : 1) <= 4,
                 width == 64 ? VUID(Component, 04922) : VUID(Component, 04921),
                 "%s does not fit in a location from component %u on", name_of(v, type), first);
}

static bool is_writable_resource(validator* v, spvp_inst pointer) {
  const spvp_module* m = v->m;
  SpvStorageClass storage = storage_of(m, pointer);
  spvp_type type = spvp_pointee_of(m, pointer);
  if (!type) return storage == SpvStorageClassStorageBuffer || is_variable(m, pointer);
  type = strip_array(m, type);
  if (storage == SpvStorageClassUniform) return is_decorated(v, type, WITH_ANY_BLOCK);
  if (storage == SpvStorageClassStorageBuffer) return is_decorated(v, type, WITH(Block));
  if (spvp_opcode(m, type) == SpvOpTypeImage) return spvp_operand(m, type, 5) == 2;
  return spvp_opcode(m, type) == SpvOpTypeTensorARM && storage == SpvStorageClassUniformConstant;
}

static bool check_access(validator* v, spvp_inst inst, spvp_inst target) {
  const spvp_module* m = v->m;
  SpvOp opcode = spvp_opcode(m, target);
  if (opcode == SpvOpTypeStruct || opcode == SpvOpRawAccessChainNV) return true;
  SpvStorageClass storage = storage_of(m, target);
  bool non_writable = spvp_decoration_kind(m, inst) == SpvDecorationNonWritable;
  if (opcode == SpvOpBufferPointerEXT) {
    return REQUIRE(v, inst, !non_writable || storage != SpvStorageClassUniform, "decoration-target",
                   "NonWritable does not apply to a Uniform buffer pointer");
  }
  bool takes_locals = non_writable && v->version >= SPIRV_VERSION(1, 4);
  bool is_local = is_variable(m, target) &&
                  (storage == SpvStorageClassPrivate || storage == SpvStorageClassFunction);
  return REQUIRE(v, inst, (takes_locals && is_local) || is_writable_resource(v, target),
                 "decoration-target", "%s needs a storage image, a tensor or a buffer block%s",
                 kind_name(v, inst), takes_locals ? ", or a Private or Function variable" : "");
}

static bool check_memory_model(validator* v, spvp_inst inst, spvp_inst target) {
  (void)target;
  return REQUIRE(v, inst, v->memory_model != SpvMemoryModelVulkan, "decoration-memory-model",
                 "the Vulkan memory model has no %s decoration; use memory operands",
                 kind_name(v, inst));
}

static bool check_packing(validator* v, spvp_inst inst, spvp_inst target) {
  (void)target;
  return REQUIRE(v, inst, !v->vulkan, VUID(GLSLShared, 04669), "Vulkan does not allow %s",
                 kind_name(v, inst));
}

static bool check_uniform(validator* v, spvp_inst inst, spvp_inst target) {
  const spvp_module* m = v->m;
  spvp_type type = spvp_type_of(m, target);
  CHECK(v, inst, type && spvp_opcode(m, type) != SpvOpTypeVoid, "decoration-target",
        "%s needs a value, which %s is not", kind_name(v, inst), name_of(v, target));
  if (spvp_decoration_kind(m, inst) == SpvDecorationUniform) return true;
  return check_execution_scope(v, inst, 2);
}

static bool check_wrap(validator* v, spvp_inst inst, spvp_inst target) {
  return REQUIRE(v, inst, spvp_has_trait(v->m, target, SPVP_TRAIT_WRAPS), "decoration-target",
                 "%s does not apply to %s", kind_name(v, inst), opcode_name_of(v, target));
}

static bool stores_half_externally(const spvp_module* m, spvp_use use) {
  spvp_inst store = spvp_user(m, use);
  if (spvp_opcode(m, store) != SpvOpStore || spvp_use_index(m, use) != 1) return false;
  spvp_type pointer = operand_type(m, store, 0);
  SpvStorageClass storage = spvp_storage_class(m, pointer);
  return is_float_scalar(m, spvp_scalar_type(m, spvp_pointee(m, pointer)), 16) &&
         (is_stage_interface(storage) || storage == SpvStorageClassStorageBuffer ||
          storage == SpvStorageClassPhysicalStorageBuffer || storage == SpvStorageClassUniform ||
          storage == SpvStorageClassPushConstant);
}

static bool check_transposing(validator* v, spvp_inst inst, spvp_inst target) {
  const spvp_module* m = v->m;
  bool converts = spvp_has_trait(m, target, SPVP_TRAIT_CONVERSION) ||
                  spvp_opcode(m, target) == SpvOpCooperativeMatrixConvertUseEXT;
  return REQUIRE(
      v, inst, converts && spvp_opcode(m, spvp_type_of(m, target)) == SpvOpTypeCooperativeMatrixKHR,
      "decoration-target", "only the conversion of a cooperative matrix can transpose it");
}

static bool check_rounding(validator* v, spvp_inst inst, spvp_inst target) {
  const spvp_module* m = v->m;
  SpvOp opcode = spvp_opcode(m, target);
  if (ir_is_division_or_root(m, target)) {
    return REQUIRE(v, inst, has_capability(v, SpvCapabilityRoundedDivideSqrtINTEL), "capability",
                   "FPRoundingMode applies to a division or a square root only with the "
                   "RoundedDivideSqrtINTEL capability");
  }
  if (!has_capability(v, SpvCapabilityShader)) {
    bool converts =
        opcode == SpvOpFConvert || (opcode >= SpvOpConvertFToU && opcode <= SpvOpConvertUToF);
    return REQUIRE(v, inst, converts, "decoration-target",
                   "FPRoundingMode applies only to a conversion to or from floating point");
  }
  CHECK(v, inst, opcode == SpvOpFConvert, "decoration-target",
        "in a shader, FPRoundingMode applies only to OpFConvert");
  CHECK(v, inst, !v->vulkan || spvp_decoration_value(m, inst) <= SpvFPRoundingModeRTZ,
        VUID(FPRoundingMode, 04675), "Vulkan allows only the RTE and RTZ rounding modes");
  spvp_foreach_use (m, target, use) {
    spvp_inst user = spvp_user(m, use);
    spvp_set set = spvp_set_of(m, user);
    CHECK(v, user,
          spvp_opcode(m, user) == SpvOpFConvert || set == SPVP_SET_NON_SEMANTIC ||
              set == SPVP_SET_DEBUG_INFO || stores_half_externally(m, use),
          "rounded-value-use",
          "%s has an FPRoundingMode, so it may only be stored, as 16-bit floats, to a buffer or an "
          "interface variable",
          name_of(v, target));
  }
  return true;
}

// FPFastMathDefault replaces NoContraction and Fast.
static bool check_fast_math(validator* v, spvp_inst inst, spvp_inst target) {
  const spvp_module* m = v->m;
  bool is_mask = spvp_decoration_kind(m, inst) == SpvDecorationFPFastMathMode;
  uint32_t mask = spvp_decoration_value(m, inst);
  if (is_mask && !check_fast_math_mask(v, inst, mask)) return false;
  if (!has_capability(v, SpvCapabilityFloatControls2)) return true;
  if (is_mask && !(mask & SpvFPFastMathModeFastMask)) return true;
  return REQUIRE(v, inst, !(users_of(v, target) & USERS_WITH_FAST_MATH_DEFAULT),
                 "fast-math-default", "an entry point with FPFastMathDefault cannot use %s",
                 is_mask ? "the Fast flag" : "NoContraction");
}

void check_fast_math_decorations(validator* v) {
  if (!has_capability(v, SpvCapabilityFloatControls2)) return;
  spvp_foreach_in (v->m, SPVP_DECORATIONS, inst) {
    SpvDecoration kind = spvp_decoration_kind(v->m, inst);
    if (kind == SpvDecorationFPFastMathMode || kind == SpvDecorationNoContraction) {
      check_fast_math(v, inst, spvp_operand(v->m, inst, 0));
    }
  }
}

static bool check_layout_id(validator* v, spvp_inst inst, spvp_inst target) {
  const spvp_module* m = v->m;
  spvp_inst amount = spvp_decoration_value(m, inst);
  CHECK(v, inst, is_int_scalar(m, spvp_type_of(m, amount), 32), "decoration-operand",
        "%s needs a 32-bit integer", kind_name(v, inst));
  CHECK(v, inst, holds_descriptor(v, target), "decoration-target",
        "%s applies only to an aggregate that holds a descriptor", kind_name(v, inst));
  uint64_t stride;
  return REQUIRE(v, inst, !is_array(m, target) || !known_integer(m, amount, &stride) || stride,
                 "decoration-operand", "an array's stride cannot be 0");
}

static bool check_text_array(validator* v, spvp_inst inst, spvp_inst target) {
  const spvp_module* m = v->m;
  return REQUIRE(v, inst,
                 spvp_decorates_member_(m, inst) ||
                     (is_array(m, target) && is_int_scalar(m, strip_array(m, target), 0)),
                 "decoration-target", "UTFEncodedKHR needs an array of integers");
}

static bool check_builtin(validator* v, spvp_inst inst, spvp_inst target) {
  const spvp_module* m = v->m;
  if (spvp_decorates_member_(m, inst)) return check_builtin_decoration(v, inst);
  bool needs_constant = spvp_decoration_value(m, inst) == SpvBuiltInWorkgroupSize &&
                        has_capability(v, SpvCapabilityShader);
  CHECK(v, inst, needs_constant ? is_constant(m, target) : is_variable(m, target),
        "decoration-target", "this built-in must be a %s, not %s",
        needs_constant ? "constant" : "variable or a struct member", opcode_name_of(v, target));
  return check_builtin_decoration(v, inst);
}

static decoration_rule rule_for(SpvDecoration kind) {
// NOLINTBEGIN(bugprone-branch-clone): a table, with one row for each value.
#define RULE(name, targets, check) \
  case SpvDecoration##name:        \
    return (decoration_rule) { targets, check }
  switch ((uint32_t)kind) {
    RULE(RelaxedPrecision, ON_VALUE | ON_MEMBER, NULL);
    RULE(SpecId, ON_SPEC_SCALAR, NULL);
    RULE(Block, ON_STRUCT, NULL);
    RULE(BufferBlock, ON_STRUCT, NULL);
    RULE(CPacked, ON_STRUCT, NULL);
    RULE(GLSLShared, ON_STRUCT, check_packing);
    RULE(GLSLPacked, ON_STRUCT, check_packing);
    RULE(RowMajor, ON_MEMBER, NULL);
    RULE(ColMajor, ON_MEMBER, NULL);
    RULE(MatrixStride, ON_MEMBER, NULL);
    RULE(OffsetIdEXT, ON_MEMBER, check_layout_id);
    RULE(ArrayStride, ON_STRIDED_TYPE, NULL);
    RULE(ArrayStrideIdEXT, ON_STRIDED_TYPE, check_layout_id);
    RULE(UTFEncodedKHR, ON_ANYTHING, check_text_array);
    RULE(BuiltIn, ON_ANYTHING, check_builtin);
    RULE(NoPerspective, ON_OBJECT | ON_MEMBER, check_vulkan_storage);
    RULE(Flat, ON_OBJECT | ON_MEMBER, check_vulkan_storage);
    RULE(Centroid, ON_OBJECT | ON_MEMBER, check_vulkan_storage);
    RULE(Sample, ON_OBJECT | ON_MEMBER, check_vulkan_storage);
    RULE(Patch, ON_OBJECT | ON_MEMBER, NULL);
    RULE(PerPrimitiveEXT, ON_OBJECT | ON_MEMBER, NULL);
    RULE(PerVertexKHR, ON_ANYTHING, check_vulkan_storage);
    RULE(Stream, ON_OBJECT | ON_MEMBER, NULL);
    RULE(XfbBuffer, ON_OBJECT | ON_MEMBER, NULL);
    RULE(XfbStride, ON_OBJECT | ON_MEMBER, NULL);
    RULE(Component, ON_OBJECT | ON_MEMBER, check_component);
    RULE(Location, ON_VARIABLE | ON_MEMBER, check_vulkan_storage);
    RULE(Invariant, ON_VARIABLE | ON_MEMBER, check_vulkan_storage);
    RULE(Index, ON_VARIABLE, check_vulkan_storage);
    RULE(Binding, ON_VARIABLE, check_vulkan_storage);
    RULE(DescriptorSet, ON_VARIABLE, check_vulkan_storage);
    RULE(InputAttachmentIndex, ON_VARIABLE, check_vulkan_storage);
    RULE(Constant, ON_VARIABLE, NULL);
    RULE(Restrict, ON_OBJECT | ON_MEMBER, NULL);
    RULE(Aliased, ON_OBJECT, NULL);
    RULE(RestrictPointer, ON_OBJECT, NULL);
    RULE(AliasedPointer, ON_OBJECT, NULL);
    RULE(Volatile, ON_OBJECT | ON_MEMBER, check_memory_model);
    RULE(Coherent, ON_OBJECT | ON_MEMBER, check_memory_model);
    RULE(NonWritable, ON_OBJECT | ON_MEMBER, check_access);
    RULE(NonReadable, ON_OBJECT | ON_MEMBER, check_access);
    RULE(Uniform, ON_VALUE, check_uniform);
    RULE(UniformId, ON_VALUE, check_uniform);
    RULE(NoSignedWrap, ON_ID, check_wrap);
    RULE(NoUnsignedWrap, ON_ID, check_wrap);
    RULE(FPRoundingMode, ON_ID, check_rounding);
    RULE(CooperativeMatrixTransposeEXT, ON_ID, check_transposing);
    RULE(FPFastMathMode, ON_ID, check_fast_math);
    RULE(NoContraction, ON_ID, check_fast_math);
    RULE(SaturatedConversion, ON_ID, NULL);
    RULE(FuncParamAttr, ON_ID, NULL);
    RULE(LinkageAttributes, ON_ID, NULL);
    RULE(Alignment, ON_ID, NULL);
    RULE(AlignmentId, ON_ID, NULL);
    RULE(MaxByteOffset, ON_ID, NULL);
    RULE(MaxByteOffsetId, ON_ID, NULL);
    RULE(NonUniform, ON_ID, NULL);
    RULE(CounterBuffer, ON_ID, NULL);
    default:
      return (decoration_rule){ON_ANYTHING, NULL};
  }
#undef RULE
  // NOLINTEND(bugprone-branch-clone)
}

// The form of the instruction

// Anything in a function comes after every global, and in no order that matters here.
static bool is_declared_before(validator* v, spvp_inst a, spvp_inst b) {
  const spvp_module* m = v->m;
  if (spvp_parent(m, b) != SPVP_GLOBALS) return a != b;
  if (spvp_parent(m, a) != SPVP_GLOBALS) return spvp_parent(m, a) < SPVP_GLOBALS;
  interface_state* state = interface_state_of(v);
  if (!state->global_ranks) {
    state->global_ranks = ARENA_RAW(&v->memory, uint32_t, m->handle_bound);
    uint32_t rank = 0;
    spvp_foreach_in (m, SPVP_GLOBALS, global) state->global_ranks[global] = rank++;
  }
  return state->global_ranks[a] < state->global_ranks[b];
}

static bool check_id_parameters(validator* v, spvp_inst inst, spvp_inst target) {
  const spvp_module* m = v->m;
  SpvOp opcode = spvp_opcode(m, inst);
  uint32_t first = 2 + spvp_decorates_member_(m, inst);
  bool has_ids = spvp_is_reference(m, inst, first);
  if (opcode != SpvOpDecorateId && opcode != SpvOpMemberDecorateIdEXT) {
    // SPV_INTEL_function_variants writes its condition with OpDecorate.
    return REQUIRE(v, inst,
                   !has_ids || spvp_decoration_kind(m, inst) == SpvDecorationConditionalINTEL,
                   "decoration-form", "%s takes an id, so it needs %s", kind_name(v, inst),
                   first == 2 ? "OpDecorateId" : "OpMemberDecorateIdEXT");
  }
  CHECK(v, inst, has_ids, "decoration-form", "%s takes no id, so it needs %s", kind_name(v, inst),
        first == 2 ? "OpDecorate" : "OpMemberDecorate");
  CHECK(v, inst, first == 2 || spvp_decoration_kind(m, inst) == SpvDecorationOffsetIdEXT,
        "decoration-form", "OpMemberDecorateIdEXT takes only OffsetIdEXT");
  spvp_foreach_reference (m, inst, index) {
    spvp_inst parameter = spvp_operand(m, inst, index);
    CHECK(v, inst, index < first || is_declared_before(v, parameter, target), "decoration-operand",
          "%s must be declared before the target, %s", name_of(v, parameter), name_of(v, target));
  }
  return true;
}

static bool check_member_index(validator* v, spvp_inst inst, spvp_inst target) {
  const spvp_module* m = v->m;
  CHECK(v, inst, spvp_opcode(m, target) == SpvOpTypeStruct, "decoration-target",
        "%s is not a struct type", name_of(v, target));
  return REQUIRE(v, inst, spvp_decoration_member(m, inst) < spvp_operand_count(m, target),
                 "decoration-target", "%s has no member %u; it has %u", name_of(v, target),
                 spvp_decoration_member(m, inst), spvp_operand_count(m, target));
}

static uint32_t target_of(const spvp_module* m, spvp_inst inst) {
  return spvp_decorates_member_(m, inst) ? ON_MEMBER : classify_target(m, spvp_operand(m, inst, 0));
}

void keep_unfit_decorations_in_groups(validator* v) {
  const spvp_module* m = v->m;
  for (spvp_inst inst = v->ir->lifted_bound - 1; ir_is_from_group(v->ir, inst); inst--) {
    if (spvp_parent(m, inst) != SPVP_DECORATIONS) continue;
    if (!(rule_for(spvp_decoration_kind(m, inst)).targets & target_of(m, inst))) {
      write_through_group(v->ir, inst);
    }
  }
}

void check_annotation(validator* v, spvp_inst inst) {
  const spvp_module* m = v->m;
  spvp_inst target = spvp_operand(m, inst, 0);
  bool on_member = spvp_decorates_member_(m, inst);
  if (on_member && !check_member_index(v, inst, target)) return;
  if (!check_id_parameters(v, inst, target)) return;

  decoration_rule rule = rule_for(spvp_decoration_kind(m, inst));
  uint32_t found = target_of(m, inst);
  if (!(rule.targets & found)) {
    // Producers apply groups to whatever they like, and spirv-val minds only a stray Block.
    if (ir_is_from_group(v->ir, inst) &&
        !(DECORATION_BIT(spvp_decoration_kind(m, inst)) & WITH_ANY_BLOCK)) {
      write_through_group(v->ir, inst);
      return;
    }
    bool is_broad = rule.targets & ON_OTHER;
    invalid(
        v, inst, "decoration-target", "%s %s %s", kind_name(v, inst),
        is_broad ? "cannot decorate" : "applies only to",
        is_broad && !on_member ? "a type" : describe_targets(v, is_broad ? found : rule.targets));
    return;
  }
  if (rule.check && !rule.check(v, inst, target)) return;

  // Gathering finds repeats, which a lone decoration cannot be.
  if (m->links[m->attachments[target]].next) declaration_of(v, target);
}
