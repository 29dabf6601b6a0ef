// Algebraic identities, as tables: a special constant, equal operands, and one operation inside
// another.
#include "plugins/simplify/simplifier.h"

// What a rule gives, besides a unary opcode to apply to the operand that is not constant.
enum { OTHER = 0x20000, ALL_CLEAR, ALL_SET };
enum { LEFT = 1, RIGHT = 2, EITHER = LEFT | RIGHT };

typedef struct identity {
  uint32_t opcode;
  uint16_t sides, constant;  // where the constant stands and what it is; 0, 0 for equal operands
  uint32_t outcome, liberties;
} identity;

// Nothing is below itself or the least number, or above the greatest.
// clang-format off
#define ORDER(strict, opposite, upper_side, lower_side, least, greatest) \
  {strict, 0, 0, ALL_CLEAR, 0},                                          \
  {strict, upper_side, least, ALL_CLEAR, 0},                             \
  {strict, lower_side, greatest, ALL_CLEAR, 0},                          \
  {opposite, 0, 0, ALL_SET, 0},                                          \
  {opposite, upper_side, least, ALL_SET, 0},                             \
  {opposite, lower_side, greatest, ALL_SET, 0}
// clang-format on

// Evaluation has the cases in which a constant is the result, as in x * 0.
static const identity IDENTITIES[] = {
    {SpvOpIAdd, EITHER, ZERO, OTHER, 0},
    {SpvOpISub, RIGHT, ZERO, OTHER, 0},
    {SpvOpISub, LEFT, ZERO, SpvOpSNegate, 0},
    {SpvOpISub, 0, 0, ALL_CLEAR, 0},
    {SpvOpIMul, EITHER, ZERO, ALL_CLEAR, 0},
    {SpvOpIMul, EITHER, ONE, OTHER, 0},
    {SpvOpIMul, EITHER, MINUS_ONE, SpvOpSNegate, 0},
    {SpvOpUDiv, RIGHT, ONE, OTHER, 0},
    {SpvOpSDiv, RIGHT, ONE, OTHER, 0},
    {SpvOpSDiv, RIGHT, MINUS_ONE, SpvOpSNegate, 0},
    {SpvOpUMod, RIGHT, ONE, ALL_CLEAR, 0},
    {SpvOpSMod, RIGHT, ONE, ALL_CLEAR, 0},
    {SpvOpSRem, RIGHT, ONE, ALL_CLEAR, 0},
    {SpvOpUDiv, LEFT, ZERO, ALL_CLEAR, 0},
    {SpvOpSDiv, LEFT, ZERO, ALL_CLEAR, 0},
    {SpvOpUMod, LEFT, ZERO, ALL_CLEAR, 0},
    {SpvOpSMod, LEFT, ZERO, ALL_CLEAR, 0},
    {SpvOpSRem, LEFT, ZERO, ALL_CLEAR, 0},

    {SpvOpBitwiseAnd, EITHER, ZERO, ALL_CLEAR, 0},
    {SpvOpBitwiseAnd, EITHER, MINUS_ONE, OTHER, 0},
    {SpvOpBitwiseAnd, 0, 0, OTHER, 0},
    {SpvOpBitwiseOr, EITHER, ZERO, OTHER, 0},
    {SpvOpBitwiseOr, 0, 0, OTHER, 0},
    {SpvOpBitwiseXor, EITHER, ZERO, OTHER, 0},
    {SpvOpBitwiseXor, EITHER, MINUS_ONE, SpvOpNot, 0},
    {SpvOpBitwiseXor, 0, 0, ALL_CLEAR, 0},
    {SpvOpShiftLeftLogical, RIGHT, ZERO, OTHER, 0},
    {SpvOpShiftLeftLogical, LEFT, ZERO, ALL_CLEAR, 0},
    {SpvOpShiftRightLogical, RIGHT, ZERO, OTHER, 0},
    {SpvOpShiftRightLogical, LEFT, ZERO, ALL_CLEAR, 0},
    {SpvOpShiftRightArithmetic, RIGHT, ZERO, OTHER, 0},
    {SpvOpShiftRightArithmetic, LEFT, ZERO, ALL_CLEAR, 0},

    {SpvOpLogicalAnd, EITHER, ONE, OTHER, 0},
    {SpvOpLogicalAnd, 0, 0, OTHER, 0},
    {SpvOpLogicalOr, EITHER, ZERO, OTHER, 0},
    {SpvOpLogicalOr, 0, 0, OTHER, 0},
    {SpvOpLogicalEqual, EITHER, ONE, OTHER, 0},
    {SpvOpLogicalEqual, EITHER, ZERO, SpvOpLogicalNot, 0},
    {SpvOpLogicalEqual, 0, 0, ALL_SET, 0},
    {SpvOpLogicalNotEqual, EITHER, ZERO, OTHER, 0},
    {SpvOpLogicalNotEqual, EITHER, ONE, SpvOpLogicalNot, 0},
    {SpvOpLogicalNotEqual, 0, 0, ALL_CLEAR, 0},

    // Floats are not here: x != x is how shaders test for NaN, whatever the rules allow.
    {SpvOpIEqual, 0, 0, ALL_SET, 0},
    {SpvOpINotEqual, 0, 0, ALL_CLEAR, 0},
    ORDER(SpvOpSLessThan, SpvOpSGreaterThanEqual, RIGHT, LEFT, LEAST, GREATEST),
    ORDER(SpvOpSGreaterThan, SpvOpSLessThanEqual, LEFT, RIGHT, LEAST, GREATEST),
    ORDER(SpvOpULessThan, SpvOpUGreaterThanEqual, RIGHT, LEFT, ZERO, MINUS_ONE),
    ORDER(SpvOpUGreaterThan, SpvOpULessThanEqual, LEFT, RIGHT, ZERO, MINUS_ONE),

    {SpvOpFAdd, EITHER, EITHER_ZERO, OTHER, ANY_ZERO},
    {SpvOpFSub, RIGHT, EITHER_ZERO, OTHER, ANY_ZERO},
    {SpvOpFSub, LEFT, EITHER_ZERO, SpvOpFNegate, ANY_ZERO},
    {SpvOpFSub, 0, 0, ALL_CLEAR, FINITE | ANY_ZERO},
    {SpvOpFMul, EITHER, ONE, OTHER, NO_NAN},
    {SpvOpFMul, EITHER, MINUS_ONE, SpvOpFNegate, NO_NAN},
    {SpvOpFMul, EITHER, EITHER_ZERO, ALL_CLEAR, FINITE | ANY_ZERO},
    {SpvOpFDiv, RIGHT, ONE, OTHER, NO_NAN},
    {SpvOpFDiv, RIGHT, MINUS_ONE, SpvOpFNegate, NO_NAN},
    {SpvOpFDiv, LEFT, EITHER_ZERO, ALL_CLEAR, FINITE | ANY_ZERO},
    {SpvOpVectorTimesScalar, RIGHT, ONE, OTHER, NO_NAN},
    {SpvOpVectorTimesScalar, RIGHT, MINUS_ONE, SpvOpFNegate, NO_NAN},
    {SpvOpVectorTimesScalar, EITHER, EITHER_ZERO, ALL_CLEAR, FINITE | ANY_ZERO},
    {SpvOpMatrixTimesScalar, RIGHT, ONE, OTHER, NO_NAN},
};

