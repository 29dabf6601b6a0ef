// Where invocations may pick different elements of an array of descriptors, Vulkan asks for
// NonUniform on the pointer, image or sampled image that each access takes, and for a capability.
#include "plugins/legalize/passes.h"

// The capability to index an array of such descriptors. Each implies ShaderNonUniform, which is all
// that the remaining kinds need.
static SpvCapability capability_for(const spvp_module* m, SpvStorageClass storage, spvp_type type) {
  enum { STORAGE_IMAGE = 2 };
  if (storage != SpvStorageClassUniformConstant) {
    return storage == SpvStorageClassUniform && spvp_decoration(m, type, SpvDecorationBlock)
               ? SpvCapabilityUniformBufferArrayNonUniformIndexing
               : SpvCapabilityStorageBufferArrayNonUniformIndexing;
  }
  if (spvp_opcode(m, type) == SpvOpTypeSampledImage) type = spvp_sampled_image_type(m, type);
  if (spvp_opcode(m, type) == SpvOpTypeSampler) {
    return SpvCapabilitySampledImageArrayNonUniformIndexing;
  }
  if (spvp_opcode(m, type) != SpvOpTypeImage) return SpvCapabilityShaderNonUniform;
  bool is_storage = spvp_image_sampled(m, type) == STORAGE_IMAGE;
  switch (spvp_image_dim(m, type)) {
    case SpvDimSubpassData:
      return SpvCapabilityInputAttachmentArrayNonUniformIndexing;
    case SpvDimBuffer:
      return is_storage ? SpvCapabilityStorageTexelBufferArrayNonUniformIndexing
                        : SpvCapabilityUniformTexelBufferArrayNonUniformIndexing;
    default:
      return is_storage ? SpvCapabilityStorageImageArrayNonUniformIndexing
                        : SpvCapabilitySampledImageArrayNonUniformIndexing;
  }
}

void mark_non_uniform(spvp_module* m, spvp_inst chain, uint32_t at) {
  spvp_decorate(m, spvp_operand(m, chain, at), SpvDecorationNonUniform);
  spvp_decorate(m, chain, SpvDecorationNonUniform);
  SpvCapability capability = capability_for(
      m, spvp_storage_of(m, chain), spvp_without_arrays(m, spvp_step_at(m, chain, at).type));
  if (spvp_has_capability(m, capability)) return;
  spvp_report(m, SPVP_WARNING, chain,
              "Invocations may choose different descriptors here, so the module now needs a device "
              "with non-uniform indexing. To avoid that, use each resource in its own branch.");
  spvp_add_capability(m, SpvCapabilityShaderNonUniform);
  spvp_add_capability(m, capability);
  if (m->version < 0x00010500) spvp_add_extension(m, "SPV_EXT_descriptor_indexing");
}

// A definition comes before its uses in the layout, so one sweep is enough.
void spread_non_uniform(spvp_module* m, spvp_function function) {
  spvp_foreach_inst (m, function, inst) {
    if (spvp_is(m, inst, SPVP_NON_UNIFORM) || !spvp_derives_resource(m, inst)) continue;
    if (spvp_storage_of(m, inst) == SpvStorageClassFunction) continue;
    spvp_foreach_reference (m, inst, i) {
      spvp_inst operand = spvp_operand(m, inst, i);
      if (!spvp_is(m, operand, SPVP_NON_UNIFORM)) continue;
      if (spvp_selects_descriptor(m, inst, i)) {
        mark_non_uniform(m, inst, i);
      } else if (!spvp_may_merge(m, spvp_type_of(m, operand))) {
        spvp_decorate(m, inst, SpvDecorationNonUniform);
      }
    }
  }
}
