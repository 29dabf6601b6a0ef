// Loads, stores and products of cooperative matrices. layout.c says how lanes share the elements.
#include <math.h>

#include "core/host/interpret/handlers.h"
#include "core/host/interpret/layout.h"
#include "core/host/interpret/memory.h"
#include "core/host/interpret/rounding.h"

typedef struct matrix {
  spvp_inst inst;
  uint32_t rows, columns;
  uint32_t share;  // How many elements each lane holds.
  uint8_t format;
  bool is_signed;
} matrix;

static matrix matrix_of(const machine* x, spvp_inst inst) {
  spvp_type type = spvp_type_of(x->m, inst);
  const layout* l = layout_of(x, type);
  return (matrix){inst,
                  first_scalar(x, spvp_operand(x->m, type, 2)).bits,
                  first_scalar(x, spvp_operand(x->m, type, 3)).bits,
                  l->scalars,
                  l->format,
                  spvp_is_signed(x->m, spvp_operand(x->m, type, 0))};
}

// It is in a register of the lane that holds it, which must be active.
static scalar* element_of(const machine* x, tangle t, const matrix* a, uint32_t index) {
  return value_in(x, t.lanes[index / a->share], a->inst).at + index % a->share;
}

static void transfer(machine* x, const operation* op, tangle t, bool stores) {
  bool is_nv = op->code >= SpvOpCooperativeMatrixLoadNV;
  matrix a = matrix_of(x, stores ? operand_at(op, 1) : op->inst);
  scalar base = operand_scalar(x, op, 0);
  scalar order = operand_scalar(x, op, 1 + stores + is_nv);
  scalar stride = operand_scalar(x, op, 2 + stores - is_nv);
  if (order.bits > SpvCooperativeMatrixLayoutColumnMajorKHR) machine_refuse(x);
  if (!machine_relies_on(x, stride)) return;
  spvp_type pointee = spvp_pointee_of(x->m, operand_at(op, 0));
  uint64_t line = stride.bits * (pointee ? layout_of(x, pointee)->size : format_size(a.format));
  for (uint32_t i = 0; i < a.rows * a.columns && !x->stop; i++, x->steps++) {
    uint64_t row = i / a.columns;
    uint64_t column = i % a.columns;
    scalar pointer = base;
    pointer.bits += order.bits ? column * line + row * format_size(a.format)
                               : row * line + column * format_size(a.format);
    if (stores) {
      memory_write(x, pointer, *element_of(x, t, &a, i));
    } else {
      *element_of(x, t, &a, i) = memory_read(x, pointer, a.format);
    }
  }
}

// An operand's elements in a form that is quick to multiply.
typedef struct unpacked {
  double* reals;
  uint64_t* integers;
  double error;  // The largest.
  uint8_t flags;
} unpacked;

static unpacked unpack(machine* x, tangle t, const matrix* a, bool is_signed) {
  uint32_t count = a->rows * a->columns;
  unpacked u = {.reals = heap_zeroed(x->heap, count, sizeof *u.reals),
                .integers = heap_zeroed(x->heap, count, sizeof *u.integers)};
  for (uint32_t i = 0; i < count; i++) {
    scalar s = *element_of(x, t, a, i);
    u.flags |= s.flags & (VALUE_UNRELIABLE | VALUE_NARROWED);
    u.integers[i] = is_signed ? (uint64_t)signed_of(s) : s.bits;
    u.reals[i] = format_is_float(s.format) ? real_of(s) : (double)u.integers[i];
    if (x->has_bounds && format_is_float(s.format)) u.error = fmax(u.error, s.error);
  }
  return u;
}

