// Folds branches that can only go one way, and gives the others their plainest form.
#include "plugins/control-flow/flow.h"

static spvp_block only_target(const spvp_module* m, spvp_inst branch) {
  spvp_inst selector = spvp_operand(m, branch, 0);
  if (spvp_is_scalar_constant(m, selector)) {
    return spvp_branch_target(m, branch, spvp_constant_bits(m, selector));
  }
  spvp_block target = spvp_operand(m, branch, 1);
  spvp_foreach_reference (m, branch, i) {
    if (i && spvp_operand(m, branch, i) != target) return 0;
  }
  return target;
}

// A structured loop has to keep its back edge.
static bool would_lose_back_edge(flow* f, spvp_inst branch, spvp_block target) {
  const spvp_module* m = f->m;
  if (!f->is_structured || spvp_opcode(m, branch) != SpvOpBranchConditional) return false;
  spvp_block other = other_target(m, branch, target);
  return other != target && spvp_continue_target(m, other) &&
         place_of(f, spvp_parent(m, branch))->continuing == other;
}

void fold_branch(flow* f, spvp_block block) {
  spvp_module* m = f->m;
  spvp_inst branch = spvp_last(m, block);
  SpvOp opcode = spvp_opcode(m, branch);
  if (opcode != SpvOpBranchConditional && opcode != SpvOpSwitch) return;
  spvp_block target = only_target(m, branch);
  if (!target || would_lose_back_edge(f, branch, target)) return;
  spvp_inst merge = spvp_merge_inst(m, block);
  bool is_selection = spvp_opcode(m, merge) == SpvOpSelectionMerge;
  if (!is_selection || !f->is_structured || target == spvp_operand(m, merge, 0) ||
      arms_end_plainly(f, block)) {
    if (is_selection) spvp_remove(m, merge);
    spvp_rewrite(m, branch, SpvOpBranch, 0, target);
  } else if (opcode == SpvOpSwitch && spvp_operand_count(m, branch) > 2) {
    // Something breaks out of it, so the construct stays.
    spvp_rewrite(m, branch, SpvOpSwitch, 0, spvp_operand(m, branch, 0), target);
  } else {
    return;
  }
  f->changed = f->lost_edges = true;
}

// `f->scratch` marks the blocks that the sweep has cut off, and holds the block under each
// terminator that can still lead to it.
static void settle_phi(flow* f, spvp_inst phi) {
  spvp_module* m = f->m;
  spvp_inst only = 0;
  for (uint32_t at = 0; at < spvp_operand_count(m, phi); at += 2) {
    spvp_inst branch = spvp_last(m, spvp_operand(m, phi, at + 1));
    if (spvp_get(f->scratch, branch) != spvp_parent(m, phi)) continue;
    if (only && only != spvp_operand(m, phi, at)) return;
    only = spvp_operand(m, phi, at);
  }
  if (spvp_is(m, only, SPVP_CONSTANT)) spvp_replace(m, phi, only);
}

// Without this, a chain of branches that each decide the next would take a round apiece.
void follow_lost_edges(flow* f, spvp_block block) {
  spvp_module* m = f->m;
  bool is_reached = false;
  spvp_foreach_use (m, block, use) {
    spvp_inst user = spvp_user(m, use);
    if (!spvp_is(m, user, SPVP_TERMINATOR) || spvp_get(f->scratch, spvp_parent(m, user))) continue;
    spvp_put(m, f->scratch, user, block);
    is_reached = true;
  }
  if (!is_reached) spvp_mark(m, f->scratch, block);
  spvp_foreach_phi (m, block, phi) settle_phi(f, phi);
}

static void drop_negation(flow* f, spvp_inst branch) {
  spvp_module* m = f->m;
  spvp_inst negation = spvp_operand(m, branch, 0);
  if (spvp_opcode(m, negation) != SpvOpLogicalNot || spvp_is_global(m, negation)) return;
  if (!spvp_only_user(m, negation)) return;
  uint32_t words[] = {spvp_operand(m, negation, 0), spvp_operand(m, branch, 2),
                      spvp_operand(m, branch, 1), spvp_operand(m, branch, 4),
                      spvp_operand(m, branch, 3)};
  spvp_span swapped = spvp_span_of(words, spvp_operand_count(m, branch) > 3 ? 5 : 3);
  spvp_rewrite_span(m, branch, SpvOpBranchConditional, 0, swapped);
  spvp_remove(m, negation);
  f->changed = true;
}

static void drop_default_cases(flow* f, spvp_inst branch) {
  spvp_module* m = f->m;
  f->words.count = 0;
  uint32_t kept = 0;
  for (uint32_t i = 0; i < spvp_operand_count(m, branch); i++) {
    spvp_push(m, &f->words, spvp_operand(m, branch, i));
    if (!spvp_is_reference(m, branch, i)) continue;
    if (i < 2 || spvp_operand(m, branch, i) != spvp_operand(m, branch, 1)) kept = f->words.count;
    f->words.count = kept;
  }
  if (kept == spvp_operand_count(m, branch)) return;
  spvp_rewrite_span(m, branch, SpvOpSwitch, 0, spvp_list_span(&f->words));
  f->changed = true;
}

void tidy_branch(flow* f, spvp_block block) {
  spvp_inst branch = spvp_last(f->m, block);
  if (spvp_opcode(f->m, branch) == SpvOpBranchConditional) drop_negation(f, branch);
  if (spvp_opcode(f->m, branch) == SpvOpSwitch) drop_default_cases(f, branch);
}

// What a branch tests, unless that is constant or it is no conditional branch.
static spvp_inst open_condition(const spvp_module* m, spvp_inst branch) {
  if (spvp_opcode(m, branch) != SpvOpBranchConditional) return 0;
  return spvp_is(m, spvp_operand(m, branch, 0), SPVP_CONSTANT) ? 0 : spvp_operand(m, branch, 0);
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
void decide_repeated_conditions(flow* f) {
  spvp_module* m = f->m;
  const spvp_tree* dominators = repeats_a_condition(f) ? spvp_get_dominators(m, f->function) : NULL;
  if (!dominators) return;
  // By condition, the last block that learnt it; by such a block, whether it is true.
  spvp_map* known = f->scratch;
  spvp_clear(known);
  spvp_foreach (dominators->preorder, block) {
    entrances e = is_known_join(f, block) ? (entrances){0} : entrances_of(m, block, 1);
    spvp_inst learnt = e.edges == 1 ? open_condition(m, e.branch) : 0;
    if (learnt) {
      spvp_put(m, known, learnt, block);
      spvp_put(m, known, block, spvp_operand(m, e.branch, 1) == block);
    }
    spvp_inst condition = open_condition(m, spvp_last(m, block));
    spvp_block witness = spvp_get(known, condition);
    if (!witness || !spvp_tree_contains(dominators, witness, block)) continue;
    spvp_set_operand(m, spvp_last(m, block), 0, spvp_bool(m, spvp_get(known, witness)));
    f->changed = true;
  }
}
