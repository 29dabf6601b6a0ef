// Under logical addressing a call may take a pointer only to a whole variable. An access chain that
// HLSL passes for an `inout` parameter is therefore copied to a new variable, and back afterwards.
#include "plugins/legalize/passes.h"

static void copy_contents(spvp_module* m, spvp_cursor at, spvp_inst to, spvp_inst from) {
  spvp_inst value = spvp_emit_load(m, at, from);
  spvp_inherit(m, value, from, SPVP_NON_UNIFORM);
  spvp_emit_store(m, at, to, value);
}

static void fix_call(spvp_module* m, spvp_inst call, spvp_map* variables) {
  spvp_type signature = spvp_function_signature(m, spvp_callee(m, call));
  spvp_cursor after = spvp_after(m, call);
  spvp_clear(variables);
  for (uint32_t i = SPVP_CALL_ARGUMENTS; i < spvp_operand_count(m, call); i++) {
    spvp_type type = spvp_operand(m, signature, i);
    if (!spvp_pointee(m, type) || spvp_storage_class(m, type) != SpvStorageClassFunction ||
        spvp_is_physical_pointer(m, type)) {
      continue;
    }
    spvp_inst chain = spvp_operand(m, call, i);
    if (spvp_opcode(m, chain) == SpvOpCopyObject &&
        spvp_type_of(m, spvp_base_pointer(m, chain)) == type) {
      spvp_set_operand(m, call, i, spvp_base_pointer(m, chain));  // a copy of the whole
      continue;
    }
    if (!spvp_derived_from(m, chain)) continue;
    if (!spvp_get(variables, chain)) {
      // The variable needs the very type of the parameter, which the module may declare twice.
      spvp_cursor top = spvp_at_start(m, spvp_entry_block(m, spvp_function_of(m, call)));
      spvp_inst variable = spvp_emit(m, top, SpvOpVariable, type, SpvStorageClassFunction);
      spvp_put(m, variables, chain, variable);
      copy_contents(m, spvp_before(m, call), variable, chain);
      if (spvp_stability_of(m, chain) != SPVP_READ_ONLY) copy_contents(m, after, chain, variable);
    }
    spvp_set_operand(m, call, i, spvp_get(variables, chain));
  }
}

spvp_status fix_pointer_arguments(spvp_module* m) {
  spvp_map* variables = spvp_new_map(m);
  spvp_foreach_inst_in_module (m, inst) {
    if (spvp_opcode(m, inst) == SpvOpFunctionCall) fix_call(m, inst, variables);
  }
  return SPVP_OK;
}