// One element of A * B + C, where A has `depth` columns and B has `columns`.
static scalar multiply_add(const machine* x, const unpacked* u, const matrix* result,
                           uint32_t depth, uint32_t index) {
  uint32_t left = index / result->columns * depth;
  uint32_t right = index % result->columns;
  uint64_t integer = u[2].integers[index];
  double real = u[2].reals[index];
  double magnitude = fabs(real);
  double error = u[2].error;
  for (uint32_t k = 0; k < depth; k++, left++, right += result->columns) {
    integer += u[0].integers[left] * u[1].integers[right];
    real += u[0].reals[left] * u[1].reals[right];
    if (!x->has_bounds) continue;
    magnitude += fabs(u[0].reals[left] * u[1].reals[right]);
    error += fabs(u[0].reals[left]) * u[1].error + fabs(u[1].reals[right]) * u[0].error;
  }
  bool is_float = format_is_float(result->format);
  scalar s = is_float ? scalar_of_real(result->format, real) : scalar_of(result->format, integer);
  if (is_float && x->has_bounds) s.error = (float)(error + magnitude * rounding_unit(s.format));
  // Only some elements depend on an operand's undefined one.
  uint8_t flags = u[0].flags | u[1].flags | u[2].flags;
  bool is_unstable = flags & VALUE_UNRELIABLE || (is_float && !isfinite(real_of(s)));
  s.flags = (flags & VALUE_NARROWED) | (is_unstable ? VALUE_UNSTABLE : 0);
  return s;
}

static void run_product(machine* x, const operation* op, tangle t) {
  uint32_t mask = operand_at(op, 3);
  if (mask & SpvCooperativeMatrixOperandsSaturatingAccumulationKHRMask) machine_refuse(x);
  unpacked u[3];
  for (uint32_t k = 0; k < 3; k++) {
    matrix a = matrix_of(x, operand_at(op, k));
    u[k] =
        unpack(x, t, &a, op->code == SpvOpCooperativeMatrixMulAddNV ? a.is_signed : mask >> k & 1);
  }
  matrix result = matrix_of(x, op->inst);
  uint32_t depth = matrix_of(x, operand_at(op, 0)).columns;
  for (uint32_t i = 0; i < result.rows * result.columns; i++) {
    *element_of(x, t, &result, i) = multiply_add(x, u, &result, depth, i);
  }
  x->steps += (uint64_t)result.rows * result.columns * (1 + depth / 16);
  for (uint32_t k = 0; k < 3; k++) {
    heap_free(x->heap, u[k].reals);
    heap_free(x->heap, u[k].integers);
  }
}

// Specialisation can give the operands sizes that do not fit together.
static bool sizes_fit(const machine* x, const operation* op) {
  matrix a = matrix_of(x, operand_at(op, 0));
  matrix b = matrix_of(x, operand_at(op, 1));
  matrix c = matrix_of(x, operand_at(op, 2));
  matrix d = matrix_of(x, op->inst);
  return a.columns == b.rows && a.rows == d.rows && b.columns == d.columns && c.rows == d.rows &&
         c.columns == d.columns;
}

bool run_cooperative_matrix(machine* x, const operation* op, tangle t) {
  bool is_khr =
      op->code >= SpvOpCooperativeMatrixLoadKHR && op->code <= SpvOpCooperativeMatrixMulAddKHR;
  bool is_nv =
      op->code >= SpvOpCooperativeMatrixLoadNV && op->code <= SpvOpCooperativeMatrixMulAddNV;
  if (!is_khr && !is_nv) return false;
  enum { LOAD, STORE, PRODUCT };
  uint32_t kind =
      op->code - (is_khr ? SpvOpCooperativeMatrixLoadKHR : SpvOpCooperativeMatrixLoadNV);
  if (kind == PRODUCT && layout_of(x, spvp_type_of(x->m, operand_at(op, 0)))->is_opaque)
    return false;
  for (uint32_t lane = 0; lane < t.size; lane++) {
    if (!t.lanes[lane]) {
      machine_stop(x, STOP_UNDEFINED, "uses a cooperative matrix in only a part of a subgroup");
      return true;
    }
    value_clear(x, value_in(x, t.lanes[lane], op->inst), op->type, VALUE_UNDEFINED);
  }
  if (kind != PRODUCT) {
    transfer(x, op, t, kind == STORE);
  } else if (sizes_fit(x, op)) {
    run_product(x, op, t);
  } else {
    machine_stop(x, STOP_UNDEFINED, "multiplies matrices whose sizes do not fit together");
  }
  return true;
}
