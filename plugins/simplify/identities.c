// Algebraic identities, as tables: a special constant, equal operands, and one operation inside
// another.
#include "plugins/simplify/simplifier.h"

// What a rule gives, besides a unary opcode to apply to the operand that is not constant.
enum { OTHER = 0x20000, ALL_CLEAR, ALL_SET };
enum { LEFT = 1, RIGHT = 2, EITHER = LEFT | RIGHT };

typedef struct identity {
  uint16_t sides, constant;  // where the constant stands and what it is; 0, 0 for equal operands
  uint32_t outcome, fast_math;
} identity;

// Those of one opcode. The rest of its row is zeros.
enum { MAX_IDENTITIES = 3 };
#define OF(opcode) [(opcode)-SpvOpIAdd]

// Nothing is below itself or the least number, or above the greatest.
// clang-format off
#define ORDER(strict, opposite, upper_side, lower_side, least, greatest) \
  OF(strict) = {{0, 0, ALL_CLEAR, 0},                                    \
                {upper_side, least, ALL_CLEAR, 0},                       \
                {lower_side, greatest, ALL_CLEAR, 0}},                   \
  OF(opposite) = {{0, 0, ALL_SET, 0},                                    \
                  {upper_side, least, ALL_SET, 0},                       \
                  {lower_side, greatest, ALL_SET, 0}}
// clang-format on

// Evaluation has the cases in which a constant is the result, as in x * 0.
static const identity IDENTITIES[][MAX_IDENTITIES] = {
    OF(SpvOpIAdd) = {{EITHER, ZERO, OTHER, 0}},
    OF(SpvOpISub) = {{RIGHT, ZERO, OTHER, 0}, {LEFT, ZERO, SpvOpSNegate, 0}, {0, 0, ALL_CLEAR, 0}},
    OF(SpvOpIMul) = {{EITHER, ZERO, ALL_CLEAR, 0},
                     {EITHER, ONE, OTHER, 0},
                     {EITHER, MINUS_ONE, SpvOpSNegate, 0}},
    OF(SpvOpUDiv) = {{RIGHT, ONE, OTHER, 0}, {LEFT, ZERO, ALL_CLEAR, 0}},
    OF(SpvOpSDiv) = {{RIGHT, ONE, OTHER, 0},
                     {RIGHT, MINUS_ONE, SpvOpSNegate, 0},
                     {LEFT, ZERO, ALL_CLEAR, 0}},
    OF(SpvOpUMod) = {{RIGHT, ONE, ALL_CLEAR, 0}, {LEFT, ZERO, ALL_CLEAR, 0}},
    OF(SpvOpSMod) = {{RIGHT, ONE, ALL_CLEAR, 0}, {LEFT, ZERO, ALL_CLEAR, 0}},
    OF(SpvOpSRem) = {{RIGHT, ONE, ALL_CLEAR, 0}, {LEFT, ZERO, ALL_CLEAR, 0}},

    OF(SpvOpBitwiseAnd) = {{EITHER, ZERO, ALL_CLEAR, 0},
                           {EITHER, MINUS_ONE, OTHER, 0},
                           {0, 0, OTHER, 0}},
    OF(SpvOpBitwiseOr) = {{EITHER, ZERO, OTHER, 0}, {0, 0, OTHER, 0}},
    OF(SpvOpBitwiseXor) = {{EITHER, ZERO, OTHER, 0},
                           {EITHER, MINUS_ONE, SpvOpNot, 0},
                           {0, 0, ALL_CLEAR, 0}},
    OF(SpvOpShiftLeftLogical) = {{RIGHT, ZERO, OTHER, 0}, {LEFT, ZERO, ALL_CLEAR, 0}},
    OF(SpvOpShiftRightLogical) = {{RIGHT, ZERO, OTHER, 0}, {LEFT, ZERO, ALL_CLEAR, 0}},
    OF(SpvOpShiftRightArithmetic) = {{RIGHT, ZERO, OTHER, 0}, {LEFT, ZERO, ALL_CLEAR, 0}},

    OF(SpvOpLogicalAnd) = {{EITHER, ONE, OTHER, 0}, {0, 0, OTHER, 0}},
    OF(SpvOpLogicalOr) = {{EITHER, ZERO, OTHER, 0}, {0, 0, OTHER, 0}},
    OF(SpvOpLogicalEqual) = {{EITHER, ONE, OTHER, 0},
                             {EITHER, ZERO, SpvOpLogicalNot, 0},
                             {0, 0, ALL_SET, 0}},
    OF(SpvOpLogicalNotEqual) = {{EITHER, ZERO, OTHER, 0},
                                {EITHER, ONE, SpvOpLogicalNot, 0},
                                {0, 0, ALL_CLEAR, 0}},

    // Floats are not here: x != x is how shaders test for NaN, whatever the rules allow.
    OF(SpvOpIEqual) = {{0, 0, ALL_SET, 0}},
    OF(SpvOpINotEqual) = {{0, 0, ALL_CLEAR, 0}},
    ORDER(SpvOpSLessThan, SpvOpSGreaterThanEqual, RIGHT, LEFT, LEAST, GREATEST),
    ORDER(SpvOpSGreaterThan, SpvOpSLessThanEqual, LEFT, RIGHT, LEAST, GREATEST),
    ORDER(SpvOpULessThan, SpvOpUGreaterThanEqual, RIGHT, LEFT, ZERO, MINUS_ONE),
    ORDER(SpvOpUGreaterThan, SpvOpULessThanEqual, LEFT, RIGHT, ZERO, MINUS_ONE),

    OF(SpvOpFAdd) = {{EITHER, EITHER_ZERO, OTHER, ANY_ZERO}},
    OF(SpvOpFSub) = {{RIGHT, EITHER_ZERO, OTHER, ANY_ZERO},
                     {LEFT, EITHER_ZERO, SpvOpFNegate, ANY_ZERO},
                     {0, 0, ALL_CLEAR, FINITE | ANY_ZERO}},
    OF(SpvOpFMul) = {{EITHER, ONE, OTHER, NO_NAN},
                     {EITHER, MINUS_ONE, SpvOpFNegate, NO_NAN},
                     {EITHER, EITHER_ZERO, ALL_CLEAR, FINITE | ANY_ZERO}},
    OF(SpvOpFDiv) = {{RIGHT, ONE, OTHER, NO_NAN},
                     {RIGHT, MINUS_ONE, SpvOpFNegate, NO_NAN},
                     {LEFT, EITHER_ZERO, ALL_CLEAR, FINITE | ANY_ZERO}},
    OF(SpvOpVectorTimesScalar) = {{RIGHT, ONE, OTHER, NO_NAN},
                                  {RIGHT, MINUS_ONE, SpvOpFNegate, NO_NAN},
                                  {EITHER, EITHER_ZERO, ALL_CLEAR, FINITE | ANY_ZERO}},
    OF(SpvOpMatrixTimesScalar) = {{RIGHT, ONE, OTHER, NO_NAN}},
};

