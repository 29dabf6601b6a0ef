// Replaces each structured construct by the weakest that still does its job: a loop that cannot
// repeat by a switch, a switch with one way in by a selection, and a selection by a bare branch.
#include "plugins/control-flow/flow.h"

bool arms_end_plainly(flow* f, spvp_block header) {
  const spvp_module* m = f->m;
  spvp_foreach_use (m, spvp_merge_block(m, header), use) {
    spvp_inst user = spvp_user(m, use);
    spvp_block from = spvp_parent(m, user);
    if (!spvp_is(m, user, SPVP_TERMINATOR) || from == header) continue;
    if (spvp_opcode(m, user) != SpvOpBranch) return false;
    // Most arms are one block, which needs no analysis to place.
    if (spvp_parent(m, sole_entrance(m, from)) == header) continue;
    if (place_of(f, from)->header != header) return false;
  }
  return true;
}

// A selection's target that it does not own has to be a break or a continue.
static bool leaves_selection(const spvp_module* m, spvp_block header, spvp_block target) {
  return target != spvp_merge_block(m, header) && !sole_entrance(m, target) &&
         !spvp_continue_target(m, target);
}

// The arm of a selection from which `end` is reached, or without an end either arm.
static spvp_block arm_towards(flow* f, spvp_block header, spvp_block end) {
  const spvp_module* m = f->m;
  if (end && place_of(f, end)->header != header) return 0;
  for (uint32_t i = 2; i; i--) {
    spvp_block arm = spvp_operand(m, spvp_last(m, header), i);
    if (!sole_entrance(m, arm)) continue;
    if (!end || spvp_tree_contains(&f->constructs->dominators, arm, end)) return arm;
  }
  return 0;
}

