// Marks the choice of a descriptor as one on which invocations may disagree.
#include "core/host/edit/edit.h"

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

bool edit_mark_non_uniform(spvp_module* m, spvp_inst chain, uint32_t at) {
  spvp_decorate(m, spvp_operand(m, chain, at), SpvDecorationNonUniform);
  spvp_decorate(m, chain, SpvDecorationNonUniform);
  SpvCapability capability = capability_for(
      m, spvp_storage_of(m, chain), spvp_without_arrays(m, spvp_step_at(m, chain, at).type));
  if (spvp_has_capability(m, capability)) return false;
  spvp_add_capability(m, SpvCapabilityShaderNonUniform);
  spvp_add_capability(m, capability);
  if (m->version < SPVP_VERSION_OF(1, 5)) spvp_add_extension(m, "SPV_EXT_descriptor_indexing");
  return true;
}
