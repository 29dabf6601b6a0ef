// arithmetic.h gives the bits of a result, and this file what is known about them.
#include "core/host/interpret/compute.h"

#include <math.h>

#include "core/host/interpret/probes.h"
#include "core/host/interpret/rounding.h"

static bool is_matrix_product(uint32_t code) {
  return code >= SpvOpVectorTimesMatrix && code <= SpvOpOuterProduct;
}

static bool mixes_components(uint32_t code) {
  return is_matrix_product(code) || code == SpvOpDot || code == SpvOpAny || code == SpvOpAll ||
         code == GLSL(Determinant) || code == GLSL(MatrixInverse) ||
         (code >= GLSL(PackSnorm4x8) && code <= GLSL(Refract));
}

static bool is_conjunction(uint32_t code) {
  return code == SpvOpLogicalAnd || code == SpvOpAll || code == SpvOpBitwiseAnd;
}

static bool is_disjunction(uint32_t code) {
  return code == SpvOpLogicalOr || code == SpvOpAny || code == SpvOpBitwiseOr;
}

static bool is_division(uint32_t code) {
  return code >= SpvOpUDiv && code <= SpvOpSMod && code != SpvOpFDiv;
}

static bool converts_to_integer(uint32_t code) {
  return code == SpvOpConvertFToU || code == SpvOpConvertFToS;
}

// Whether a known operand settles the result whatever the others are, as false does for `and`.
static bool is_settled(const calculation* c) {
  for (uint32_t k = 0; k < c->operand_count; k++) {
    for (const scalar* s = c->in[k]; s < c->in[k] + c->operands[k].count; s++) {
      if (s->flags & VALUE_UNRELIABLE) continue;
      if (!s->bits && (is_conjunction(c->code) || c->code == SpvOpIMul)) return true;
      if (s->bits == scalar_of(s->format, UINT64_MAX).bits && is_disjunction(c->code)) return true;
    }
  }
  return false;
}

static uint8_t inherited_flags(const calculation* c) {
  uint8_t flags = 0;
  for (uint32_t k = 0; k < c->operand_count; k++) {
    for (uint32_t i = 0; i < c->operands[k].count; i++) flags |= c->in[k][i].flags;
  }
  flags &= VALUE_UNRELIABLE | VALUE_NARROWED;
  if (!(flags & VALUE_UNRELIABLE)) return flags;
  if (is_settled(c)) return flags & (VALUE_POISON | VALUE_NARROWED);
  // Some components of a product may not depend on the undefined one.
  return is_matrix_product(c->code) ? VALUE_UNSTABLE | (flags & VALUE_NARROWED) : flags;
}

static bool has_exact_finite_operands(const calculation* c) {
  for (uint32_t k = 0; k < c->operand_count; k++) {
    for (const scalar* s = c->in[k]; s < c->in[k] + c->operands[k].count; s++) {
      if (format_is_float(s->format) && (s->error != 0 || !isfinite(real_of(*s)))) return false;
    }
  }
  return true;
}

// Devices agree on much that is formally undefined, such as a division by zero, and the original is
// held to nothing. But a power of a negative number is no way to write a product.
static uint8_t outside_float_domain(machine* x, const calculation* c, uint8_t inherited) {
  bool is_undefined = machine_adds_breach(x, BREACH_DOMAIN) && !x->program->is_kernel &&
                      c->code != SpvOpFDiv && !(inherited & VALUE_UNRELIABLE) &&
                      has_exact_finite_operands(c);
  return is_undefined ? VALUE_UNDEFINED : VALUE_UNSTABLE;
}

// What follows from operands for which the operation is not defined.
static uint8_t outside_domain(machine* x, const calculation* c, uint8_t inherited) {
  bool is_behaviour = is_division(c->code) || converts_to_integer(c->code);
  if (!is_behaviour) {
    if (c->operands[0].is_float || c->results[0].is_float)
      return outside_float_domain(x, c, inherited);
    return inherited & VALUE_UNRELIABLE ? 0 : VALUE_POISON;
  }
  if (x->program->has_arithmetic_poison) return VALUE_POISON;
  bool is_inexact = c->operands[0].is_float && c->in[0]->error != 0;
  if (x->has_bounds && (inherited & VALUE_UNSTABLE || is_inexact)) return VALUE_UNSTABLE;
  // Bits that happen to be zero say nothing about an undefined operand.
  if (inherited & VALUE_ARBITRARY) return 0;
  machine_fault(x, is_division(c->code) ? "divides by zero, or overflows a division"
                                        : "converts a float to an integer that cannot hold it");
  return 0;
}

