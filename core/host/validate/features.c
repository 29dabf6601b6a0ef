// Capabilities, extensions and versions: what a module declares, whether its environment takes
// that, and whether it enables each opcode and enumerant.
#include <string.h>

#include "core/host/validate/rules.h"

// The operand after the condition of a conditional declaration.
static uint32_t declared_at(const spvp_module* m, spvp_inst inst) {
  return spvp_is_reference(m, inst, 0);
}

static extension extension_of(const validator* v, spvp_inst inst) {
  const char* name = spvp_string(v->m, inst, declared_at(v->m, inst));
  return grammar_extension_named(v->grammar, name, strlen(name));
}

// Without the capability, a small type can still be declared for storage alone.
static uint32_t storage_only_types(const validator* v) {
  if (!has_capability(v, SpvCapabilityShader)) return 0;
  uint32_t types = 0;
  if (!has_capability(v, SpvCapabilityInt8)) types |= HOLDS_INT8;
  if (!has_capability(v, SpvCapabilityInt16)) types |= HOLDS_INT16;
  if (!has_capability(v, SpvCapabilityFloat16)) types |= HOLDS_FLOAT16;
  return types & declarable_small_types(v);
}

static bool has_16_bit_storage(const validator* v) {
  return has_capability(v, SpvCapabilityStorageBuffer16BitAccess) ||
         has_capability(v, SpvCapabilityStoragePushConstant16) ||
         has_capability(v, SpvCapabilityStorageInputOutput16) ||
         has_capability(v, SpvCapabilityWorkgroupMemoryExplicitLayout16BitAccessKHR);
}

uint32_t declarable_small_types(const validator* v) {
  uint32_t types = has_16_bit_storage(v) ? HOLDS_INT16 | HOLDS_FLOAT16 : 0;
  if (has_capability(v, SpvCapabilityInt8) ||
      has_capability(v, SpvCapabilityStorageBuffer8BitAccess) ||
      has_capability(v, SpvCapabilityStoragePushConstant8) ||
      has_capability(v, SpvCapabilityWorkgroupMemoryExplicitLayout8BitAccessKHR)) {
    types |= HOLDS_INT8;
  }
  if (has_capability(v, SpvCapabilityInt16)) types |= HOLDS_INT16;
  if (has_capability(v, SpvCapabilityFloat16) || has_capability(v, SpvCapabilityFloat16Buffer) ||
      has_extension(v, EXTENSION_SPV_AMD_gpu_shader_half_float) ||
      has_extension(v, EXTENSION_SPV_AMD_gpu_shader_half_float_fetch)) {
    types |= HOLDS_FLOAT16;
  }
  return types;
}

void collect_features(validator* v) {
  const spvp_module* m = v->m;
  spvp_foreach_in (m, SPVP_CAPABILITIES, inst) {
    capability_set_declare(v->grammar, &v->capabilities,
                           spvp_operand(m, inst, declared_at(m, inst)));
  }
  spvp_foreach_in (m, SPVP_EXTENSIONS, inst) {
    extension known = extension_of(v, inst);
    if (known != EXTENSION_COUNT) extension_set_add(&v->extensions, known);
  }
  spvp_inst model = spvp_find(m, spvp_first(m, SPVP_MEMORY_MODEL), SpvOpMemoryModel);
  v->addressing = spvp_operand(m, model, 0);
  v->memory_model = spvp_operand(m, model, 1);
  v->storage_only = storage_only_types(v);
  v->has_logical_pointers = !relaxes_pointers(v) && has_logical_addressing(v);
}

// Environments

static bool vulkan_takes(const environment* env, const grammar_entry* capability) {
  switch (capability->value) {
    case SpvCapabilityAddresses ... SpvCapabilityFloat16Buffer:
    case SpvCapabilityImageBasic ... SpvCapabilityAtomicStorage:
    case SpvCapabilityImageRect ... SpvCapabilityGenericPointer:
    case SpvCapabilitySubgroupDispatch ... SpvCapabilityPipeStorage:
    case SpvCapabilityUniformDecoration:
      return false;
    default:
      return capability->first_version <= env->spirv_version || !capability->extensions.count;
  }
}

static bool opencl_takes(const validator* v, SpvCapability capability) {
  uint32_t version = v->env->family_version;
  switch (capability) {
    case SpvCapabilityAddresses ... SpvCapabilityFloat64:
    case SpvCapabilityImageBasic:
    case SpvCapabilityInt16:
    case SpvCapabilityInt8:
      return true;
    case SpvCapabilityInt64:
      return !v->env->embedded;
    case SpvCapabilityLiteralSampler:
    case SpvCapabilitySampled1D:
    case SpvCapabilityImage1D:
    case SpvCapabilitySampledBuffer:
    case SpvCapabilityImageBuffer:
      return has_capability(v, SpvCapabilityImageBasic);
    case SpvCapabilityImageReadWrite:
      return version >= SPIRV_VERSION(2, 0) && has_capability(v, SpvCapabilityImageBasic);
    case SpvCapabilityPipes ... SpvCapabilityDeviceEnqueue:
    case SpvCapabilityGenericPointer:
      return version >= SPIRV_VERSION(2, 0);
    case SpvCapabilitySubgroupDispatch:
    case SpvCapabilityPipeStorage:
      return version >= SPIRV_VERSION(2, 2);
    default:
      return false;
  }
}

