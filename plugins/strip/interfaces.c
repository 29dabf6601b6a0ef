// Takes off each entry point's interface the variables that its code does not use.

#include "plugins/strip/passes.h"

static bool is_needed(spvp_module* m, spvp_inst variable, const spvp_map* reached) {
  spvp_foreach_user (m, variable, user) {
    spvp_function function = spvp_function_of(m, user);
    if (!function || spvp_get(reached, function)) return true;
  }
  // Validators count a DebugDeclare or a DebugValue as a use.
  spvp_foreach_attachment (m, variable, use) {
    if (spvp_get(reached, spvp_function_of(m, spvp_user(m, use)))) return true;
  }
  if (spvp_matters_unused(m, variable)) return true;
  SpvStorageClass storage = spvp_storage_of(m, variable);
  return (storage == SpvStorageClassInput || storage == SpvStorageClassOutput) &&
         spvp_is_preserved(m, variable);
}

spvp_status trim_interfaces(spvp_module* m) {
  const spvp_call_graph* calls = spvp_get_call_graph(m);
  spvp_map* reached = spvp_new_map(m);
  spvp_list words = {0};
  spvp_foreach_entry_point (m, entry) {
    spvp_mark_call_tree(m, calls, spvp_entry_function(m, entry), reached);
    words.count = 0;
    for (uint32_t i = 0; i < spvp_operand_count(m, entry); i++) {
      uint32_t word = spvp_operand(m, entry, i);
      bool is_variable = i > SPVP_ENTRY_FUNCTION && spvp_is_reference(m, entry, i);
      if (!is_variable || is_needed(m, word, reached)) spvp_push(m, &words, word);
    }
    spvp_rewrite_span(m, entry, SpvOpEntryPoint, 0, spvp_list_span(&words));
  }
  return SPVP_OK;
}
