// Copies arithmetic from a donor module into a dead block.
//
// The instance holds the code as steps of STEP_WORDS numbers: an operation, a shape, a count of
// operands, and room for four. An operation is an opcode, or GLSL + a GLSL.std.450 number. A shape
// is 10 times a `base` plus the number of lanes. An operand is the place of an earlier step, from
// 0, or a literal. OpUndef stands for a value of the recipient's.
#include <string.h>

#include "plugins/fuzz-flow/common.h"

enum { STEP_WORDS = 7, MOST_OPERANDS = 4, MOST_STEPS = 48, GLSL = 100000 };

typedef enum base { BOOL = 1, INT, UINT, FLOAT } base;

typedef struct step {
  uint32_t operation, shape, count, operands[MOST_OPERANDS];
} step;

typedef struct code {
  step steps[MOST_STEPS];
  uint32_t count;
} code;

// A letter for the result and one for each operand. `b`, `i`, `u` and `f` are a boolean, any
// integer, an unsigned one and a float, with the lanes of the first operand. `F` is a float scalar,
// `v` a float vector, `*` any shape, and `=` the result's.
static const struct {
  uint32_t first, last;
  const char* letters;
} signatures[] = {
    {SpvOpConvertFToU, SpvOpConvertFToU, "uf"},
    {SpvOpConvertFToS, SpvOpConvertFToS, "if"},
    {SpvOpConvertSToF, SpvOpConvertUToF, "fi"},
    {SpvOpSNegate, SpvOpSNegate, "ii"},
    {SpvOpFNegate, SpvOpFNegate, "ff"},
    {SpvOpIAdd, SpvOpIAdd, "iii"},
    {SpvOpFAdd, SpvOpFAdd, "fff"},
    {SpvOpISub, SpvOpISub, "iii"},
    {SpvOpFSub, SpvOpFSub, "fff"},
    {SpvOpIMul, SpvOpIMul, "iii"},
    {SpvOpFMul, SpvOpFMul, "fff"},
    {SpvOpUDiv, SpvOpUDiv, "uuu"},
    {SpvOpSDiv, SpvOpSDiv, "iii"},
    {SpvOpFDiv, SpvOpFDiv, "fff"},
    {SpvOpUMod, SpvOpUMod, "uuu"},
    {SpvOpSRem, SpvOpSMod, "iii"},
    {SpvOpFRem, SpvOpFMod, "fff"},
    {SpvOpVectorTimesScalar, SpvOpVectorTimesScalar, "vvF"},
    {SpvOpDot, SpvOpDot, "Fvv"},
    {SpvOpIsNan, SpvOpIsInf, "bf"},
    {SpvOpLogicalEqual, SpvOpLogicalAnd, "bbb"},
    {SpvOpLogicalNot, SpvOpLogicalNot, "bb"},
    {SpvOpSelect, SpvOpSelect, "*b=="},
    {SpvOpIEqual, SpvOpSLessThanEqual, "bii"},
    {SpvOpFOrdEqual, SpvOpFUnordGreaterThanEqual, "bff"},
    {SpvOpShiftRightLogical, SpvOpBitwiseAnd, "iii"},
    {SpvOpNot, SpvOpNot, "ii"},
    {GLSL + GLSLstd450Round, GLSL + GLSLstd450FAbs, "ff"},
    {GLSL + GLSLstd450Floor, GLSL + GLSLstd450Atanh, "ff"},
    {GLSL + GLSLstd450Atan2, GLSL + GLSLstd450Pow, "fff"},
    {GLSL + GLSLstd450Exp, GLSL + GLSLstd450InverseSqrt, "ff"},
    {GLSL + GLSLstd450FMin, GLSL + GLSLstd450FMin, "fff"},
    {GLSL + GLSLstd450FMax, GLSL + GLSLstd450FMax, "fff"},
    {GLSL + GLSLstd450FClamp, GLSL + GLSLstd450FClamp, "ffff"},
    {GLSL + GLSLstd450FMix, GLSL + GLSLstd450FMix, "ffff"},
    {GLSL + GLSLstd450SmoothStep, GLSL + GLSLstd450Fma, "ffff"},
    {GLSL + GLSLstd450Length, GLSL + GLSLstd450Length, "Ff"},
    {GLSL + GLSLstd450Normalize, GLSL + GLSLstd450Normalize, "ff"},
    {GLSL + GLSLstd450Reflect, GLSL + GLSLstd450Reflect, "fff"},
};

static uint32_t lanes_of(uint32_t shape) { return shape % 10; }

static uint32_t base_of(uint32_t shape) { return shape / 10; }

static spvp_inst glsl_import(const spvp_module* m) {
  spvp_foreach_in (m, SPVP_IMPORTS, import) {
    if (spvp_set_of(m, import) == SPVP_SET_GLSL) return import;
  }
  return 0;
}

