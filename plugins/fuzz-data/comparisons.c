// Kinds that make or turn round comparisons, and swap the operands of symmetric operations.
#include <math.h>

#include "plugins/fuzz-data/common.h"

enum { LESS = 1, EQUAL = 2, GREATER = 4 };
typedef enum domain { INTEGERS, SIGNED, UNSIGNED, ORDERED, UNORDERED } domain;

typedef struct comparison {
  SpvOp opcode;
  domain over;
  uint32_t holds;  // the outcomes for which it is true
} comparison;

#define INEQUALITIES(prefix, over)                                             \
  {prefix##LessThan, over, LESS}, {prefix##LessThanEqual, over, LESS | EQUAL}, \
      {prefix##GreaterThan, over, GREATER}, {                                  \
    prefix##GreaterThanEqual, over, GREATER | EQUAL                            \
  }

static const comparison comparisons[] = {
    {SpvOpIEqual, INTEGERS, EQUAL},       {SpvOpINotEqual, INTEGERS, LESS | GREATER},
    {SpvOpFOrdEqual, ORDERED, EQUAL},     {SpvOpFOrdNotEqual, ORDERED, LESS | GREATER},
    {SpvOpFUnordEqual, UNORDERED, EQUAL}, {SpvOpFUnordNotEqual, UNORDERED, LESS | GREATER},
    INEQUALITIES(SpvOpS, SIGNED),         INEQUALITIES(SpvOpU, UNSIGNED),
    INEQUALITIES(SpvOpFOrd, ORDERED),     INEQUALITIES(SpvOpFUnord, UNORDERED),
};

bool compares_floats(const spvp_module* m, spvp_inst inst) {
  return spvp_is_float(m, spvp_type_of(m, spvp_lhs(m, inst)));
}

// replace-boolean-constant-with-constant-binary

static bool is_boolean_constant(spvp_module* m, spvp_inst value) {
  return spvp_opcode(m, value) == SpvOpConstantTrue || spvp_opcode(m, value) == SpvOpConstantFalse;
}

bool is_number_constant(spvp_module* m, spvp_inst value) {
  return spvp_opcode(m, value) == SpvOpConstant && is_relevant(m, value);
}

static bool suits(const spvp_module* m, const comparison* compare, spvp_type type) {
  if (spvp_is_float(m, type)) return compare->over >= ORDERED;
  return compare->over == INTEGERS ||
         compare->over == (spvp_is_signed(m, type) ? SIGNED : UNSIGNED);
}

// Devices differ over NaN, infinity and subnormal numbers.
static bool compares_reliably(const spvp_module* m, spvp_inst number) {
  double real = 0;
  if (!spvp_splat_real(m, number, &real) || real == 0) return true;
  return spvp_width(m, spvp_type_of(m, number)) == 32 ? isnormal((float)real) : isnormal(real);
}

#define OUTCOME(a, b) ((a) < (b) ? LESS : (a) == (b) ? EQUAL : GREATER)

static uint32_t compare_constants(const spvp_module* m, spvp_inst a, spvp_inst b) {
  double x = 0;
  double y = 0;
  if (spvp_splat_real(m, a, &x) && spvp_splat_real(m, b, &y)) return OUTCOME(x, y);
  return spvp_is_signed(m, spvp_type_of(m, a))
             ? OUTCOME(spvp_constant_signed(m, a), spvp_constant_signed(m, b))
             : OUTCOME(spvp_constant_bits(m, a), spvp_constant_bits(m, b));
}

static bool has_truth_of_use(const spvp_module* m, const constant_binary* t, const comparison* c) {
  bool holds = c->holds & compare_constants(m, t->lhs, t->rhs);
  return holds == spvp_constant_bits(m, used_value(m, t->use));
}

bool propose_constant_binary(spvp_module* m, constant_binary* t) {
  if (!pick_use(m, &t->use, is_boolean_constant, 0)) return false;
  t->lhs = pick_value(m, t->use.user, is_number_constant, 0);
  if (!t->lhs) t->lhs = spvp_uint(m, spvp_random(m, 100));
  spvp_type type = spvp_type_of(m, t->lhs);
  t->rhs = pick_value(m, t->use.user, is_number_constant, type);
  spvp_list opcodes = {0};
  for (const comparison* at = comparisons; at < comparisons + SPVP_COUNT(comparisons); at++) {
    if (suits(m, at, type) && has_truth_of_use(m, t, at)) spvp_push(m, &opcodes, at->opcode);
  }
  t->opcode = spvp_pick(m, spvp_list_span(&opcodes));
  return t->rhs != 0;
}

const char* check_constant_binary(spvp_module* m, const constant_binary* t) {
  if (!is_boolean_constant(m, used_value(m, t->use))) return "the use is not of true or false";
  if (!is_replaceable(m, t->use)) return NOT_REPLACEABLE;
  if (!is_number_constant(m, t->lhs) || !is_number_constant(m, t->rhs)) {
    return "lhs and rhs must be constant numbers of 32 or 64 bits";
  }
  spvp_type type = spvp_type_of(m, t->lhs);
  if (spvp_type_of(m, t->rhs) != type) return "lhs and rhs have different types";
  const comparison* compare = comparisons;
  const comparison* end = comparisons + SPVP_COUNT(comparisons);
  while (compare < end && compare->opcode != t->opcode) compare++;
  if (compare == end || !suits(m, compare, type))
    return "the opcode is no comparison for that type";
  if (!compares_reliably(m, t->lhs) || !compares_reliably(m, t->rhs)) {
    return "an operand is NaN, infinite or subnormal";
  }
  return has_truth_of_use(m, t, compare) ? NULL : "the comparison has the wrong truth value";
}

void apply_constant_binary(spvp_module* m, const constant_binary* t) {
  spvp_type type = spvp_type_of(m, used_value(m, t->use));
  spvp_cursor at = spvp_before(m, needed_before(m, t->use));
  spvp_inst result = spvp_emit(m, at, (SpvOp)t->opcode, type, t->lhs, t->rhs);
  spvp_bind_id(m, result, t->fresh_id);
  spvp_set_operand(m, t->use.user, t->use.index, result);
}

// invert-comparison-operator

const char* check_invert(spvp_module* m, spvp_inst inst) {
  if (!spvp_has_trait(m, inst, SPVP_TRAIT_COMPARISON)) return "the instruction is no comparison";
  if (compares_floats(m, inst) && !spvp_never_runs(m, inst)) {
    return "a device may treat NaN differently in the inverse of a float comparison that runs";
  }
  return check_rewritable(m, inst);
}

void apply_invert(spvp_module* m, spvp_inst inst) {
  spvp_type type = spvp_type_of(m, inst);
  SpvOp opcode = spvp_inverse_opcode(m, spvp_opcode(m, inst));
  spvp_inst inverse =
      spvp_emit_span(m, spvp_before(m, inst), opcode, type, spvp_arguments(m, inst));
  spvp_rewrite(m, inst, SpvOpLogicalNot, type, inverse);
}

// swap-commutable-operands

// The opcode that gives the same for swapped operands, or OpNop. Float sums and products are left
// out: their order decides which NaN comes through, and which product a device fuses.
static SpvOp mirror_of(const spvp_module* m, spvp_inst inst) {
  SpvOp opcode = spvp_opcode(m, inst);
  if (opcode == SpvOpFAdd || opcode == SpvOpFMul || opcode == SpvOpDot) return SpvOpNop;
  if (opcode == SpvOpIAddCarry || opcode == SpvOpUMulExtended) return opcode;
  return spvp_swapped_opcode(m, opcode);
}

const char* check_swap(spvp_module* m, spvp_inst inst) {
  if (mirror_of(m, inst) == SpvOpNop) return "the operation is not symmetric";
  return spvp_lhs(m, inst) == spvp_rhs(m, inst) ? "the operands are the same" : NULL;
}

void apply_swap(spvp_module* m, spvp_inst inst) {
  spvp_rewrite(m, inst, mirror_of(m, inst), spvp_type_of(m, inst), spvp_rhs(m, inst),
               spvp_lhs(m, inst));
}
