// Works out what the copy of one trip costs, and which constructs it needs around it.
#include "plugins/loops/loop.h"

static bool heads_inner_construct(const loop* l, spvp_block block) {
  return block != l->header && spvp_merge_inst(l->m, block);
}

spvp_block trip_folded_target(const loop* l, spvp_block block) {
  spvp_block taken = spvp_trip_target(l->simulator, block);
  if (!taken || heads_inner_construct(l, block)) return 0;
  return spvp_branches_to(l->m, block, l->merge) ? taken : 0;
}

bool trip_leaves_from(const loop* l, const trip* t, spvp_block block) {
  if (!loop_row(l, block)->is_kept) return false;
  if (block == l->latch && !t->repeats) return true;
  spvp_block folded = trip_folded_target(l, block);
  return folded ? folded == l->merge : spvp_branches_to(l->m, block, l->merge);
}

static bool is_at_top(const loop* l, spvp_block block) {
  return block == l->header || (spvp_construct_of(l->constructs, block)->header == l->header &&
                                !spvp_merge_inst(l->m, block));
}

static spvp_wrapper wrapper_for_continue(const loop* l, spvp_block from) {
  SpvOp opcode = spvp_opcode(l->m, spvp_last(l->m, from));
  if (is_at_top(l, from) && (opcode == SpvOpBranch || spvp_branches_to(l->m, from, l->merge))) {
    return 0;
  }
  bool is_in_switch =
      from != l->header && spvp_construct_of(l->constructs, from)->breakable != l->header;
  return is_in_switch || opcode == SpvOpSwitch ? SPVP_WRAP_LOOP : SPVP_WRAP_SWITCH;
}

static void keep_successors(loop* l, trip* t, spvp_block block) {
  const spvp_module* m = l->m;
  spvp_inst merge = block == l->header ? 0 : spvp_merge_inst(m, block);
  spvp_foreach_input (m, merge, named) loop_row(l, named)->is_kept = true;
  spvp_block folded = trip_folded_target(l, block);
  spvp_foreach_successor (m, block, to) {
    if (folded && to != folded) continue;
    loop_row(l, to)->is_kept = true;
    if (to != l->continue_target || spvp_tree_contains(&l->constructs->dominators, to, block)) {
      continue;
    }
    spvp_wrapper needed = wrapper_for_continue(l, block);
    if (needed > t->body) t->body = needed;
  }
}

static void survey_copy(loop* l, trip* t) {
  spvp_foreach (l->blocks, block) loop_row(l, block)->is_kept = block == l->header;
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
  if (!spvp_is_structured(l->m)) t->body = 0;
}

// For a block that runs in the current trip.
static bool may_leave_from(const loop* l, spvp_block block) {
  spvp_block taken = spvp_trip_target(l->simulator, block);
  if (taken) return taken == l->merge;
  bool ends_function = spvp_opcode(l->m, spvp_last(l->m, block)) != SpvOpUnreachable;
  spvp_foreach_successor (l->m, block, to) {
    if (to == l->merge) return true;
    ends_function = false;
  }
  return ends_function;
}

trip trips_estimate(loop* l) {
  // A branch that stays brings a merge instruction, a branch back together and perhaps a phi.
  enum { BRANCH_WORK = 4 };
  spvp_trip run = spvp_run_trip(l->m, l->simulator);
  trip t = {.repeats = run.repeats, .decides = run.decides, .tests_exit = run.tests_exit};
  spvp_foreach (l->blocks, block) {
    if (!spvp_trip_runs(l->simulator, block)) continue;
    bool branches = spvp_opcode(l->m, spvp_last(l->m, block)) != SpvOpBranch;
    t.may_leave |= run.repeats && may_leave_from(l, block);
    t.work += loop_row(l, block)->size;
    if (branches && !spvp_trip_target(l->simulator, block)) t.work += BRANCH_WORK;
  }
  t.work -= run.folded;
  return t;
}

trip trips_next(loop* l) {
  trip t = trips_estimate(l);
  survey_copy(l, &t);
  return t;
}