static bool give(simplifier* s, uint32_t outcome, spvp_inst other) {
  if (outcome == OTHER) return become(s, other);
  if (outcome < OTHER) return rewrite(s, outcome, other);
  bool is_number = spvp_is_bool(s->m, s->type) || spvp_width(s->m, s->type) - 1 < 64;
  return is_number && become(s, splat_constant(s->m, s->type, outcome == ALL_SET));
}

bool simplify_identity(simplifier* s) {
  spvp_inst a = spvp_operand(s->m, s->inst, 0);
  spvp_inst b = spvp_operand(s->m, s->inst, 1);
  uint32_t left = is_constant(s->m, a) ? classify(s->m, a) : 0;
  uint32_t right = is_constant(s->m, b) ? classify(s->m, b) : 0;
  if (!left && !right && a != b) return false;
  for (const identity* rule = IDENTITIES; rule < IDENTITIES + COUNT_OF(IDENTITIES); rule++) {
    if (rule->opcode != s->operation) continue;
    bool keeps_a = rule->sides ? rule->sides & RIGHT && rule->constant & right : a == b;
    bool keeps_b = rule->sides & LEFT && rule->constant & left;
    if ((keeps_a || keeps_b) && allows(s, s->inst, rule->liberties)) {
      return give(s, rule->outcome, keeps_a ? a : b);
    }
  }
  return false;
}

