// Which values may be the operands of a phi.
#include "core/host/analysis/semantics.h"

bool analysis_may_pass_phi(const ir_module* ir, spvp_inst value) {
  const spvp_module* m = &ir->view;
  spvp_type type = value < m->handle_bound ? spvp_type_of(m, value) : 0;
  if (!type || !spvp_may_merge(m, type) || spvp_is_for_storage_only(m, type)) return false;
  // In a shader, only a store may use a conversion that has a rounding mode.
  return !spvp_decoration(m, value, SpvDecorationFPRoundingMode) || !spvp_is_structured(m);
}
