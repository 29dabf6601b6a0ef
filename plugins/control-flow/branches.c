// Folds branches that can only go one way, and gives the others their plainest form.
#include "plugins/control-flow/flow.h"

// Where a conditional branch or a switch is certain to go, or 0.
static spvp_block only_target(const spvp_module* m, spvp_block block) {
  spvp_inst branch = spvp_last(m, block);
  spvp_block target = spvp_taken_target(m, branch, spvp_branch_selector(m, branch));
  if (target) return target;
  spvp_foreach_successor (m, block, to) {
    if (target && to != target) return 0;
    target = to;
  }
  return target;
}

// A structured loop has to keep its back edge.
static bool would_lose_back_edge(flow* f, spvp_inst branch, spvp_block target) {
  const spvp_module* m = f->m;
  if (!f->is_structured || spvp_opcode(m, branch) != SpvOpBranchConditional) return false;
  spvp_block other = spvp_other_target(m, branch, target);
  return other != target && spvp_continue_target(m, other) &&
         around(f, spvp_parent(m, branch))->continuing == other;
}

void fold_branch(flow* f, spvp_block block) {
  spvp_module* m = f->m;
  spvp_inst branch = spvp_last(m, block);
  spvp_block target = spvp_branch_selector(m, branch) ? only_target(m, block) : 0;
  if (!target || would_lose_back_edge(f, branch, target)) return;
  if (!spvp_is_selection_header(m, block) || !f->is_structured ||
      target == spvp_merge_block(m, block) || arms_end_plainly(f, block)) {
    spvp_set_branch(m, block, target);
  } else if (spvp_opcode(m, branch) == SpvOpSwitch && spvp_switch_cases(m, branch).count) {
    // Something breaks out of it, so the construct stays.
    spvp_rewrite(m, branch, SpvOpSwitch, 0, spvp_selector(m, branch), target);
  } else {
    return;
  }
  f->lost_edges = true;
}

// Replaces a phi whose remaining edges all give one constant. `f->scratch` marks the blocks that
// the sweep has cut off, and maps each terminator that can still run to the block that it leads to.
static void fold_phi(flow* f, spvp_inst phi) {
  spvp_module* m = f->m;
  spvp_inst only = 0;
  spvp_foreach_incoming (m, phi, edge) {
    if (spvp_get(f->scratch, spvp_last(m, edge.from)) != spvp_parent(m, phi)) continue;
    if (only && only != edge.value) return;
    only = edge.value;
  }
  if (spvp_is(m, only, SPVP_CONSTANT)) spvp_replace(m, phi, only);
}

// Without this, a chain of branches that each decide the next would take a round apiece.
void follow_lost_edges(flow* f, spvp_block block) {
  spvp_module* m = f->m;
  bool is_reached = false;
  spvp_foreach_branch_to (m, block, branch) {
    if (spvp_get(f->scratch, spvp_parent(m, branch))) continue;
    spvp_put(m, f->scratch, branch, block);
    is_reached = true;
  }
  if (!is_reached) spvp_mark(m, f->scratch, block);
  spvp_foreach_phi (m, block, phi) fold_phi(f, phi);
}

static void drop_negation(flow* f, spvp_inst branch) {
  spvp_module* m = f->m;
  spvp_inst negation = spvp_condition(m, branch);
  if (spvp_opcode(m, negation) != SpvOpLogicalNot || spvp_is_global(m, negation)) return;
  if (!spvp_only_user(m, negation)) return;
  spvp_swap_targets(m, branch, spvp_source(m, negation));
  spvp_remove(m, negation);
}

static void drop_default_cases(flow* f, spvp_inst branch) {
  spvp_module* m = f->m;
  f->words.count = 0;
  uint32_t kept = 0;
  for (uint32_t i = 0; i < spvp_operand_count(m, branch); i++) {
    spvp_push(m, &f->words, spvp_operand(m, branch, i));
    if (!spvp_is_reference(m, branch, i)) continue;
    bool is_default = spvp_operand(m, branch, i) == spvp_default_target(m, branch);
    if (i < SPVP_SWITCH_CASES || !is_default) kept = f->words.count;
    f->words.count = kept;
  }
  spvp_rewrite_span(m, branch, SpvOpSwitch, 0, spvp_list_span(&f->words));
}

void canonicalize_branch(flow* f, spvp_block block) {
  spvp_inst branch = spvp_last(f->m, block);
  if (spvp_opcode(f->m, branch) == SpvOpBranchConditional) drop_negation(f, branch);
  if (spvp_opcode(f->m, branch) == SpvOpSwitch) drop_default_cases(f, branch);
}

// What a branch tests, unless that is constant or it is no conditional branch.
static spvp_inst open_condition(const spvp_module* m, spvp_inst branch) {
  if (spvp_opcode(m, branch) != SpvOpBranchConditional) return 0;
  return spvp_is(m, spvp_condition(m, branch), SPVP_CONSTANT) ? 0 : spvp_condition(m, branch);
}

static bool repeats_a_condition(flow* f) {
  spvp_clear(f->scratch);
  spvp_foreach_block (f->m, f->function, block) {
    spvp_inst condition = open_condition(f->m, spvp_last(f->m, block));
    if (condition && !spvp_mark(f->m, f->scratch, condition)) return true;
  }
  return false;
}

// A block with one edge knows the condition that led there, and so do those that it dominates.
bool decide_repeated_conditions(flow* f) {
  spvp_module* m = f->m;
  if (!repeats_a_condition(f)) return false;
  const spvp_tree* dominators = spvp_get_dominators(m, f->function);
  uint32_t edits = spvp_edit_count(m);
  // This maps a condition to the last block that learnt it, and such a block to the outcome.
  spvp_map* known = f->scratch;
  spvp_clear(known);
  spvp_foreach (dominators->preorder, block) {
    entrances e = is_known_join(f, block) ? (entrances){0} : entrances_of(m, block, 1);
    spvp_inst learnt = e.edges == 1 ? open_condition(m, e.branch) : 0;
    if (learnt) {
      spvp_put(m, known, learnt, block);
      spvp_put(m, known, block, spvp_true_target(m, e.branch) == block);
    }
    spvp_inst condition = open_condition(m, spvp_last(m, block));
    spvp_block witness = spvp_get(known, condition);
    if (!witness || !spvp_tree_contains(dominators, witness, block)) continue;
    spvp_set_operand(m, spvp_last(m, block), SPVP_CONDITION,
                     spvp_bool(m, spvp_get(known, witness)));
  }
  return spvp_edit_count(m) != edits;
}
