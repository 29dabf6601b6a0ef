// Makes volatile the built-ins that can change under a running invocation: those of a subgroup
// where ray tracing may repack it, RayTmax after a reported hit, and HelperInvocation.
#include "plugins/features/features.h"

static bool may_repack(const spvp_module* m, spvp_inst entry) {
  uint32_t stage = spvp_entry_model(m, entry);
  return stage >= SpvExecutionModelRayGenerationKHR && stage <= SpvExecutionModelCallableKHR &&
         stage != SpvExecutionModelAnyHitKHR;
}

static bool may_report_hits(const spvp_module* m, spvp_inst entry) {
  return spvp_entry_model(m, entry) == SpvExecutionModelIntersectionKHR;
}

static bool may_demote(const spvp_module* m, spvp_inst entry) {
  return spvp_entry_model(m, entry) == SpvExecutionModelFragment && m->version >= SPIRV_1_6;
}

// The entry points under which a built-in changes, or NULL.
static entry_filter* changes_under(SpvBuiltIn built_in) {
  switch (built_in) {
    case SpvBuiltInSMIDNV:
    case SpvBuiltInWarpIDNV:
    case SpvBuiltInSubgroupSize:
    case SpvBuiltInSubgroupLocalInvocationId:
    case SpvBuiltInSubgroupEqMask:
    case SpvBuiltInSubgroupGeMask:
    case SpvBuiltInSubgroupGtMask:
    case SpvBuiltInSubgroupLeMask:
    case SpvBuiltInSubgroupLtMask:
      return may_repack;
    case SpvBuiltInRayTmaxKHR:
      return may_report_hits;
    case SpvBuiltInHelperInvocation:
      return may_demote;
    default:
      return NULL;
  }
}

static bool holds_changing(const spvp_module* m, spvp_inst target, entry_filter* stages) {
  spvp_foreach_decoration (m, target, decoration) {
    if (spvp_decoration_kind(m, decoration) == SpvDecorationBuiltIn &&
        changes_under(spvp_decoration_value(m, decoration)) == stages) {
      return true;
    }
  }
  return false;
}

static uint32_t look_up(spvp_module* m, const spvp_map* pointers, spvp_inst pointer) {
  (void)m;
  return spvp_get(pointers, pointer) ? VOLATILE : 0;
}

// The pointer that a use of another gives rise to, or 0.
static spvp_inst pointer_from(const spvp_module* m, spvp_use use) {
  spvp_inst user = spvp_user(m, use);
  if (spvp_opcode(m, user) == SpvOpFunctionCall) return parameter_for(m, use);
  return spvp_is_pointer(m, spvp_type_of(m, user)) ? user : 0;
}

static void mark_loads(spvp_module* m, spvp_inst variable, const spvp_map* reached,
                       spvp_map* pointers) {
  spvp_list work = {0};
  spvp_list users = {0};
  spvp_mark(m, pointers, variable);
  for (spvp_inst pointer = variable; pointer; pointer = spvp_pop(m, &work)) {
    spvp_foreach_use (m, pointer, use) {
      if (!spvp_get(reached, spvp_function_of(m, spvp_user(m, use)))) continue;
      spvp_push(m, &users, spvp_user(m, use));
      spvp_inst derived = pointer_from(m, use);
      if (derived && spvp_mark(m, pointers, derived)) spvp_push(m, &work, derived);
    }
  }
  spvp_foreach (users, user) qualify_access(m, user, look_up, pointers);
}

static void spread_under(spvp_module* m, entry_filter* stages) {
  const spvp_map* reached = NULL;
  spvp_map* pointers = spvp_new_map(m);
  spvp_foreach_in (m, SPVP_GLOBALS, variable) {
    spvp_type type = spvp_type_of(m, variable);
    if (spvp_storage_class(m, type) != SpvStorageClassInput) continue;
    if (!holds_changing(m, variable, stages) && !holds_changing(m, spvp_pointee(m, type), stages)) {
      continue;
    }
    if (!reached) reached = functions_under(m, stages);
    if (has_vulkan_model(m)) {
      mark_loads(m, variable, reached, pointers);
    } else if (spvp_is_used_in(m, variable, reached)) {
      spvp_decorate(m, variable, SpvDecorationVolatile);
    }
  }
}

spvp_status spread_volatile(spvp_module* m) {
  spread_under(m, may_repack);
  spread_under(m, may_report_hits);
  spread_under(m, may_demote);
  return SPVP_OK;
}
