// Runs a loop one trip at a time on the values that are constant, so that a trip count needs no
// particular shape of induction variable or exit test.
#include "plugins/loops/loop.h"

static spvp_inst constant_of(const loop* l, spvp_inst value) {
  return spvp_is(l->m, value, SPVP_CONSTANT) ? value : spvp_get(l->values, value);
}

static bool is_header_phi(const loop* l, spvp_inst inst) {
  return spvp_opcode(l->m, inst) == SpvOpPhi && spvp_parent(l->m, inst) == l->header;
}

static void carry(loop* l, bool is_first) {
  l->carried.count = 0;
  spvp_foreach (l->slice, phi) {
    if (!is_header_phi(l, phi)) break;
    spvp_inst value = is_first ? loop_initial_value(l, phi) : spvp_phi_value(l->m, phi, l->latch);
    spvp_push(l->m, &l->carried, constant_of(l, value));
  }
  spvp_clear(l->values);
}

void trips_start(loop* l) {
  spvp_clear(l->values);
  carry(l, true);
}

void trips_forget(loop* l) {
  for (uint32_t i = 0; i < l->carried.count; i++) l->carried.items[i] = 0;
}

static spvp_inst evaluate_phi(const loop* l, spvp_inst phi) {
  spvp_module* m = l->m;
  spvp_block block = spvp_parent(m, phi);
  spvp_inst only = 0;
  for (uint32_t at = 0; at < spvp_operand_count(m, phi); at += 2) {
    spvp_block from = spvp_operand(m, phi, at + 1);
    if (spvp_tree_contains(&l->constructs->dominators, block, from)) return 0;
    const loop_block* row = loop_row(l, from);
    if (!row->runs || (row->taken && row->taken != block)) continue;
    spvp_inst value = constant_of(l, spvp_operand(m, phi, at));
    if (!value || (only && !spvp_same_value(m, only, value))) return 0;
    only = value;
  }
  return only;
}

static spvp_inst evaluate(loop* l, spvp_inst inst) {
  spvp_module* m = l->m;
  if (spvp_opcode(m, inst) == SpvOpPhi) return evaluate_phi(l, inst);
  if (spvp_is(m, inst, SPVP_READS | SPVP_WRITES | SPVP_EFFECTS)) return 0;
  bool needs_all = !spvp_may_ignore_operands(spvp_opcode(m, inst));
  l->words.count = 0;
  for (uint32_t i = 0; i < spvp_operand_count(m, inst); i++) {
    uint32_t word = spvp_operand(m, inst, i);
    if (spvp_is_reference(m, inst, i)) {
      word = spvp_mapped(l->values, word);
      if (needs_all && !spvp_is_global(m, word)) return 0;
    }
    spvp_push(m, &l->words, word);
  }
  return spvp_evaluate(m, inst, spvp_opcode(m, inst), spvp_type_of(m, inst),
                       spvp_list_span(&l->words));
}

static bool leads_out(const loop* l, spvp_block to) {
  spvp_inst end = spvp_last(l->m, to);
  return to == l->merge || spvp_branch_target(l->m, end, 0) == l->merge ||
         !spvp_branch_target(l->m, end, 0);
}

static void run_block(loop* l, trip* t, spvp_block block, uint32_t slice_start) {
  spvp_module* m = l->m;
  loop_block* row = loop_row(l, block);
  t->work += row->size;
  for (uint32_t i = slice_start; i < row->slice_end; i++) {
    spvp_inst inst = spvp_at(&l->slice, i);
    spvp_inst value = i < l->carried.count ? l->carried.items[i] : evaluate(l, inst);
    spvp_put(m, l->values, inst, value);
    t->work -= value && spvp_opcode(m, inst) != SpvOpPhi;
  }
  spvp_inst end = spvp_last(m, block);
  if (spvp_opcode(m, end) != SpvOpBranch) {
    spvp_inst condition = constant_of(l, spvp_operand(m, end, 0));
    if (spvp_is_scalar_constant(m, condition)) {
      row->taken = spvp_branch_target(m, end, spvp_constant_bits(m, condition));
    }
    // A branch that stays brings a merge instruction, a branch back together and perhaps a phi.
    t->work += row->taken ? 0 : 4;
  }
  spvp_foreach_reference (m, end, i) {
    spvp_block to = spvp_operand(m, end, i);
    if (spvp_opcode(m, to) != SpvOpLabel) continue;
    if (row->taken && row->taken != to) {
      t->decides = true;
      t->tests_exit |= leads_out(l, to);
    } else if (to == l->header) {
      t->repeats = true;
    } else {
      loop_row(l, to)->runs = true;
    }
  }
}

