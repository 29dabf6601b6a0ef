// Finds and replaces the code that touches a varying.
#include "plugins/interface/boundary.h"

// Fills in what a pointer selects. False unless that is one vertex's value, or one lane of it.
static bool find_selection(const side* s, const varying* v, spvp_inst pointer, access* selected) {
  const spvp_module* m = s->m;
  bool is_arrayed = spvp_is_arrayed(m, v->variable);
  *selected = (access){.lane = SPVP_WHOLE};
  if (pointer == v->variable) return !is_arrayed;
  if (spvp_chain_base(m, pointer) != v->variable) return false;
  if (is_arrayed) selected->vertex = spvp_operand(m, pointer, SPVP_CHAIN_INDICES);
  if (is_arrayed && !selected->vertex) return false;
  spvp_inst lane = spvp_operand(m, pointer, SPVP_CHAIN_INDICES + is_arrayed);
  return !lane || spvp_constant_index(m, lane, v->type, &selected->lane);
}

bool list_accesses(const side* s, const varying* v, access_list* accesses) {
  spvp_module* m = s->m;
  spvp_list pointers = {0};
  *accesses = (access_list){0};
  if (!spvp_list_pointers(m, v->variable, &pointers)) return false;
  spvp_foreach (pointers, pointer) {
    spvp_foreach_user (m, pointer, user) {
      access found;
      if (spvp_is_access_chain(m, user)) continue;
      if (!find_selection(s, v, pointer, &found)) return false;
      found.inst = user;
      spvp_append(m, accesses, found);
    }
  }
  return !m->failed;
}

bool hands_outputs_on(const side* s, spvp_inst inst) {
  const spvp_module* m = s->m;
  SpvOp opcode = spvp_opcode(m, inst);
  if (s->io.stages & GEOMETRY) return opcode == SpvOpEmitVertex || opcode == SpvOpEmitStreamVertex;
  return opcode == SpvOpReturn &&
         spvp_function_of(m, inst) == spvp_entry_function(m, spvp_first(m, SPVP_ENTRY_POINTS));
}

void remove_variable(spvp_module* m, spvp_inst variable) {
  spvp_list pointers = {0};
  spvp_list_pointers(m, variable, &pointers);
  for (spvp_inst pointer; (pointer = spvp_pop(m, &pointers));) spvp_remove(m, pointer);
}

// An output that is not written is undefined, but many drivers make it zero. This does the same.
spvp_inst make_private(spvp_module* m, spvp_inst output) {
  spvp_type type = spvp_pointee_of(m, output);
  spvp_inst initializer = spvp_initializer(m, output);
  if (!initializer) initializer = spvp_zero(m, type);
  spvp_inst variable = spvp_emit_variable(m, 0, type, initializer);
  spvp_inherit(m, variable, output, SPVP_RELAXED_PRECISION);
  spvp_substitute(m, output, variable);
  spvp_retype_variable(m, variable, SpvStorageClassPrivate, type);
  return variable;
}
