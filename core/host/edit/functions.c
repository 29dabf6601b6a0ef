// Follows calls, and changes the parameters and variables of functions.
#include "core/host/edit/edit.h"

void edit_mark_call_tree(spvp_module* m, const spvp_call_graph* calls, spvp_function root,
                         spvp_map* reached) {
  spvp_list work = {0};
  spvp_clear(reached);
  spvp_mark(m, reached, root);
  for (spvp_function function = root; function; function = spvp_pop(m, &work)) {
    spvp_foreach_of (spvp_callees(calls, function), callee) {
      if (spvp_mark(m, reached, callee)) spvp_push(m, &work, callee);
    }
  }
}

void edit_update_function_type(spvp_module* m, spvp_function function) {
  if (!edit_expect(m, function, SpvOpFunction, "spvp_update_function_type")) return;
  spvp_list types = {0};
  spvp_push(m, &types, spvp_type_of(m, function));
  spvp_foreach_parameter (m, function, parameter) spvp_push(m, &types, spvp_type_of(m, parameter));
  spvp_type signature = spvp_intern_span(m, SpvOpTypeFunction, 0, spvp_list_span(&types));
  spvp_set_operand(m, function, 1, signature);
}

void edit_remove_parameter(spvp_module* m, spvp_inst parameter) {
  if (!edit_expect(m, parameter, SpvOpFunctionParameter, "spvp_remove_parameter")) return;
  spvp_function function = spvp_parent(m, parameter);
  if (!ir_is_internal_function(m, function)) {
    ir_fail(ir_of(m), "spvp_remove_parameter cannot change a function that is not internal");
    return;
  }
  // Rewriting a call changes the function's list of uses, so the calls are listed first.
  spvp_list calls = spvp_list_users(m, function);
  spvp_list words = {0};
  for (spvp_inst call; (call = spvp_pop(m, &calls));) {
    words.count = 0;
    spvp_push(m, &words, function);
    spvp_foreach_argument (m, call, other, argument) {
      if (other != parameter) spvp_push(m, &words, argument);
    }
    spvp_rewrite_span(m, call, SpvOpFunctionCall, spvp_type_of(m, call), spvp_list_span(&words));
  }
  spvp_remove(m, parameter);
}

void edit_hoist_variable(spvp_module* m, spvp_inst variable, spvp_cursor top, spvp_cursor start) {
  if (!ir_expect_live(ir_of(m), variable, "spvp_hoist_variable")) return;
  uint32_t kept =
      spvp_opcode(m, variable) == SpvOpVariable ? SPVP_INITIALIZER : SPVP_UNTYPED_INITIALIZER;
  spvp_inst initialiser = spvp_operand(m, variable, kept);
  spvp_move(m, variable, top);
  if (!initialiser) return;
  spvp_splice_operands(m, variable, kept, 1, spvp_span_of(NULL, 0));
  spvp_emit_store(m, start, variable, initialiser);
}