static uint8_t own_precision(const machine* x, const calculation* c) {
  const numbers* n = c->results;
  if (!n->is_float || n->width == 64 || (x->original && !(c->caveats & ARITHMETIC_ROUNDED)))
    return 0;
  return n->width == 32 ? VALUE_SINGLE : VALUE_HALF;
}

// A minimum that returns a precise operand is as precise as the branch that it may have replaced.
static bool returns_precise_operand(const calculation* c, scalar result) {
  for (uint32_t k = 0; k < c->operand_count; k++) {
    for (const scalar* s = c->in[k]; s < c->in[k] + c->operands[k].count; s++) {
      if (s->bits == result.bits && !(s->flags & VALUE_HALF)) return true;
    }
  }
  return false;
}

// The origin of one of the operands that could change component `index` of the result.
static uint32_t choose_origin(const machine* x, const calculation* c, uint32_t index) {
  bool is_logic = c->results[0].width == 1 && (is_conjunction(c->code) || is_disjunction(c->code));
  bool mixes = mixes_components(c->code);
  uint32_t origins[ARITHMETIC_MAX_OPERANDS * NUMBERS_MAX];
  uint32_t count = 0;
  for (uint32_t k = 0; k < c->operand_count; k++) {
    uint32_t size = c->operands[k].count;
    const scalar* s = c->in[k] + (mixes || index >= size ? 0 : index);
    for (const scalar* end = s + (mixes ? size : 1); s < end; s++) {
      if (s->origin && (!is_logic || s->bits == c->results[0].bits[index])) {
        origins[count++] = s->origin;
      }
    }
  }
  if (count < 2) return count ? origins[0] : 0;
  uint64_t hash = digest_mix(x->probes->salt, x->current);
  if (is_logic || hash >> 62 == 0) return origins[hash % count];
  // The input that was needed last is the least likely to have decided an earlier branch.
  uint32_t latest = 0;
  for (uint32_t i = 0; i < count; i++) latest = origins[i] > latest ? origins[i] : latest;
  return latest;
}

static void write_results(machine* x, const calculation* c, uint8_t flags) {
  for (uint32_t k = 0; k < c->result_count; k++) {
    const numbers* n = &c->results[k];
    uint8_t format = n->width | (n->is_float ? FORMAT_FLOAT : 0);
    if (format == FORMAT_BOOL) flags &= machine_may_not_narrow(x) ? ~VALUE_SINGLE : ~VALUE_NARROWED;
    for (uint32_t i = 0; i < n->count; i++) {
      scalar s = {.bits = n->bits[i], .format = format, .flags = flags};
      if (x->probes) s.origin = choose_origin(x, c, i);
      if (flags & VALUE_HALF && x->original && returns_precise_operand(c, s)) s.flags ^= VALUE_HALF;
      c->out[k][i] = s;
    }
  }
}

static void finish(machine* x, calculation* c, uint8_t flags) {
  if (c->caveats & ARITHMETIC_UNDEFINED) flags |= outside_domain(x, c, flags);
  if (c->caveats & ARITHMETIC_NAN && !(flags & VALUE_ARBITRARY)) flags |= VALUE_UNSTABLE;
  write_results(x, c, flags | own_precision(x, c));
  if (!x->has_bounds) return;
  bool has_floats = c->operands[0].is_float || c->results[0].is_float;
  if (has_floats && !(flags & VALUE_UNRELIABLE) && !x->inputs->exact_floats) rounding_bound(x, c);
  if (is_division(c->code) || converts_to_integer(c->code)) {
    x->is_near_fault |= (c->out[0]->flags & VALUE_UNSTABLE) != 0;
  }
}