static bool check_capability(validator* v, spvp_inst inst) {
  SpvCapability value = spvp_operand(v->m, inst, declared_at(v->m, inst));
  const grammar_entry* capability = grammar_enumerant(v->grammar, OPERAND_Capability, value);
  // The specifications of Vulkan 1.1 with SPIR-V 1.4 and of OpenGL leave the list to extensions.
  bool is_open =
      v->env->family_version == SPIRV_VERSION(1, 1) && v->env->spirv_version == SPIRV_VERSION(1, 4);
  bool is_taken = v->vulkan ? is_open || vulkan_takes(v->env, capability)
                            : !v->opencl || opencl_takes(v, value);
  return REQUIRE(v, inst, is_taken || extension_set_enables(v->grammar, &v->extensions, capability),
                 "capability", "%s does not take the %s capability%s", v->env->name,
                 grammar_name(v->grammar, capability),
                 capability->extensions.count ? " without its extension" : "");
}

static uint32_t extension_version(extension known) {
  switch (known) {
    case EXTENSION_SPV_KHR_vulkan_memory_model:
    case EXTENSION_SPV_QCOM_cooperative_matrix_conversion:
    case EXTENSION_SPV_EXT_cooperative_matrix_maintenance1:
      return SPIRV_VERSION(1, 3);
    case EXTENSION_SPV_KHR_workgroup_memory_explicit_layout:
    case EXTENSION_SPV_EXT_mesh_shader:
    case EXTENSION_SPV_NV_shader_invocation_reorder:
    case EXTENSION_SPV_EXT_shader_invocation_reorder:
    case EXTENSION_SPV_NV_cluster_acceleration_structure:
    case EXTENSION_SPV_NV_linear_swept_spheres:
    case EXTENSION_SPV_QCOM_image_processing:
    case EXTENSION_SPV_QCOM_image_processing2:
    case EXTENSION_SPV_QCOM_image_processing3:
    case EXTENSION_SPV_KHR_opacity_micromap:
      return SPIRV_VERSION(1, 4);
    default:
      return 0;
  }
}

static bool check_extension_needs(validator* v) {
  const spvp_module* m = v->m;
  spvp_inst mode =
      spvp_find(m, spvp_first(m, SPVP_MEMORY_MODEL), SpvOpSamplerImageAddressingModeNV);
  CHECK(v, mode, !mode || spvp_operand(m, mode, 0) == 32 || spvp_operand(m, mode, 0) == 64,
        "addressing-model", "a handle has 32 or 64 bits");
  spvp_foreach_in (m, SPVP_CAPABILITIES, inst) {
    CHECK(v, inst,
          spvp_operand(m, inst, 0) != SpvCapabilityCooperativeMatrixKHR ||
              !has_capability(v, SpvCapabilityShader) ||
              has_capability(v, SpvCapabilityVulkanMemoryModel),
          "capability", "in a shader this needs the capability VulkanMemoryModel");
  }
  return !has_capability(v, SpvCapabilityGraphARM) || check_graph_layout(v);
}

void check_features(validator* v) {
  const spvp_module* m = v->m;
  spvp_foreach_in (m, SPVP_CAPABILITIES, inst) check_capability(v, inst);
  spvp_foreach_in (m, SPVP_EXTENSIONS, inst) {
    uint32_t needed = extension_version(extension_of(v, inst));
    (void)REQUIRE(v, inst, v->version >= needed, "version", "this extension needs SPIR-V 1.%u",
                  SPIRV_MINOR(needed));
  }
  spvp_foreach_in (m, SPVP_IMPORTS, inst) {
    check_import_version(v, inst);
    (void)REQUIRE(v, inst,
                  !ext_set_is_non_semantic(ir_ext_set(v->ir, inst)) ||
                      v->version >= SPIRV_VERSION(1, 6) ||
                      has_extension(v, EXTENSION_SPV_KHR_non_semantic_info),
                  "extension", "a non-semantic set needs SPV_KHR_non_semantic_info or SPIR-V 1.6");
  }
  (void)REQUIRE(v, 0,
                spvp_first(m, SPVP_ENTRY_POINTS) || has_capability(v, SpvCapabilityLinkage) ||
                    has_capability(v, SpvCapabilityGraphARM),
                "entry-point", "a module without an entry point needs the Linkage capability");
  check_extension_needs(v);
}

