// Finding and making the pointers that the passes of this plugin work on.
#include "variables.h"

spvp_list local_variables(spvp_module* m, spvp_function function) {
  spvp_list variables = {0};
  spvp_foreach_in (m, spvp_entry_block(m, function), inst) {
    if (spvp_opcode(m, inst) == SpvOpUntypedVariableKHR) continue;
    if (spvp_opcode(m, inst) != SpvOpVariable) break;
    spvp_push(m, &variables, inst);
  }
  return variables;
}

static bool accesses_whole(const spvp_module* m, spvp_inst access, spvp_inst pointer) {
  spvp_inst value = spvp_opcode(m, access) == SpvOpStore ? spvp_operand(m, access, 1) : access;
  return spvp_is_plain_access(m, access) && spvp_type_of(m, value) == spvp_pointee_of(m, pointer);
}

bool list_pointers(spvp_module* m, spvp_inst variable, spvp_list* pointers) {
  pointers->count = 0;
  spvp_push(m, pointers, variable);
  spvp_foreach (*pointers, pointer) {
    spvp_foreach_use (m, pointer, use) {
      spvp_inst user = spvp_user(m, use);
      if (spvp_use_index(m, use) != 0) return false;
      if (spvp_is_access_chain(m, user)) {
        spvp_push(m, pointers, user);
      } else if (!accesses_whole(m, user, pointer)) {
        return false;
      }
    }
    if (spvp_points_to_volatile(m, pointer)) return false;
  }
  return !m->failed;
}

void inherit(spvp_module* m, spvp_inst to, spvp_inst from, uint32_t flags) {
  if (spvp_is(m, from, flags & SPVP_NON_UNIFORM)) spvp_decorate(m, to, SpvDecorationNonUniform);
  if (spvp_is(m, from, flags & SPVP_RELAXED_PRECISION)) {
    spvp_decorate(m, to, SpvDecorationRelaxedPrecision);
  }
}

spvp_inst emit_chain(spvp_module* m, spvp_cursor at, spvp_inst base, spvp_span literals,
                     spvp_list* words) {
  spvp_type type = spvp_pointee_of(m, base);
  words->count = 0;
  spvp_push(m, words, base);
  spvp_foreach (literals, literal) {
    spvp_push(m, words, spvp_uint(m, literal));
    type = spvp_element_type(m, type, literal);
  }
  spvp_type pointer = spvp_pointer_type(m, spvp_storage_class(m, spvp_type_of(m, base)), type);
  spvp_inst chain = spvp_emit_span(m, at, SpvOpAccessChain, pointer, spvp_list_span(words));
  inherit(m, chain, base, SPVP_NON_UNIFORM);
  return chain;
}
