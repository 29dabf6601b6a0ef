// Finds which entry points run a function, and takes out what their stages may not run.
#include "plugins/features/features.h"

spvp_map* functions_under(spvp_module* m, entry_filter* is_chosen) {
  spvp_map* reached = spvp_new_map(m);
  spvp_foreach_entry_point (m, entry) {
    if (is_chosen(m, entry)) spvp_mark(m, reached, spvp_entry_function(m, entry));
  }
  const spvp_call_graph* calls = spvp_get_call_graph(m);
  for (uint32_t i = calls->order.count; i-- > 0;) {
    if (!spvp_get(reached, calls->order.items[i])) continue;
    spvp_foreach_of (spvp_callees(calls, calls->order.items[i]), callee)
      spvp_mark(m, reached, callee);
  }
  return reached;
}

spvp_inst find_mode(const spvp_module* m, spvp_function function, SpvExecutionMode mode) {
  spvp_foreach_attachment (m, function, use) {
    spvp_inst user = spvp_user(m, use);
    if (spvp_parent(m, user) == SPVP_EXECUTION_MODES && spvp_mode_kind(m, user) == mode) {
      return user;
    }
  }
  return 0;
}

static bool has_derivatives(const spvp_module* m, spvp_inst entry) {
  spvp_function function = spvp_entry_function(m, entry);
  return spvp_entry_model(m, entry) == SpvExecutionModelFragment ||
         find_mode(m, function, SpvExecutionModeDerivativeGroupQuadsKHR) ||
         find_mode(m, function, SpvExecutionModeDerivativeGroupLinearKHR);
}

static bool has_barriers(const spvp_module* m, spvp_inst entry) {
  uint32_t stage = spvp_entry_model(m, entry);
  return m->version >= SPIRV_1_3 ||
         (stage != SpvExecutionModelVertex && stage != SpvExecutionModelTessellationEvaluation &&
          stage != SpvExecutionModelGeometry && stage != SpvExecutionModelFragment);
}

static bool is_shader(const spvp_module* m, spvp_inst entry) {
  return spvp_entry_model(m, entry) != SpvExecutionModelKernel;
}

static void drop_invalid(spvp_module* m, spvp_inst inst) {
  spvp_type type = spvp_type_of(m, inst);
  spvp_report(m, SPVP_WARNING, inst, "No stage that reaches this instruction may run it, so %s.",
              type ? "it becomes zero" : "it is removed");
  if (type) spvp_redirect_uses(m, inst, spvp_zero(m, type));
  spvp_remove(m, inst);
}

spvp_status replace_invalid_opcodes(spvp_module* m) {
  // Any stage may come to call an exported function.
  if (spvp_has_capability(m, SpvCapabilityLinkage)) return SPVP_OK;
  const spvp_map* reached = functions_under(m, is_shader);
  const spvp_map* may_derive = functions_under(m, has_derivatives);
  const spvp_map* may_wait = functions_under(m, has_barriers);
  spvp_foreach_function (m, function) {
    if (!spvp_get(reached, function)) continue;
    spvp_foreach_inst (m, function, inst) {
      SpvOp opcode = spvp_opcode(m, inst);
      if ((spvp_opcode_has_trait(m, opcode, SPVP_TRAIT_DERIVATIVE) &&
           !spvp_get(may_derive, function)) ||
          (opcode == SpvOpControlBarrier && !spvp_get(may_wait, function))) {
        drop_invalid(m, inst);
      }
    }
  }
  return SPVP_OK;
}
