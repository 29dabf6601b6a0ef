// Which values may be the operands of a phi.
#include "core/host/analysis/semantics.h"

static bool is_variable_pointer(const spvp_module* m, spvp_type type) {
  SpvStorageClass storage = spvp_storage_class(m, type);
  if (storage != SpvStorageClassStorageBuffer && storage != SpvStorageClassWorkgroup) return false;
  return spvp_has_capability(m, SpvCapabilityVariablePointers) ||
         (storage == SpvStorageClassStorageBuffer &&
          spvp_has_capability(m, SpvCapabilityVariablePointersStorageBuffer));
}

uint32_t analysis_phi_support(const spvp_module* m, spvp_inst value) {
  if (value >= m->handle_bound) return SPVP_PHI_NEVER;
  spvp_type type = spvp_is(m, value, SPVP_TYPE) ? value : spvp_type_of(m, value);
  if (!type || spvp_opcode(m, type) == SpvOpTypeVoid) return SPVP_PHI_NEVER;
  if (!spvp_may_merge(m, type)) {
    if (!spvp_is_pointer(m, type)) return SPVP_PHI_UNTIL_LEGALIZED;
    return is_variable_pointer(m, type) ? SPVP_PHI_WITH_CAPABILITY : SPVP_PHI_NEVER;
  }
  // In a shader, only a store may use a conversion that has a rounding mode.
  bool is_rounded = spvp_decoration(m, value, SpvDecorationFPRoundingMode) && spvp_is_structured(m);
  return is_rounded || spvp_is_for_storage_only(m, type) ? SPVP_PHI_NEVER : SPVP_PHI_ALWAYS;
}
