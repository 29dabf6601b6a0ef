// Finds the capabilities that a module needs: those that the grammar lists for its instructions,
// and those that only the prose of SPIR-V or Vulkan asks for. In doubt, a capability is needed.
#include "plugins/features/needs.h"

enum { BITS_8 = 1 << 0, BITS_16 = 1 << 1 };

static void need(needs* n, uint32_t capability) {
  if (capability < CAPABILITY_LIMIT) n->capabilities[capability] = true;
}

static void need_if(needs* n, bool condition, SpvCapability capability) {
  if (condition) need(n, capability);
}

static void need_storage(needs* n, SpvStorageClass storage, uint32_t widths) {
  bool has_8 = widths & BITS_8;
  bool has_16 = widths & BITS_16;
  if (storage == SpvStorageClassInput || storage == SpvStorageClassOutput) {
    need_if(n, has_16, SpvCapabilityStorageInputOutput16);
  } else if (storage == SpvStorageClassPushConstant) {
    need_if(n, has_8, SpvCapabilityStoragePushConstant8);
    need_if(n, has_16, SpvCapabilityStoragePushConstant16);
  } else if (storage == SpvStorageClassUniform) {
    need_if(n, has_8, SpvCapabilityUniformAndStorageBuffer8BitAccess);
    need_if(n, has_16, SpvCapabilityUniformAndStorageBuffer16BitAccess);
  } else if (storage == SpvStorageClassStorageBuffer ||
             storage == SpvStorageClassPhysicalStorageBuffer ||
             storage == SpvStorageClassShaderRecordBufferKHR) {
    need_if(n, has_8, SpvCapabilityStorageBuffer8BitAccess);
    need_if(n, has_16, SpvCapabilityStorageBuffer16BitAccess);
  }
}

static void need_any_storage(needs* n, uint32_t widths) {
  need_storage(n, SpvStorageClassInput, widths);
  need_storage(n, SpvStorageClassPushConstant, widths);
  need_storage(n, SpvStorageClassUniform, widths);
  need_storage(n, SpvStorageClassStorageBuffer, widths);
}

static void review_number(needs* n, spvp_type type) {
  spvp_module* m = n->m;
  uint32_t width = spvp_width(m, type);
  bool is_int = spvp_is_int(m, type);
  need_if(n, width == 8 && is_int, SpvCapabilityInt8);
  need_if(n, width == 16, is_int ? SpvCapabilityInt16 : SpvCapabilityFloat16);
  need_if(n, width == 64, is_int ? SpvCapabilityInt64 : SpvCapabilityFloat64);
  uint32_t widths = width == 8 ? BITS_8 : width == 16 ? BITS_16 : 0;
  spvp_put(m, n->narrow, type, widths);
  // The type may owe its very declaration to one, or be reached through a pointer of no type.
  if (spvp_is_for_storage_only(m, type) ||
      spvp_has_capability(m, SpvCapabilityUntypedPointersKHR)) {
    need_any_storage(n, widths);
  }
}

// A pointer into Uniform storage may lead into a BufferBlock, which is a storage buffer. The
// variable tells which.
static void review_pointer(needs* n, spvp_type pointer, bool is_variable) {
  const spvp_module* m = n->m;
  SpvStorageClass storage = spvp_storage_class(m, pointer);
  spvp_type data = spvp_pointee(m, pointer);
  uint32_t widths = spvp_get(n->narrow, data);
  data = spvp_without_arrays(m, data);
  if (widths && storage == SpvStorageClassUniform &&
      (!is_variable || spvp_decoration(m, data, SpvDecorationBufferBlock))) {
    need_storage(n, SpvStorageClassStorageBuffer, widths & BITS_16);
    widths &= BITS_8;
  }
  need_storage(n, storage, widths);
}

