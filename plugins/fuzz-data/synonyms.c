// Kinds that compute a value again in another way. Floats are only ever moved, since arithmetic
// may flush a subnormal number or change a NaN.
#include "plugins/fuzz-data/common.h"

// `other` is a second value that the new code uses, or 0.
static const char* check_original(spvp_module* m, spvp_inst value, spvp_inst other,
                                  spvp_inst before) {
  if (!is_relevant(m, value)) return "the value is irrelevant, undefined or of an unsuitable type";
  return check_site(m, before, SPVP_WORDS(value, other));
}

// Puts a synonym where it can be used: before a use of the value.
static bool place_synonym(spvp_module* m, spvp_inst* value, spvp_inst* before, value_test test) {
  spvp_operand_use use;
  if (!spvp_random(m, 4) || !pick_use(m, &use, test, 0)) return place(m, value, before, test);
  *value = used_value(m, use);
  *before = needed_before(m, use);
  return true;
}

// copy-object

bool propose_copy(spvp_module* m, placed* t) {
  return place_synonym(m, &t->value, &t->before, is_relevant);
}

const char* check_copy(spvp_module* m, const placed* t) {
  return check_original(m, t->value, 0, t->before);
}

void apply_copy(spvp_module* m, const placed* t) {
  spvp_type type = spvp_type_of(m, t->value);
  spvp_add_synonym(m, t->value,
                   spvp_emit(m, spvp_before(m, t->before), SpvOpCopyObject, type, t->value));
}

// add-synonym and equation-instruction

typedef struct law {
  SpvOp opcode;
  bool is_logical, is_unary;
  SpvOp inverse;     // of an equation
  uint64_t neutral;  // of an identity, which has no inverse
} law;

static const law laws[] = {
    {SpvOpIAdd, .neutral = 0},
    {SpvOpISub, .neutral = 0},
    {SpvOpIMul, .neutral = 1},
    {SpvOpSDiv, .neutral = 1},
    {SpvOpBitwiseOr, .neutral = 0},
    {SpvOpBitwiseXor, .neutral = 0},
    {SpvOpBitwiseAnd, .neutral = UINT64_MAX},
    {SpvOpShiftLeftLogical, .neutral = 0},
    {SpvOpShiftRightArithmetic, .neutral = 0},
    {SpvOpLogicalOr, .is_logical = true, .neutral = 0},
    {SpvOpLogicalAnd, .is_logical = true, .neutral = 1},
    {SpvOpLogicalEqual, .is_logical = true, .neutral = 1},
    {SpvOpLogicalNotEqual, .is_logical = true, .neutral = 0},
    {SpvOpIAdd, .inverse = SpvOpISub},
    {SpvOpISub, .inverse = SpvOpIAdd},
    {SpvOpBitwiseXor, .inverse = SpvOpBitwiseXor},
    {SpvOpSNegate, .is_unary = true, .inverse = SpvOpSNegate},
    {SpvOpNot, .is_unary = true, .inverse = SpvOpNot},
    {SpvOpLogicalNot, .is_logical = true, .is_unary = true, .inverse = SpvOpLogicalNot},
    {SpvOpLogicalNotEqual, .is_logical = true, .inverse = SpvOpLogicalNotEqual},
};

static bool is_discrete(spvp_module* m, spvp_inst value) {
  spvp_type type = spvp_type_of(m, value);
  return (spvp_is_int(m, type) || spvp_is_bool(m, type)) && is_relevant(m, value);
}

static bool governs(const spvp_module* m, const law* rule, spvp_inst value, bool is_equation) {
  spvp_type type = spvp_type_of(m, value);
  return (rule->inverse != SpvOpNop) == is_equation &&
         (rule->is_logical ? spvp_is_bool(m, type) : spvp_is_int(m, type));
}

static const law* find_law(const spvp_module* m, const equation* t, bool is_equation) {
  for (const law* rule = laws; rule < laws + SPVP_COUNT(laws); rule++) {
    if (rule->opcode == t->opcode && governs(m, rule, t->value, is_equation)) return rule;
  }
  return NULL;
}

static bool propose_law(spvp_module* m, equation* t, bool is_equation) {
  if (!place_synonym(m, &t->value, &t->before, is_discrete)) return false;
  spvp_list opcodes = {0};
  for (const law* rule = laws; rule < laws + SPVP_COUNT(laws); rule++) {
    if (governs(m, rule, t->value, is_equation)) spvp_push(m, &opcodes, rule->opcode);
  }
  t->opcode = spvp_pick(m, spvp_list_span(&opcodes));
  return t->opcode != SpvOpNop;
}

static const char no_law[] = "no such law holds for that opcode and the value's type";

bool propose_identity(spvp_module* m, equation* t) { return propose_law(m, t, false); }

const char* check_identity(spvp_module* m, const equation* t) {
  return find_law(m, t, false) ? check_original(m, t->value, 0, t->before) : no_law;
}

void apply_identity(spvp_module* m, const equation* t) {
  const law* rule = find_law(m, t, false);
  spvp_type type = spvp_type_of(m, t->value);
  spvp_inst neutral = spvp_splat_constant(m, type, rule->neutral);
  spvp_add_synonym(m, t->value,
                   spvp_emit(m, spvp_before(m, t->before), rule->opcode, type, t->value, neutral));
}

// Any other value might be undefined, and would then not cancel itself.
static bool equals_constant(spvp_module* m, spvp_inst value) {
  if (!is_relevant(m, value)) return false;
  spvp_inst at = value;
  do {
    bool is_known = spvp_is(m, at, SPVP_CONSTANT);
    spvp_foreach_input (m, at, part) is_known &= spvp_is(m, part, SPVP_CONSTANT);
    if (is_known) return true;
  } while ((at = spvp_next_synonym(m, at)) != value);
  return false;
}

