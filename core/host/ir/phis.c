// Which values may be the operands of a phi or a select.
#include "core/host/grammar/grammar.h"
#include "core/host/ir/flow_queries.h"

static bool is_variable_pointer(const spvp_module* m, spvp_type type) {
  SpvStorageClass storage = spvp_storage_class(m, type);
  if (storage != SpvStorageClassStorageBuffer && storage != SpvStorageClassWorkgroup) return false;
  return spvp_has_capability(m, SpvCapabilityVariablePointers) ||
         (storage == SpvStorageClassStorageBuffer &&
          spvp_has_capability(m, SpvCapabilityVariablePointersStorageBuffer));
}

uint32_t ir_phi_support(const spvp_module* m, spvp_inst value) {
  if (value >= m->handle_bound) return SPVP_PHI_NEVER;
  spvp_type type = spvp_is(m, value, SPVP_TYPE) ? value : spvp_type_of(m, value);
  if (!type || spvp_opcode(m, type) == SpvOpTypeVoid) return SPVP_PHI_NEVER;
  if (!spvp_may_merge(m, type)) {
    bool is_covered = spvp_is_pointer(m, type) && is_variable_pointer(m, type);
    return is_covered ? SPVP_PHI_WITH_CAPABILITY : SPVP_PHI_UNTIL_LEGALIZED;
  }
  // In a shader, only a store may use a conversion that has a rounding mode.
  bool is_rounded = spvp_decoration(m, value, SpvDecorationFPRoundingMode) && spvp_is_structured(m);
  return is_rounded || spvp_is_for_storage_only(m, type) ? SPVP_PHI_NEVER : SPVP_PHI_ALWAYS;
}

bool ir_may_pass_phi(const spvp_module* m, spvp_inst value) {
  return ir_phi_support(m, value) == SPVP_PHI_ALWAYS;
}

spvp_inst ir_trivial_phi_value(const spvp_module* m, spvp_inst phi) {
  spvp_inst only = 0;
  spvp_foreach_incoming (m, phi, edge) {
    if (edge.value == phi || edge.value == only) continue;
    if (only) return 0;
    only = edge.value;
  }
  return only;
}

bool ir_may_select(const spvp_module* m, spvp_type type) {
  if (spvp_is_bool(m, type) || spvp_width(m, type)) return true;
  return m->version >= SPIRV_VERSION(1, 4) && spvp_may_pass_phi(m, type);
}
