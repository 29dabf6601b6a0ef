// Finds the transposes, dot products and matrix products that compilers spell out by component.
//
//   mat2(vec2(a.x, b.x), vec2(a.y, b.y))     ==>   transpose(mat2(a, b))
//   transpose(m) * v                         ==>   v * m
//   p = a * b, and then p.x + p.y + p.z      ==>   dot(a, b)
//   a * v.x + b * v.y + c * v.z              ==>   mat3(a, b, c) * v
//
// All but the first may change the order of additions, and so need the fast-math flags for that.
#include "plugins/simplify/simplifier.h"

enum { MAX_ORDER = 4 };

static spvp_type matrix_type(spvp_module* m, spvp_type column, uint32_t columns) {
  return spvp_intern(m, SpvOpTypeMatrix, 0, column, columns);
}

// The vector whose first components are one row of the matrix being constructed, or 0.
static spvp_inst find_row(const simplifier* s, uint32_t columns, uint32_t row) {
  copy_chain chains[MAX_ORDER];
  for (uint32_t c = 0; c < columns; c++) {
    trace_component(s->m, spvp_operand(s->m, s->inst, c), row, &chains[c]);
  }
  for (const spvp_lane* at = chains[0].places; at < chains[0].places + chains[0].count; at++) {
    uint32_t c = 0;
    while (c < columns && find_place(&chains[c], at->value, c) < chains[c].count) c++;
    if (c == columns) return at->value;
  }
  return 0;
}

bool simplify_matrix_construct(simplifier* s) {
  spvp_module* m = s->m;
  if (spvp_opcode(m, s->type) != SpvOpTypeMatrix) return false;
  uint32_t columns = spvp_operand_count(m, s->inst);
  spvp_type column_type = spvp_matrix_column(m, s->type);
  uint32_t count = vector_size(m, column_type);
  if (columns - 1 >= MAX_ORDER || count - 1 >= MAX_ORDER) return false;
  spvp_foreach (spvp_constituents(m, s->inst), column) {
    if (!operation_of(m, column) || !is_only_for(m, column, s->inst)) return false;
  }
  spvp_inst rows[MAX_ORDER];
  for (uint32_t r = 0; r < count; r++) {
    if (!(rows[r] = find_row(s, columns, r))) return false;
    // Two rows that need trimming cost as much as the shuffles that make the columns.
    if (count == 2 && size_of(m, rows[r]) != columns) return false;
  }
  spvp_type row_type = spvp_vector_type(m, spvp_scalar_type(m, column_type), columns);
  for (uint32_t r = 0; r < count; r++) {
    if (spvp_type_of(m, rows[r]) == row_type) continue;
    uint32_t picks[] = {rows[r], rows[r], 0, 1, 2, 3};
    rows[r] = emit_move(s, SpvOpVectorShuffle, row_type, spvp_span_of(picks, 2 + columns));
  }
  return rewrite(s, SpvOpTranspose,
                 emit_move(s, SpvOpCompositeConstruct, matrix_type(m, row_type, count),
                           spvp_span_of(rows, count)));
}

bool simplify_matrix_scale(simplifier* s) {
  return is_real(s->m, s->rhs, 1) && allows(s, s->inst, NO_NAN) && become(s, s->lhs);
}

static spvp_inst untransposed(const spvp_module* m, spvp_inst matrix) {
  return operation_of(m, matrix) == SpvOpTranspose ? spvp_source(m, matrix) : 0;
}

bool simplify_transposes(simplifier* s) {
  spvp_module* m = s->m;
  spvp_inst left = untransposed(m, s->lhs);
  spvp_inst right = untransposed(m, s->rhs);
  if (s->operation == SpvOpTranspose) return become(s, left);
  // The terms are the same, but a device may add them in another order.
  if ((!left && !right) || !allows(s, s->inst, REGROUP)) return false;
  if (s->operation == SpvOpMatrixTimesVector)
    return rewrite(s, SpvOpVectorTimesMatrix, s->rhs, left);
  if (s->operation == SpvOpVectorTimesMatrix)
    return rewrite(s, SpvOpMatrixTimesVector, right, s->lhs);
  if (!left || !right || (!is_only_for(m, s->lhs, s->inst) && !is_only_for(m, s->rhs, s->inst)))
    return false;
  spvp_type column = spvp_matrix_column(m, spvp_type_of(m, right));
  spvp_type type = matrix_type(m, column, spvp_element_count(m, spvp_type_of(m, left)));
  return rewrite(s, SpvOpTranspose, emit(s, SpvOpMatrixTimesMatrix, type, right, left));
}

// A product with a unit vector picks a component.
bool simplify_dot(simplifier* s) {
  spvp_module* m = s->m;
  spvp_inst weights = is_constant(m, s->rhs) ? s->rhs : s->lhs;
  spvp_inst vector = is_constant(m, s->rhs) ? s->lhs : s->rhs;
  if (!is_constant(m, weights) || !allows(s, s->inst, FINITE | ANY_ZERO)) return false;
  if (spvp_scalar_type(m, spvp_type_of(m, vector)) != s->type) return false;
  uint32_t picked = SCALAR;
  for (uint32_t i = 0; i < spvp_lanes(m, spvp_type_of(m, vector)); i++) {
    spvp_inst weight = spvp_constant_element(m, weights, i);
    if (is_real(m, weight, 0)) continue;
    if (!is_real(m, weight, 1) || picked != SCALAR) return false;
    picked = i;
  }
  if (picked == SCALAR) return become(s, spvp_zero(m, s->type));
  return rewrite(s, SpvOpCompositeExtract, vector, picked);
}

