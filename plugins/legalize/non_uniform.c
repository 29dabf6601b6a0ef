// Where invocations may pick different elements of an array of descriptors, Vulkan asks for
// NonUniform on the pointer, image or sampled image that each access takes, and for a capability.
#include "plugins/legalize/passes.h"

void mark_non_uniform(spvp_module* m, spvp_inst chain, uint32_t at) {
  if (!spvp_mark_non_uniform(m, chain, at)) return;
  spvp_report(m, SPVP_WARNING, chain,
              "Invocations may choose different descriptors here, so the module now needs a device "
              "with non-uniform indexing. To avoid that, use each resource in its own branch.");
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
