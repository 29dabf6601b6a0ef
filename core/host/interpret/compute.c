// Arithmetic on the interpreter's values: arithmetic.h gives the bits, and this file the doubts.
#include "core/host/interpret/machine.h"

static bool is_arithmetic(uint32_t code) {
  return (code >= SpvOpConvertFToU && code <= SpvOpBitCount) || code == SpvOpFmaKHR ||
         (code >= GLSL(Round) && code <= GLSL(FindUMsb)) ||
         (code >= GLSL(NMin) && code <= GLSL(NClamp));
}

static bool is_matrix_product(uint32_t code) {
  return code >= SpvOpVectorTimesMatrix && code <= SpvOpOuterProduct;
}

static bool mixes_components(uint32_t code) {
  return is_matrix_product(code) || code == SpvOpDot || code == SpvOpAny || code == SpvOpAll ||
         code == GLSL(Determinant) || code == GLSL(MatrixInverse) ||
         (code >= GLSL(PackSnorm4x8) && code <= GLSL(Refract));
}

// Whether a known operand settles the result whatever the others are, as false does for `and`.
static bool is_settled(const calculation* c) {
  for (uint32_t k = 0; k < c->operand_count; k++) {
    for (uint32_t i = 0; i < c->operands[k].count; i++) {
      scalar s = c->in[k][i];
      if (s.doubt) continue;
      bool is_full = s.bits == spvp_truncate(UINT64_MAX, form_width(s.form));
      // clang-format off
      switch (c->code) {
        case SpvOpLogicalAnd: case SpvOpBitwiseAnd: case SpvOpIMul: case SpvOpAll:
          if (!s.bits) return true;
          break;
        case SpvOpLogicalOr: case SpvOpBitwiseOr: case SpvOpAny:
          if (is_full) return true;
          break;
        default: return false;
      }
      // clang-format on
    }
  }
  return false;
}

static uint8_t inherited_doubt(const calculation* c) {
  uint8_t doubt = 0;
  for (uint32_t k = 0; k < c->operand_count; k++) {
    for (uint32_t i = 0; i < c->operands[k].count; i++) doubt |= c->in[k][i].doubt & DOUBT_ANY;
  }
  if (!doubt || is_settled(c)) return 0;
  // Some components of a product may not depend on the undefined one.
  return is_matrix_product(c->code) ? DOUBT_UNSURE : doubt;
}

static void calculate(machine* x, calculation* c) {
  c->caveats =
      arithmetic_apply(c->code, c->operands, c->operand_count, c->results, c->result_count);
  bool has_floats = c->operands[0].is_float || c->results[0].is_float;
  uint8_t doubt = inherited_doubt(c);
  if (!doubt && c->caveats & ARITHMETIC_UNDEFINED) {
    doubt = has_floats ? DOUBT_UNSURE : DOUBT_UNDEFINED;
    if (!has_floats && c->code >= SpvOpUDiv && c->code <= SpvOpSMod) {
      machine_stop(x, STOP_UNDEFINED, "divides by zero, or overflows a division");
    }
  }
  if (!doubt && c->caveats & ARITHMETIC_NAN) doubt = DOUBT_UNSURE;
  for (uint32_t k = 0; k < c->result_count; k++) {
    const numbers* n = &c->results[k];
    uint8_t form = n->width | (n->is_float ? FORM_FLOAT : 0);
    for (uint32_t i = 0; i < n->count; i++) {
      c->out[k][i] = (scalar){.bits = n->bits[i], .form = form, .doubt = doubt};
    }
  }
  if (has_floats && !doubt && !x->inputs->exact_floats) rounding_bound(x, c);
}

static void set_shape(numbers* n, uint8_t form, uint32_t count, uint32_t rows) {
  n->width = form_width(form);
  n->is_float = form_is_float(form);
  n->count = count;
  n->rows = rows;
}

static void set_operand(calculation* c, uint32_t k, const scalar* in, uint32_t count,
                        uint32_t rows) {
  set_shape(&c->operands[k], in->form, count, rows);
  for (uint32_t i = 0; i < count; i++) c->operands[k].bits[i] = in[i].bits;
  c->in[k] = in;
}

