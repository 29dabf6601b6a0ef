// The order of a function's contents: how blocks start and end, that definitions dominate their
// uses, and that phis match their predecessors.
#include "core/host/analysis/analysis.h"
#include "core/host/validate/rules.h"

typedef struct walk {
  validator* v;
  spvp_function function;
  spvp_block entry, block;
  // NULL when the function has one block, which goes nowhere.
  const spvp_cfg* cfg;
  const spvp_tree* dominators;
  spvp_inst* awaited;  // by row: the phi that still lacks an entry for the block
  uint32_t variables;
} walk;

static bool is_reachable(const walk* w, spvp_block block) {
  return !w->cfg || spvp_is_reachable(w->cfg, block);
}

// The block of an instruction or debug record; the function for a parameter.
static spvp_inst home_of(const spvp_module* m, spvp_inst inst) {
  spvp_inst parent = spvp_parent(m, inst);
  return spvp_is(m, inst, IR_DEBUG_RECORD) && spvp_opcode(m, parent) != SpvOpLabel
             ? spvp_parent(m, parent)
             : parent;
}

static inline bool dominates(const walk* w, spvp_inst value, spvp_block block) {
  spvp_inst home = home_of(w->v->m, value);
  return home == block || home == w->function || !w->dominators ||
         spvp_tree_contains(w->dominators, home, block) || !is_reachable(w, block);
}

// An operand that is local, and that the walk has not passed.
static bool check_unseen(const walk* w, spvp_inst inst, spvp_inst operand) {
  validator* v = w->v;
  const spvp_module* m = v->m;
  SpvOp opcode = spvp_opcode(m, inst);
  CHECK_FORM(v, inst, !spvp_is_removed(m, operand), "id", "%s has been removed",
             name_of(v, operand));
  spvp_function owner = spvp_function_of(m, operand);
  CHECK_FORM(v, inst, owner == w->function, "dominance", "%s belongs to another function, %s",
             name_of(v, operand), name_of(v, owner));
  CHECK_FORM(v, inst,
             spvp_opcode(m, operand) == SpvOpLabel || opcode == SpvOpPhi ||
                 opcode == SpvOpExtInstWithForwardRefsKHR,
             "dominance", "%s is used before it is defined", name_of(v, operand));
  return true;
}

static void check_distant(const walk* w, spvp_inst inst, spvp_inst operand) {
  validator* v = w->v;
  if (v->homes[operand] != w->function) {
    check_unseen(w, inst, operand);
  } else if (spvp_opcode(v->m, inst) != SpvOpPhi && !dominates(w, operand, w->block)) {
    invalid(v, inst, "dominance", "%s is defined in block %s, which does not dominate block %s",
            name_of(v, operand), name_of(v, home_of(v->m, operand)), name_of(v, w->block));
  }
}

static void check_operands(const walk* w, spvp_inst inst) {
  const spvp_node* nodes = w->v->m->nodes;
  const uint32_t* words = w->v->m->words;
  const uint8_t* kinds = w->v->ir->kinds;
  const uint32_t* homes = w->v->homes;
  for (uint32_t at = nodes[inst].operands, end = at + nodes[inst].operand_count; at < end; at++) {
    if (!operand_is_id(kinds[at])) continue;
    spvp_inst parent = nodes[words[at]].parent;
    bool is_global = parent - 1 < SPVP_LOCATIONS;
    // A label or parameter needs no dominance, and the entry block dominates all.
    bool is_near =
        parent == w->block || parent == w->entry ? homes[words[at]] : parent == w->function;
    if (!is_global && !is_near) check_distant(w, inst, words[at]);
  }
}

static bool check_phi_parents(const walk* w, spvp_inst phi) {
  validator* v = w->v;
  const spvp_module* m = v->m;
  spvp_span predecessors = spvp_predecessors(w->cfg, w->block);
  spvp_foreach (predecessors, from) w->awaited[spvp_row(&w->cfg->rows, from)] = phi;
  uint32_t count = spvp_operand_count(m, phi);
  for (uint32_t at = 0; at + 1 < count; at += 2) {
    spvp_inst value = spvp_operand(m, phi, at);
    spvp_block from = spvp_operand(m, phi, at + 1);
    spvp_inst* awaited = &w->awaited[spvp_row(&w->cfg->rows, from)];
    CHECK(v, phi, *awaited == phi, "phi", "%s is no predecessor of %s, or is listed twice",
          name_of(v, from), name_of(v, w->block));
    *awaited = 0;
    CHECK(v, phi,
          spvp_is_global(m, value) || dominates(w, value, from) || !is_reachable(w, w->block),
          "dominance", "%s does not dominate the end of block %s", name_of(v, value),
          name_of(v, from));
  }
  spvp_foreach (predecessors, from) {
    CHECK(v, phi, w->awaited[spvp_row(&w->cfg->rows, from)] != phi, "phi",
          "there is no value for the predecessor %s", name_of(v, from));
  }
  return true;
}

