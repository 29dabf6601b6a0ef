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

// What a phi takes along the only edge that can be followed, or 0. The back edge of a loop has not
// been decided yet.
static spvp_inst sole_incoming(const evaluator* e, spvp_inst phi) {
  spvp_block block = spvp_parent(e->m, phi);
  if (spvp_continue_target(e->m, block)) return 0;
  spvp_inst value = 0;
  spvp_foreach_incoming (e->m, phi, edge) {
    if (!e->known->may_follow(e->known->data, edge.from, block)) continue;
    if (value && value != edge.value) return 0;
    value = edge.value;
  }
  return value;
}

static bool evaluate(evaluator* e, spvp_inst value, numbers* n);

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
  if (opcode == SpvOpPhi) return evaluate(e, sole_incoming(e, value), n);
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
