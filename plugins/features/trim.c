// Removes the capabilities and extensions that nothing needs. Only those whose every rule is known
// to needs.c can go.
#include "plugins/features/needs.h"

// clang-format off
static const uint16_t removable_capabilities[] = {
    SpvCapabilityGeometry, SpvCapabilityTessellation, SpvCapabilityFloat16, SpvCapabilityFloat64,
    SpvCapabilityInt8, SpvCapabilityInt16, SpvCapabilityInt64, SpvCapabilityInt64Atomics,
    SpvCapabilityGroups, SpvCapabilityImageGatherExtended, SpvCapabilityStorageImageMultisample,
    SpvCapabilityClipDistance, SpvCapabilityCullDistance, SpvCapabilityImageCubeArray,
    SpvCapabilitySampleRateShading, SpvCapabilityInputAttachment, SpvCapabilitySparseResidency,
    SpvCapabilityMinLod, SpvCapabilitySampled1D, SpvCapabilityImage1D,
    SpvCapabilitySampledCubeArray, SpvCapabilitySampledBuffer, SpvCapabilityImageBuffer,
    SpvCapabilityImageMSArray, SpvCapabilityStorageImageExtendedFormats, SpvCapabilityImageQuery,
    SpvCapabilityDerivativeControl, SpvCapabilityInterpolationFunction,
    SpvCapabilityTransformFeedback, SpvCapabilityGeometryStreams,
    SpvCapabilityStorageImageReadWithoutFormat, SpvCapabilityStorageImageWriteWithoutFormat,
    SpvCapabilityMultiViewport, SpvCapabilityGroupNonUniform, SpvCapabilityGroupNonUniformVote,
    SpvCapabilityGroupNonUniformArithmetic, SpvCapabilityGroupNonUniformBallot,
    SpvCapabilityGroupNonUniformShuffle, SpvCapabilityGroupNonUniformShuffleRelative,
    SpvCapabilityGroupNonUniformClustered, SpvCapabilityGroupNonUniformQuad,
    SpvCapabilityGroupNonUniformPartitionedNV, SpvCapabilityQuadControlKHR,
    SpvCapabilityShaderLayer, SpvCapabilityShaderViewportIndex, SpvCapabilityFragmentShadingRateKHR,
    SpvCapabilityDrawParameters, SpvCapabilityMultiView, SpvCapabilityDeviceGroup,
    SpvCapabilityStorageBuffer16BitAccess, SpvCapabilityUniformAndStorageBuffer16BitAccess,
    SpvCapabilityStoragePushConstant16, SpvCapabilityStorageInputOutput16,
    SpvCapabilityStorageBuffer8BitAccess, SpvCapabilityUniformAndStorageBuffer8BitAccess,
    SpvCapabilityStoragePushConstant8, SpvCapabilityDenormPreserve, SpvCapabilityDenormFlushToZero,
    SpvCapabilitySignedZeroInfNanPreserve, SpvCapabilityRoundingModeRTE,
    SpvCapabilityRoundingModeRTZ, SpvCapabilityRayQueryKHR, SpvCapabilityRayTracingKHR,
    SpvCapabilityRayTraversalPrimitiveCullingKHR, SpvCapabilityStencilExportEXT,
    SpvCapabilityShaderClockKHR, SpvCapabilityFragmentBarycentricKHR,
    SpvCapabilityComputeDerivativeGroupQuadsKHR, SpvCapabilityComputeDerivativeGroupLinearKHR,
    SpvCapabilityVulkanMemoryModelDeviceScope, SpvCapabilityPhysicalStorageBufferAddresses,
    SpvCapabilityFragmentShaderSampleInterlockEXT,
    SpvCapabilityFragmentShaderShadingRateInterlockEXT,
    SpvCapabilityFragmentShaderPixelInterlockEXT, SpvCapabilityDemoteToHelperInvocation,
};

