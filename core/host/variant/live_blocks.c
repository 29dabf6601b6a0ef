// Follows a function's edges once, forwards, and leaves out those that a constant rules out. It
// decides only what it can see without iterating. Passes find the rest in the smaller module.
#include "core/host/variant/live_blocks.h"

#include "core/host/analysis/arithmetic.h"

// How many instructions may be looked at to find the value of one condition.
enum { MOST_VISITS = 32 };

typedef struct planner {
  const variant_source* source;
  const spvp_module* m;
  block_plan* plans;
  uint32_t visits;
} planner;

static block_plan* plan_of(const planner* p, spvp_block block) {
  return &p->plans[ir_row(p->source->code, block)];
}

// Floats are left to the passes, which know the rules for them.
static bool start_number(const spvp_module* m, spvp_type type, numbers* n) {
  bool is_bool = spvp_opcode(m, type) == SpvOpTypeBool;
  if (!is_bool && (spvp_opcode(m, type) != SpvOpTypeInt || spvp_width(m, type) > 64)) return false;
  n->width = is_bool ? 1 : (uint8_t)spvp_width(m, type);
  n->rows = n->count = 1;
  n->is_float = false;
  return true;
}

static bool read_constant(const planner* p, spvp_inst value, numbers* n) {
  const spvp_module* declarations = &p->source->declarations->view;
  spvp_inst constant = declaration_of(p->source, value);
  SpvOp opcode = spvp_opcode(declarations, constant);
  n->bits[0] = spvp_constant_bits(declarations, constant);
  return opcode == SpvOpConstant || opcode == SpvOpConstantTrue || opcode == SpvOpConstantFalse ||
         opcode == SpvOpConstantNull;
}

// What a phi takes along the only edge that can be followed, or 0. The back edge of a loop has not
// been decided yet.
static spvp_inst sole_incoming(const planner* p, spvp_inst phi) {
  spvp_block block = spvp_parent(p->m, phi);
  if (spvp_continue_target(p->m, block)) return 0;
  spvp_inst value = 0;
  spvp_foreach_incoming (p->m, phi, edge) {
    const block_plan* from = plan_of(p, edge.from);
    if (!can_run(from) || (from->taken && from->taken != block)) continue;
    if (value && value != edge.value) return 0;
    value = edge.value;
  }
  return value;
}

static bool evaluate(planner* p, spvp_inst value, numbers* n);

// One operand can decide a logical operation alone, as in `FEATURE && x`.
// NOLINTNEXTLINE(misc-no-recursion): MOST_VISITS bounds the depth.
static bool evaluate_logical(planner* p, spvp_inst inst, bool deciding, numbers* n) {
  bool are_both_known = true;
  for (uint32_t i = 0; i < 2; i++) {
    bool is_known = evaluate(p, spvp_operand(p->m, inst, i), n);
    if (is_known && n->bits[0] == deciding) return true;
    are_both_known &= is_known;
  }
  return are_both_known;
}

// NOLINTNEXTLINE(misc-no-recursion): MOST_VISITS bounds the depth.
static bool evaluate(planner* p, spvp_inst value, numbers* n) {
  const spvp_module* m = p->m;
  if (++p->visits > MOST_VISITS || !start_number(m, spvp_type_of(m, value), n)) return false;
  if (!is_code(m, value)) return read_constant(p, value, n);
  SpvOp opcode = spvp_opcode(m, value);
  if (opcode == SpvOpPhi) return evaluate(p, sole_incoming(p, value), n);
  if (opcode == SpvOpLogicalAnd || opcode == SpvOpLogicalOr)
    return evaluate_logical(p, value, opcode == SpvOpLogicalOr, n);
  uint32_t count = spvp_operand_count(m, value);
  if (spvp_is(m, value, SPVP_READS | SPVP_EFFECTS | SPVP_CONVERGENT | SPVP_DECORATED) || !count ||
      count > ARITHMETIC_MAX_OPERANDS)
    return false;
  numbers operands[ARITHMETIC_MAX_OPERANDS];
  for (uint32_t i = 0; i < count; i++) {
    if (!spvp_is_reference(m, value, i) || !evaluate(p, spvp_operand(m, value, i), &operands[i]))
      return false;
  }
  return !arithmetic_apply(opcode, operands, count, n, 1);
}

static spvp_block taken_successor(planner* p, spvp_block block) {
  spvp_inst branch = spvp_last(p->m, block);
  spvp_inst selector = spvp_branch_selector(p->m, branch);
  numbers n;
  p->visits = 0;
  return selector && evaluate(p, selector, &n) ? spvp_branch_target(p->m, branch, n.bits[0]) : 0;
}

// Joining drops the header's last two instructions, and the phis of the merge block. That must lose
// no debug record and no NonUniform, and a loop's blocks keep their labels.
static bool may_join(const planner* p, spvp_block header, spvp_block merge) {
  const spvp_module* m = p->m;
  if (!spvp_is_selection_header(m, header) || merge != spvp_merge_block(m, header) ||
      spvp_continue_target(m, merge) || plan_of(p, merge)->continued ||
      spvp_first(m, spvp_merge_inst(m, header)) || spvp_first(m, spvp_last(m, header)))
    return false;
  spvp_foreach_phi (m, merge, phi) {
    if (spvp_first(m, phi) || spvp_is(m, phi, SPVP_NON_UNIFORM | SPVP_ASSERTS)) return false;
  }
  return true;
}

static void raise_fate(const planner* p, spvp_block block, block_fate fate) {
  block_plan* plan = plan_of(p, block);
  if (plan->fate < fate) plan->fate = fate;
}

static void follow_edges(planner* p, spvp_block block, bool is_continuing) {
  const spvp_module* m = p->m;
  block_plan* plan = plan_of(p, block);
  // Every path through a continue construct has to reach the back edge, and a stub would not.
  plan->taken = is_continuing ? 0 : taken_successor(p, block);
  if (plan->taken && may_join(p, block, plan->taken)) {
    plan->skips_its_construct = true;
    raise_fate(p, plan->taken, BLOCK_JOINED);
    return;
  }
  spvp_foreach_successor (m, block, to) {
    raise_fate(p, to, !plan->taken || to == plan->taken ? BLOCK_LIVE : BLOCK_STUB);
  }
  spvp_block merge = spvp_merge_block(m, block), target = spvp_continue_target(m, block);
  if (merge) raise_fate(p, merge, BLOCK_STUB);
  if (!target) return;
  raise_fate(p, target, BLOCK_STUB);
  plan_of(p, target)->continued = block;
}

block_plan* plan_blocks(heap* h, const variant_source* source, const function_order* function) {
  const spvp_rows* rows = &function->constructs->nesting.rows;
  planner p = {source, &source->code->view, heap_zeroed(h, rows->count, sizeof *p.plans), 0};
  p.plans[function->rows.items[0]].fate = BLOCK_LIVE;
  spvp_foreach (function->rows, row) {
    if (can_run(&p.plans[row]))
      follow_edges(&p, rows->blocks[row], function->constructs->of[row].continuing != 0);
  }
  return p.plans;
}
