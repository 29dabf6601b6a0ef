// If-conversion: where both arms of a branch are short and harmless, runs both and selects.
//
//   head:  OpSelectionMerge %join                  head:  %a = OpFMul %x %y
//          OpBranchConditional %c %then %join             %r = OpSelect %c %a %x
//   then:  %a = OpFMul %x %y                              OpBranch %join
//          OpBranch %join                          join:
//   join:  %r = OpPhi %a %then %x %head
//
// The host says what may run where it did not before. speculation.c decides what is worth it.
#include "plugins/control-flow/flow.h"

enum { MOST_LANES = 16 };

// Follows one side of a branch as far as it can run unconditionally within `allowance`.
static arm follow_arm(const flow* f, spvp_block block, bool outcome, uint32_t* allowance) {
  const spvp_module* m = f->m;
  spvp_block first = spvp_branch_target(m, spvp_last(m, block), outcome);
  arm found = {first, block, first};
  while (spvp_sole_successor(m, found.join) && !is_known_join(f, found.join) &&
         spvp_sole_predecessor(m, found.join)) {
    for (spvp_inst inst = spvp_first(m, found.join); spvp_next(m, inst);
         inst = spvp_next(m, inst)) {
      if (!spvp_may_speculate(m, inst) || cost_of(m, inst) > *allowance) return found;
      *allowance -= cost_of(m, inst);
    }
    found.end = found.join;
    found.join = spvp_sole_successor(m, found.end);
  }
  return found;
}

// A select of an array or a struct would copy all of it, so those keep their branches.
static bool is_worth_selecting(spvp_module* m, spvp_type type) {
  bool is_small = spvp_is_bool(m, type) || spvp_width(m, spvp_column_type(m, type));
  return is_small && spvp_lanes(m, type) <= MOST_LANES && spvp_may_select(m, type) &&
         !spvp_target_lacks(m, SpvOpSelect);
}

typedef struct selector {
  spvp_module* m;
  spvp_inst condition;
  spvp_inst splats[MOST_LANES + 1];
} selector;

// The selects of one branch share each vector that is made of its condition.
static spvp_inst condition_for(selector* s, spvp_inst select) {
  spvp_type type = spvp_type_of(s->m, select);
  spvp_inst* splat = &s->splats[spvp_lanes(s->m, type)];
  if (!*splat) *splat = spvp_condition_for(s->m, spvp_before(s->m, select), type, s->condition);
  return *splat;
}

// Whether a value is the boolean `outcome` whenever the condition is.
static bool matches_condition(const selector* s, spvp_inst value, bool outcome) {
  return value == s->condition ||
         spvp_opcode(s->m, value) == (outcome ? SpvOpConstantTrue : SpvOpConstantFalse);
}

// Makes `inst` the simplest instruction that chooses between two values. Unlike a select, a logical
// operation is poison if either operand is, even the one that the branch would have skipped.
static void make_choice(selector* s, spvp_inst inst, spvp_inst yes, spvp_inst no) {
  spvp_module* m = s->m;
  spvp_type type = spvp_type_of(m, inst);
  if (yes == no || spvp_opcode(m, no) == SpvOpUndef) {
    spvp_forward(m, inst, yes);
  } else if (spvp_opcode(m, yes) == SpvOpUndef) {
    spvp_forward(m, inst, no);
  } else if (matches_condition(s, yes, true) && matches_condition(s, no, false)) {
    spvp_forward(m, inst, s->condition);
  } else if (matches_condition(s, yes, true) && !spvp_may_be_poison(m, no) &&
             !spvp_target_lacks(m, SpvOpLogicalOr)) {
    spvp_rewrite(m, inst, SpvOpLogicalOr, type, s->condition, no);
  } else if (matches_condition(s, no, false) && !spvp_may_be_poison(m, yes) &&
             !spvp_target_lacks(m, SpvOpLogicalAnd)) {
    spvp_rewrite(m, inst, SpvOpLogicalAnd, type, s->condition, yes);
  } else {
    spvp_rewrite(m, inst, SpvOpSelect, type, condition_for(s, inst), yes, no);
  }
}