// In outer(inner(A, B), C), or with the outer operands swapped.
enum { NONE, A, B, C, INNER };

typedef struct nesting {
  uint16_t outer, sides, inner;
  uint16_t equal;                  // which of A and B must be C
  uint16_t result, first, second;  // OpNop for `first` itself
  uint32_t liberties;
} nesting;

// clang-format off
#define ADDITIVE(add, subtract, negate)                          \
  {subtract, LEFT, add, B, SpvOpNop, A, NONE, REGROUP | FINITE},      \
  {subtract, LEFT, add, A, SpvOpNop, B, NONE, REGROUP | FINITE},      \
  {subtract, RIGHT, add, A, negate, B, NONE, REGROUP | FINITE},       \
  {subtract, RIGHT, add, B, negate, A, NONE, REGROUP | FINITE},       \
  {subtract, LEFT, subtract, A, negate, B, NONE, REGROUP | FINITE},   \
  {subtract, RIGHT, subtract, A, SpvOpNop, B, NONE, REGROUP | FINITE},\
  {add, EITHER, subtract, B, SpvOpNop, A, NONE, REGROUP | FINITE},    \
  {add, EITHER, negate, NONE, subtract, C, A, NO_NAN},           \
  {subtract, RIGHT, negate, NONE, add, C, A, NO_NAN},            \
  {negate, LEFT, negate, NONE, SpvOpNop, A, NONE, NO_NAN},       \
  {negate, LEFT, subtract, NONE, subtract, B, A, ANY_ZERO}

#define LATTICE(meet, join)                           \
  {meet, EITHER, meet, A, SpvOpNop, INNER, NONE, 0},  \
  {meet, EITHER, meet, B, SpvOpNop, INNER, NONE, 0},  \
  {meet, EITHER, join, A, SpvOpNop, C, NONE, 0},      \
  {meet, EITHER, join, B, SpvOpNop, C, NONE, 0}
// clang-format on

static const nesting NESTINGS[] = {
    ADDITIVE(SpvOpFAdd, SpvOpFSub, SpvOpFNegate),
    ADDITIVE(SpvOpIAdd, SpvOpISub, SpvOpSNegate),
    LATTICE(SpvOpBitwiseAnd, SpvOpBitwiseOr),
    LATTICE(SpvOpBitwiseOr, SpvOpBitwiseAnd),
    LATTICE(SpvOpLogicalAnd, SpvOpLogicalOr),
    LATTICE(SpvOpLogicalOr, SpvOpLogicalAnd),
    {SpvOpBitwiseXor, EITHER, SpvOpBitwiseXor, A, SpvOpNop, B, NONE, 0},
    {SpvOpBitwiseXor, EITHER, SpvOpBitwiseXor, B, SpvOpNop, A, NONE, 0},
    {SpvOpNot, LEFT, SpvOpNot, NONE, SpvOpNop, A, NONE, 0},
    {SpvOpFDiv, LEFT, SpvOpFMul, A, SpvOpNop, B, NONE, RECIPROCAL | FINITE},
    {SpvOpFDiv, LEFT, SpvOpFMul, B, SpvOpNop, A, NONE, RECIPROCAL | FINITE},
    {SpvOpFMul, EITHER, SpvOpFDiv, B, SpvOpNop, A, NONE, RECIPROCAL | FINITE},
};

