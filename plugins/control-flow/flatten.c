// If-conversion: where both arms of a branch are short and harmless, runs both and selects.
#include "plugins/control-flow/flow.h"

enum {
  COSTLY = 4,          // a matrix product or a library function, in plain instructions
  FLATTEN_FACTOR = 8,  // how much more an arm may cost when the source asks for flattening
  MOST_LANES = 16,
};

// A chain of blocks with no other way in.
typedef struct arm {
  spvp_block first;
  spvp_block end;  // the join's predecessor, which for an empty arm is the branch's own block
  spvp_block join;
} arm;

static uint32_t cost_of(const spvp_module* m, spvp_inst inst) {
  switch (spvp_opcode(m, inst)) {
    case SpvOpAccessChain:
    case SpvOpCompositeExtract:
    case SpvOpCompositeConstruct:
    case SpvOpVectorShuffle:
    case SpvOpBitcast:
      return 0;
    case SpvOpExtInst:
    case SpvOpVectorTimesMatrix:
    case SpvOpMatrixTimesVector:
    case SpvOpMatrixTimesMatrix:
      return COSTLY;
    default:
      return 1;
  }
}

// Follows one side of a branch as far as it can run unconditionally within `allowance`.
static arm follow_arm(const flow* f, spvp_block block, uint32_t side, uint32_t* allowance) {
  const spvp_module* m = f->m;
  spvp_block first = spvp_operand(m, spvp_last(m, block), side);
  arm found = {first, block, first};
  while (sole_successor(m, found.join) && !is_known_join(f, found.join) &&
         sole_entrance(m, found.join)) {
    for (spvp_inst inst = spvp_first(m, found.join); spvp_next(m, inst);
         inst = spvp_next(m, inst)) {
      if (!spvp_may_speculate(m, inst) || cost_of(m, inst) > *allowance) return found;
      *allowance -= cost_of(m, inst);
    }
    found.end = found.join;
    found.join = sole_successor(m, found.end);
  }
  return found;
}

static bool may_select(const spvp_module* m, spvp_type type) {
  if (spvp_is_bool(m, type) || spvp_width(m, type)) return spvp_lanes(m, type) <= MOST_LANES;
  return m->version >= 0x00010400 && spvp_opcode(m, type) == SpvOpTypeMatrix;
}

typedef struct selector {
  spvp_module* m;
  spvp_inst condition;
  spvp_inst splats[MOST_LANES + 1];
} selector;

// Before SPIR-V 1.4, a vector is selected by a vector.
static spvp_inst condition_for(selector* s, spvp_inst select) {
  spvp_module* m = s->m;
  uint32_t lanes = spvp_lanes(m, spvp_type_of(m, select));
  if (lanes == 1 || m->version >= 0x00010400) return s->condition;
  if (!s->splats[lanes]) {
    uint32_t words[MOST_LANES];
    for (uint32_t i = 0; i < lanes; i++) words[i] = s->condition;
    s->splats[lanes] = spvp_emit_span(m, spvp_before(m, select), SpvOpCompositeConstruct,
                                      spvp_vector_type(m, spvp_type_of(m, s->condition), lanes),
                                      spvp_span_of(words, lanes));
  }
  return s->splats[lanes];
}

// Whether a value is the boolean `outcome` whenever the condition is.
static bool echoes(const selector* s, spvp_inst value, bool outcome) {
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
  } else if (echoes(s, yes, true) && echoes(s, no, false)) {
    spvp_forward(m, inst, s->condition);
  } else if (echoes(s, yes, true) && !spvp_may_be_poison(m, no)) {
    spvp_rewrite(m, inst, SpvOpLogicalOr, type, s->condition, no);
  } else if (echoes(s, no, false) && !spvp_may_be_poison(m, yes)) {
    spvp_rewrite(m, inst, SpvOpLogicalAnd, type, s->condition, yes);
  } else {
    spvp_rewrite(m, inst, SpvOpSelect, type, condition_for(s, inst), yes, no);
  }
}

// Where the join has other edges, the phi stays and takes the choice from `block`.
static spvp_inst add_choice(spvp_module* m, spvp_inst phi, spvp_block block, spvp_block from) {
  spvp_inst choice = spvp_emit(m, spvp_at_exit(m, block), SpvOpUndef, spvp_type_of(m, phi));
  if (spvp_is(m, phi, SPVP_NON_UNIFORM)) spvp_decorate(m, choice, SpvDecorationNonUniform);
  for (uint32_t at = 0; at < spvp_operand_count(m, phi); at += 2) {
    if (spvp_operand(m, phi, at + 1) != from) continue;
    spvp_set_operand(m, phi, at, choice);
    spvp_set_operand(m, phi, at + 1, block);
  }
  return choice;
}

static void hoist_arm(spvp_module* m, spvp_block block, arm a) {
  for (spvp_block from = a.first; from != a.join && !m->failed;) {
    spvp_block next = sole_successor(m, from);
    spvp_foreach_in (m, from, inst) {
      if (spvp_next(m, inst)) spvp_move(m, inst, spvp_at_exit(m, block));
    }
    spvp_remove(m, from);
    from = next;
  }
}

static void flatten(flow* f, spvp_block block, arm yes, arm no) {
  spvp_module* m = f->m;
  bool has_other_edges = entrances_of(m, yes.join, 2).edges > 2;
  selector s = {m, spvp_operand(m, spvp_last(m, block), 0), {0}};
  hoist_arm(m, block, yes);
  hoist_arm(m, block, no);
  spvp_foreach_phi (m, yes.join, phi) {
    spvp_inst if_true = spvp_phi_value(m, phi, yes.end);
    spvp_inst if_false = spvp_phi_value(m, phi, no.end);
    spvp_inst choice = phi;
    if (has_other_edges) {
      choice = add_choice(m, phi, block, no.end == block ? block : yes.end);
      f->stale_phis = true;
    } else {
      spvp_move(m, phi, spvp_at_exit(m, block));
    }
    make_choice(&s, choice, if_true, if_false);
  }
  spvp_inst merge = spvp_merge_inst(m, block);
  if (spvp_opcode(m, merge) == SpvOpSelectionMerge) spvp_remove(m, merge);
  spvp_rewrite(m, spvp_last(m, block), SpvOpBranch, 0, yes.join);
  f->changed = true;
}

void flatten_branch(flow* f, spvp_block block) {
  const spvp_module* m = f->m;
  if (spvp_opcode(m, spvp_last(m, block)) != SpvOpBranchConditional) return;
  spvp_inst merge = spvp_merge_inst(m, block);
  bool is_selection = spvp_opcode(m, merge) == SpvOpSelectionMerge;
  uint32_t control = is_selection ? spvp_operand(m, merge, 1) : 0;
  uint32_t allowance = f->max_speculated;
  if (control & SpvSelectionControlDontFlattenMask) return;
  if (control & SpvSelectionControlFlattenMask) allowance *= FLATTEN_FACTOR;
  arm yes = follow_arm(f, block, 1, &allowance);
  arm no = follow_arm(f, block, 2, &allowance);
  if (yes.join != no.join || yes.end == no.end) return;
  if (is_selection && yes.join != spvp_operand(m, merge, 0)) return;
  spvp_foreach_phi (m, yes.join, phi) {
    if (!may_select(m, spvp_type_of(m, phi))) return;
  }
  flatten(f, block, yes, no);
}