bool propose_equation(spvp_module* m, equation* t) {
  if (!propose_law(m, t, true)) return false;
  if (find_law(m, t, true)->is_unary) return true;
  spvp_type type = spvp_type_of(m, t->value);
  t->other = pick_value(m, t->before, equals_constant, type);
  if (!t->other) t->other = spvp_splat_constant(m, type, spvp_random(m, UINT32_MAX));
  return true;
}

const char* check_equation(spvp_module* m, const equation* t) {
  const law* rule = find_law(m, t, true);
  if (!rule) return no_law;
  if (rule->is_unary != !t->other) return "`other` goes with the binary opcodes, and only those";
  if (t->other &&
      (spvp_type_of(m, t->other) != spvp_type_of(m, t->value) || !equals_constant(m, t->other))) {
    return "`other` is not known to equal a constant of the value's type";
  }
  return check_original(m, t->value, t->other, t->before);
}

void apply_equation(spvp_module* m, const equation* t) {
  const law* rule = find_law(m, t, true);
  spvp_cursor at = spvp_before(m, t->before);
  spvp_type type = spvp_type_of(m, t->value);
  uint32_t operands[] = {t->value, t->other};
  spvp_span span = spvp_span_of(operands, rule->is_unary ? 1 : 2);
  operands[0] = spvp_emit_span(m, at, rule->opcode, type, span);
  spvp_add_synonym(m, t->value, spvp_emit_span(m, at, rule->inverse, type, span));
}

// add-bitcast-synonym

// An integer never passes through a float. Kernels have only one kind of integer.
static bool has_twin_type(spvp_module* m, spvp_inst value) {
  spvp_type type = spvp_type_of(m, value);
  bool has_twin = spvp_is_float(m, type)
                      ? spvp_width(m, type) == 32
                      : spvp_is_int(m, type) && !spvp_has_capability(m, SpvCapabilityKernel);
  return has_twin && is_relevant(m, value);
}

bool propose_bitcast(spvp_module* m, placed* t) {
  return place_synonym(m, &t->value, &t->before, has_twin_type);
}

const char* check_bitcast(spvp_module* m, const placed* t) {
  return has_twin_type(m, t->value) ? check_copy(m, t) : "no other type can hold the value's bits";
}

void apply_bitcast(spvp_module* m, const placed* t) {
  spvp_cursor at = spvp_before(m, t->before);
  spvp_type type = spvp_type_of(m, t->value);
  bool is_unsigned = spvp_is_int(m, type) && !spvp_is_signed(m, type);
  spvp_type scalar = spvp_int_type(m, spvp_width(m, type), is_unsigned);
  spvp_type twin = spvp_vector_type(m, scalar, spvp_lanes(m, type));
  spvp_inst bits = spvp_emit(m, at, SpvOpBitcast, twin, t->value);
  spvp_add_synonym(m, t->value, spvp_emit(m, at, SpvOpBitcast, type, bits));
}

// add-select-synonym

bool propose_select(spvp_module* m, choice* t) {
  if (!place_synonym(m, &t->value, &t->before, is_scalar)) return false;
  t->other = pick_value(m, t->before, is_plain, spvp_type_of(m, t->value));
  t->condition = spvp_random(m, 2);
  return t->other != 0;
}

const char* check_select(spvp_module* m, const choice* t) {
  if (!is_scalar(m, t->other) || spvp_type_of(m, t->other) != spvp_type_of(m, t->value)) {
    return "the values are not scalars of one type";
  }
  return check_original(m, t->value, t->other, t->before);
}

void apply_select(spvp_module* m, const choice* t) {
  spvp_inst result = spvp_emit(m, spvp_before(m, t->before), SpvOpSelect, spvp_type_of(m, t->value),
                               spvp_bool(m, t->condition), t->condition ? t->value : t->other,
                               t->condition ? t->other : t->value);
  spvp_add_synonym(m, t->value, result);
}

// add-bit-instruction-synonym

bool propose_slices(spvp_module* m, slicing* t) {
  t->bits = 1 + spvp_random(m, 16);
  return place_synonym(m, &t->value, &t->before, is_int32);
}

const char* check_slices(spvp_module* m, const slicing* t) {
  if (!is_int32(m, t->value)) return "the value is no 32-bit integer";
  if (!t->bits || t->bits > 16) return "a slice has 1 to 16 bits";
  return check_original(m, t->value, 0, t->before);
}

void apply_slices(spvp_module* m, const slicing* t) {
  spvp_cursor at = spvp_before(m, t->before);
  spvp_type type = spvp_type_of(m, t->value);
  spvp_inst mask = spvp_constant(m, type, (1U << t->bits) - 1);
  spvp_inst whole = spvp_emit(m, at, SpvOpBitwiseAnd, type, t->value, mask);
  for (uint32_t low = t->bits; low < 32; low += t->bits) {
    spvp_inst shift = spvp_constant(m, type, low);
    spvp_inst slice = spvp_emit(m, at, SpvOpShiftRightLogical, type, t->value, shift);
    slice = spvp_emit(m, at, SpvOpBitwiseAnd, type, slice, mask);
    slice = spvp_emit(m, at, SpvOpShiftLeftLogical, type, slice, shift);
    whole = spvp_emit(m, at, SpvOpBitwiseOr, type, whole, slice);
  }
  spvp_add_synonym(m, t->value, whole);
}