static void review_image(needs* n, spvp_type image) {
  const spvp_module* m = n->m;
  uint32_t dim = spvp_image_dim(m, image);
  bool is_arrayed = spvp_image_arrayed(m, image);
  bool is_multisampled = spvp_image_multisampled(m, image);
  need_if(n, dim == SpvDimCube && is_arrayed, SpvCapabilitySampledCubeArray);
  need_if(n, spvp_width(m, spvp_image_sampled_type(m, image)) == 64, SpvCapabilityInt64ImageEXT);
  if (spvp_image_sampled(m, image) == 1) return;
  need_if(n, dim == SpvDim1D, SpvCapabilityImage1D);
  need_if(n, dim == SpvDimBuffer, SpvCapabilityImageBuffer);
  need_if(n, dim == SpvDimCube && is_arrayed, SpvCapabilityImageCubeArray);
  need_if(n, is_multisampled, SpvCapabilityStorageImageMultisample);
  need_if(n, is_multisampled && is_arrayed, SpvCapabilityImageMSArray);
}

static void review_type(needs* n, spvp_type type) {
  spvp_module* m = n->m;
  SpvOp kind = spvp_opcode(m, type);
  if (kind == SpvOpTypeInt || kind == SpvOpTypeFloat) {
    review_number(n, type);
  } else if (kind == SpvOpTypePointer) {
    review_pointer(n, type, false);
  } else if (kind == SpvOpTypeImage) {
    review_image(n, type);
  } else {
    uint32_t widths = 0;
    spvp_foreach_input (m, type, part) widths |= spvp_get(n->narrow, part);
    spvp_put(m, n->narrow, type, widths);
  }
}

static bool lacks_format(const spvp_module* m, spvp_inst access) {
  spvp_type image = spvp_type_of(m, spvp_image_operand(m, access));
  return spvp_image_format(m, image) == SpvImageFormatUnknown &&
         spvp_image_dim(m, image) != SpvDimSubpassData;
}

// Whether an operand is this scope, or may be specialised to it.
static bool may_be(const spvp_module* m, spvp_inst inst, uint32_t index, SpvScope scope) {
  spvp_inst operand = spvp_is_reference(m, inst, index) ? spvp_operand(m, inst, index) : 0;
  return spvp_is(m, operand, SPVP_SPEC_CONSTANT) ||
         (spvp_is_scalar_constant(m, operand) && spvp_is_splat_of(m, operand, scope));
}

static void review_ordering(needs* n, spvp_inst inst, uint32_t scope) {
  const spvp_module* m = n->m;
  need_if(n, has_vulkan_model(m) && may_be(m, inst, scope, SpvScopeDevice),
          SpvCapabilityVulkanMemoryModelDeviceScope);
  if (may_be(m, inst, SPVP_EXECUTION_SCOPE, SpvScopeSubgroup) ||
      may_be(m, inst, scope, SpvScopeSubgroup)) {
    need(n, SpvCapabilityGroupNonUniform);
    // Vulkan 1.0 has subgroups only through these.
    need_if(n, m->version < SPVP_VERSION_OF(1, 3), SpvCapabilitySubgroupBallotKHR);
    need_if(n, m->version < SPVP_VERSION_OF(1, 3), SpvCapabilitySubgroupVoteKHR);
  }
  // Only with this capability may a shader specialise a scope or memory semantics.
  spvp_foreach_input (m, inst, input) {
    need_if(n, spvp_is(m, input, SPVP_SPEC_CONSTANT), SpvCapabilityCooperativeMatrixNV);
  }
  spvp_type type = spvp_type_of(m, spvp_type_of(m, inst) ? inst : spvp_atomic_value(m, inst));
  need_if(n, spvp_is_int(m, type) && spvp_width(m, type) == 64, SpvCapabilityInt64Atomics);
}

// An access that lists VulkanMemoryModel may have a scope among its later operands.
static void review_scoped_access(needs* n, spvp_inst inst) {
  spvp_foreach_reference (n->m, inst, i) {
    need_if(n, i > 1 && may_be(n->m, inst, i, SpvScopeDevice),
            SpvCapabilityVulkanMemoryModelDeviceScope);
  }
}

