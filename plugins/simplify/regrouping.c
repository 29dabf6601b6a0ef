// Regroups chains of one kind of operation, so that their constants, signs or factors meet. This is
// also known as reassociation.
//
//   %a = OpIAdd %int %x %one
//   %b = OpISub %int %five %a            ==>     %b = OpISub %int %four %x
//
//   %p = OpIMul %int %k %x                       %s = OpIAdd %int %x %y
//   %q = OpIMul %int %k %y               ==>
//   %r = OpIAdd %int %p %q                       %r = OpIMul %int %k %s
//
// Sums, products and bitwise operations share one set of rules, which takes the operation with its
// inverse and its negation as a `group`. Floats are regrouped only as their fast-math flags allow.
#include <math.h>

#include "plugins/simplify/simplifier.h"

typedef struct group {
  SpvOp combine, inverse, negate;  // OpNop for those it lacks
  uint32_t fast_math;
} group;

static const group FLOAT_SUMS = {SpvOpFAdd, SpvOpFSub, SpvOpFNegate, REGROUP};
static const group FLOAT_PRODUCTS = {SpvOpFMul, SpvOpFDiv, SpvOpNop, RECIPROCAL};
static const group INTEGER_SUMS = {SpvOpIAdd, SpvOpISub, SpvOpSNegate, 0};

static group group_of(uint32_t operation) {
  static const group* const GROUPS[] = {&FLOAT_SUMS, &FLOAT_PRODUCTS, &INTEGER_SUMS};
  for (size_t i = 0; i < SPVP_COUNT(GROUPS); i++) {
    const group* g = GROUPS[i];
    if (operation == g->combine || operation == g->inverse || operation == g->negate) return *g;
  }
  return (group){(SpvOp)operation, SpvOpNop, SpvOpNop, 0};
}

// A value combined with a constant, either of which may be inverted: subtracted, or divided by.
typedef struct term {
  spvp_inst value, constant;  // a negation has no constant
  bool inverts_value, inverts_constant;
} term;

static bool read_term(const spvp_module* m, const group* g, spvp_inst inst, term* t) {
  SpvOp opcode = spvp_opcode(m, inst);
  spvp_inst a = spvp_lhs(m, inst);
  spvp_inst b = spvp_rhs(m, inst);
  if (opcode == g->negate) {
    *t = (term){a, 0, true, false};
    return true;
  }
  if (opcode != g->combine && opcode != g->inverse) return false;
  bool inverts = opcode == g->inverse;
  *t = is_constant(m, b) ? (term){a, b, false, inverts} : (term){b, a, inverts, false};
  return is_constant(m, t->constant) && !is_constant(m, t->value);
}

// Whether a constant is an integer, or a float so near 1 that moving it neither overflows nor
// undoes a trick: adding and subtracting 1.5 * 2^23 is a way to round.
static bool is_moderate(const simplifier* s, spvp_inst constant) {
  const spvp_module* m = s->m;
  spvp_type type = spvp_type_of(m, constant);
  if (!spvp_is_float(m, type)) return constant != 0;
  uint32_t digits = spvp_is(m, s->inst, SPVP_RELAXED_PRECISION) ? 10 : spvp_fraction_width(m, type);
  double scale = (double)(UINT64_C(1) << digits);
  for (uint32_t i = 0; i < spvp_lanes(m, type); i++) {
    double real = 0;
    if (!spvp_lane_real(m, constant, i, &real)) return false;
    if (real != 0 && !(fabs(real) < scale / 4 && fabs(real) >= 1 / (scale * 8))) return false;
  }
  return true;
}

static spvp_inst fold_pair(simplifier* s, SpvOp opcode, spvp_type type, spvp_inst a, spvp_inst b) {
  if (!is_moderate(s, a) || !is_moderate(s, b)) return 0;
  spvp_inst result = spvp_evaluate(s->m, s->inst, opcode, type, SPVP_WORDS(a, b));
  return is_moderate(s, result) ? result : 0;
}

