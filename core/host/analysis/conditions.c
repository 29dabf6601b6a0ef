// Evaluates a condition backwards from its branch, as far as constants.
#include "core/host/analysis/conditions.h"

#include "core/host/analysis/arithmetic.h"

// How many instructions may be looked at to find the value of one condition.
enum { MOST_VISITS = 32 };

typedef struct evaluator {
  const known_values* known;
  const spvp_module* m;
  uint32_t visits;
} evaluator;

static bool start_number(const evaluator* e, spvp_type type, numbers* n) {
  SpvOp kind = spvp_opcode(e->m, type);
  // A second operand names an encoding other than IEEE 754's.
  n->is_float =
      kind == SpvOpTypeFloat && e->known->has_floats && spvp_operand_count(e->m, type) == 1;
  if (kind != SpvOpTypeBool && kind != SpvOpTypeInt && !n->is_float) return false;
  uint32_t width = kind == SpvOpTypeBool ? 1 : spvp_width(e->m, type);
  n->width = (uint8_t)width;
  n->rows = n->count = 1;
  return width <= 64;
}

static uint64_t default_bits(const spvp_module* m, spvp_inst constant, uint32_t width) {
  SpvOp opcode = spvp_opcode(m, constant);
  if (opcode != SpvOpSpecConstant) return opcode == SpvOpSpecConstantTrue;
  uint64_t high = width > 32 ? spvp_operand(m, constant, 1) : 0;
  return spvp_truncate(high << 32 | spvp_operand(m, constant, 0), width);
}

static bool read_constant(const known_values* known, spvp_inst value, numbers* n) {
  if (known->is_fixed && known->is_fixed[value]) {
    n->bits[0] = default_bits(known->code, value, n->width);
    return true;
  }
  spvp_inst constant = known->declared ? known->declared[value] : value;
  SpvOp opcode = spvp_opcode(known->declarations, constant);
  n->bits[0] = spvp_constant_bits(known->declarations, constant);
  return opcode == SpvOpConstant || opcode == SpvOpConstantTrue || opcode == SpvOpConstantFalse ||
         opcode == SpvOpConstantNull;
}

static bool evaluate(evaluator* e, spvp_inst value, numbers* n);

// An edge also tells the value of the condition that led along it, as in `x && FEATURE`.
// NOLINTNEXTLINE(misc-no-recursion): MOST_VISITS bounds the depth.
static bool evaluate_incoming(evaluator* e, spvp_incoming edge, spvp_block to, numbers* n) {
  const spvp_module* m = e->m;
  spvp_inst branch = spvp_last(m, edge.from);
  if (spvp_opcode(m, branch) != SpvOpBranchConditional ||
      spvp_operand(m, branch, 0) != edge.value || spvp_other_target(m, branch, to) == to)
    return evaluate(e, edge.value, n);
  n->bits[0] = spvp_operand(m, branch, 1) == to;
  return true;
}

// All edges that can be followed must agree. The back edge of a loop has not been decided yet.
// NOLINTNEXTLINE(misc-no-recursion): MOST_VISITS bounds the depth.
static bool evaluate_phi(evaluator* e, spvp_inst phi, numbers* n) {
  spvp_block block = spvp_parent(e->m, phi);
  if (spvp_continue_target(e->m, block)) return false;
  bool has_value = false;
  spvp_foreach_incoming (e->m, phi, edge) {
    if (!e->known->may_follow(e->known->data, edge.from, block)) continue;
    numbers incoming;
    if (!evaluate_incoming(e, edge, block, &incoming)) return false;
    if (has_value && incoming.bits[0] != n->bits[0]) return false;
    n->bits[0] = incoming.bits[0];
    has_value = true;
  }
  return has_value;
}

// One operand can decide a logical operation alone, as in `FEATURE && x`.
// NOLINTNEXTLINE(misc-no-recursion): MOST_VISITS bounds the depth.
static bool evaluate_logical(evaluator* e, spvp_inst inst, uint32_t first, bool deciding,
                             numbers* n) {
  bool are_both_known = true;
  for (uint32_t i = 0; i < 2; i++) {
    bool is_known = evaluate(e, spvp_operand(e->m, inst, first + i), n);
    if (is_known && n->bits[0] == deciding) return true;
    are_both_known &= is_known;
  }
  return are_both_known;
}

// Without its branch, `x && y` is `x ? y : x`, and `x || y` is `x ? x : y`.
// NOLINTNEXTLINE(misc-no-recursion): MOST_VISITS bounds the depth.
static bool evaluate_select(evaluator* e, spvp_inst inst, uint32_t first, numbers* n) {
  spvp_inst condition = spvp_operand(e->m, inst, first);
  spvp_inst if_true = spvp_operand(e->m, inst, first + 1);
  spvp_inst if_false = spvp_operand(e->m, inst, first + 2);
  if (evaluate(e, condition, n)) return evaluate(e, n->bits[0] ? if_true : if_false, n);
  if (if_false == condition) return evaluate(e, if_true, n) && !n->bits[0];
  return if_true == condition && evaluate(e, if_false, n) && n->bits[0];
}

// NOLINTNEXTLINE(misc-no-recursion): MOST_VISITS bounds the depth.
static bool evaluate(evaluator* e, spvp_inst value, numbers* n) {
  const spvp_module* m = e->m;
  if (++e->visits > MOST_VISITS || !start_number(e, spvp_type_of(m, value), n)) return false;
  SpvOp opcode = spvp_opcode(m, value);
  uint32_t first = 0;
  if (opcode == SpvOpSpecConstantOp && e->known->is_fixed) {
    opcode = spvp_operand(m, value, first++);
  } else if (spvp_is_global(m, value)) {
    return read_constant(e->known, value, n);
  }
  if (opcode == SpvOpPhi) return evaluate_phi(e, value, n);
  if (opcode == SpvOpSelect) return evaluate_select(e, value, first, n);
  if (opcode == SpvOpLogicalAnd || opcode == SpvOpLogicalOr)
    return evaluate_logical(e, value, first, opcode == SpvOpLogicalOr, n);
  uint32_t count = spvp_operand_count(m, value) - first;
  if (spvp_is(m, value, SPVP_READS | SPVP_EFFECTS | SPVP_CONVERGENT | SPVP_DECORATED) || !count ||
      count > ARITHMETIC_MAX_OPERANDS)
    return false;
  numbers operands[ARITHMETIC_MAX_OPERANDS];
  for (uint32_t i = 0; i < count; i++) {
    if (!spvp_is_reference(m, value, first + i) ||
        !evaluate(e, spvp_operand(m, value, first + i), &operands[i]))
      return false;
  }
  return !arithmetic_apply(opcode, operands, count, n, 1);
}

spvp_block known_successor(const known_values* known, spvp_block block) {
  evaluator e = {known, known->code, 0};
  spvp_inst branch = spvp_last(e.m, block);
  spvp_inst selector = spvp_branch_selector(e.m, branch);
  numbers n;
  return selector && evaluate(&e, selector, &n) ? spvp_branch_target(e.m, branch, n.bits[0]) : 0;
}