static bool check_merge_place(validator* v, spvp_inst merge) {
  SpvOp branch = spvp_opcode(v->m, spvp_next(v->m, merge));
  bool is_loop = spvp_opcode(v->m, merge) == SpvOpLoopMerge;
  return REQUIRE(
      v, merge, branch == SpvOpBranchConditional || branch == (is_loop ? SpvOpBranch : SpvOpSwitch),
      "block", "%s must come directly before OpBranchConditional or %s", opcode_name_of(v, merge),
      is_loop ? "OpBranch" : "OpSwitch");
}

// `is_leading` says that only phis or variables came before.
static inline bool check_position(walk* w, spvp_inst inst, bool is_entry, bool is_leading) {
  validator* v = w->v;
  switch (spvp_opcode(v->m, inst)) {
    case SpvOpPhi:
      CHECK(v, inst, is_leading && !is_entry, "block",
            "phis must come first in a block, and not in the entry block");
      return check_phi_parents(w, inst);
    case SpvOpVariable:
    case SpvOpUntypedVariableKHR:
      CHECK(v, inst, w->variables++ != v->options->max_local_variables, "limit",
            "a function has at most %u variables", v->options->max_local_variables);
      return REQUIRE(v, inst, is_leading && is_entry, "block",
                     "variables must come first in the entry block");
    case SpvOpSelectionMerge:
    case SpvOpLoopMerge:
      return check_merge_place(v, inst);
    default:
      CHECK_FORM(v, inst, !spvp_is(v->m, inst, SPVP_TERMINATOR) || !spvp_next(v->m, inst), "block",
                 "%s ends its block, but code follows it", opcode_name_of(v, inst));
      return true;
  }
}

static void check_block(walk* w, bool is_entry) {
  validator* v = w->v;
  const spvp_module* m = v->m;
  bool is_leading = true;
  for (spvp_inst inst = spvp_first(m, w->block); inst; inst = spvp_next(m, inst)) {
    for (spvp_inst record = spvp_first(m, inst); record; record = spvp_next(m, record)) {
      check_operands(w, record);
      v->homes[record] = w->function;
    }
    if (!v->passed[inst].uses_only_near) check_operands(w, inst);
    v->homes[inst] = w->function;
    check_position(w, inst, is_entry, is_leading);
    is_leading = is_leading && (spvp_opcode(m, inst) == SpvOpPhi || is_variable(m, inst));
  }
  if (!spvp_terminator(m, w->block)) {
    MALFORMED(v, w->block, "block", "the block does not end with a branch or other terminator");
  }
}

static void check_block_order(const walk* w, bool is_entry) {
  validator* v = w->v;
  spvp_span predecessors = spvp_predecessors(w->cfg, w->block);
  if (is_entry && predecessors.count) {
    MALFORMED(v, spvp_last(v->m, predecessors.items[0]), "block",
              "nothing may branch to the entry block %s", name_of(v, w->block));
  }
  spvp_block dominator = spvp_tree_parent(w->dominators, w->block);
  (void)REQUIRE(v, w->block, !dominator || v->homes[dominator], "dominance",
                "the block comes before %s, which dominates it", name_of(v, dominator));
}

void check_blocks(validator* v, spvp_function function) {
  const spvp_module* m = v->m;
  arena mark = v->scratch;
  spvp_block entry = spvp_entry_block(m, function);
  walk w = {.v = v, .function = function, .entry = entry};
  if (has_branches(m, function)) {
    w.cfg = analysis_cfg(v->ir, function);
    w.dominators = analysis_dominators(v->ir, function);
    w.awaited = ARENA_NEW(&v->scratch, spvp_inst, w.cfg->rows.count);
  }
  spvp_foreach_in (m, function, child) {
    v->homes[child] = function;
    if (spvp_opcode(m, child) != SpvOpLabel) {
      if (w.block) MALFORMED(v, child, "layout", "parameters must come before the blocks");
      continue;
    }
    w.block = child;
    if (w.cfg) check_block_order(&w, child == entry);
    check_block(&w, child == entry);
  }
  arena_rewind(&v->scratch, mark);
}