// The terms of a chain of additions that only the instruction at hand needs; 0 if they are many.
static uint32_t read_terms(const simplifier* s, spvp_inst terms[MAX_ORDER]) {
  const spvp_module* m = s->m;
  terms[0] = s->lhs;
  terms[1] = s->rhs;
  uint32_t count = 2;
  for (uint32_t i = 0; i < count;) {
    if (!spvp_only_user(m, terms[i])) return 0;
    if (!merges(s, terms[i], SpvOpFAdd, REGROUP)) {
      i++;
      continue;
    }
    if (count == MAX_ORDER) return 0;
    terms[count++] = spvp_rhs(m, terms[i]);
    terms[i] = spvp_lhs(m, terms[i]);
  }
  return count;
}

// The vector that the scalars are the components of, each once, in any order; or 0.
static spvp_inst common_vector(const spvp_module* m, const spvp_inst* scalars, uint32_t count) {
  spvp_inst vector = spvp_extract_composite(m, scalars[0]);
  uint32_t seen = 0;
  for (uint32_t i = 0; i < count; i++) {
    if (operation_of(m, scalars[i]) != SpvOpCompositeExtract) return 0;
    if (spvp_extract_composite(m, scalars[i]) != vector) return 0;
    seen |= 1U << spvp_operand(m, scalars[i], SPVP_EXTRACT_INDICES) % MAX_LANES;
  }
  return size_of(m, vector) == count && seen == (1U << count) - 1 ? vector : 0;
}

static bool has_matrices(const spvp_module* m) {
  return spvp_has_capability(m, SpvCapabilityShader) || spvp_has_capability(m, SpvCapabilityMatrix);
}

// Whether the terms are added with little else in between. A product needs all of its columns at
// once, so if the sum is spread out, as when several sums take turns, many more values stay live.
static bool is_compact_sum(const simplifier* s, const spvp_inst* terms, uint32_t count) {
  enum { MOST_STEPS = 64, MOST_BETWEEN = 4 };
  const spvp_module* m = s->m;
  // The sum's own additions come on top of those that are allowed in between.
  uint32_t allowance = MOST_BETWEEN + count - 2;
  uint32_t found = 0;
  spvp_inst inst = s->inst;
  for (uint32_t steps = 0; inst && found < count && steps < MOST_STEPS; steps++) {
    inst = spvp_prev(m, inst);
    bool is_term = false;
    for (uint32_t i = 0; i < count; i++) is_term |= inst == terms[i];
    found += is_term;
    bool is_other = !is_term && size_of(m, inst) && spvp_has_trait(m, inst, SPVP_TRAIT_ARITHMETIC);
    if (is_other && !allowance--) return false;
  }
  return found == count;
}

// a * v.x + b * v.y + c * v.z is mat3(a, b, c) * v.
static bool find_matrix_product(simplifier* s, const spvp_inst* terms, uint32_t count) {
  spvp_module* m = s->m;
  spvp_inst weights[MAX_ORDER] = {0};
  for (uint32_t i = 0; i < count; i++) {
    if (!merges(s, terms[i], SpvOpVectorTimesScalar, TRANSFORM)) return false;
    weights[i] = spvp_rhs(m, terms[i]);
  }
  spvp_inst vector = common_vector(m, weights, count);
  if (!vector || vector_size(m, s->type) - 1 >= MAX_ORDER || !has_matrices(m)) return false;
  if (!is_compact_sum(s, terms, count)) return false;
  spvp_inst columns[MAX_ORDER];
  for (uint32_t i = 0; i < count; i++) {
    columns[spvp_operand(m, weights[i], SPVP_EXTRACT_INDICES)] = spvp_lhs(m, terms[i]);
  }
  spvp_inst matrix = emit_move(s, SpvOpCompositeConstruct, matrix_type(m, s->type, count),
                               spvp_span_of(columns, count));
  return rewrite(s, SpvOpMatrixTimesVector, matrix, vector);
}

bool simplify_sum(simplifier* s) {
  const spvp_module* m = s->m;
  spvp_inst terms[MAX_ORDER] = {0};
  SpvOp left = spvp_opcode(m, s->lhs);
  SpvOp right = spvp_opcode(m, s->rhs);
  SpvOp wanted = vector_size(m, s->type) ? SpvOpVectorTimesScalar : SpvOpCompositeExtract;
  if ((left != wanted && left != SpvOpFAdd) || (right != wanted && right != SpvOpFAdd))
    return false;
  uint32_t count = read_terms(s, terms);
  if (!count) return false;
  if (wanted == SpvOpVectorTimesScalar) return find_matrix_product(s, terms, count);
  spvp_inst product = common_vector(m, terms, count);
  return merges(s, product, SpvOpFMul, TRANSFORM) &&
         rewrite(s, SpvOpDot, spvp_lhs(m, product), spvp_rhs(m, product));
}
