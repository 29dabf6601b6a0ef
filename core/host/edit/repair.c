// Restores SSA form after new edges have skipped some definitions. Every affected use is under the
// block where those edges arrive, so one phi there, or one recomputation, serves them all.
//
//   a:    if (c) goto join       the new edge       a:    if (c) goto join
//   b:    %x = ...                                  b:    %x = ...
//   join:                                           join: %y = OpPhi %x b, undef a
//         use %x                                          use %y
#include "core/host/edit/edit.h"

typedef struct repair {
  spvp_module* m;
  const spvp_tree* dominators;
  const spvp_shortcut* shortcut;
  spvp_inst first_phi;  // that the join had, or 0; new ones go before it
  spvp_list sources;    // the predecessors of the join
  spvp_list is_new;     // for each of those, whether its edge is a new one
  spvp_map* scratch;
  spvp_list edges;
} repair;

static bool is_reachable(const repair* r, spvp_block block) {
  return spvp_subtree(r->dominators, block).count;
}

// Where the join has a phi already, new ones list their edges in the same order.
static void list_sources(repair* r) {
  spvp_module* m = r->m;
  if (r->first_phi) {
    spvp_foreach_incoming (m, r->first_phi, edge) spvp_push(m, &r->sources, edge.from);
  } else {
    edit_list_predecessors(m, r->shortcut->join, r->scratch, &r->sources);
  }
}

static bool may_recompute(const spvp_module* m, spvp_inst inst) {
  if (spvp_opcode(m, inst) == SpvOpLoad) {
    spvp_type pointer = spvp_type_of(m, spvp_operand(m, inst, 0));
    return spvp_storage_class(m, pointer) == SpvStorageClassUniformConstant &&
           spvp_may_remove(m, inst);
  }
  return spvp_opcode(m, inst) != SpvOpPhi &&
         !spvp_is(m, inst, SPVP_READS | SPVP_WRITES | SPVP_EFFECTS | SPVP_CONVERGENT);
}

// If the join heads a loop, the value goes round it unchanged.
static spvp_inst carry(repair* r, spvp_inst value) {
  spvp_module* m = r->m;
  r->edges.count = 0;
  for (uint32_t i = 0; i < r->sources.count; i++) {
    spvp_inst given = spvp_at(&r->is_new, i) ? spvp_undef(m, spvp_type_of(m, value)) : value;
    spvp_push_edge(m, &r->edges, given, r->sources.items[i]);
  }
  spvp_cursor at = r->first_phi ? spvp_before(m, r->first_phi) : spvp_at_body(m, r->shortcut->join);
  spvp_inst phi = edit_add_phi(m, at, value, spvp_list_span(&r->edges));
  spvp_foreach_incoming (m, phi, edge) {
    if (edge.value == value && spvp_tree_contains(r->dominators, r->shortcut->join, edge.from)) {
      spvp_set_operand(m, phi, edge.index, phi);
    }
  }
  return phi;
}

// The value as it is after the join, or 0. The phis of a loop header could not see a recomputation
// that stood behind them.
static spvp_inst stand_in(repair* r, spvp_inst value) {
  spvp_module* m = r->m;
  spvp_block resume = r->shortcut->resume;
  spvp_phi_support support = spvp_phi_support_of(m, value);
  if (support == SPVP_PHI_ALWAYS) return carry(r, value);
  if (!resume || spvp_continue_target(m, resume) || !may_recompute(m, value)) {
    return support != SPVP_PHI_NEVER && support >= r->shortcut->least ? carry(r, value) : 0;
  }
  return spvp_duplicate(m, value, spvp_at_body(m, resume));
}

static bool repair_value(repair* r, spvp_inst value) {
  spvp_module* m = r->m;
  spvp_inst after = 0;
  spvp_foreach_use (m, value, use) {
    spvp_block block = spvp_use_block(m, use);
    if (!is_reachable(r, block) || spvp_is_available(r->dominators, value, block)) continue;
    if (!after) after = stand_in(r, value);
    if (!after) return false;
    spvp_set_use(m, use, after);
  }
  return true;
}

// A value that is used after the join dominates each of its old predecessors, so any one will do.
static spvp_block old_predecessor(const repair* r) {
  for (uint32_t i = 0; i < r->sources.count; i++) {
    spvp_block from = r->sources.items[i];
    if (spvp_at(&r->is_new, i) || !is_reachable(r, from)) continue;
    if (!spvp_tree_contains(r->dominators, r->shortcut->join, from)) return from;
  }
  return 0;
}

static bool repair_skipped_blocks(repair* r) {
  const spvp_module* m = r->m;
  spvp_block block = old_predecessor(r);
  if (!block) return false;
  for (; block && !spvp_tree_contains(r->dominators, block, r->shortcut->join);
       block = spvp_tree_parent(r->dominators, block)) {
    // This goes backwards, because a recomputation adds uses of earlier values.
    for (spvp_inst inst = spvp_last(m, block); inst; inst = spvp_prev(m, inst)) {
      if (!repair_value(r, inst)) return false;
    }
  }
  return !m->failed;
}

bool edit_repair_ssa(spvp_module* m, const spvp_tree* dominators, const spvp_shortcut* shortcut,
                     spvp_map* scratch) {
  if (!edit_expect(m, shortcut->join, SpvOpLabel, "spvp_repair_ssa")) return false;
  if (!scratch) scratch = spvp_new_map(m);
  repair r = {m, dominators, shortcut, .scratch = scratch};
  if (spvp_has_phis(m, shortcut->join)) r.first_phi = spvp_first(m, shortcut->join);
  list_sources(&r);
  spvp_clear(scratch);
  spvp_foreach (shortcut->sources, from) spvp_mark(m, scratch, from);
  spvp_foreach (r.sources, from) spvp_push(m, &r.is_new, spvp_get(scratch, from));
  return repair_skipped_blocks(&r);
}