scalar compute_pair(machine* x, uint32_t code, scalar a, scalar b) {
  scalar result = a;
  calculation c = {.code = code, .operand_count = 2, .result_count = 1, .out = {&result}};
  set_operand(&c, 0, &a, 1, 1);
  set_operand(&c, 1, &b, 1, 1);
  set_shape(c.results, a.form, 1, 1);
  calculate(x, &c);
  return result;
}

// An operand or a result.
typedef struct shaped {
  value v;
  uint8_t form, rows;
} shaped;

static bool shape_of(const machine* x, spvp_type type, scalar* at, shaped* out) {
  const layout* l = layout_of(x, type);
  if (!form_is_number(l->form) || !l->scalars || l->scalars > NUMBERS_MAX) return false;
  bool is_matrix = spvp_opcode(x->m, type) == SpvOpTypeMatrix;
  *out = (shaped){{at, l->scalars}, l->form, is_matrix ? l->scalars / l->length : l->scalars};
  return true;
}

// One component at a time where that is possible, so that doubt stays in its own component.
static bool apply(machine* x, calculation* c, const shaped* in, const shaped* out) {
  bool is_whole =
      mixes_components(c->code) || (c->code == SpvOpBitcast && in->v.count != out->v.count);
  for (uint32_t i = 0; i < (is_whole ? 1 : out->v.count); i++) {
    for (uint32_t k = 0; k < c->operand_count; k++) {
      const scalar* at = in[k].v.at + (i < in[k].v.count ? i : 0);
      if (!form_is_number(at->form)) return false;
      set_operand(c, k, at, is_whole ? in[k].v.count : 1, is_whole ? in[k].rows : 1);
    }
    for (uint32_t k = 0; k < c->result_count; k++) {
      set_shape(&c->results[k], out[k].form, is_whole ? out[k].v.count : 1,
                is_whole ? out[k].rows : 1);
      c->out[k] = out[k].v.at + (i < out[k].v.count ? i : 0);
    }
    calculate(x, c);
    if (c->caveats & ARITHMETIC_UNSUPPORTED) return false;
  }
  return true;
}

bool run_arithmetic(machine* x, const operation* op) {
  const spvp_module* m = x->m;
  if (!is_arithmetic(op->code) || !op->result.count) return false;
  calculation c;
  c.code = op->code;
  c.operand_count = op->operands.count;
  c.result_count = 1;
  shaped in[ARITHMETIC_MAX_OPERANDS];
  shaped out[2];
  spvp_type types[2] = {op->type, 0};
  scalar* second = NULL;
  spvp_inst pointer = 0;
  if (op->code == GLSL(Modf) || op->code == GLSL(Frexp)) {
    c.code = op->code == GLSL(Modf) ? GLSL(ModfStruct) : GLSL(FrexpStruct);
    c.operand_count = 1;
    pointer = operand_at(op, 1);
    types[1] = spvp_pointee_of(m, pointer);
    second = scratch_value(x, NUMBERS_MAX).at;
  } else if (spvp_opcode(m, op->type) == SpvOpTypeStruct) {
    types[0] = spvp_operand(m, op->type, 0);
    types[1] = spvp_operand(m, op->type, 1);
    second = op->result.at + layout_of(x, types[0])->scalars;
  }
  if (!c.operand_count || c.operand_count > ARITHMETIC_MAX_OPERANDS) return false;
  for (uint32_t k = 0; k < c.operand_count; k++) {
    spvp_inst operand = operand_at(op, k);
    if (!shape_of(x, spvp_type_of(m, operand), value_of(x, operand).at, &in[k])) return false;
  }
  if (!shape_of(x, types[0], op->result.at, &out[0])) return false;
  if (second && !shape_of(x, types[1], second, &out[c.result_count++])) return false;
  if (!apply(x, &c, in, out)) return false;
  if (pointer && second) memory_store(x, first_scalar(x, pointer), types[1], out[1].v);
  return true;
}
