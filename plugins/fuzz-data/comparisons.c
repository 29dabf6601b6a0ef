// Kinds that make or turn round comparisons, and swap the operands of symmetric operations.
#include "plugins/fuzz-data/common.h"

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

const comparison* find_comparison(uint32_t opcode) {
  for (uint32_t i = 0; i < COUNT(comparisons); i++) {
    if (comparisons[i].opcode == opcode) return &comparisons[i];
  }
  return NULL;
}

static SpvOp comparison_opcode(domain over, uint32_t holds) {
  for (uint32_t i = 0; i < COUNT(comparisons); i++) {
    if (comparisons[i].over == over && comparisons[i].holds == holds) return comparisons[i].opcode;
  }
  return SpvOpNop;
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

static uint64_t magnitude(const spvp_module* m, spvp_inst number) {
  uint64_t mask = spvp_width(m, spvp_type_of(m, number)) == 32 ? INT32_MAX : INT64_MAX;
  return spvp_constant_bits(m, number) & mask;
}

// Devices differ over NaN, infinity and subnormal numbers.
static bool compares_reliably(const spvp_module* m, spvp_inst number) {
  spvp_type type = spvp_type_of(m, number);
  if (!spvp_is_float(m, type) || !magnitude(m, number)) return true;
  bool is_single = spvp_width(m, type) == 32;
  uint64_t exponent = magnitude(m, number) >> (is_single ? 23 : 52);
  return exponent && exponent != (is_single ? 0xff : 0x7ff);
}

// An unsigned number that sorts as the constant does.
static uint64_t rank_of(const spvp_module* m, spvp_inst number) {
  const uint64_t middle = UINT64_C(1) << 63;
  spvp_type type = spvp_type_of(m, number);
  int64_t value = spvp_constant_signed(m, number);
  if (spvp_is_signed(m, type)) return middle + (uint64_t)value;
  if (spvp_is_int(m, type)) return spvp_constant_bits(m, number);
  return value < 0 ? middle - magnitude(m, number) : middle + magnitude(m, number);
}

static bool has_truth_of_use(const spvp_module* m, const constant_binary* t,
                             const comparison* compare) {
  uint64_t lhs = rank_of(m, t->lhs);
  uint64_t rhs = rank_of(m, t->rhs);
  uint32_t outcome = lhs < rhs ? LESS : lhs == rhs ? EQUAL : GREATER;
  return ((compare->holds & outcome) != 0) == spvp_constant_bits(m, used_value(m, t->use));
}

bool propose_constant_binary(spvp_module* m, void* instance) {
  constant_binary* t = instance;
  if (!pick_use(m, &t->use, is_boolean_constant, 0)) return false;
  t->lhs = pick_value(m, t->use.user, is_number_constant, 0);
  if (!t->lhs) t->lhs = spvp_uint(m, spvp_random(m, 100));
  spvp_type type = spvp_type_of(m, t->lhs);
  t->rhs = pick_value(m, t->use.user, is_number_constant, type);
  spvp_list opcodes = {0};
  for (const comparison* at = comparisons; at < comparisons + COUNT(comparisons); at++) {
    if (suits(m, at, type) && has_truth_of_use(m, t, at)) spvp_push(m, &opcodes, at->opcode);
  }
  t->opcode = spvp_pick(m, spvp_list_span(&opcodes));
  return t->rhs != 0;
}

const char* check_constant_binary(spvp_module* m, const void* instance) {
  const constant_binary* t = instance;
  if (!is_boolean_constant(m, used_value(m, t->use))) return "the use is not of true or false";
  if (!is_replaceable(m, t->use)) return NOT_REPLACEABLE;
  if (!is_number_constant(m, t->lhs) || !is_number_constant(m, t->rhs)) {
    return "lhs and rhs must be constant numbers of 32 or 64 bits";
  }
  spvp_type type = spvp_type_of(m, t->lhs);
  if (spvp_type_of(m, t->rhs) != type) return "lhs and rhs have different types";
  const comparison* compare = find_comparison(t->opcode);
  if (!compare || !suits(m, compare, type)) return "the opcode is no comparison for that type";
  if (!compares_reliably(m, t->lhs) || !compares_reliably(m, t->rhs)) {
    return "an operand is NaN, infinite or subnormal";
  }
  return has_truth_of_use(m, t, compare) ? NULL : "the comparison has the wrong truth value";
}

void apply_constant_binary(spvp_module* m, const void* instance) {
  const constant_binary* t = instance;
  spvp_type type = spvp_type_of(m, used_value(m, t->use));
  spvp_cursor at = spvp_before(m, needed_before(m, t->use));
  spvp_inst result = spvp_emit(m, at, (SpvOp)t->opcode, type, t->lhs, t->rhs);
  spvp_bind_id(m, result, t->fresh_id);
  spvp_set_operand(m, t->use.user, t->use.index, result);
}

// invert-comparison-operator

const char* check_invert(spvp_module* m, const void* instance) {
  spvp_inst inst = target_of(instance);
  const comparison* compare = find_comparison(spvp_opcode(m, inst));
  if (!compare) return "the instruction is no comparison";
  if (compare->over >= ORDERED && !spvp_never_runs(m, inst)) {
    return "a device may treat NaN differently in the inverse of a float comparison that runs";
  }
  return is_rewritable(m, inst) ? NULL : NOT_REWRITABLE;
}

PROPOSE_ANY_TARGET(invert)

void apply_invert(spvp_module* m, const void* instance) {
  spvp_inst inst = target_of(instance);
  const comparison* compare = find_comparison(spvp_opcode(m, inst));
  domain over = compare->over;
  if (over >= ORDERED) over = over == ORDERED ? UNORDERED : ORDERED;
  SpvOp opcode = comparison_opcode(over, compare->holds ^ (LESS | EQUAL | GREATER));
  spvp_type type = spvp_type_of(m, inst);
  spvp_inst inverse = spvp_emit(m, spvp_before(m, inst), opcode, type, spvp_operand(m, inst, 0),
                                spvp_operand(m, inst, 1));
  spvp_rewrite(m, inst, SpvOpLogicalNot, type, inverse);
}

// swap-commutable-operands

// The opcode that gives the same for swapped operands, or OpNop. Float sums and products are left
// out: their order decides which NaN comes through, and which product a device fuses.
static SpvOp mirror_of(SpvOp opcode) {
  if (is_among(opcode,
               SPVP_WORDS(SpvOpIAdd, SpvOpIMul, SpvOpBitwiseAnd, SpvOpBitwiseOr, SpvOpBitwiseXor,
                          SpvOpLogicalAnd, SpvOpLogicalOr, SpvOpLogicalEqual, SpvOpLogicalNotEqual,
                          SpvOpIAddCarry, SpvOpUMulExtended))) {
    return opcode;
  }
  const comparison* compare = find_comparison(opcode);
  if (!compare) return SpvOpNop;
  uint32_t holds = compare->holds;
  return comparison_opcode(
      compare->over, (holds & EQUAL) | (holds & LESS ? GREATER : 0) | (holds & GREATER ? LESS : 0));
}

const char* check_swap(spvp_module* m, const void* instance) {
  spvp_inst inst = target_of(instance);
  if (mirror_of(spvp_opcode(m, inst)) == SpvOpNop) return "the operation is not symmetric";
  return spvp_operand(m, inst, 0) == spvp_operand(m, inst, 1) ? "the operands are the same" : NULL;
}

PROPOSE_ANY_TARGET(swap)

void apply_swap(spvp_module* m, const void* instance) {
  spvp_inst inst = target_of(instance);
  spvp_rewrite(m, inst, mirror_of(spvp_opcode(m, inst)), spvp_type_of(m, inst),
               spvp_operand(m, inst, 1), spvp_operand(m, inst, 0));
}