// Opcodes and enumerants

static const char* either(validator* v, const char* so_far, const char* name) {
  return arena_format(&v->memory, "%s%s%s", so_far, *so_far ? " or " : "", name);
}

static bool check_capabilities(validator* v, spvp_inst inst, const grammar_entry* entry) {
  const grammar* g = v->grammar;
  if (!entry->capabilities.count || capability_set_enables(g, &v->capabilities, entry)) return true;
  const char* names = "";
  for (uint32_t i = 0; i < entry->capabilities.count; i++) {
    names =
        either(v, names, enumerant_name(v, OPERAND_Capability, grammar_capabilities(g, entry)[i]));
  }
  return invalid(v, inst, "capability", "%s needs the capability %s", grammar_name(g, entry),
                 names);
}

static bool check_not_removed(validator* v, spvp_inst inst, const grammar_entry* entry) {
  return REQUIRE(v, inst, v->version <= entry->last_version, "version",
                 "%s was removed after SPIR-V 1.%u", grammar_name(v->grammar, entry),
                 SPIRV_MINOR(entry->last_version));
}

static bool check_introduced(validator* v, spvp_inst inst, const grammar_entry* entry) {
  const grammar* g = v->grammar;
  bool is_core = entry->first_version != SPIRV_VERSION_NONE;
  if (v->version >= entry->first_version || (!is_core && !entry->extensions.count)) return true;
  if (extension_set_enables(g, &v->extensions, entry)) return true;
  const char* needs =
      is_core ? arena_format(&v->memory, "SPIR-V 1.%u", SPIRV_MINOR(entry->first_version)) : "";
  for (uint32_t i = 0; i < entry->extensions.count; i++) {
    needs = either(v, needs, grammar_extension_name(g, grammar_extensions(g, entry)[i]));
  }
  return invalid(v, inst, entry->extensions.count ? "extension" : "version", "%s needs %s",
                 grammar_name(g, entry), needs);
}

bool check_opcode_enabled(validator* v, spvp_inst inst, const grammar_entry* op) {
  if (op->name & GRAMMAR_PRIVATE)
    return check_capabilities(v, inst, op) && check_introduced(v, inst, op);
  switch (op->value) {
    case SpvOpImageSparseSampleProjImplicitLod ... SpvOpImageSparseSampleProjDrefExplicitLod:
      return invalid(v, inst, "version", "%s is reserved", opcode_name_of(v, inst));
    case SpvOpGroupIAddNonUniformAMD ... SpvOpGroupSMaxNonUniformAMD:
      if (has_extension(v, EXTENSION_SPV_AMD_shader_ballot)) return true;
      break;
    default:
      break;
  }
  // A capability of its own brings an opcode to any version.
  bool is_brought = op->capabilities.count && op->value != SpvOpTerminateInvocation;
  return check_capabilities(v, inst, op) && check_not_removed(v, inst, op) &&
         (is_brought || check_introduced(v, inst, op));
}

// Enumerants that may be named without the capabilities that the grammar lists.
static bool is_exempt(const validator* v, operand_kind kind, uint32_t value) {
  if (kind == OPERAND_BuiltIn) {
    return value == SpvBuiltInPointSize || value == SpvBuiltInClipDistance ||
           value == SpvBuiltInCullDistance;
  }
  if (kind == OPERAND_GroupOperation) {
    return value <= SpvGroupOperationExclusiveScan &&
           has_extension(v, EXTENSION_SPV_AMD_shader_ballot);
  }
  return false;
}

static bool check_one_enumerant(validator* v, spvp_inst inst, operand_kind kind, uint32_t value) {
  const grammar_entry* entry = grammar_enumerant(v->grammar, kind, value);
  CHECK_FORM(v, inst, entry, "operand", "%u is no %s", value, grammar_kind_name(v->grammar, kind));
  if (is_exempt(v, kind, value)) return true;
  CHECK(v, inst,
        !v->vulkan || kind != OPERAND_Decoration || value != SpvDecorationFPRoundingMode ||
            has_16_bit_storage(v) || has_capability(v, SpvCapabilityRoundedDivideSqrtINTEL),
        "capability", "in Vulkan, FPRoundingMode needs a 16-bit storage capability");
  return (kind == OPERAND_Capability || check_capabilities(v, inst, entry)) &&
         check_not_removed(v, inst, entry) && check_introduced(v, inst, entry);
}

bool check_enumerant_enabled(validator* v, spvp_inst inst, operand_kind kind, uint32_t value) {
  if (!operand_is_mask(kind)) return check_one_enumerant(v, inst, kind, value);
  for (; value; value &= value - 1) {
    if (!check_one_enumerant(v, inst, kind, value & -value)) return false;
  }
  return true;
}
