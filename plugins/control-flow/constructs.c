// Replaces each structured construct by the weakest that still does its job: a loop that cannot
// repeat by a switch, a switch with one way in by a selection, and a selection by a bare branch.
#include "plugins/control-flow/flow.h"

// The header whose merge block this is, or 0.
static spvp_block header_merging_at(const spvp_module* m, spvp_block block) {
  spvp_foreach_use (m, block, use) {
    spvp_inst user = spvp_user(m, use);
    SpvOp opcode = spvp_opcode(m, user);
    bool is_merge = opcode == SpvOpSelectionMerge || opcode == SpvOpLoopMerge;
    if (is_merge && spvp_use_index(m, use) == SPVP_MERGE_LABEL) return spvp_parent(m, user);
  }
  return 0;
}

// The one block that leads to a block without a role, apart from a loop's own continue target.
static spvp_block sole_entry(const spvp_module* m, spvp_block block) {
  spvp_block target = spvp_continue_target(m, block), entry = 0;
  if (!target) return spvp_sole_predecessor(m, block);
  entrances e = entrances_of(m, block, 2);
  if (e.edges != 2 || has_role(e) || !spvp_branches_to(m, target, block)) return 0;
  spvp_foreach_branch_to (m, block, branch) {
    if (spvp_parent(m, branch) != target) entry = spvp_parent(m, branch);
  }
  return entry;
}

// The header of the innermost construct around a block. Mostly a short walk up the arm finds it,
// over any constructs that have ended, and that spares an analysis of the whole function.
static spvp_block header_around(flow* f, spvp_block block) {
  enum { MOST_STEPS = 64 };
  spvp_block at = block;
  for (uint32_t i = 0; at && i < MOST_STEPS; i++) {
    spvp_block above = sole_entry(f->m, at);
    if (above && spvp_merge_inst(f->m, above)) return above;
    at = above ? above : header_merging_at(f->m, at);
  }
  return around(f, block)->header;
}

bool arms_end_plainly(flow* f, spvp_block header) {
  const spvp_module* m = f->m;
  spvp_foreach_branch_to (m, spvp_merge_block(m, header), branch) {
    spvp_block from = spvp_parent(m, branch);
    if (from == header) continue;
    if (spvp_opcode(m, branch) != SpvOpBranch || header_around(f, from) != header) return false;
  }
  return true;
}

// A selection's target that it does not own has to be a break or a continue.
static bool leaves_selection(const spvp_module* m, spvp_block header, spvp_block target) {
  return target != spvp_merge_block(m, header) && !spvp_sole_predecessor(m, target) &&
         !spvp_continue_target(m, target);
}

// The arm of a selection from which `end` is reached, or without an end either arm.
static spvp_block arm_towards(flow* f, spvp_block header, spvp_block end) {
  const spvp_module* m = f->m;
  if (end && header_around(f, end) != header) return 0;
  for (uint32_t outcome = 0; outcome < 2; outcome++) {
    spvp_block arm = spvp_branch_target(m, spvp_last(m, header), outcome);
    if (!spvp_sole_predecessor(m, arm)) continue;
    if (!end || spvp_tree_contains(&constructs_of(f)->dominators, arm, end)) return arm;
  }
  return 0;
}

// Whether the arms of a selection meet anywhere but at its merge block.
static bool arms_meet_inside(flow* f, spvp_block header) {
  const spvp_module* m = f->m;
  const spvp_tree* dominators = &constructs_of(f)->dominators;
  spvp_span below = spvp_subtree(dominators, header);
  for (uint32_t i = 1; i < below.count; i += spvp_subtree(dominators, below.items[i]).count) {
    spvp_block child = below.items[i];
    uint32_t own_edges = 1 + !!spvp_continue_target(m, child);
    if (child != spvp_merge_block(m, header) && entrances_of(m, child, own_edges).edges > own_edges)
      return true;
  }
  return false;
}

// Where only one arm reaches the merge block, that arm can just as well follow the selection.
static void simplify_selection(flow* f, spvp_block header) {
  spvp_module* m = f->m;
  spvp_inst branch = spvp_last(m, header);
  if (is_known_join(f, spvp_merge_block(m, header))) return;
  entrances e = entrances_of(m, spvp_merge_block(m, header), 1);
  if (e.edges > 1) return;
  if (e.edges && e.branch != branch && spvp_opcode(m, e.branch) != SpvOpBranch) return;
  spvp_block end = e.branch == branch ? 0 : spvp_parent(m, e.branch);
  spvp_block arm = e.branch == branch ? 0 : arm_towards(f, header, end);
  if (end && !arm) return;
  bool leaves = leaves_selection(m, header, spvp_true_target(m, branch)) ||
                leaves_selection(m, header, spvp_false_target(m, branch));
  if ((!leaves && !arm) || arms_meet_inside(f, header)) return;
  if (leaves) {
    spvp_remove(m, spvp_merge_inst(m, header));
  } else {
    spvp_set_operand(m, spvp_merge_inst(m, header), SPVP_MERGE_LABEL, arm);
  }
  f->lost_edges |= !e.edges;
}

// A wrapper is a switch without cases, which is only there to be broken out of. This finds the one
// conditional branch directly in it whose arms hold all its breaks but the last.
static spvp_block sole_breaker(flow* f, spvp_block wrapper) {
  const spvp_module* m = f->m;
  spvp_block breaker = 0;
  spvp_foreach_branch_to (m, spvp_merge_block(m, wrapper), branch) {
    spvp_block from = spvp_parent(m, branch);
    spvp_block owner = spvp_opcode(m, branch) == SpvOpBranch ? header_around(f, from) : from;
    if (owner == wrapper) continue;
    if (!owner || (breaker && owner != breaker)) return 0;
    breaker = owner;
  }
  if (spvp_opcode(m, spvp_last(m, breaker)) != SpvOpBranchConditional ||
      spvp_continue_target(m, breaker) || header_around(f, breaker) != wrapper) {
    return 0;
  }
  return breaker;
}

