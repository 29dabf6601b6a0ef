// Where invocations may pick different elements of an array of descriptors, Vulkan asks for
// NonUniform on the pointer, image or sampled image that each access takes, and for a capability.
#include "plugins/legalize/passes.h"

// The type that operand `at` of an access chain indexes.
static spvp_type indexed_at(const spvp_module* m, spvp_inst chain, uint32_t at) {
  spvp_span before = spvp_span_of(spvp_operands(m, chain, 1).items, at - 1);
  return spvp_indexed_type(m, spvp_pointee_of(m, spvp_operand(m, chain, 0)), before);
}

bool picks_descriptor(const spvp_module* m, spvp_inst chain, uint32_t at) {
  if (!at || !spvp_is_access_chain(m, chain)) return false;
  spvp_type array = indexed_at(m, chain, at);
  spvp_type element = spvp_without_arrays(m, array);
  SpvStorageClass storage = spvp_storage_class(m, spvp_type_of(m, chain));
  if (element == array) return false;
  if (storage == SpvStorageClassUniformConstant) return spvp_is_structured(m);
  return (storage == SpvStorageClassUniform || storage == SpvStorageClassStorageBuffer) &&
         (spvp_decoration(m, element, SpvDecorationBlock) ||
          spvp_decoration(m, element, SpvDecorationBufferBlock));
}

// The capability to index an array of such descriptors. Each implies ShaderNonUniform, which is all
// that the remaining kinds need.
static SpvCapability capability_for(const spvp_module* m, SpvStorageClass storage, spvp_type type) {
  enum { DIM = 1, SAMPLED = 5, STORAGE_IMAGE = 2 };
  if (storage != SpvStorageClassUniformConstant) {
    return storage == SpvStorageClassUniform && spvp_decoration(m, type, SpvDecorationBlock)
               ? SpvCapabilityUniformBufferArrayNonUniformIndexing
               : SpvCapabilityStorageBufferArrayNonUniformIndexing;
  }
  if (spvp_opcode(m, type) == SpvOpTypeSampledImage) type = spvp_operand(m, type, 0);
  if (spvp_opcode(m, type) == SpvOpTypeSampler) {
    return SpvCapabilitySampledImageArrayNonUniformIndexing;
  }
  if (spvp_opcode(m, type) != SpvOpTypeImage) return SpvCapabilityShaderNonUniform;
  bool is_storage = spvp_operand(m, type, SAMPLED) == STORAGE_IMAGE;
  switch (spvp_operand(m, type, DIM)) {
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
  SpvCapability capability = capability_for(m, spvp_storage_class(m, spvp_type_of(m, chain)),
                                            spvp_without_arrays(m, indexed_at(m, chain, at)));
  if (spvp_has_capability(m, capability)) return;
  spvp_report(m, SPVP_WARNING, chain,
              "Invocations may choose different descriptors here, so the module now needs a device "
              "with non-uniform indexing. To avoid that, use each resource in its own branch.");
  spvp_add_capability(m, SpvCapabilityShaderNonUniform);
  spvp_add_capability(m, capability);
  if (m->version < 0x00010500) spvp_add_extension(m, "SPV_EXT_descriptor_indexing");
}

// Whether it yields a resource, or a pointer into one, from those in its operands.
static bool passes_resource_on(const spvp_module* m, spvp_inst inst) {
  switch (spvp_opcode(m, inst)) {
    case SpvOpAccessChain:
    case SpvOpInBoundsAccessChain:
    case SpvOpPtrAccessChain:
    case SpvOpCopyObject:
    case SpvOpLoad:
    case SpvOpImage:
    case SpvOpImageTexelPointer:
    case SpvOpSampledImage:
      return !spvp_may_merge(m, spvp_type_of(m, inst)) &&
             spvp_storage_class(m, spvp_type_of(m, inst)) != SpvStorageClassFunction;
    default:
      return false;
  }
}

// A definition comes before its uses in the layout, so one sweep is enough.
void spread_non_uniform(spvp_module* m, spvp_function function) {
  spvp_foreach_inst (m, function, inst) {
    if (spvp_is(m, inst, SPVP_NON_UNIFORM) || !passes_resource_on(m, inst)) continue;
    spvp_foreach_reference (m, inst, i) {
      spvp_inst operand = spvp_operand(m, inst, i);
      if (!spvp_is(m, operand, SPVP_NON_UNIFORM)) continue;
      if (picks_descriptor(m, inst, i)) {
        mark_non_uniform(m, inst, i);
      } else if (!spvp_may_merge(m, spvp_type_of(m, operand))) {
        spvp_decorate(m, inst, SpvDecorationNonUniform);
      }
    }
  }
}