static bool is_literal(uint32_t operation, uint32_t index) {
  return operation == SpvOpConstant || (operation == SpvOpCompositeExtract && index > 0);
}

// Of the step that an operand names; 0 if there is no such step yet.
static uint32_t operand_shape(const code* c, const step* s, uint32_t index) {
  return s->operands[index] < c->count ? c->steps[s->operands[index]].shape : 0;
}

static bool fits(char letter, uint32_t shape, uint32_t lanes, uint32_t result) {
  uint32_t kind = base_of(shape);
  if (letter == 'F') return kind == FLOAT && lanes_of(shape) == 1;
  if (lanes_of(shape) != lanes) return false;
  return letter == '*' || (letter == '=' && shape == result) || (letter == 'b' && kind == BOOL) ||
         (letter == 'i' && kind == INT) || ((letter == 'i' || letter == 'u') && kind == UINT) ||
         ((letter == 'f' || (letter == 'v' && lanes > 1)) && kind == FLOAT);
}

static bool fits_signature(const code* c, const step* s, const char* letters) {
  uint32_t lanes = lanes_of(operand_shape(c, s, 0));
  bool holds = strlen(letters) == s->count + 1 && fits(letters[0], s->shape, lanes, s->shape);
  for (uint32_t i = 0; holds && i < s->count; i++) {
    holds = fits(letters[i + 1], operand_shape(c, s, i), lanes, s->shape);
  }
  return holds;
}

static bool fits_construct(const code* c, const step* s) {
  uint32_t lanes = 0;
  for (uint32_t i = 0; i < s->count; i++) {
    if (base_of(operand_shape(c, s, i)) != base_of(s->shape)) return false;
    lanes += lanes_of(operand_shape(c, s, i));
  }
  return s->count > 1 && lanes == lanes_of(s->shape);
}

// Whether the step may follow the code so far, in this module.
static bool is_valid_step(const spvp_module* m, const code* c, const step* s) {
  uint32_t lanes = lanes_of(s->shape);
  if (base_of(s->shape) - BOOL > FLOAT - BOOL || lanes - 1 >= 4) return false;
  if (s->count > MOST_OPERANDS || c->count == MOST_STEPS) return false;
  if (s->operation >= GLSL && !glsl_import(m)) return false;
  if (s->operation == SpvOpUndef) return !s->count;
  if (s->operation == SpvOpConstant) return s->count == 1 && lanes == 1;
  if (s->operation == SpvOpCompositeConstruct) return fits_construct(c, s);
  if (s->operation == SpvOpCompositeExtract) {
    uint32_t whole = operand_shape(c, s, 0);
    return s->count == 2 && lanes == 1 && base_of(whole) == base_of(s->shape) &&
           lanes_of(whole) > 1 && s->operands[1] < lanes_of(whole);
  }
  for (size_t i = 0; i < SPVP_COUNT(signatures); i++) {
    if (s->operation < signatures[i].first || s->operation > signatures[i].last) continue;
    return fits_signature(c, s, signatures[i].letters);
  }
  return false;
}

// 0 for anything but booleans, 32-bit numbers and short vectors of them.
static uint32_t shape_of(const spvp_module* donor, spvp_inst value) {
  spvp_type type = spvp_type_of(donor, value);
  base kind = BOOL;
  if (spvp_lanes(donor, type) > 4) return 0;
  if (!spvp_is_bool(donor, type)) {
    if (spvp_width(donor, type) != 32) return 0;
    kind = spvp_is_signed(donor, type) ? INT : UINT;
  }
  return 10 * (spvp_is_float(donor, type) ? FLOAT : kind) + spvp_lanes(donor, type);
}

typedef struct reader {
  const spvp_module *m, *donor;
  code code;
  spvp_inst sources[MOST_STEPS];
} reader;

// The step's place, or MOST_STEPS if it is not valid.
static uint32_t add_step(reader* r, spvp_inst source, const step* s) {
  if (!is_valid_step(r->m, &r->code, s)) return MOST_STEPS;
  r->sources[r->code.count] = source;
  r->code.steps[r->code.count] = *s;
  return r->code.count++;
}

static uint32_t read_operand(reader* r, spvp_inst value) {
  for (uint32_t i = 0; i < r->code.count; i++) {
    if (r->sources[i] == value) return i;
  }
  step s = {SpvOpUndef, shape_of(r->donor, value), 0, {0}};
  if (spvp_is_scalar_constant(r->donor, value)) {
    s = (step){SpvOpConstant, s.shape, 1, {(uint32_t)spvp_constant_bits(r->donor, value)}};
  }
  return add_step(r, value, &s);
}