// `switch (0) { a; if (c) break; b; }` is `a; if (!c) b;`.
static void simplify_wrapper(flow* f, spvp_block wrapper) {
  spvp_module* m = f->m;
  spvp_block breaker = sole_breaker(f, wrapper);
  if (!breaker) return;
  spvp_block exit = spvp_merge_block(m, wrapper);
  spvp_inst own = spvp_merge_inst(m, breaker);
  if (own) {
    if (entrances_of(m, spvp_merge_label(m, own), 1).edges > 1) return;
    if (!arms_end_plainly(f, breaker)) return;
    spvp_set_operand(m, own, SPVP_MERGE_LABEL, exit);
  } else {
    spvp_emit_selection_merge(m, spvp_at_exit(m, breaker), exit);
  }
  spvp_set_branch(m, wrapper, spvp_default_target(m, spvp_last(m, wrapper)));
  f->lost_edges = true;
}

// The back edge of a `do ... while (false)`, or 0.
static spvp_inst untaken_back_edge(flow* f, spvp_block header) {
  const spvp_module* m = f->m;
  spvp_foreach_branch_to (m, header, branch) {
    if (spvp_opcode(m, branch) != SpvOpBranchConditional) continue;
    spvp_block taken = spvp_taken_target(m, branch, spvp_condition(m, branch));
    if (!taken || taken == header) continue;
    if (around(f, spvp_parent(m, branch))->continuing == header) return branch;
  }
  return 0;
}

// Whether the branches to a loop's continue target would be legal if it were an ordinary block.
static bool continues_plainly(const spvp_module* m, spvp_block header) {
  spvp_block target = spvp_continue_target(m, header);
  if (target == header) return true;
  entrances e = entrances_of(m, target, 1);
  if (e.edges != 1) return false;
  return spvp_opcode(m, e.branch) == SpvOpBranch ||
         spvp_opcode(m, spvp_prev(m, e.branch)) == SpvOpSelectionMerge ||
         spvp_other_target(m, e.branch, target) == spvp_merge_block(m, header);
}

// Hands the back edge to a new continue target that nothing reaches.
static void cut_back_edge(flow* f, spvp_block header, spvp_inst branch) {
  spvp_module* m = f->m;
  spvp_inst merge = spvp_merge_inst(m, header);
  spvp_block exit = spvp_merge_label(m, merge);
  if (!continues_plainly(m, header)) {
    // If nothing breaks, each `continue` can become a break.
    if (entrances_of(m, exit, 1).edges != 1) return;
    spvp_set_operand(m, merge, SPVP_MERGE_LABEL, spvp_continue_label(m, merge));
  }
  spvp_block stub = spvp_add_block(m, spvp_before(m, spvp_merge_label(m, merge)));
  spvp_emit(m, spvp_located(spvp_at_end(m, stub), branch), SpvOpUnreachable, 0);
  spvp_set_operand(m, merge, SPVP_CONTINUE_LABEL, stub);
  spvp_rewrite(m, branch, SpvOpBranch, 0, exit);
  f->lost_edges = true;
}

static bool breaks_from_switch(flow* f, spvp_block loop) {
  const spvp_module* m = f->m;
  spvp_foreach_branch_to (m, spvp_merge_block(m, loop), branch) {
    if (spvp_parent(m, branch) == loop) continue;
    if (spvp_opcode(m, branch) == SpvOpSwitch) return true;
    if (around(f, spvp_parent(m, branch))->breakable != loop) return true;
  }
  return false;
}

static void simplify_loop(flow* f, spvp_block header) {
  spvp_module* m = f->m;
  if (entrances_of(m, spvp_continue_target(m, header), 0).edges) {
    spvp_inst back_edge = untaken_back_edge(f, header);
    if (back_edge) cut_back_edge(f, header, back_edge);
    return;
  }
  spvp_inst merge = spvp_merge_inst(m, header);
  spvp_inst branch = spvp_last(m, header);
  spvp_block exit = spvp_merge_label(m, merge);
  if (!arms_end_plainly(f, header)) {
    if (breaks_from_switch(f, header)) return;
    spvp_block body = spvp_split_block(m, branch);
    spvp_emit(m, spvp_at_end(m, header), SpvOpSwitch, 0, spvp_uint(m, 0), body);
  } else if (spvp_opcode(m, branch) != SpvOpBranchConditional) {
    spvp_remove(m, merge);
  }
  if (!spvp_is_removed(m, merge)) {
    spvp_rewrite(m, merge, SpvOpSelectionMerge, 0, exit, SpvSelectionControlMaskNone);
  }
  f->lost_edges = true;
}

void simplify_construct(flow* f, spvp_block header) {
  const spvp_module* m = f->m;
  spvp_inst merge = spvp_merge_inst(m, header);
  if (!merge || !f->is_structured) return;
  spvp_inst branch = spvp_last(m, header);
  if (spvp_opcode(m, merge) == SpvOpLoopMerge) {
    simplify_loop(f, header);
  } else if (spvp_opcode(m, branch) == SpvOpBranchConditional) {
    simplify_selection(f, header);
  } else if (!spvp_switch_cases(m, branch).count) {
    simplify_wrapper(f, header);
  }
}