static bool is_logical_pointer(const spvp_module* m, spvp_type type) {
  return spvp_is_pointer(m, type) && !spvp_is_physical_pointer(m, type);
}

// Without variable pointers, a function takes only these, and only as whole variables unless they
// are descriptors of images or samplers.
static bool is_plain_argument(const spvp_module* m, spvp_inst pointer) {
  SpvStorageClass storage = spvp_storage_of(m, pointer);
  if (storage == SpvStorageClassUniformConstant) return true;
  return (spvp_has_trait(m, pointer, SPVP_TRAIT_VARIABLE) ||
          spvp_opcode(m, pointer) == SpvOpFunctionParameter) &&
         (storage == SpvStorageClassFunction || storage == SpvStorageClassPrivate);
}

// Whether it treats a logical pointer as a value, by choosing, storing, comparing or passing it.
static bool uses_variable_pointer(const spvp_module* m, spvp_inst inst) {
  SpvOp opcode = spvp_opcode(m, inst);
  if (is_logical_pointer(m, spvp_type_of(m, inst)) && !spvp_derived_from(m, inst) &&
      !spvp_has_trait(m, inst, SPVP_TRAIT_VARIABLE) && opcode != SpvOpFunctionParameter &&
      opcode != SpvOpImageTexelPointer) {
    return true;
  }
  if (spvp_has_trait(m, inst, SPVP_TRAIT_STEPS)) return true;
  bool holds = spvp_has_trait(m, inst, SPVP_TRAIT_AGGREGATE_TYPE | SPVP_TRAIT_POINTER_TYPE);
  bool compares = opcode >= SpvOpPtrEqual && opcode <= SpvOpPtrDiff;
  spvp_foreach_input (m, inst, input) {
    if (holds && is_logical_pointer(m, input)) return true;
    if (!is_logical_pointer(m, spvp_type_of(m, input))) continue;
    if (compares || (opcode == SpvOpFunctionCall && !is_plain_argument(m, input))) return true;
    if (opcode == SpvOpStore && input == spvp_store_object(m, inst)) return true;
  }
  return false;
}

static bool casts_pointer_and_vector(const spvp_module* m, spvp_inst cast) {
  spvp_type from = spvp_type_of(m, spvp_source(m, cast)), to = spvp_type_of(m, cast);
  return (spvp_is_pointer(m, from) && spvp_opcode(m, to) == SpvOpTypeVector) ||
         (spvp_is_pointer(m, to) && spvp_opcode(m, from) == SpvOpTypeVector);
}

// The needs that the specifications state only in their text.
static void review_prose(needs* n, spvp_inst inst) {
  const spvp_module* m = n->m;
  if (uses_variable_pointer(m, inst)) {
    need(n, SpvCapabilityVariablePointers);
    need(n, SpvCapabilityVariablePointersStorageBuffer);
  }
  switch (spvp_opcode(m, inst)) {
    case SpvOpVariable:
      review_pointer(n, spvp_type_of(m, inst), true);
      break;
    case SpvOpDecorate:
      if (spvp_decoration_kind(m, inst) == SpvDecorationFPRoundingMode)
        need_any_storage(n, BITS_16);
      break;
    case SpvOpBitcast:
      n->casts_pointer_and_vector |=
          m->version < SPVP_VERSION_OF(1, 5) && casts_pointer_and_vector(m, inst);
      break;
    case SpvOpImageRead:
    case SpvOpImageSparseRead:
      need_if(n, lacks_format(m, inst), SpvCapabilityStorageImageReadWithoutFormat);
      break;
    case SpvOpImageWrite:
      need_if(n, lacks_format(m, inst), SpvCapabilityStorageImageWriteWithoutFormat);
      break;
    case SpvOpImageGather:
    case SpvOpImageDrefGather:
    case SpvOpImageSparseGather:
    case SpvOpImageSparseDrefGather:
      need_if(n, spvp_operand(m, inst, spvp_mask_index(m, inst)), SpvCapabilityImageGatherExtended);
      break;
    case SpvOpReadClockKHR:
      need_if(n, has_vulkan_model(m) && may_be(m, inst, SPVP_EXECUTION_SCOPE, SpvScopeDevice),
              SpvCapabilityVulkanMemoryModelDeviceScope);
      break;
    default:
      if (spvp_is(m, inst, SPVP_TYPE)) review_type(n, inst);
      if (memory_scope_index(m, inst) != UINT32_MAX) {
        review_ordering(n, inst, memory_scope_index(m, inst));
      }
  }
}

