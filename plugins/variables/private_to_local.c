// A private variable lives as long as an invocation, and so does a local of an entry point that
// nothing calls. One that any other function uses keeps its value between calls, and stays.
#include "variables.h"

static bool runs_once(const spvp_module* m, spvp_function function) {
  spvp_foreach_use (m, function, use) {
    if (spvp_opcode(m, spvp_user(m, use)) != SpvOpEntryPoint) return false;
  }
  return spvp_is_used(m, function) && !spvp_is(m, function, SPVP_EXPORTED);
}

static bool can_localise(spvp_module* m, spvp_inst variable, spvp_list* pointers) {
  if (spvp_opcode(m, variable) != SpvOpVariable || !spvp_is_used(m, variable)) return false;
  if (spvp_operand(m, variable, 0) != SpvStorageClassPrivate) return false;
  if (spvp_decoration(m, variable, SpvDecorationLinkageAttributes)) return false;
  // Early front ends declared built-in inputs as private, and drivers still fill them in.
  if (spvp_decoration(m, variable, SpvDecorationBuiltIn)) return false;
  spvp_foreach_use (m, variable, use) {
    if (!runs_once(m, spvp_function_of(m, spvp_user(m, use)))) return false;
  }
  return list_pointers(m, variable, pointers);
}

static spvp_type local_pointer_type(spvp_module* m, spvp_inst pointer) {
  return spvp_pointer_type(m, SpvStorageClassFunction, spvp_pointee_of(m, pointer));
}

// The clone brings the variable's name and decorations.
static spvp_inst add_local(spvp_module* m, spvp_inst variable, spvp_function function,
                           spvp_map* copies) {
  spvp_cursor start = spvp_at_start(m, spvp_entry_block(m, function));
  spvp_clone(m, SPVP_WORDS(variable), start, copies, 0);
  spvp_inst local = spvp_get(copies, variable);
  spvp_set_operand(m, local, SPVP_RESULT_TYPE, local_pointer_type(m, variable));
  spvp_set_operand(m, local, 0, SpvStorageClassFunction);
  spvp_describe_part(m, variable, SPVP_WHOLE, local);
  return local;
}

spvp_status localise_privates(spvp_module* m) {
  spvp_list pointers = {0};
  spvp_map* locals = spvp_new_map(m);
  spvp_foreach_in (m, SPVP_GLOBALS, variable) {
    if (!can_localise(m, variable, &pointers)) continue;
    spvp_clear(locals);
    spvp_foreach_use (m, variable, use) {
      spvp_inst user = spvp_user(m, use);
      spvp_function function = spvp_function_of(m, user);
      if (!spvp_get(locals, function)) {
        spvp_put(m, locals, function, add_local(m, variable, function, locals));
      }
      spvp_set_operand(m, user, 0, spvp_get(locals, function));
    }
    for (uint32_t i = 1; i < pointers.count; i++) {
      spvp_set_operand(m, pointers.items[i], SPVP_RESULT_TYPE,
                       local_pointer_type(m, pointers.items[i]));
    }
    spvp_remove(m, variable);
  }
  return SPVP_OK;
}