static bool heads_inner_construct(const loop* l, spvp_block block) {
  return block != l->header && spvp_merge_inst(l->m, block);
}

spvp_block trip_folded_target(const loop* l, spvp_block block) {
  spvp_block taken = loop_row(l, block)->taken;
  if (!taken || heads_inner_construct(l, block)) return 0;
  return branches_to(l->m, spvp_last(l->m, block), l->merge) ? taken : 0;
}

bool trip_leaves_from(const loop* l, const trip* t, spvp_block block) {
  if (!loop_row(l, block)->is_kept) return false;
  if (block == l->latch && !t->repeats) return true;
  spvp_block folded = trip_folded_target(l, block);
  return folded ? folded == l->merge : branches_to(l->m, spvp_last(l->m, block), l->merge);
}

static bool is_at_top(const loop* l, spvp_block block) {
  return block == l->header || (spvp_construct_of(l->constructs, block)->header == l->header &&
                                !spvp_merge_inst(l->m, block));
}

static wrapper wrapper_for_continue(const loop* l, spvp_block from) {
  spvp_inst end = spvp_last(l->m, from);
  SpvOp opcode = spvp_opcode(l->m, end);
  if (is_at_top(l, from) && (opcode == SpvOpBranch || branches_to(l->m, end, l->merge))) {
    return WRAP_NONE;
  }
  bool is_in_switch =
      from != l->header && spvp_construct_of(l->constructs, from)->breakable != l->header;
  return is_in_switch || opcode == SpvOpSwitch ? WRAP_LOOP : WRAP_SWITCH;
}

static void keep_successors(loop* l, trip* t, spvp_block block) {
  const spvp_module* m = l->m;
  spvp_inst merge = block == l->header ? 0 : spvp_merge_inst(m, block);
  spvp_foreach_reference (m, merge, i) loop_row(l, spvp_operand(m, merge, i))->is_kept = true;
  spvp_inst end = spvp_last(m, block);
  spvp_block folded = trip_folded_target(l, block);
  spvp_foreach_reference (m, end, i) {
    spvp_block to = spvp_operand(m, end, i);
    if (spvp_opcode(m, to) != SpvOpLabel || (folded && to != folded)) continue;
    loop_row(l, to)->is_kept = true;
    if (to != l->continue_target || spvp_tree_contains(&l->constructs->dominators, to, block)) {
      continue;
    }
    wrapper needed = wrapper_for_continue(l, block);
    if (needed > t->body) t->body = needed;
  }
}

static void survey_copy(loop* l, trip* t) {
  spvp_foreach (l->blocks, block) {
    if (!loop_row(l, block)->is_kept) continue;
    keep_successors(l, t, block);
    if (!trip_leaves_from(l, t, block)) continue;
    t->breaks++;
    bool is_certain = trip_folded_target(l, block) || (block == l->latch && !t->repeats) ||
                      spvp_opcode(l->m, spvp_last(l->m, block)) == SpvOpBranch;
    t->breaks_early |= !is_certain || !is_at_top(l, block);
  }
  t->breaks_early |= t->body && t->breaks > trip_leaves_from(l, t, l->latch);
  if (!spvp_is_structured(l->m)) t->body = WRAP_NONE;
}

trip trips_skim(loop* l) {
  trip t = {0};
  spvp_foreach (l->blocks, block) {
    loop_block* row = loop_row(l, block);
    row->taken = 0;
    row->runs = row->is_kept = block == l->header;
  }
  uint32_t slice_start = 0;
  spvp_foreach (l->blocks, block) {
    if (loop_row(l, block)->runs) run_block(l, &t, block, slice_start);
    slice_start = loop_row(l, block)->slice_end;
  }
  carry(l, false);
  t.repeats &= !l->m->failed;
  return t;
}

trip trips_next(loop* l) {
  trip t = trips_skim(l);
  survey_copy(l, &t);
  return t;
}