// Notes, for each phi of the arm's join, one more than the index of the arm's edge. A join may have
// thousands of edges, so they are found from the arm's side.
static void find_edges(spvp_module* m, arm a, spvp_map* edges) {
  spvp_clear(edges);
  spvp_foreach_use (m, a.end, use) {
    spvp_inst user = spvp_user(m, use);
    if (spvp_opcode(m, user) == SpvOpPhi)
      spvp_put(m, edges, user, spvp_incoming_of(m, use).index + 1);
  }
}

// Where the join has other edges, the phi stays, and one of its edges brings the choice from
// `block`.
static spvp_inst add_choice(spvp_module* m, spvp_inst phi, spvp_block block, uint32_t edge) {
  spvp_inst choice = spvp_emit(m, spvp_at_exit(m, block), SpvOpUndef, spvp_type_of(m, phi));
  spvp_inherit(m, choice, phi, SPVP_NON_UNIFORM);
  spvp_set_operand(m, phi, edge, choice);
  spvp_set_operand(m, phi, edge + 1, block);
  return choice;
}

static void hoist_arm(spvp_module* m, spvp_block block, arm a) {
  for (spvp_block from = a.first, next; from != a.join; from = next) {
    next = spvp_sole_successor(m, from);
    // Moving the branch too brings all the debug values along, and it leaves its own to what
    // follows.
    spvp_inst branch = spvp_last(m, from);
    spvp_move_tail(m, spvp_first(m, from), spvp_at_exit(m, block));
    spvp_remove(m, branch);
    spvp_remove(m, from);
  }
}

static void flatten(flow* f, spvp_block block, arm yes, arm no) {
  spvp_module* m = f->m;
  bool has_other_edges = entrances_of(m, yes.join, 2).edges > 2;
  selector s = {m, spvp_condition(m, spvp_last(m, block)), {0}};
  find_edges(m, yes, f->scratch);
  find_edges(m, no, f->marks);
  hoist_arm(m, block, yes);
  hoist_arm(m, block, no);
  spvp_foreach_phi (m, yes.join, phi) {
    uint32_t true_edge = spvp_get(f->scratch, phi) - 1, false_edge = spvp_get(f->marks, phi) - 1;
    spvp_inst if_true = spvp_operand(m, phi, true_edge);
    spvp_inst if_false = spvp_operand(m, phi, false_edge);
    spvp_inst choice = phi;
    if (has_other_edges) {
      choice = add_choice(m, phi, block, no.end == block ? false_edge : true_edge);
      f->stale_phis = true;
    } else {
      spvp_move(m, phi, spvp_at_exit(m, block));
    }
    make_choice(&s, choice, if_true, if_false);
  }
  spvp_set_branch(m, block, yes.join);
}

void flatten_branch(flow* f, spvp_block block) {
  spvp_module* m = f->m;
  if (spvp_opcode(m, spvp_last(m, block)) != SpvOpBranchConditional) return;
  bool is_selection = spvp_is_selection_header(m, block);
  uint32_t control = is_selection ? spvp_selection_control(m, spvp_merge_inst(m, block)) : 0;
  uint32_t allowance = allowance_of(f, block);
  if (control & SpvSelectionControlDontFlattenMask) return;
  arm yes = follow_arm(f, block, true, &allowance);
  arm no = follow_arm(f, block, false, &allowance);
  if (yes.join != no.join || yes.end == no.end) return;
  if (is_selection && yes.join != spvp_merge_block(m, block)) return;
  spvp_foreach_phi (m, yes.join, phi) {
    if (!is_worth_selecting(m, spvp_type_of(m, phi))) return;
  }
  uint32_t cost = allowance_of(f, block) - allowance;
  if (is_cheap_enough(f, block, cost) && fits_registers(f, block, yes, no))
    flatten(f, block, yes, no);
}
