// Multiplies the scalars of a product together before they meet its vectors.
//
//   (a * s) * (b * t) / u   ==>   (a * b) * (s * t / u)      8 operations on a vec3 in place of 12
//
// Here a and b are vectors, and the others are scalars.
#include <math.h>

#include "plugins/reassociate/reassociate.h"

enum { MAX_FACTORS = 16 };

typedef struct factors {
  spvp_inst items[MAX_FACTORS];
  uint32_t count;
} factors;

// A tree of multiplications and divisions, as the product of its vectors and its scalars, over the
// product of its divisors, which are scalars too.
typedef struct product {
  factors vectors, scalars, divisors;
} product;

static void add_factor(factors* list, spvp_inst value) { list->items[list->count++] = value; }

static bool is_vector(const spvp_module* m, spvp_inst value) {
  return spvp_opcode(m, spvp_type_of(m, value)) == SpvOpTypeVector;
}

// The one scalar in all components of a value, which may be a scalar itself; or 0.
static spvp_inst common_scalar(spvp_module* m, spvp_inst value) {
  if (!is_vector(m, value)) return value;
  uint64_t bits = 0;
  if (spvp_splat_bits(m, value, &bits))
    return spvp_constant(m, spvp_scalar_type(m, spvp_type_of(m, value)), bits);
  if (spvp_opcode(m, value) != SpvOpCompositeConstruct) return 0;
  spvp_inst first = spvp_operand(m, value, SPVP_CONSTITUENTS);
  spvp_foreach (spvp_constituents(m, value), other) {
    if (other != first) return 0;
  }
  return is_vector(m, first) ? 0 : first;
}

// Whether it is a multiplication of a vector, or the division of one by a scalar.
static bool is_product(spvp_module* m, spvp_inst inst) {
  SpvOp opcode = spvp_opcode(m, inst);
  if (opcode == SpvOpFDiv) return is_vector(m, inst) && common_scalar(m, spvp_rhs(m, inst));
  return (opcode == SpvOpFMul || opcode == SpvOpVectorTimesScalar) && is_vector(m, inst);
}

// A factor from another block stays whole, as it may be computed less often there.
static bool may_open(spvp_module* m, spvp_inst root, spvp_inst factor) {
  return spvp_only_user(m, factor) && spvp_parent(m, factor) == spvp_parent(m, root) &&
         is_product(m, factor) && may_reorder(m, root, factor);
}

static product read_product(spvp_module* m, spvp_inst root) {
  product p = {0};
  // Opening a product adds one factor, so the limit on those also bounds each list.
  factors waiting = {{root}, 1};
  for (uint32_t total = 1; waiting.count;) {
    spvp_inst value = waiting.items[--waiting.count];
    if (value == root || (total < MAX_FACTORS && may_open(m, root, value))) {
      total++;
      if (spvp_opcode(m, value) == SpvOpFDiv) {
        add_factor(&p.divisors, common_scalar(m, spvp_rhs(m, value)));
      } else {
        add_factor(&waiting, spvp_rhs(m, value));
      }
      add_factor(&waiting, spvp_lhs(m, value));
    } else {
      spvp_inst scalar = common_scalar(m, value);
      add_factor(scalar ? &p.scalars : &p.vectors, scalar ? scalar : value);
    }
  }
  return p;
}

// A constant far from 1 may be there to keep an intermediate result in range, so it must not move.
static bool has_extreme_constant(const spvp_module* m, const factors* list) {
  const double largest = 1024;
  for (uint32_t i = 0; i < list->count; i++) {
    for (uint32_t lane = 0; lane < spvp_lanes(m, spvp_type_of(m, list->items[i])); lane++) {
      double real = 0;
      if (!spvp_lane_real(m, list->items[i], lane, &real) || real == 0) continue;
      if (!(fabs(real) <= largest && fabs(real) >= 1 / largest)) return true;
    }
  }
  return false;
}

static spvp_inst emit_product(spvp_module* m, spvp_inst root, const factors* list) {
  spvp_inst result = list->items[0];
  for (uint32_t i = 1; i < list->count; i++) {
    result = emit_like(m, root, SpvOpFMul, spvp_type_of(m, result), result, list->items[i]);
  }
  return result;
}

static void regroup(spvp_module* m, spvp_inst root) {
  product p = read_product(m, root);
  if (!p.vectors.count || !p.scalars.count || p.scalars.count + p.divisors.count < 2) return;
  if (has_extreme_constant(m, &p.vectors) || has_extreme_constant(m, &p.scalars) ||
      has_extreme_constant(m, &p.divisors)) {
    return;
  }
  spvp_inst scale = emit_product(m, root, &p.scalars);
  if (p.divisors.count) {
    spvp_inst divisor = emit_product(m, root, &p.divisors);
    scale = emit_like(m, root, SpvOpFDiv, spvp_type_of(m, scale), scale, divisor);
  }
  spvp_inst vector = emit_product(m, root, &p.vectors);
  replace_with(m, root,
               emit_like(m, root, SpvOpVectorTimesScalar, spvp_type_of(m, root), vector, scale));
}

void group_scalars(spvp_module* m, spvp_function function) {
  spvp_list products = {0};
  spvp_foreach_inst (m, function, inst) {
    if (is_product(m, inst)) spvp_push(m, &products, inst);
  }
  // The root of a tree comes last, and takes the rest of the tree with it.
  for (spvp_inst inst; (inst = spvp_pop(m, &products));) {
    if (!spvp_is_removed(m, inst) && may_reorder(m, inst, inst)) regroup(m, inst);
  }
}
