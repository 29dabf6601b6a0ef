// Makes private variables local. A private variable lives as long as an invocation, and so does a
// local of an entry point that nothing calls. A variable that any other function uses has to keep
// its value between calls, and stays private.
#include "variables.h"

static bool runs_once(const spvp_module* m, spvp_function function) {
  spvp_foreach_user (m, function, user) {
    if (spvp_opcode(m, user) != SpvOpEntryPoint) return false;
  }
  return spvp_is_used(m, function) && !spvp_is(m, function, SPVP_EXPORTED);
}

static bool can_localise(spvp_module* m, spvp_inst variable, spvp_list* pointers) {
  if (spvp_opcode(m, variable) != SpvOpVariable || !spvp_is_used(m, variable)) return false;
  if (spvp_variable_storage(m, variable) != SpvStorageClassPrivate) return false;
  if (spvp_decoration(m, variable, SpvDecorationLinkageAttributes)) return false;
  // Early front ends declared built-in inputs as private, and drivers still fill them in.
  if (spvp_decoration(m, variable, SpvDecorationBuiltIn)) return false;
  spvp_foreach_user (m, variable, user) {
    if (!runs_once(m, spvp_function_of(m, user))) return false;
  }
  return spvp_list_pointers(m, variable, pointers);
}

static spvp_inst add_local(spvp_module* m, spvp_inst variable, spvp_function function) {
  spvp_inst local = spvp_duplicate(m, variable, spvp_at_start(m, spvp_entry_block(m, function)));
  spvp_retype_variable(m, local, SpvStorageClassFunction, spvp_pointee_of(m, variable));
  spvp_describe_part(m, variable, SPVP_WHOLE, local);
  return local;
}

// Each entry point that uses the variable gets a copy of its own.
static void localise(spvp_module* m, spvp_inst variable, spvp_map* locals) {
  spvp_clear(locals);
  spvp_foreach_user (m, variable, user) {
    spvp_function function = spvp_function_of(m, user);
    if (!spvp_get(locals, function))
      spvp_put(m, locals, function, add_local(m, variable, function));
  }
  // This gives the access chains their new types.
  spvp_retype_variable(m, variable, SpvStorageClassFunction, spvp_pointee_of(m, variable));
  spvp_foreach_use (m, variable, use) {
    spvp_set_use(m, use, spvp_get(locals, spvp_function_of(m, spvp_user(m, use))));
  }
  spvp_remove(m, variable);
}

spvp_status localise_privates(spvp_module* m) {
  spvp_list pointers = {0};
  spvp_map* locals = spvp_new_map(m);
  spvp_foreach_in (m, SPVP_GLOBALS, variable) {
    if (can_localise(m, variable, &pointers)) localise(m, variable, locals);
  }
  return SPVP_OK;
}