static SpvCapability capability_of_operation(SpvGroupOperation operation) {
  if (operation <= SpvGroupOperationExclusiveScan) return SpvCapabilityGroupNonUniformArithmetic;
  return operation == SpvGroupOperationClusteredReduce ? SpvCapabilityGroupNonUniformClustered
                                                       : SpvCapabilityGroupNonUniformPartitionedNV;
}

// Of the several that the grammar lists, the one that the instruction really takes; or Max.
static SpvCapability sole_capability(const needs* n, spvp_inst inst) {
  static const SpvCapability interlocks[] = {SpvCapabilityFragmentShaderPixelInterlockEXT,
                                             SpvCapabilityFragmentShaderSampleInterlockEXT,
                                             SpvCapabilityFragmentShaderShadingRateInterlockEXT};
  SpvOp opcode = spvp_opcode(n->m, inst);
  if (opcode == SpvOpGroupNonUniformBallotBitCount &&
      spvp_group_operation(n->m, inst) <= SpvGroupOperationExclusiveScan) {
    return SpvCapabilityGroupNonUniformBallot;
  }
  if (opcode >= SpvOpGroupNonUniformIAdd && opcode <= SpvOpGroupNonUniformLogicalXor) {
    return capability_of_operation(spvp_group_operation(n->m, inst));
  }
  if (opcode == SpvOpBeginInvocationInterlockEXT || opcode == SpvOpEndInvocationInterlockEXT) {
    for (size_t i = 0; i < SPVP_COUNT(interlocks); i++) {
      if (n->capabilities[interlocks[i]]) return interlocks[i];
    }
  }
  return SpvCapabilityMax;
}

static void review(needs* n, spvp_inst inst) {
  n->listed.count = 0;
  spvp_list_enablers(n->m, inst, &n->listed, &n->extensions);
  SpvCapability sole = sole_capability(n, inst);
  if (sole != SpvCapabilityMax && spvp_has_capability(n->m, sole)) {
    need(n, sole);
    return;
  }
  spvp_foreach (n->listed, capability) {
    need(n, capability);
    if (capability == SpvCapabilityVulkanMemoryModel) review_scoped_access(n, inst);
  }
  review_prose(n, inst);
}

void find_needs(needs* n) {
  spvp_module* m = n->m;
  for (spvp_inst section = SPVP_CAPABILITIES; section <= SPVP_FUNCTIONS; section++) {
    spvp_foreach_in (m, section, inst) {
      if (spvp_opcode(m, inst) != SpvOpCapability) review(n, inst);
    }
  }
  spvp_foreach_inst_in_module (m, inst) review(n, inst);
  // The flags of a ray are run-time values.
  need_if(n,
          n->capabilities[SpvCapabilityRayQueryKHR] || n->capabilities[SpvCapabilityRayTracingKHR],
          SpvCapabilityRayTraversalPrimitiveCullingKHR);
  // A hit object can be asked for the positions of its triangle.
  need_if(n, n->capabilities[SpvCapabilityShaderInvocationReorderEXT],
          SpvCapabilityRayTracingPositionFetchKHR);
}