static void set_shape(numbers* n, const shaped* from, uint32_t count) {
  n->width = format_width(from->format);
  n->is_float = format_is_float(from->format);
  n->count = count;
  n->rows = from->rows && count > 1 ? from->rows : count;
}

enum { ALL_COMPONENTS = -1 };

// Computes the bits of one component, or of all. A scalar operand serves every component.
static void calculate(calculation* c, const shaped* in, const shaped* out, int32_t component) {
  bool is_whole = component == ALL_COMPONENTS;
  for (uint32_t k = 0; k < c->operand_count; k++) {
    c->in[k] = in[k].v.at + (is_whole || in[k].v.count == 1 ? 0 : component);
    set_shape(&c->operands[k], &in[k], is_whole ? in[k].v.count : 1);
    for (uint32_t i = 0; i < c->operands[k].count; i++) c->operands[k].bits[i] = c->in[k][i].bits;
  }
  for (uint32_t k = 0; k < c->result_count; k++) {
    c->out[k] = out[k].v.at + (is_whole ? 0 : component);
    set_shape(&c->results[k], &out[k], is_whole ? out[k].v.count : 1);
  }
  c->caveats =
      arithmetic_apply(c->code, c->operands, c->operand_count, c->results, c->result_count);
}

static bool have_fitting_shapes(const shaped* all, uint32_t count, bool mixes, uint32_t length) {
  for (const shaped* s = all; s < all + count; s++) {
    if (!format_is_number(s->format) || !s->v.count) return false;
    if (mixes ? s->v.count > NUMBERS_MAX : s->v.count != 1 && s->v.count != length) return false;
  }
  return true;
}

bool compute_shaped(machine* x, uint32_t code, const shaped* in, uint32_t in_count,
                    const shaped* out, uint32_t out_count) {
  uint32_t length = out->v.count;
  bool mixes = mixes_components(code) || (code == SpvOpBitcast && in->v.count != length);
  if (!in_count || in_count > ARITHMETIC_MAX_OPERANDS ||
      !have_fitting_shapes(in, in_count, mixes, length) ||
      !have_fitting_shapes(out, out_count, mixes, length) || out[out_count - 1].v.count != length) {
    return false;
  }
  calculation c;
  c.code = code;
  c.operand_count = in_count;
  c.result_count = out_count;
  c.is_precise = x->slots[x->current].is_precise;
  // All components at once is quicker, but it would spread a flag from one to the others.
  if (mixes || (length <= NUMBERS_MAX && !x->has_bounds)) {
    calculate(&c, in, out, ALL_COMPONENTS);
    if (c.caveats & ARITHMETIC_UNSUPPORTED) return false;
    uint8_t flags = inherited_flags(&c);
    bool is_plain = !(flags & (VALUE_ARBITRARY | VALUE_HALF)) &&
                    !(c.caveats & ARITHMETIC_UNDEFINED && !c.results[0].is_float) &&
                    !is_conjunction(code) && !is_disjunction(code);
    if (mixes || length == 1 || is_plain) {
      finish(x, &c, flags);
      return true;
    }
  }
  for (uint32_t i = 0; i < length; i++) {
    calculate(&c, in, out, (int32_t)i);
    if (c.caveats & ARITHMETIC_UNSUPPORTED) return false;
    finish(x, &c, inherited_flags(&c));
  }
  return true;
}

scalar compute_one(machine* x, uint32_t code, uint8_t format, scalar a) {
  scalar result = scalar_undefined(format);
  compute_shaped(x, code, &(shaped){{&a, 1}, a.format, 0}, 1, &(shaped){{&result, 1}, format, 0},
                 1);
  return result;
}

scalar compute_pair(machine* x, uint32_t code, scalar a, scalar b) {
  scalar result = scalar_undefined(a.format);
  const shaped in[] = {{{&a, 1}, a.format, 0}, {{&b, 1}, b.format, 0}};
  compute_shaped(x, code, in, 2, &(shaped){{&result, 1}, a.format, 0}, 1);
  return result;
}