static void read_instruction(reader* r, spvp_inst inst) {
  uint32_t glsl = spvp_glsl_opcode(r->donor, inst);
  uint32_t skipped = glsl ? 2 : 0;
  uint32_t before = r->code.count;
  step s = {glsl ? GLSL + glsl : spvp_opcode(r->donor, inst),
            shape_of(r->donor, inst),
            spvp_operand_count(r->donor, inst) - skipped,
            {0}};
  for (uint32_t i = 0; i < s.count && i < MOST_OPERANDS; i++) {
    uint32_t word = spvp_operand(r->donor, inst, skipped + i);
    s.operands[i] = spvp_is_reference(r->donor, inst, skipped + i) ? read_operand(r, word) : word;
  }
  if (add_step(r, inst, &s) == MOST_STEPS) r->code.count = before;
}

bool propose_donation(spvp_module* m, void* instance) {
  enum { LONGEST_READ = 100 };
  listing* t = instance;
  t->subject = random_dead_site(m);
  if (!t->subject) return false;
  uint32_t donors = 0;
  while (spvp_donor(m, donors)) donors++;
  reader r = {.m = m, .donor = donors ? spvp_donor(m, spvp_random(m, donors)) : m};
  spvp_list values = {0};
  spvp_foreach_function (r.donor, function) {
    spvp_foreach_inst (r.donor, function, inst) {
      if (shape_of(r.donor, inst)) spvp_push(m, &values, inst);
    }
  }
  uint32_t start = spvp_random(m, values.count);
  uint32_t end = start + 1 + spvp_random(m, LONGEST_READ);
  for (uint32_t i = start; i < end && i < values.count; i++) read_instruction(&r, values.items[i]);
  uint32_t* words = spvp_alloc(m, uint32_t, MOST_STEPS * STEP_WORDS);
  if (!words) return false;
  memcpy(words, r.code.steps, r.code.count * sizeof(step));
  t->numbers = spvp_span_of(words, r.code.count * STEP_WORDS);
  return r.code.count;
}

static bool decode(const spvp_module* m, spvp_span numbers, code* c) {
  _Static_assert(sizeof(step) == STEP_WORDS * sizeof(uint32_t), "a step is its words");
  c->count = 0;
  for (uint32_t at = 0; at + STEP_WORDS <= numbers.count; at += STEP_WORDS) {
    step s;
    memcpy(&s, numbers.items + at, sizeof s);
    if (!is_valid_step(m, c, &s)) return false;
    c->steps[c->count++] = s;
  }
  return c->count && c->count * STEP_WORDS == numbers.count;
}

const char* check_donation(spvp_module* m, const void* instance) {
  const listing* t = instance;
  code c;
  if (!spvp_may_insert_before(m, t->subject) || !spvp_never_runs(m, t->subject)) {
    return "the place is not one for code in a dead block";
  }
  return decode(m, t->numbers, &c) ? NULL : "the numbers are not well-typed code for this module";
}

// Kernels have no signed types.
static spvp_type type_for(spvp_module* m, uint32_t shape) {
  uint32_t kind = base_of(shape);
  spvp_type scalar = 0;
  if (kind == BOOL) scalar = spvp_bool_type(m);
  if (kind == FLOAT) scalar = spvp_float_type(m, 32);
  if (!scalar) {
    scalar = spvp_int_type(m, 32, kind == INT && !spvp_has_capability(m, SpvCapabilityKernel));
  }
  return spvp_vector_type(m, scalar, lanes_of(shape));
}

static spvp_inst emit_step(spvp_module* m, const step* s, const spvp_inst* values, spvp_inst site) {
  spvp_type type = type_for(m, s->shape);
  if (s->operation == SpvOpUndef) return placeholder_before(m, type, site);
  if (s->operation == SpvOpConstant) return spvp_constant(m, type, s->operands[0]);
  bool is_glsl = s->operation >= GLSL;
  spvp_list words = {0};
  if (is_glsl) spvp_push_all(m, &words, SPVP_WORDS(glsl_import(m), s->operation - GLSL));
  for (uint32_t i = 0; i < s->count; i++) {
    spvp_push(m, &words, is_literal(s->operation, i) ? s->operands[i] : values[s->operands[i]]);
  }
  return spvp_emit_span(m, spvp_before(m, site), is_glsl ? SpvOpExtInst : (SpvOp)s->operation, type,
                        spvp_list_span(&words));
}

void apply_donation(spvp_module* m, const void* instance) {
  const listing* t = instance;
  code c;
  spvp_inst values[MOST_STEPS] = {0};
  decode(m, t->numbers, &c);
  for (uint32_t i = 0; i < c.count; i++) values[i] = emit_step(m, &c.steps[i], values, t->subject);
}
