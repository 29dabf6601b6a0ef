// Keeps one entry point of a module that has several.
#include "plugins/strip/passes.h"

// The execution models of each of ENTRY_STAGES after the first, in that order.
static const SpvExecutionModel stage_models[][2] = {
    {SpvExecutionModelVertex, SpvExecutionModelMax},
    {SpvExecutionModelTessellationControl, SpvExecutionModelMax},
    {SpvExecutionModelTessellationEvaluation, SpvExecutionModelMax},
    {SpvExecutionModelGeometry, SpvExecutionModelMax},
    {SpvExecutionModelFragment, SpvExecutionModelMax},
    {SpvExecutionModelGLCompute, SpvExecutionModelMax},
    {SpvExecutionModelKernel, SpvExecutionModelMax},
    {SpvExecutionModelTaskEXT, SpvExecutionModelTaskNV},
    {SpvExecutionModelMeshEXT, SpvExecutionModelMeshNV},
    {SpvExecutionModelRayGenerationKHR, SpvExecutionModelMax},
    {SpvExecutionModelIntersectionKHR, SpvExecutionModelMax},
    {SpvExecutionModelAnyHitKHR, SpvExecutionModelMax},
    {SpvExecutionModelClosestHitKHR, SpvExecutionModelMax},
    {SpvExecutionModelMissKHR, SpvExecutionModelMax},
    {SpvExecutionModelCallableKHR, SpvExecutionModelMax},
};

static bool is_wanted(spvp_module* m, spvp_inst entry) {
  int64_t stage = spvp_get_option(m, "stage")->integer;
  SpvExecutionModel model = spvp_entry_model(m, entry);
  return !strcmp(spvp_string(m, entry, 2), spvp_get_option(m, "name")->string) &&
         (!stage || model == stage_models[stage - 1][0] || model == stage_models[stage - 1][1]);
}

// Removes a function that has lost its last use, and in turn those that only it called.
static void remove_if_unused(spvp_module* m, spvp_function root) {
  spvp_list pending = {0};
  for (spvp_function function = root; function; function = spvp_pop(m, &pending)) {
    if (spvp_is_removed(m, function) || spvp_is_used(m, function) ||
        spvp_is(m, function, SPVP_EXPORTED)) {
      continue;
    }
    spvp_foreach_inst (m, function, inst) {
      if (spvp_opcode(m, inst) == SpvOpFunctionCall) spvp_push(m, &pending, spvp_callee(m, inst));
    }
    spvp_remove(m, function);
  }
}

// 0 if the pass fails.
static spvp_inst find_named(spvp_module* m, const char* name) {
  spvp_inst found = 0;
  spvp_foreach_entry_point (m, entry) {
    if (!is_wanted(m, entry)) continue;
    if (found)
      spvp_report(m, SPVP_ERROR, entry, "Several entry points are named '%s'. Give `stage`.", name);
    found = entry;
  }
  if (!found) {
    spvp_report(m, SPVP_ERROR, 0, "No entry point is named '%s' in %s stage.", name,
                spvp_get_option(m, "stage")->integer ? "that" : "any");
  }
  return m->failed ? 0 : found;
}

spvp_status keep_entry_point(spvp_module* m) {
  const char* name = spvp_get_option(m, "name")->string;
  if (!*name && spvp_get_option(m, "stage")->integer)
    return spvp_fail(m, 0, "`stage` needs `name`.");
  spvp_inst kept = *name ? find_named(m, name) : spvp_chosen_entry_point(m);
  if (!kept) return SPVP_OK;
  spvp_foreach_in (m, SPVP_EXECUTION_MODES, mode) {
    if (spvp_operand(m, mode, 0) != spvp_entry_function(m, kept)) spvp_remove(m, mode);
  }
  spvp_foreach_entry_point (m, entry) {
    if (entry == kept) continue;
    spvp_remove(m, entry);
    remove_if_unused(m, spvp_entry_function(m, entry));
  }
  return SPVP_OK;
}
