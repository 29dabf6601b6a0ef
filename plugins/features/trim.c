// Removes the capabilities and extensions that nothing needs. One can go only if all its uses can
// be found, which means that the grammar shows them or that needs.c knows their rules.
#include "plugins/features/needs.h"

// This capability is newer than the SPIR-V headers that plugins are built with.
enum { COOPERATIVE_MATRIX_CONVERSIONS_EXT = 5429 };

// clang-format off
// The grammar shows only some of the uses of these, or none, and needs.c finds the others.
static const uint16_t known_from_prose[] = {
    SpvCapabilityFloat16, SpvCapabilityFloat64, SpvCapabilityInt8, SpvCapabilityInt16,
    SpvCapabilityInt64, SpvCapabilityInt64Atomics, SpvCapabilityStorageImageMultisample,
    SpvCapabilityImageCubeArray, SpvCapabilityImage1D, SpvCapabilitySampledCubeArray,
    SpvCapabilityImageBuffer, SpvCapabilityImageMSArray,
    SpvCapabilityStorageImageReadWithoutFormat, SpvCapabilityStorageImageWriteWithoutFormat,
    SpvCapabilityStorageBuffer16BitAccess, SpvCapabilityUniformAndStorageBuffer16BitAccess,
    SpvCapabilityStoragePushConstant16, SpvCapabilityStorageInputOutput16,
    SpvCapabilityStorageBuffer8BitAccess, SpvCapabilityUniformAndStorageBuffer8BitAccess,
    SpvCapabilityStoragePushConstant8, SpvCapabilityVulkanMemoryModelDeviceScope,
    SpvCapabilityRayTraversalPrimitiveCullingKHR,
    // These enable values that ids hold, but such a value is of no use without an instruction, a
    // built-in or a memory model for which the grammar lists the same capability.
    SpvCapabilityRayQueryKHR, SpvCapabilityRayTracingKHR, SpvCapabilityFragmentShadingRateKHR,
    SpvCapabilityVulkanMemoryModel,
};

// The grammar shows uses of these, but each also allows something that needs.c does not look for.
static const uint16_t always_kept[] = {
    SpvCapabilityShader, SpvCapabilityKernel,        // select the rules for the whole module
    SpvCapabilityLongVectorEXT,                      // OpTypeVector of any length
    SpvCapabilityVectorComputeINTEL,                 // more kinds of global variables
    SpvCapabilityMaskedGatherScatterINTEL,           // vectors of pointers
    SpvCapabilityFunctionPointersINTEL,              // pointers to functions
    SpvCapabilityAtomicFloat16VectorNV,              // OpAtomicExchange of a vector
    SpvCapabilityCooperativeMatrixConversionsNV,     // conversions that change a matrix's use
    COOPERATIVE_MATRIX_CONVERSIONS_EXT,              // the same
    SpvCapabilityShader64BitIndexingEXT,             // an OpArrayLength of 64 bits
    SpvCapabilityTileShadingQCOM,                    // the use of tile attachments
    SpvCapabilityPushConstantBanksNV,                // more than one block of push constants
    SpvCapabilityRayTracingSpheresGeometryNV,        // hits on these two kinds of geometry
    SpvCapabilityRayTracingLinearSweptSpheresGeometryNV,
};
// clang-format on

static bool is_among(uint32_t capability, const uint16_t* table, size_t count) {
  for (size_t i = 0; i < count; i++) {
    if (table[i] == capability) return true;
  }
  return false;
}

static bool is_wanted(const needs* n, uint32_t capability) {
  if (capability >= CAPABILITY_LIMIT || n->capabilities[capability]) return true;
  if (is_among(capability, always_kept, SPVP_COUNT(always_kept))) return true;
  return !is_among(capability, known_from_prose, SPVP_COUNT(known_from_prose)) &&
         !spvp_grammar_shows_capability(n->m, (SpvCapability)capability);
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
    if (capability >= CAPABILITY_LIMIT || (!provided[capability] && is_wanted(n, capability))) {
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

// Some of AMD's extensions bring a set of their own name, and one lets Vulkan take Groups. Two
// extensions allow by themselves what otherwise needs a capability.
static bool is_needed_in_prose(const needs* n, const char* extension, const bool* provided) {
  const spvp_module* m = n->m;
  spvp_foreach_in (m, SPVP_IMPORTS, set) {
    if (!strcmp(spvp_declared_name(m, set), extension)) return true;
  }
  if (!strcmp(extension, "SPV_AMD_gpu_shader_half_float_fetch"))
    return n->capabilities[SpvCapabilityFloat16] && !provided[SpvCapabilityFloat16];
  if (!strcmp(extension, "SPV_KHR_physical_storage_buffer")) return n->casts_pointer_and_vector;
  return provided[SpvCapabilityGroups] && !strcmp(extension, "SPV_AMD_shader_ballot");
}

static void remove_extensions(needs* n, const bool* provided) {
  spvp_module* m = n->m;
  spvp_map* needed = spvp_new_map(m);
  spvp_foreach (n->extensions, extension) spvp_mark(m, needed, extension);
  spvp_foreach_in (m, SPVP_EXTENSIONS, inst) {
    if (spvp_opcode(m, inst) != SpvOpExtension || spvp_get(needed, inst)) continue;
    const char* name = spvp_declared_name(m, inst);
    if (spvp_grammar_shows_extension(m, name) && !is_needed_in_prose(n, name, provided)) {
      spvp_remove(m, inst);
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
