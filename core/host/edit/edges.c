// Adds, removes, redirects and splits edges, and keeps the phis in step.
#include "core/host/edit/edit.h"

// `edges` is a list to work in.
static void extend_phi(spvp_module* m, spvp_inst phi, spvp_inst value, spvp_span sources,
                       spvp_list* edges) {
  if (!value) value = spvp_undef(m, spvp_type_of(m, phi));
  edges->count = 0;
  spvp_push_all(m, edges, spvp_operands(m, phi, 0));
  spvp_foreach (sources, from) spvp_push_edge(m, edges, value, from);
  spvp_set_edges(m, phi, spvp_list_span(edges));
}

void edit_add_edges(spvp_module* m, spvp_span sources, spvp_block to, const spvp_map* values) {
  if (!sources.count || !edit_expect(m, to, SpvOpLabel, "spvp_add_edges")) return;
  spvp_list edges = {0};
  spvp_foreach_phi (m, to, phi) {
    extend_phi(m, phi, values ? spvp_get(values, phi) : 0, sources, &edges);
  }
}

void edit_remove_edge(spvp_module* m, spvp_block from, spvp_block to) {
  if (!edit_expect(m, to, SpvOpLabel, "spvp_remove_edge")) return;
  spvp_list kept = {0};
  spvp_foreach_phi (m, to, phi) {
    kept.count = 0;
    spvp_foreach_incoming (m, phi, edge) {
      if (edge.from != from) spvp_push_edge(m, &kept, edge.value, edge.from);
    }
    edit_keep_edges(m, phi, &kept);
  }
}

// Whether there is an edge between two live blocks. If there is not, the pass fails.
static bool expect_edge(spvp_module* m, spvp_block from, spvp_block to, const char* call) {
  if (!edit_expect(m, from, SpvOpLabel, call)) return false;
  if (!spvp_branches_to(m, from, to)) ir_fail(ir_of(m), "%s was given blocks with no edge", call);
  return !m->failed;
}

void edit_redirect_edge(spvp_module* m, spvp_block from, spvp_block old, spvp_block to) {
  if (old == to || !expect_edge(m, from, old, "spvp_redirect_edge") ||
      !edit_expect(m, to, SpvOpLabel, "spvp_redirect_edge")) {
    return;
  }
  spvp_list edges = {0};
  spvp_foreach_phi (m, to, phi) {
    if (spvp_phi_value(m, phi, from)) continue;
    spvp_inst value = spvp_phi_value(m, phi, old);
    if (spvp_opcode(m, value) == SpvOpPhi && spvp_parent(m, value) == old) {
      value = spvp_phi_value(m, value, from);
    }
    extend_phi(m, phi, value, SPVP_WORDS(from), &edges);
  }
  spvp_set_target(m, from, old, to);
  edit_remove_edge(m, from, old);
}

spvp_block edit_split_edge(spvp_module* m, spvp_block from, spvp_block to) {
  if (!expect_edge(m, from, to, "spvp_split_edge")) return 0;
  spvp_block between = spvp_add_block(m, spvp_after(m, from));
  spvp_set_target(m, from, to, between);
  spvp_emit(m, spvp_located(spvp_at_end(m, between), spvp_last(m, from)), SpvOpBranch, 0, to);
  spvp_foreach_use (m, from, use) {
    spvp_inst user = spvp_user(m, use);
    if (spvp_opcode(m, user) == SpvOpPhi && spvp_parent(m, user) == to)
      spvp_set_use(m, use, between);
  }
  return between;
}

// A back edge that never runs counts too, which is why this goes by structural dominance.
static bool is_back_edge(const spvp_constructs* constructs, spvp_block from, spvp_block to) {
  return spvp_tree_contains(&constructs->dominators, to, from);
}

spvp_block edit_add_preheader(spvp_module* m, const spvp_constructs* constructs, spvp_block block,
                              spvp_inst origin) {
  if (!edit_expect(m, block, SpvOpLabel, "spvp_add_preheader")) return 0;
  spvp_block preheader = spvp_add_block(m, spvp_before(m, block));
  spvp_cursor end = {preheader, 0, origin};
  spvp_foreach_use (m, block, use) {
    spvp_inst user = spvp_user(m, use);
    if (spvp_opcode(m, user) == SpvOpPhi) continue;
    if (!is_back_edge(constructs, spvp_parent(m, user), block)) spvp_set_use(m, use, preheader);
  }
  spvp_list entering = {0};
  spvp_list kept = {0};
  spvp_foreach_phi (m, block, phi) {
    entering.count = kept.count = 0;
    spvp_foreach_incoming (m, phi, edge) {
      spvp_list* list = is_back_edge(constructs, edge.from, block) ? &kept : &entering;
      spvp_push_edge(m, list, edge.value, edge.from);
    }
    spvp_push_edge(m, &kept, edit_add_phi(m, end, phi, spvp_list_span(&entering)), preheader);
    spvp_set_edges(m, phi, spvp_list_span(&kept));
  }
  spvp_emit(m, end, SpvOpBranch, 0, block);
  return preheader;
}