// Whether the arms of a selection meet anywhere but at its merge block.
static bool arms_meet_inside(flow* f, spvp_block header) {
  const spvp_module* m = f->m;
  place_of(f, header);
  if (!f->constructs) return true;
  const spvp_tree* dominators = &f->constructs->dominators;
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
static bool loosen_selection(flow* f, spvp_block header) {
  spvp_module* m = f->m;
  spvp_inst branch = spvp_last(m, header);
  if (is_known_join(f, spvp_merge_block(m, header))) return false;
  entrances e = entrances_of(m, spvp_merge_block(m, header), 1);
  if (e.edges > 1) return false;
  if (e.edges && e.branch != branch && spvp_opcode(m, e.branch) != SpvOpBranch) return false;
  spvp_block end = e.branch == branch ? 0 : spvp_parent(m, e.branch);
  spvp_block arm = e.branch == branch ? 0 : arm_towards(f, header, end);
  if (end && !arm) return false;
  bool leaves = leaves_selection(m, header, spvp_operand(m, branch, 1)) ||
                leaves_selection(m, header, spvp_operand(m, branch, 2));
  if ((!leaves && !arm) || arms_meet_inside(f, header)) return false;
  if (leaves) {
    spvp_remove(m, spvp_merge_inst(m, header));
  } else {
    spvp_set_operand(m, spvp_merge_inst(m, header), 0, arm);
  }
  f->lost_edges |= !e.edges;
  return true;
}

// The one conditional branch, directly in a wrapper, whose arms hold all its breaks but the last.
static spvp_block sole_breaker(flow* f, spvp_block wrapper) {
  const spvp_module* m = f->m;
  spvp_block breaker = 0;
  spvp_foreach_use (m, spvp_merge_block(m, wrapper), use) {
    spvp_inst user = spvp_user(m, use);
    if (!spvp_is(m, user, SPVP_TERMINATOR)) continue;
    spvp_block from = spvp_parent(m, user);
    spvp_block owner = spvp_opcode(m, user) == SpvOpBranch ? place_of(f, from)->header : from;
    if (owner == wrapper) continue;
    if (!owner || (breaker && owner != breaker)) return 0;
    breaker = owner;
  }
  if (spvp_opcode(m, spvp_last(m, breaker)) != SpvOpBranchConditional ||
      spvp_continue_target(m, breaker) || place_of(f, breaker)->header != wrapper) {
    return 0;
  }
  return breaker;
}

// `switch (0) { a; if (c) break; b; }` is `a; if (!c) b;`.
static bool loosen_wrapper(flow* f, spvp_block wrapper) {
  spvp_module* m = f->m;
  spvp_block breaker = sole_breaker(f, wrapper);
  if (!breaker) return false;
  spvp_inst merge = spvp_merge_inst(m, wrapper);
  spvp_inst own = spvp_merge_inst(m, breaker);
  if (own) {
    if (entrances_of(m, spvp_operand(m, own, 0), 1).edges > 1) return false;
    if (!arms_end_plainly(f, breaker)) return false;
    spvp_set_operand(m, own, 0, spvp_operand(m, merge, 0));
  } else {
    spvp_emit(m, spvp_at_exit(m, breaker), SpvOpSelectionMerge, 0, spvp_operand(m, merge, 0),
              SpvSelectionControlMaskNone);
  }
  spvp_remove(m, merge);
  spvp_inst branch = spvp_last(m, wrapper);
  spvp_rewrite(m, branch, SpvOpBranch, 0, spvp_operand(m, branch, 1));
  f->lost_edges = true;
  return true;
}

// The back edge of a `do ... while (false)`, or 0.
static spvp_inst untaken_back_edge(flow* f, spvp_block header) {
  const spvp_module* m = f->m;
  spvp_foreach_use (m, header, use) {
    spvp_inst user = spvp_user(m, use);
    spvp_inst condition = spvp_operand(m, user, 0);
    if (spvp_opcode(m, user) == SpvOpBranchConditional && spvp_is_scalar_constant(m, condition) &&
        spvp_branch_target(m, user, spvp_constant_bits(m, condition)) != header &&
        place_of(f, spvp_parent(m, user))->continuing == header) {
      return user;
    }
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
         other_target(m, e.branch, target) == spvp_merge_block(m, header);
}

// Hands the back edge to a new continue target that nothing reaches.
static bool cut_back_edge(flow* f, spvp_block header, spvp_inst branch) {
  spvp_module* m = f->m;
  spvp_inst merge = spvp_merge_inst(m, header);
  spvp_block exit = spvp_operand(m, merge, 0);
  if (!continues_plainly(m, header)) {
    // If nothing breaks, each `continue` can become a break.
    if (entrances_of(m, exit, 1).edges != 1) return false;
    spvp_set_operand(m, merge, 0, spvp_operand(m, merge, 1));
  }
  spvp_block stub = spvp_emit(m, spvp_before(m, spvp_operand(m, merge, 0)), SpvOpLabel, 0);
  spvp_emit(m, spvp_located(spvp_at_end(m, stub), branch), SpvOpUnreachable, 0);
  spvp_set_operand(m, merge, 1, stub);
  spvp_rewrite(m, branch, SpvOpBranch, 0, exit);
  f->lost_edges = true;
  return true;
}

static bool breaks_from_switch(flow* f, spvp_block loop) {
  const spvp_module* m = f->m;
  spvp_foreach_use (m, spvp_merge_block(m, loop), use) {
    spvp_inst user = spvp_user(m, use);
    if (!spvp_is(m, user, SPVP_TERMINATOR) || spvp_parent(m, user) == loop) continue;
    if (spvp_opcode(m, user) == SpvOpSwitch) return true;
    if (place_of(f, spvp_parent(m, user))->breakable != loop) return true;
  }
  return false;
}

static bool loosen_loop(flow* f, spvp_block header) {
  spvp_module* m = f->m;
  if (entrances_of(m, spvp_continue_target(m, header), 0).edges) {
    spvp_inst back_edge = untaken_back_edge(f, header);
    return back_edge && cut_back_edge(f, header, back_edge);
  }
  spvp_inst merge = spvp_merge_inst(m, header);
  spvp_inst branch = spvp_last(m, header);
  spvp_block exit = spvp_operand(m, merge, 0);
  bool is_conditional = spvp_opcode(m, branch) == SpvOpBranchConditional;
  if (!arms_end_plainly(f, header)) {
    if (breaks_from_switch(f, header)) return false;
    spvp_block body = spvp_split_block(m, branch);
    spvp_emit(m, spvp_at_end(m, header), SpvOpSwitch, 0, spvp_uint(m, 0), body);
  } else if (!is_conditional) {
    spvp_remove(m, merge);
  }
  if (!spvp_is_removed(m, merge)) {
    spvp_rewrite(m, merge, SpvOpSelectionMerge, 0, exit, SpvSelectionControlMaskNone);
  }
  f->lost_edges = true;
  return true;
}

void loosen_construct(flow* f, spvp_block header) {
  const spvp_module* m = f->m;
  spvp_inst merge = spvp_merge_inst(m, header);
  if (!merge || !f->is_structured) return;
  spvp_inst branch = spvp_last(m, header);
  if (spvp_opcode(m, merge) == SpvOpLoopMerge) {
    f->changed |= loosen_loop(f, header);
  } else if (spvp_opcode(m, branch) == SpvOpBranchConditional) {
    f->changed |= loosen_selection(f, header);
  } else if (spvp_operand_count(m, branch) == 2) {
    f->changed |= loosen_wrapper(f, header);
  }
}
