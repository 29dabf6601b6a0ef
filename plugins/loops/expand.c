// Replaces a loop by copies of its blocks, between a new entry and a new exit. The breaks and
// continues that remain in the copy of a single trip leave a construct that runs once.
#include "plugins/loops/expansion.h"

spvp_inst expansion_add_phi(expansion* e, spvp_block block, spvp_inst like, spvp_span edges) {
  return spvp_add_phi(e->m, spvp_located(spvp_at_start(e->m, block), like), like, edges);
}

// The edges of a phi that come from outside the loop. They last until the next call.
static spvp_list* outer_edges(loop* l, spvp_inst phi) {
  l->words.count = 0;
  spvp_foreach_incoming (l->m, phi, edge) {
    if (!loop_holds(l, edge.from)) spvp_push_edge(l->m, &l->words, edge.value, edge.from);
  }
  return &l->words;
}

// Ends the open block with a branch to a construct that runs `first` once, and returns its header.
static spvp_block wrap(expansion* e, spvp_wrapper kind, spvp_block first, spvp_block merge) {
  spvp_block from = e->tail;
  if (kind == SPVP_WRAP_SWITCH) {
    from = spvp_add_block(e->m, spvp_before(e->m, first));
    spvp_emit(e->m, end_of(e, e->tail), SpvOpBranch, 0, from);
  }
  return spvp_run_once(e->m, end_of(e, from), kind, first, merge);
}

// Replaces the copy of an instruction by a value, if there is one.
static void replace_copy(loop* l, spvp_inst original, spvp_inst value) {
  if (value && spvp_replace(l->m, spvp_get(l->copies, original), value)) {
    spvp_put(l->m, l->copies, original, value);
  }
}

static void enter_copy(expansion* e, const trip* t) {
  spvp_module* m = e->m;
  loop* l = e->l;
  spvp_block first = copy_of(e, l->header);
  spvp_remove(m, spvp_merge_inst(m, first));
  spvp_block from = e->tail;
  if (t->body) {
    from = wrap(e, t->body, first, copy_of(e, l->continue_target));
  } else {
    spvp_emit(m, end_of(e, from), SpvOpBranch, 0, first);
  }
  spvp_foreach_phi (m, l->header, phi) {
    spvp_inst value = spvp_get(e->incoming, phi);
    spvp_set_edges(m, copy_of(e, phi), SPVP_WORDS(value, from));
    replace_copy(l, phi, value);
  }
}

// Folding at once gives the loops inside a copy their constant bounds.
static void fold_copy(expansion* e, const trip* t, spvp_block block) {
  spvp_module* m = e->m;
  loop* l = e->l;
  spvp_foreach_in (m, block, inst) {
    if (spvp_type_of(m, inst) && spvp_opcode(m, inst) != SpvOpPhi && spvp_may_remove(m, inst)) {
      replace_copy(l, inst, spvp_fold(m, copy_of(e, inst)));
    }
  }
  spvp_block to = block == l->latch && !t->repeats ? l->merge : trip_folded_target(l, block);
  if (to) spvp_set_branch(m, copy_of(e, block), copy_of(e, to));
}

static void record_exit(expansion* e, spvp_block block) {
  spvp_module* m = e->m;
  loop* l = e->l;
  // The last back edge may remain in the graph though it never runs.
  bool is_real = spvp_branches_to(m, block, l->merge);
  spvp_push(m, &e->exits, copy_of(e, block));
  for (uint32_t i = 0; i < e->outputs.count; i++) {
    spvp_inst output = e->outputs.items[i];
    spvp_inst value = i < e->merge_phis ? spvp_phi_value(m, output, block) : output;
    spvp_push(m, &e->exits, is_real ? copy_of(e, value) : spvp_undef(m, spvp_type_of(m, output)));
  }
}

void expansion_carry_values(expansion* e) {
  spvp_foreach_phi (e->m, e->l->header, phi) {
    spvp_put(e->m, e->incoming, phi, copy_of(e, spvp_phi_value(e->m, phi, e->l->latch)));
  }
}

// Sends the back edge of the latest copy on to a new open block.
static void leave_copy(expansion* e) {
  expansion_carry_values(e);
  e->tail = add_block(e);
  spvp_set_target(e->m, copy_of(e, e->l->latch), copy_of(e, e->l->header), e->tail);
}

bool expansion_copy_trip(expansion* e) {
  loop* l = e->l;
  trip t = trips_next(l);
  spvp_clear(l->copies);
  spvp_put(e->m, l->copies, l->merge, e->exit);
  spvp_clone(e->m, l->blocks, spvp_before(e->m, e->exit), l->copies, 0);
  enter_copy(e, &t);
  spvp_foreach (l->blocks, block) {
    if (!loop_row(l, block)->is_kept) continue;
    fold_copy(e, &t, block);
    if (trip_leaves_from(l, &t, block)) record_exit(e, block);
  }
  if (t.repeats) leave_copy(e);
  return t.repeats;
}

