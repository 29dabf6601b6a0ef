// Finds the parts of a loop, and checks that it has one way in, one way round and one way out.
// Structured control flow guarantees most of that, but a kernel's merge instructions are hints.
#include "plugins/loops/loop.h"

static bool check_edge(loop* l, spvp_block from, spvp_block to) {
  if (to == l->merge) return true;
  if (to == l->header) {
    if (l->latch && l->latch != from) return false;
    l->latch = from;
    return true;
  }
  const spvp_tree* nesting = &l->constructs->nesting;
  bool goes_forward = spvp_tree_position(nesting, to) > spvp_tree_position(nesting, from);
  return loop_holds(l, to) &&
         (goes_forward || spvp_tree_contains(&l->constructs->dominators, to, from));
}

static bool check_edges(loop* l, spvp_block block) {
  const spvp_module* m = l->m;
  spvp_foreach_successor (m, block, to) {
    if (!check_edge(l, block, to)) return false;
  }
  if (block == l->header) return true;
  spvp_foreach_input (m, spvp_merge_inst(m, block), named) {
    if (named == l->header || !loop_holds(l, named)) return false;
  }
  spvp_foreach_user (m, block, user) {
    if (spvp_opcode(m, user) != SpvOpPhi && !loop_holds(l, spvp_parent(m, user))) return false;
  }
  return true;
}

// Such a header would need a merge block of its own once it heads no loop.
static bool forks_into_body(const loop* l) {
  const spvp_module* m = l->m;
  spvp_inst branch = spvp_last(m, l->header);
  return spvp_branch_target(m, branch, 0) != spvp_branch_target(m, branch, 1) &&
         !spvp_branches_to(m, l->header, l->merge) &&
         !spvp_branches_to(m, l->header, l->continue_target);
}

static void measure(loop* l, spvp_block block) {
  spvp_module* m = l->m;
  loop_block* row = loop_row(l, block);
  spvp_inst merge = spvp_merge_inst(m, block);
  row->size = 0;
  spvp_foreach_in (m, block, inst) {
    l->size++;
    row->size += spvp_opcode(m, inst) != SpvOpPhi && inst != merge && spvp_next(m, inst);
  }
}

bool loop_describe(loop* l, spvp_block header) {
  const spvp_module* m = l->m;
  l->header = header;
  l->merge = spvp_merge_block(m, header);
  l->continue_target = spvp_continue_target(m, header);
  l->blocks = spvp_subtree(&l->constructs->nesting, header);
  l->latch = l->size = 0;
  if (loop_holds(l, l->merge) || !loop_holds(l, l->continue_target) || forks_into_body(l)) {
    return false;
  }
  spvp_foreach (l->blocks, block) {
    if (!check_edges(l, block)) return false;
  }
  if (!l->latch || (l->latch != header && spvp_merge_inst(m, l->latch))) return false;
  if (spvp_opcode(m, spvp_last(m, l->latch)) == SpvOpSwitch) return false;
  spvp_foreach_successor (m, l->latch, to) {
    if (to != header && to != l->merge) return false;
  }
  spvp_simulate_loop(l->m, l->simulator, l->constructs, header);
  spvp_foreach (l->blocks, block) measure(l, block);
  return true;
}

bool list_escaping(spvp_module* m, const spvp_tree* nesting, spvp_block header, spvp_span blocks,
                   spvp_list* values) {
  bool may_pass_phis = true;
  values->count = 0;
  spvp_foreach (blocks, block) {
    spvp_foreach_in (m, block, inst) {
      if (!spvp_is_used_outside(nesting, header, inst)) continue;
      spvp_push(m, values, inst);
      may_pass_phis &= spvp_may_pass_phi(m, inst);
    }
  }
  return may_pass_phis;
}

bool loop_find_escaping(loop* l) {
  return list_escaping(l->m, &l->constructs->nesting, l->header, l->blocks, &l->escaping);
}

spvp_inst copy_at(spvp_module* m, spvp_inst value, spvp_cursor at) {
  spvp_inst copy = spvp_emit(m, at, SpvOpCopyObject, spvp_type_of(m, value), value);
  spvp_inherit(m, copy, value, SPVP_NON_UNIFORM | SPVP_RELAXED_PRECISION);
  return copy;
}

void keep_in_copy(spvp_module* m, spvp_inst value) {
  spvp_inst copy = copy_at(m, value, spvp_after(m, value));
  spvp_redirect_uses(m, value, copy);
  spvp_set_operand(m, copy, SPVP_SOURCE, value);
}

bool is_forwarded(const spvp_module* m, spvp_inst inst) {
  SpvOp opcode = spvp_opcode(m, inst);
  if (opcode == SpvOpCopyObject) return !spvp_may_merge(m, spvp_type_of(m, inst));
  return opcode != SpvOpPhi && opcode != SpvOpCompositeInsert && opcode != SpvOpVectorInsertDynamic;
}