static bool give(simplifier* s, uint32_t outcome, spvp_inst other) {
  if (outcome == OTHER) return become(s, other);
  if (outcome < OTHER) return rewrite(s, outcome, other);
  bool is_number = spvp_is_bool(s->m, s->type) || spvp_width(s->m, s->type) - 1 < 64;
  return is_number && become(s, spvp_splat_constant(s->m, s->type, outcome == ALL_SET));
}

bool simplify_identity(simplifier* s) {
  uint32_t left = is_constant(s->m, s->lhs) ? classify(s->m, s->lhs) : 0;
  uint32_t right = is_constant(s->m, s->rhs) ? classify(s->m, s->rhs) : 0;
  uint32_t row = s->operation - SpvOpIAdd;
  if ((!left && !right && s->lhs != s->rhs) || row >= SPVP_COUNT(IDENTITIES)) return false;
  const identity* rules = IDENTITIES[row];
  for (const identity* rule = rules; rule < rules + MAX_IDENTITIES && rule->outcome; rule++) {
    bool keeps_a = rule->sides ? rule->sides & RIGHT && rule->constant & right : s->lhs == s->rhs;
    bool keeps_b = rule->sides & LEFT && rule->constant & left;
    if ((keeps_a || keeps_b) && allows(s, s->inst, rule->fast_math)) {
      return give(s, rule->outcome, keeps_a ? s->lhs : s->rhs);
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
  uint32_t fast_math;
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
  spvp_inst values[] = {0, spvp_lhs(m, inner), spvp_rhs(m, inner), other, inner};
  bool is_unary = !other || !values[B];
  if (!is_unary && values[A] != other && values[B] != other) return false;
  // Constants are left to simplify_regrouping, which knows when they are too large to cancel.
  bool may_cancel = !is_constant(m, other) || !spvp_is_float(m, s->type);
  for (const nesting* rule = NESTINGS; rule < NESTINGS + SPVP_COUNT(NESTINGS); rule++) {
    if (rule->outer != s->operation || rule->inner != opcode || !(rule->sides & side)) continue;
    if (rule->equal && (values[rule->equal] != other || !may_cancel)) continue;
    if (!merges(s, inner, opcode, rule->fast_math)) continue;
    if (rule->result == SpvOpNop) return become(s, values[rule->first]);
    uint32_t arguments[] = {values[rule->first], values[rule->second]};
    return rewrite_span(s, rule->result, spvp_span_of(arguments, rule->second ? 2 : 1));
  }
  return false;
}

bool simplify_nested(simplifier* s) {
  // Not cooperative matrices, which have only some of these operations.
  if (!spvp_width(s->m, s->type) && !spvp_is_bool(s->m, s->type)) return false;
  return (is_algebra(s->m, s->lhs) && apply_nesting(s, LEFT, s->lhs, s->rhs)) ||
         (is_algebra(s->m, s->rhs) && apply_nesting(s, RIGHT, s->rhs, s->lhs));
}