// (x + 1) + 2 is x + 3, and 6 / (x * 2) is 3 / x. It makes no difference what else uses the inner
// operation, so that an expression rounds alike in every shader that has it.
static bool join_constants(simplifier* s, const group* g) {
  spvp_module* m = s->m;
  term outer;
  term inner;
  if (!read_term(m, g, s->inst, &outer) || !read_term(m, g, outer.value, &inner)) return false;
  if (!merges(s, outer.value, spvp_opcode(m, outer.value), g->fast_math)) return false;
  inner.inverts_value ^= outer.inverts_value;
  inner.inverts_constant ^= outer.inverts_value;
  term whole = inner;
  if (!inner.constant) {
    whole = (term){inner.value, outer.constant, inner.inverts_value, outer.inverts_constant};
  } else if (outer.constant && inner.inverts_constant == outer.inverts_constant) {
    whole.constant = fold_pair(s, g->combine, s->type, inner.constant, outer.constant);
  } else if (outer.constant) {
    spvp_inst above = inner.inverts_constant ? outer.constant : inner.constant;
    spvp_inst below = inner.inverts_constant ? inner.constant : outer.constant;
    whole.constant = fold_pair(s, g->inverse, s->type, above, below);
    whole.inverts_constant = false;
  }
  if (whole.constant && whole.inverts_value && whole.inverts_constant) {
    whole.constant = spvp_evaluate(m, s->inst, g->negate, s->type, SPVP_WORDS(whole.constant));
  }
  if (!whole.constant) return false;
  if (whole.inverts_value) return rewrite(s, g->inverse, whole.constant, whole.value);
  return rewrite(s, whole.inverts_constant ? g->inverse : g->combine, whole.value, whole.constant);
}

// The negation of a value, if that needs no instruction.
static spvp_inst free_negation(simplifier* s, SpvOp negate, spvp_inst value) {
  spvp_module* m = s->m;
  if (merges(s, value, negate, NO_NAN)) return spvp_source(m, value);
  if (!is_constant(m, value)) return 0;
  return spvp_evaluate(m, s->inst, negate, spvp_type_of(m, value), SPVP_WORDS(value));
}

// -x * -y is x * y, and -x * 2 is x * -2.
static bool cancel_signs(simplifier* s, SpvOp negate) {
  if (!merges(s, s->lhs, negate, NO_NAN) && !merges(s, s->rhs, negate, NO_NAN)) return false;
  spvp_inst a = free_negation(s, negate, s->lhs);
  spvp_inst b = free_negation(s, negate, s->rhs);
  return a && b && rewrite(s, s->operation, a, b);
}

// -(x * 2) is x * -2.
static bool negate_factor(simplifier* s) {
  spvp_module* m = s->m;
  spvp_inst product = spvp_source(m, s->inst);
  SpvOp opcode = spvp_opcode(m, product);
  bool is_product = opcode == SpvOpFMul || opcode == SpvOpFDiv || opcode == SpvOpIMul ||
                    opcode == SpvOpVectorTimesScalar;
  if (!is_product || !absorbs(s, product, opcode, REGROUP)) return false;
  for (uint32_t side = 0; side < 2; side++) {
    uint32_t factors[] = {spvp_lhs(m, product), spvp_rhs(m, product)};
    factors[side] = free_negation(s, (SpvOp)s->operation, factors[side]);
    if (factors[side]) return rewrite(s, opcode, factors[0], factors[1]);
  }
  return false;
}

