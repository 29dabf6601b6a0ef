// glslang's HLSL front end can store a value of another type in a local variable that nothing
// reads. No pass that optimises runs while types do not fit, so this removes such a store first.
#include "plugins/legalize/passes.h"

// Lists the stores into a variable. False if it has any other use.
static bool is_only_stored(spvp_module* m, spvp_inst variable, spvp_list* stores) {
  spvp_list pointers = {0};
  for (spvp_inst pointer = variable; pointer; pointer = spvp_pop(m, &pointers)) {
    spvp_foreach_use (m, pointer, use) {
      spvp_inst user = spvp_user(m, use);
      bool is_store = spvp_opcode(m, user) == SpvOpStore && spvp_is_plain_access(m, user);
      if (spvp_use_index(m, use) || !(is_store || spvp_is_chain_or_copy(m, user))) return false;
      spvp_push(m, is_store ? stores : &pointers, user);
    }
  }
  return true;
}

spvp_status remove_mistyped_stores(spvp_module* m, spvp_function function) {
  spvp_list variables = spvp_local_variables(m, function);
  spvp_foreach (variables, variable) {
    spvp_list stores = {0};
    if (!is_only_stored(m, variable, &stores)) continue;
    spvp_foreach (stores, store) {
      spvp_type type = spvp_type_of(m, spvp_store_object(m, store));
      if (type != spvp_pointee_of(m, spvp_store_pointer(m, store))) spvp_remove(m, store);
    }
  }
  return SPVP_OK;
}
