// Finds the parts of a loop, and checks that it has one way in, one way round and one way out.
// Structured control flow guarantees most of that, but a kernel's merge instructions are hints.
#include "plugins/loops/loop.h"

static uint32_t position(const loop* l, spvp_block block) {
  const spvp_tree* nesting = &l->constructs->nesting;
  return nesting->start[spvp_row(&nesting->rows, block)];
}

static bool check_edge(loop* l, spvp_block from, spvp_block to) {
  if (to == l->merge) return true;
  if (to == l->header) {
    if (l->latch && l->latch != from) return false;
    l->latch = from;
    return true;
  }
  return loop_holds(l, to) && (position(l, to) > position(l, from) ||
                               spvp_tree_contains(&l->constructs->dominators, to, from));
}

static bool check_edges(loop* l, spvp_block block) {
  const spvp_module* m = l->m;
  spvp_inst end = spvp_last(m, block);
  spvp_foreach_reference (m, end, i) {
    spvp_inst to = spvp_operand(m, end, i);
    if (spvp_opcode(m, to) == SpvOpLabel && !check_edge(l, block, to)) return false;
  }
  if (block == l->header) return true;
  spvp_inst merge = spvp_merge_inst(m, block);
  spvp_foreach_reference (m, merge, i) {
    spvp_block named = spvp_operand(m, merge, i);
    if (named == l->header || !loop_holds(l, named)) return false;
  }
  spvp_foreach_use (m, block, use) {
    spvp_inst user = spvp_user(m, use);
    if (spvp_opcode(m, user) != SpvOpPhi && !loop_holds(l, spvp_parent(m, user))) return false;
  }
  return true;
}

// Such a header would need a merge block of its own once it heads no loop.
static bool forks_into_body(const loop* l) {
  const spvp_module* m = l->m;
  spvp_inst branch = spvp_last(m, l->header);
  return spvp_branch_target(m, branch, 0) != spvp_branch_target(m, branch, 1) &&
         !branches_to(m, branch, l->merge) && !branches_to(m, branch, l->continue_target);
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
  spvp_inst back = spvp_last(m, l->latch);
  for (uint32_t side = 0; side < 2; side++) {
    spvp_block to = spvp_branch_target(m, back, side);
    if (spvp_opcode(m, back) == SpvOpSwitch || (to != header && to != l->merge)) return false;
  }
  spvp_simulate_loop(l->m, l->simulator, l->constructs, header);
  spvp_foreach (l->blocks, block) measure(l, block);
  return !m->failed;
}

static bool escapes(const loop* l, spvp_inst value) {
  spvp_foreach_use (l->m, value, use) {
    if (!loop_holds(l, spvp_use_block(l->m, use))) return true;
  }
  return false;
}

bool loop_find_escaping(loop* l) {
  bool may_merge_all = true;
  l->escaping.count = 0;
  spvp_foreach (l->blocks, block) {
    spvp_foreach_in (l->m, block, inst) {
      if (!escapes(l, inst)) continue;
      spvp_push(l->m, &l->escaping, inst);
      may_merge_all &= spvp_may_pass_phi(l->m, inst);
    }
  }
  return may_merge_all;
}

spvp_inst loop_initial_value(const loop* l, spvp_inst phi) {
  spvp_inst only = 0;
  for (uint32_t at = 0; at < spvp_operand_count(l->m, phi); at += 2) {
    if (spvp_operand(l->m, phi, at + 1) == l->latch) continue;
    if (only && only != spvp_operand(l->m, phi, at)) return 0;
    only = spvp_operand(l->m, phi, at);
  }
  return only;
}