static const char removable_extensions[][40] = {
    "SPV_AMD_shader_ballot", "SPV_EXT_demote_to_helper_invocation",
    "SPV_EXT_fragment_shader_interlock", "SPV_EXT_physical_storage_buffer",
    "SPV_EXT_shader_stencil_export", "SPV_EXT_shader_subgroup_partitioned", "SPV_KHR_16bit_storage",
    "SPV_KHR_8bit_storage", "SPV_KHR_compute_shader_derivatives", "SPV_KHR_device_group",
    "SPV_KHR_float_controls", "SPV_KHR_fragment_shader_barycentric",
    "SPV_KHR_fragment_shading_rate", "SPV_KHR_multiview", "SPV_KHR_physical_storage_buffer",
    "SPV_KHR_quad_control", "SPV_KHR_ray_query", "SPV_KHR_ray_tracing", "SPV_KHR_shader_clock",
    "SPV_KHR_shader_draw_parameters", "SPV_KHR_vulkan_memory_model",
    "SPV_NV_compute_shader_derivatives", "SPV_NV_fragment_shader_barycentric",
    "SPV_NV_shader_subgroup_partitioned",
};
// clang-format on

static bool is_wanted(const needs* n, uint32_t capability) {
  for (size_t i = 0; i < SPVP_COUNT(removable_capabilities); i++) {
    if (removable_capabilities[i] == capability) return n->capabilities[capability];
  }
  return true;
}

// Leaves in `listed` the capabilities that it declares.
static void list_declared(needs* n, spvp_inst declaration, spvp_list* extensions) {
  n->listed.count = 0;
  spvp_list_enablers(n->m, declaration, &n->listed, extensions);
}

static void keep(needs* n, spvp_inst declaration, bool* provided) {
  list_declared(n, declaration, &n->extensions);
  spvp_foreach (n->listed, capability) {
    if (capability < CAPABILITY_LIMIT) provided[capability] = true;
  }
}

static bool provides_more(needs* n, spvp_inst declaration, const bool* provided) {
  spvp_list ignored = {0};
  list_declared(n, declaration, &ignored);
  spvp_foreach (n->listed, capability) {
    if (capability >= CAPABILITY_LIMIT || (is_wanted(n, capability) && !provided[capability])) {
      return true;
    }
  }
  return false;
}

// One that is not needed itself stays if nothing else implies one that is.
static void remove_capabilities(needs* n, bool* provided) {
  spvp_module* m = n->m;
  spvp_list unwanted = {0};
  spvp_foreach_in (m, SPVP_CAPABILITIES, inst) {
    if (spvp_opcode(m, inst) != SpvOpCapability) continue;
    if (is_wanted(n, spvp_capability_value(m, inst))) {
      keep(n, inst, provided);
    } else {
      spvp_push(m, &unwanted, inst);
    }
  }
  spvp_foreach (unwanted, inst) {
    if (provides_more(n, inst, provided)) {
      keep(n, inst, provided);
    } else {
      spvp_remove(m, inst);
    }
  }
}

// AMD's extension also brings a set of its own name, and lets Vulkan take Groups.
static bool is_needed_in_prose(const spvp_module* m, const char* extension, const bool* provided) {
  spvp_foreach_in (m, SPVP_IMPORTS, set) {
    if (!strcmp(spvp_declared_name(m, set), extension)) return true;
  }
  return provided[SpvCapabilityGroups] && !strcmp(extension, "SPV_AMD_shader_ballot");
}

static void remove_extensions(needs* n, const bool* provided) {
  spvp_module* m = n->m;
  spvp_map* needed = spvp_new_map(m);
  spvp_foreach (n->extensions, extension) spvp_mark(m, needed, extension);
  spvp_foreach_in (m, SPVP_EXTENSIONS, inst) {
    if (spvp_opcode(m, inst) != SpvOpExtension || spvp_get(needed, inst)) continue;
    for (size_t i = 0; i < SPVP_COUNT(removable_extensions); i++) {
      const char* name = removable_extensions[i];
      if (!strcmp(spvp_declared_name(m, inst), name) && !is_needed_in_prose(m, name, provided)) {
        spvp_remove(m, inst);
      }
    }
  }
}

spvp_status trim_capabilities(spvp_module* m) {
  // What it is linked with may rely on its declarations.
  if (spvp_has_capability(m, SpvCapabilityLinkage)) return SPVP_OK;
  needs* n = spvp_alloc(m, needs, 1);
  bool* provided = spvp_alloc(m, bool, CAPABILITY_LIMIT);
  if (!n || !provided) return SPVP_FAILED;
  n->m = m;
  n->narrow = spvp_new_map(m);
  find_needs(n);
  remove_capabilities(n, provided);
  remove_extensions(n, provided);
  return SPVP_OK;
}
