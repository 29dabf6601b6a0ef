// Replaces a loop by copies of its blocks, between a new entry and a new exit. The breaks and
// continues that remain in the copy of a single trip leave a construct that runs once.
#include "plugins/loops/expansion.h"

spvp_inst expansion_add_phi(expansion* e, spvp_block block, spvp_inst like) {
  spvp_module* m = e->m;
  spvp_inst phi = spvp_emit_span(m, spvp_located(spvp_at_start(m, block), like), SpvOpPhi,
                                 spvp_type_of(m, like), spvp_list_span(&e->l->words));
  if (spvp_is(m, like, SPVP_NON_UNIFORM)) spvp_decorate(m, phi, SpvDecorationNonUniform);
  return phi;
}

// Leaves in `words` what a phi takes from outside the loop.
static void gather_outer_edges(loop* l, spvp_inst phi) {
  l->words.count = 0;
  for (uint32_t at = 0; at < spvp_operand_count(l->m, phi); at += 2) {
    spvp_block from = spvp_operand(l->m, phi, at + 1);
    if (loop_holds(l, from)) continue;
    spvp_push_all(l->m, &l->words, SPVP_WORDS(spvp_operand(l->m, phi, at), from));
  }
}

// Ends the open block with a branch to a construct that runs `first` once, and returns its header.
static spvp_block wrap(expansion* e, wrapper kind, spvp_block first, spvp_block merge) {
  spvp_module* m = e->m;
  spvp_block header = spvp_emit(m, spvp_before(m, first), SpvOpLabel, 0);
  spvp_emit(m, end_of(e, e->tail), SpvOpBranch, 0, header);
  if (kind == WRAP_SWITCH) {
    spvp_emit(m, end_of(e, header), SpvOpSelectionMerge, 0, merge, SpvSelectionControlMaskNone);
    spvp_emit(m, end_of(e, header), SpvOpSwitch, 0, spvp_uint(m, 0), first);
    return header;
  }
  spvp_block stub = spvp_emit(m, spvp_before(m, merge), SpvOpLabel, 0);
  spvp_emit(m, end_of(e, stub), SpvOpBranch, 0, header);
  spvp_emit(m, end_of(e, header), SpvOpLoopMerge, 0, merge, stub, SpvLoopControlMaskNone);
  spvp_emit(m, end_of(e, header), SpvOpBranch, 0, first);
  return header;
}

static void settle(loop* l, spvp_inst original, spvp_inst value) {
  if (value && spvp_replace(l->m, spvp_get(l->copies, original), value)) {
    spvp_put(l->m, l->copies, original, value);
  }
}

static void enter_copy(expansion* e, const trip* t) {
  spvp_module* m = e->m;
  loop* l = e->l;
  spvp_block first = spvp_get(l->copies, l->header);
  spvp_remove(m, spvp_merge_inst(m, first));
  spvp_block from = e->tail;
  if (t->body) {
    from = wrap(e, t->body, first, spvp_get(l->copies, l->continue_target));
  } else {
    spvp_emit(m, end_of(e, from), SpvOpBranch, 0, first);
  }
  uint32_t index = 0;
  spvp_foreach_phi (m, l->header, phi) {
    spvp_inst value = spvp_at(&e->incoming, index++);
    spvp_rewrite(m, spvp_get(l->copies, phi), SpvOpPhi, spvp_type_of(m, phi), value, from);
    settle(l, phi, value);
  }
}

// Folding at once gives the loops inside a copy their constant bounds.
static void fold_copy(expansion* e, const trip* t, spvp_block block) {
  spvp_module* m = e->m;
  loop* l = e->l;
  spvp_foreach_in (m, block, inst) {
    if (spvp_type_of(m, inst) && spvp_opcode(m, inst) != SpvOpPhi && spvp_may_remove(m, inst)) {
      settle(l, inst, spvp_fold(m, spvp_get(l->copies, inst)));
    }
  }
  spvp_block to = block == l->latch && !t->repeats ? l->merge : trip_folded_target(l, block);
  if (!to) return;
  spvp_rewrite(m, spvp_last(m, spvp_get(l->copies, block)), SpvOpBranch, 0,
               spvp_get(l->copies, to));
}

static void record_exit(expansion* e, spvp_block block) {
  spvp_module* m = e->m;
  loop* l = e->l;
  // The last back edge may remain in the graph though it never runs.
  bool is_real = branches_to(m, spvp_last(m, block), l->merge);
  spvp_push(m, &e->exits, spvp_get(l->copies, block));
  for (uint32_t i = 0; i < e->outputs.count; i++) {
    spvp_inst output = e->outputs.items[i];
    spvp_inst value = i < e->merge_phis ? spvp_phi_value(m, output, block) : output;
    spvp_push(m, &e->exits,
              is_real ? spvp_mapped(l->copies, value) : spvp_undef(m, spvp_type_of(m, output)));
  }
}

