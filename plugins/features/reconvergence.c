// Adds or removes the execution mode MaximallyReconvergesKHR.
#include "plugins/features/features.h"

static const char extension[] = "SPV_KHR_maximal_reconvergence";

// Whether it may regroup the invocations, which Vulkan forbids under the mode.
static bool repacks(const spvp_module* m, spvp_inst inst) {
  switch (spvp_opcode(m, inst)) {
    case SpvOpTraceRayKHR:
    case SpvOpTraceNV:
    case SpvOpTraceMotionNV:
    case SpvOpTraceRayMotionNV:
    case SpvOpExecuteCallableKHR:
    case SpvOpExecuteCallableNV:
    case SpvOpReportIntersectionKHR:
    case SpvOpReorderThreadWithHintNV:
    case SpvOpReorderThreadWithHintEXT:
      return true;
    default:
      break;
  }
  // The others all start with a hit object.
  spvp_inst first = spvp_is_reference(m, inst, 0) ? spvp_operand(m, inst, 0) : 0;
  SpvOp kind = spvp_opcode(m, spvp_pointee_of(m, first));
  return kind == SpvOpTypeHitObjectNV || kind == SpvOpTypeHitObjectEXT;
}

// Maps each function to an instruction under it that repacks.
static const spvp_map* find_repacking(spvp_module* m) {
  spvp_map* found = spvp_new_map(m);
  const spvp_call_graph* calls = spvp_get_call_graph(m);
  spvp_foreach (calls->order, function) {
    spvp_inst example = 0;
    spvp_foreach_inst (m, function, inst) {
      if (repacks(m, inst)) example = inst;
    }
    spvp_foreach_of (spvp_callees(calls, function), callee)
      example = example ? example : spvp_get(found, callee);
    spvp_put(m, found, function, example);
  }
  return found;
}

static void add_mode(spvp_module* m) {
  const SpvExecutionMode mode = SpvExecutionModeMaximallyReconvergesKHR;
  const spvp_map* repacking = find_repacking(m);
  spvp_foreach_entry_point (m, entry) {
    spvp_function function = spvp_entry_function(m, entry);
    if (find_mode(m, function, mode) || spvp_entry_model(m, entry) == SpvExecutionModelKernel)
      continue;
    if (spvp_get(repacking, function)) {
      spvp_report(m, SPVP_WARNING, spvp_get(repacking, function),
                  "The entry point `%s` does not get the mode, as this may regroup invocations.",
                  spvp_entry_name(m, entry));
      continue;
    }
    spvp_add_extension(m, extension);
    spvp_emit(m, spvp_at_end(m, SPVP_EXECUTION_MODES), SpvOpExecutionMode, 0, function, mode);
  }
}

static void remove_mode(spvp_module* m) {
  spvp_foreach_in (m, SPVP_EXECUTION_MODES, inst) {
    if (spvp_mode_kind(m, inst) == SpvExecutionModeMaximallyReconvergesKHR) spvp_remove(m, inst);
  }
  spvp_remove_extension(m, extension);
}

spvp_status modify_reconvergence(spvp_module* m) {
  const char* action = spvp_get_option(m, "action")->string;
  bool adds = !strcmp(action, "add");
  if (!adds && strcmp(action, "remove") != 0) {
    return spvp_fail(m, 0, "The action must be `add` or `remove`, not `%s`.", action);
  }
  (adds ? add_mode : remove_mode)(m);
  return SPVP_OK;
}
