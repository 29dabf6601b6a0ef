// An induction variable is a linear function of a header's phi, where each trip adds the same
// amount to the phi (Wolfe, "Beyond induction variables", calls these the linear ones).
#include "core/host/analysis/induction.h"

#include "core/host/analysis/analysis.h"

enum { MOST_OPERATIONS = 16 };

typedef struct matcher {
  ir_module* ir;
  word_vec* read;
} matcher;

// The value `base * scale + offset`.
typedef struct linear_form {
  spvp_inst base;
  uint64_t scale, offset;
} linear_form;

// A device may compute an integer with RelaxedPrecision in fewer bits, where it wraps sooner.
static bool is_exact_integer(const matcher* x, spvp_inst value) {
  const spvp_module* m = &x->ir->view;
  if (x->read) vec_push(x->ir->heap, x->read, value);
  spvp_type type = spvp_type_of(m, value);
  return spvp_opcode(m, type) == SpvOpTypeInt && spvp_width(m, type) <= 64 &&
         !spvp_is(m, value, SPVP_RELAXED_PRECISION);
}

// Takes the operation that computes the base into the form. False if it is not linear.
static bool absorb_base(const spvp_module* m, linear_form* form) {
  SpvOp opcode = spvp_opcode(m, form->base);
  if (opcode == SpvOpBitcast || opcode == SpvOpCopyObject) {
    form->base = spvp_operand(m, form->base, 0);
    return true;
  }
  bool is_shift = opcode == SpvOpShiftLeftLogical;
  if (opcode != SpvOpIAdd && opcode != SpvOpISub && opcode != SpvOpIMul && !is_shift) return false;
  uint32_t side = spvp_is_scalar_constant(m, spvp_operand(m, form->base, 1));
  spvp_inst constant = spvp_operand(m, form->base, side);
  if (!spvp_is_scalar_constant(m, constant)) return false;
  uint64_t bits = spvp_constant_bits(m, constant);
  if (is_shift) {
    if (!side || bits >= spvp_width(m, spvp_type_of(m, form->base))) return false;
    form->scale <<= bits;
  } else if (opcode == SpvOpIMul) {
    form->scale *= bits;
  } else if (opcode == SpvOpISub && side) {
    form->offset -= form->scale * bits;
  } else {
    form->offset += form->scale * bits;
    if (opcode == SpvOpISub) form->scale = -form->scale;
  }
  form->base = spvp_operand(m, form->base, !side);
  return true;
}

// The base is 0 if something on the way is no exact integer.
static linear_form linear_form_of(const matcher* x, spvp_inst value) {
  linear_form form = {value, 1, 0};
  for (int i = 0; i < MOST_OPERATIONS && is_exact_integer(x, form.base); i++) {
    if (!absorb_base(&x->ir->view, &form)) return form;
  }
  return (linear_form){0};
}

spvp_inst induction_incoming(const spvp_tree* nesting, spvp_inst phi, bool from_inside) {
  const spvp_module* m = nesting->rows.module;
  spvp_inst only = 0;
  for (uint32_t at = 0; at < spvp_operand_count(m, phi); at += 2) {
    spvp_block from = spvp_operand(m, phi, at + 1);
    if (spvp_tree_contains(nesting, spvp_parent(m, phi), from) != from_inside) continue;
    if (only && only != spvp_operand(m, phi, at)) return 0;
    only = spvp_operand(m, phi, at);
  }
  return only;
}

// What `sum` adds to the phi, if that is defined outside the phi's loop; or 0.
static spvp_inst invariant_step(const matcher* x, const spvp_loops* loops, spvp_inst phi,
                                spvp_inst sum) {
  const spvp_module* m = &x->ir->view;
  if (spvp_opcode(m, sum) != SpvOpIAdd) return 0;
  uint32_t side = spvp_operand(m, sum, 0) == phi;
  spvp_inst step = spvp_operand(m, sum, side);
  if (spvp_operand(m, sum, !side) != phi || !is_exact_integer(x, step)) return 0;
  spvp_inst home = spvp_parent(m, step);
  bool is_inside = spvp_opcode(m, home) == SpvOpLabel &&
                   spvp_tree_contains(&loops->nesting, spvp_parent(m, phi), home);
  return is_inside || spvp_opcode(m, step) == SpvOpUndef ? 0 : step;
}

spvp_induction induction_find(ir_module* ir, const spvp_loops* loops, spvp_inst value,
                              word_vec* read) {
  const spvp_module* m = &ir->view;
  const matcher x = {ir, read};
  const spvp_induction none = {0};
  linear_form form = linear_form_of(&x, value);
  spvp_inst phi = form.base;
  spvp_block header = spvp_parent(m, phi);
  if (spvp_opcode(m, phi) != SpvOpPhi || !header || spvp_loop_of(loops, header) != header) {
    return none;
  }
  spvp_inst start = induction_incoming(&loops->nesting, phi, false);
  linear_form next = linear_form_of(&x, induction_incoming(&loops->nesting, phi, true));
  if (!start || next.scale != 1) return none;
  spvp_inst step = next.offset ? 0 : invariant_step(&x, loops, phi, next.base);
  if (!step && next.base != phi) return none;
  uint32_t width = spvp_width(m, spvp_type_of(m, phi));
  return (spvp_induction){.phi = phi,
                          .start = start,
                          .step = step,
                          .scale = spvp_sign_extend(form.scale, width),
                          .offset = spvp_sign_extend(form.offset, width),
                          .stride = spvp_sign_extend(form.scale * next.offset, width)};
}

void induction_for_plugin(spvp_module* m, spvp_inst value, spvp_induction* induction) {
  *induction = (spvp_induction){0};
  spvp_function function = value < m->handle_bound ? spvp_function_of(m, value) : 0;
  if (!function) return;
  const spvp_loops* loops = analysis_for_plugin(ir_of(m), SPVP_ANALYSIS_LOOPS, function);
  if (loops) *induction = induction_find(ir_of(m), loops, value, NULL);
}