void expansion_carry_values(expansion* e) {
  loop* l = e->l;
  e->incoming.count = 0;
  spvp_foreach_phi (e->m, l->header, phi) {
    spvp_push(e->m, &e->incoming, spvp_mapped(l->copies, spvp_phi_value(e->m, phi, l->latch)));
  }
}

static void leave_copy(expansion* e) {
  spvp_module* m = e->m;
  loop* l = e->l;
  expansion_carry_values(e);
  e->tail = add_block(e);
  spvp_inst back = spvp_last(m, spvp_get(l->copies, l->latch));
  spvp_foreach_reference (m, back, i) {
    if (spvp_operand(m, back, i) != spvp_get(l->copies, l->header)) continue;
    spvp_set_operand(m, back, i, e->tail);
  }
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
    spvp_push_all(m, &e->l->words,
                  SPVP_WORDS(spvp_at(&e->exits, at + 1 + index), e->exits.items[at]));
  }
  return expansion_add_phi(e, e->exit, output);
}

static void connect_outputs(expansion* e) {
  spvp_module* m = e->m;
  loop* l = e->l;
  for (uint32_t i = 0; i < e->outputs.count && !m->failed; i++) {
    spvp_inst output = e->outputs.items[i];
    spvp_inst value = output_value(e, i);
    if (i >= e->merge_phis) {
      spvp_redirect_uses(m, output, value);
      continue;
    }
    gather_outer_edges(l, output);
    spvp_push_all(m, &l->words, SPVP_WORDS(value, e->exit));
    spvp_rewrite_span(m, output, SpvOpPhi, spvp_type_of(m, output), spvp_list_span(&l->words));
    // The next loop may start from it.
    if (l->words.count == 2) spvp_replace(m, output, value);
  }
}

// The block that will take the edges into the loop.
static spvp_block open_entry(expansion* e) {
  spvp_module* m = e->m;
  loop* l = e->l;
  spvp_block entry = add_block(e);
  spvp_foreach_phi (m, l->header, phi) {
    spvp_inst value = loop_initial_value(l, phi);
    if (!value) gather_outer_edges(l, phi);
    spvp_push(m, &e->incoming, value ? value : expansion_add_phi(e, entry, phi));
  }
  return entry;
}

expansion expansion_begin(loop* l) {
  spvp_module* m = l->m;
  expansion e = {l, m, .exit = spvp_emit(m, spvp_after(m, l->header), SpvOpLabel, 0)};
  spvp_emit(m, end_of(&e, e.exit), SpvOpBranch, 0, l->merge);
  spvp_foreach_phi (m, l->merge, phi) spvp_push(m, &e.outputs, phi);
  e.merge_phis = e.outputs.count;
  spvp_push_all(m, &e.outputs, spvp_list_span(&l->escaping));
  e.entry = e.tail = open_entry(&e);
  return e;
}

spvp_block expansion_wrap(expansion* e) {
  spvp_block first = add_block(e);
  spvp_block header = wrap(e, WRAP_LOOP, first, e->exit);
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
  spvp_emit(m, end_of(e, e->tail), SpvOpBranch, 0, spvp_get(l->copies, l->header));
  uint32_t index = 0;
  spvp_foreach_phi (m, l->header, phi) {
    spvp_inst first = spvp_at(&e->incoming, index++);
    spvp_inst next = spvp_mapped(l->copies, spvp_phi_value(m, phi, l->latch));
    spvp_rewrite(m, spvp_get(l->copies, phi), SpvOpPhi, spvp_type_of(m, phi), first, e->tail, next,
                 spvp_get(l->copies, l->latch));
  }
  e->tail = merge;
}

void expansion_leave_loop(expansion* e) {
  spvp_module* m = e->m;
  expansion inner = {e->l, m, .exit = e->tail, .outputs = e->outputs, .merge_phis = e->merge_phis};
  spvp_foreach (e->l->blocks, block) {
    if (branches_to(m, spvp_last(m, block), e->l->merge)) record_exit(&inner, block);
  }
  spvp_emit(m, end_of(e, e->tail), SpvOpBranch, 0, e->exit);
  spvp_push(m, &e->exits, e->tail);
  for (uint32_t i = 0; i < e->outputs.count && !m->failed; i++) {
    spvp_push(m, &e->exits, output_value(&inner, i));
  }
}

void loop_expand(loop* l, bool needs_wrapper) {
  expansion e = expansion_begin(l);
  if (needs_wrapper) expansion_wrap(&e);
  spvp_seek_first_trip(l->m, l->simulator);
  while (expansion_copy_trip(&e)) continue;
  expansion_finish(&e);
}