static bool apply_nesting(simplifier* s, uint32_t side, spvp_inst inner, spvp_inst other) {
  const spvp_module* m = s->m;
  SpvOp opcode = spvp_opcode(m, inner);
  spvp_inst values[] = {0, spvp_operand(m, inner, 0), spvp_operand(m, inner, 1), other, inner};
  bool is_unary = !other || !values[B];
  if (!is_unary && values[A] != other && values[B] != other) return false;
  // Constants are left to simplify_regrouping, which knows when they are too large to cancel.
  bool may_cancel = !is_constant(m, other) || !spvp_is_float(m, s->type);
  for (const nesting* rule = NESTINGS; rule < NESTINGS + COUNT_OF(NESTINGS); rule++) {
    if (rule->outer != s->operation || rule->inner != opcode || !(rule->sides & side)) continue;
    if (rule->equal && (values[rule->equal] != other || !may_cancel)) continue;
    if (!merges(s, inner, opcode, rule->liberties)) continue;
    if (rule->result == SpvOpNop) return become(s, values[rule->first]);
    uint32_t arguments[] = {values[rule->first], values[rule->second]};
    return rewrite_span(s, rule->result, spvp_span_of(arguments, rule->second ? 2 : 1));
  }
  return false;
}

bool simplify_nested(simplifier* s) {
  spvp_inst a = spvp_operand(s->m, s->inst, 0);
  spvp_inst b = spvp_operand(s->m, s->inst, 1);
  // Not cooperative matrices, which have only some of these operations.
  if (!spvp_width(s->m, s->type) && !spvp_is_bool(s->m, s->type)) return false;
  return (is_algebra(s->m, a) && apply_nesting(s, LEFT, a, b)) ||
         (is_algebra(s->m, b) && apply_nesting(s, RIGHT, b, a));
}

enum { MAX_CHOICES = 16, MAX_OPERANDS = 8 };

// The value of the instruction at hand if one operand were a constant.
static spvp_inst evaluate_with(simplifier* s, uint32_t index, spvp_inst constant) {
  spvp_span operands = spvp_operands(s->m, s->inst, 0);
  uint32_t words[MAX_OPERANDS];
  for (uint32_t i = 0; i < operands.count; i++)
    words[i] = i == index ? constant : operands.items[i];
  return spvp_evaluate(s->m, s->inst, spvp_opcode(s->m, s->inst), s->type,
                       spvp_span_of(words, operands.count));
}

// Applies an operation to each of the constants that a select or phi chooses from.
bool simplify_constant_choice(simplifier* s) {
  spvp_module* m = s->m;
  // The other sets are not evaluated, and their operands may be literals.
  if (s->operation == SpvOpExtInst) return false;
  uint32_t index = is_constant(m, argument(m, s->inst, 0)) + (s->operation > GLSL(Bad) ? 2 : 0);
  spvp_inst choice = spvp_is_reference(m, s->inst, index) ? spvp_operand(m, s->inst, index) : 0;
  bool is_phi = spvp_opcode(m, choice) == SpvOpPhi;
  if (!is_phi && spvp_opcode(m, choice) != SpvOpSelect) return false;
  uint32_t count = spvp_operand_count(m, choice);
  if (count > 2 * MAX_CHOICES || spvp_operand_count(m, s->inst) > MAX_OPERANDS) return false;
  if (!operation_of(m, choice) || spvp_is(m, s->inst, SPVP_NON_UNIFORM)) return false;
  // A choice between booleans is the condition or its opposite, so it costs nothing.
  bool is_free = !is_phi && spvp_is_bool(m, s->type);
  if (!is_free && !is_only_for(m, choice, s->inst)) return false;
  if (!is_phi) {
    spvp_type condition = spvp_type_of(m, spvp_operand(m, choice, 0));
    bool is_scalar = spvp_opcode(m, condition) == SpvOpTypeBool;
    if (spvp_lanes(m, condition) != spvp_lanes(m, s->type) || !is_ordinary(m, s->type))
      return false;
    if (!is_scalar && (!is_componentwise(s->operation) || s->operation == SpvOpBitcast))
      return false;
  }
  uint32_t words[2 * MAX_CHOICES];
  for (uint32_t i = 0; i < count; i++) {
    words[i] = spvp_operand(m, choice, i);
    if (is_phi ? i % 2 : !i) continue;
    if (!is_constant(m, words[i]) || !(words[i] = evaluate_with(s, index, words[i]))) return false;
  }
  if (!is_phi) return rewrite_span(s, SpvOpSelect, spvp_span_of(words, count));
  return become(s, emit_phi(s, choice, spvp_span_of(words, count)));
}