// a * b + a * c is a * (b + c).
static bool factor_out(simplifier* s, const group* g) {
  spvp_module* m = s->m;
  SpvOp product = spvp_opcode(m, s->lhs);
  bool commutes = product == SpvOpFMul || product == SpvOpIMul;
  if (!commutes && product != SpvOpVectorTimesScalar) return false;
  if (spvp_opcode(m, s->rhs) != product || s->lhs == s->rhs) return false;
  for (uint32_t i = 0; i < 4; i++) {
    uint32_t l = i / 2;
    uint32_t r = i % 2;
    spvp_inst common = spvp_operand(m, s->lhs, l);
    if ((l != r && !commutes) || common != spvp_operand(m, s->rhs, r)) continue;
    uint32_t fast_math = g->fast_math ? TRANSFORM : 0;
    if (!absorbs(s, s->lhs, product, fast_math) || !absorbs(s, s->rhs, product, fast_math)) break;
    spvp_inst rest = spvp_operand(m, s->lhs, !l);
    spvp_inst sum = emit(s, s->operation, spvp_type_of(m, rest), rest, spvp_operand(m, s->rhs, !r));
    return l ? rewrite(s, product, sum, common) : rewrite(s, product, common, sum);
  }
  return false;
}

bool simplify_regrouping(simplifier* s) {
  if (s->operation == SpvOpNot || !spvp_width(s->m, s->type)) return false;
  group g = group_of(s->operation);
  if (join_constants(s, &g)) return true;
  if (s->operation == g.negate) return negate_factor(s);
  if (g.negate) return factor_out(s, &g);
  if (g.combine == SpvOpFMul) return cancel_signs(s, SpvOpFNegate);
  return g.combine == SpvOpIMul && cancel_signs(s, SpvOpSNegate);
}

// The product of two constants, either of which may be a scalar beside a vector.
static spvp_inst scale_constant(simplifier* s, spvp_inst a, spvp_inst b) {
  spvp_type type = spvp_type_of(s->m, a);
  if (type == spvp_type_of(s->m, b)) return fold_pair(s, SpvOpFMul, type, a, b);
  if (type == s->type) return fold_pair(s, SpvOpVectorTimesScalar, type, a, b);
  return fold_pair(s, SpvOpVectorTimesScalar, s->type, b, a);
}

static bool multiply(simplifier* s, spvp_inst a, spvp_inst b) {
  if (spvp_type_of(s->m, a) != s->type) return rewrite(s, SpvOpVectorTimesScalar, b, a);
  return rewrite(s, spvp_type_of(s->m, b) == s->type ? SpvOpFMul : SpvOpVectorTimesScalar, a, b);
}

// Reads a multiplication by a constant, lane by lane or of a vector by a scalar.
static bool read_product(const spvp_module* m, spvp_inst inst, term* t) {
  SpvOp opcode = spvp_opcode(m, inst);
  if (opcode != SpvOpFMul && opcode != SpvOpVectorTimesScalar) return false;
  return read_term(m, &(group){.combine = opcode}, inst, t);
}

// Joins the constants of products that mix vectors and scalars.
bool simplify_scaling(simplifier* s) {
  spvp_module* m = s->m;
  if (!vector_size(m, s->type)) return false;
  if (s->operation == SpvOpVectorTimesScalar && cancel_signs(s, SpvOpFNegate)) return true;
  term outer;
  term inner;
  if (!read_product(m, s->inst, &outer) || !read_product(m, outer.value, &inner)) return false;
  if (!merges(s, outer.value, spvp_opcode(m, outer.value), REGROUP)) return false;
  spvp_inst constant = scale_constant(s, inner.constant, outer.constant);
  return constant && multiply(s, inner.value, constant);
}

// (x << 1) << 2 is x << 3.
bool simplify_shift(simplifier* s) {
  spvp_module* m = s->m;
  spvp_inst inner = spvp_shift_base(m, s->inst);
  spvp_inst amount = spvp_shift_amount(m, s->inst);
  uint64_t first = 0;
  uint64_t second = 0;
  if (!merges(s, inner, s->operation, 0) || !spvp_splat_bits(m, amount, &second) ||
      !spvp_splat_bits(m, spvp_shift_amount(m, inner), &first)) {
    return false;
  }
  uint32_t width = spvp_width(m, s->type);
  if (width > 64 || first >= width || second >= width - first) return false;
  spvp_inst total = spvp_splat_constant(m, spvp_type_of(m, amount), first + second);
  return total && rewrite(s, s->operation, spvp_shift_base(m, inner), total);
}