static spvp_inst output_value(expansion* e, uint32_t index) {
  spvp_module* m = e->m;
  spvp_inst output = e->outputs.items[index];
  uint32_t stride = 1 + e->outputs.count;
  if (!e->exits.count) return spvp_undef(m, spvp_type_of(m, output));
  if (e->exits.count == stride) return e->exits.items[1 + index];
  e->l->words.count = 0;
  for (uint32_t at = 0; at < e->exits.count; at += stride) {
    spvp_push_edge(m, &e->l->words, spvp_at(&e->exits, at + 1 + index), e->exits.items[at]);
  }
  return expansion_add_phi(e, e->exit, output, spvp_list_span(&e->l->words));
}

static void connect_outputs(expansion* e) {
  spvp_module* m = e->m;
  spvp_foreach_index (m, e->outputs.count, i) {
    spvp_inst output = e->outputs.items[i];
    spvp_inst value = output_value(e, i);
    if (i >= e->merge_phis) {
      spvp_redirect_uses(m, output, value);
      continue;
    }
    spvp_list* edges = outer_edges(e->l, output);
    spvp_push_edge(m, edges, value, e->exit);
    spvp_set_edges(m, output, spvp_list_span(edges));
    // The next loop may start from it.
    if (spvp_incoming_count(m, output) == 1) spvp_replace(m, output, value);
  }
}

expansion expansion_begin(loop* l) {
  spvp_module* m = l->m;
  expansion e = {l, m, .exit = spvp_add_block(m, spvp_after(m, l->header)), .incoming = l->values};
  spvp_emit(m, end_of(&e, e.exit), SpvOpBranch, 0, l->merge);
  spvp_foreach_phi (m, l->merge, phi) spvp_push(m, &e.outputs, phi);
  e.merge_phis = e.outputs.count;
  spvp_push_all(m, &e.outputs, spvp_list_span(&l->escaping));
  e.entry = e.tail = add_block(&e);
  spvp_foreach_phi (m, l->header, phi) {
    spvp_inst entering = expansion_add_phi(&e, e.entry, phi, spvp_list_span(outer_edges(l, phi)));
    spvp_inst only = spvp_trivial_phi_value(m, entering);
    if (only) spvp_remove(m, entering);
    spvp_put(m, e.incoming, phi, only ? only : entering);
  }
  return e;
}

spvp_block expansion_wrap(expansion* e) {
  spvp_block first = add_block(e);
  spvp_block header = wrap(e, SPVP_WRAP_LOOP, first, e->exit);
  e->tail = first;
  return header;
}

void expansion_finish(expansion* e) {
  connect_outputs(e);
  spvp_foreach (e->l->blocks, block) spvp_remove(e->m, block);
  spvp_redirect_uses(e->m, e->l->header, e->entry);
}

void expansion_copy_loop(expansion* e) {
  spvp_module* m = e->m;
  loop* l = e->l;
  spvp_block merge = add_block(e);
  spvp_put(m, l->copies, l->merge, merge);
  spvp_clone(m, l->blocks, spvp_before(m, merge), l->copies, 0);
  spvp_emit(m, end_of(e, e->tail), SpvOpBranch, 0, copy_of(e, l->header));
  spvp_foreach_phi (m, l->header, phi) {
    spvp_inst first = spvp_get(e->incoming, phi);
    spvp_inst next = copy_of(e, spvp_phi_value(m, phi, l->latch));
    spvp_set_edges(m, copy_of(e, phi), SPVP_WORDS(first, e->tail, next, copy_of(e, l->latch)));
  }
  e->tail = merge;
}

void expansion_leave_loop(expansion* e) {
  spvp_module* m = e->m;
  expansion inner = {e->l, m, .exit = e->tail, .outputs = e->outputs, .merge_phis = e->merge_phis};
  spvp_foreach (e->l->blocks, block) {
    if (spvp_branches_to(m, block, e->l->merge)) record_exit(&inner, block);
  }
  spvp_emit(m, end_of(e, e->tail), SpvOpBranch, 0, e->exit);
  spvp_push(m, &e->exits, e->tail);
  spvp_foreach_index (m, e->outputs.count, i) spvp_push(m, &e->exits, output_value(&inner, i));
}

void loop_expand(loop* l, bool needs_wrapper) {
  expansion e = expansion_begin(l);
  if (needs_wrapper) expansion_wrap(&e);
  spvp_seek_first_trip(l->m, l->simulator);
  while (expansion_copy_trip(&e)) continue;
  expansion_finish(&e);
}
