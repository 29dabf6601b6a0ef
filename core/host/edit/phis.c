// Adds and changes single phis, and the selects that can stand for them.
#include "core/host/edit/edit.h"

spvp_inst edit_add_phi(spvp_module* m, spvp_cursor at, spvp_inst like, spvp_span edges) {
  spvp_inst phi = spvp_emit_span(m, at, SpvOpPhi, spvp_type_of(m, like), edges);
  spvp_inherit(m, phi, like, SPVP_NON_UNIFORM);
  return phi;
}

void edit_rename_predecessor(spvp_module* m, spvp_block from, spvp_block to) {
  spvp_foreach_use (m, from, use) {
    if (spvp_opcode(m, spvp_user(m, use)) == SpvOpPhi) spvp_set_use(m, use, to);
  }
}

void edit_keep_edges(spvp_module* m, spvp_inst phi, const spvp_list* edges) {
  if (edges->count) {
    spvp_set_edges(m, phi, spvp_list_span(edges));
  } else {
    spvp_substitute(m, phi, spvp_undef(m, spvp_type_of(m, phi)));
  }
}

spvp_inst edit_condition_for(spvp_module* m, spvp_cursor at, spvp_type type, spvp_inst condition) {
  uint32_t lanes = spvp_lanes(m, type);
  if (lanes == 1 || m->version >= SPIRV_VERSION(1, 4)) return condition;
  spvp_type vector = spvp_vector_type(m, spvp_type_of(m, condition), lanes);
  return spvp_emit_span(m, at, SpvOpCompositeConstruct, vector,
                        spvp_repeat_item(m, condition, lanes));
}
