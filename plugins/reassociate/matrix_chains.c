// Multiplies a vector by each matrix of a product in turn, where that is less work.
//
//   (a * b) * v          ==>   a * (b * v)               32 multiplications in place of 80
//   mat3(a * b) * n      ==>   (a * (mat3x4(b) * n)).xyz
//
// A product is split only if all that is ever done with it is to multiply vectors, as otherwise it
// has to be computed anyway. The last product of a chain goes first, which leaves the one before it
// multiplying vectors too.
#include "plugins/reassociate/reassociate.h"

enum { MAX_ORDER = 4, MAX_COPIES = 8 };
// A product with more users than this is cheaper to compute once.
enum { MAX_PARTS = 48, MAX_APPLICATIONS = 8 };

typedef struct shape {
  uint32_t columns, rows;
} shape;

// What is done with one product of two matrices.
typedef struct product_uses {
  spvp_inst product;
  // The product, the corners that are cut from it, and the columns and scalars on the way to those.
  spvp_inst parts[MAX_PARTS];
  spvp_inst applications[MAX_APPLICATIONS];  // Each multiplies a vector by the product or a corner.
  uint32_t part_count, application_count;
} product_uses;

static bool is_matrix(const spvp_module* m, spvp_inst value) {
  return spvp_opcode(m, spvp_type_of(m, value)) == SpvOpTypeMatrix;
}

static shape shape_of(const spvp_module* m, spvp_inst matrix) {
  spvp_type type = spvp_type_of(m, matrix);
  return (shape){spvp_element_count(m, type), spvp_lanes(m, spvp_matrix_column(m, type))};
}

static spvp_inst matrix_of(const spvp_module* m, spvp_inst application) {
  bool is_first = spvp_opcode(m, application) == SpvOpMatrixTimesVector;
  return is_first ? spvp_lhs(m, application) : spvp_rhs(m, application);
}

// Whether a component of a vector is copied from the same row of a column of the matrix.
static bool is_entry_of(const spvp_module* m, spvp_lane at, spvp_inst matrix, uint32_t column) {
  uint32_t row = at.index;
  for (uint32_t copies = 0; copies < MAX_COPIES; copies++) {
    SpvOp opcode = spvp_opcode(m, at.value);
    uint32_t lanes = spvp_lanes(m, spvp_type_of(m, at.value));
    if (opcode == SpvOpVectorShuffle) {
      at = spvp_shuffle_source(m, at.value, at.index);
    } else if (opcode == SpvOpCompositeConstruct && spvp_operand_count(m, at.value) == lanes) {
      at = (spvp_lane){spvp_operand(m, at.value, at.index), 0};
    } else if (opcode == SpvOpCompositeExtract) {
      spvp_inst whole = spvp_extract_composite(m, at.value);
      spvp_span indices = spvp_extract_indices(m, at.value);
      if (whole == matrix)
        return indices.items[0] == column &&
               (indices.count > 1 ? indices.items[1] : at.index) == row;
      if (spvp_opcode(m, spvp_type_of(m, whole)) != SpvOpTypeVector) return false;
      at = (spvp_lane){whole, indices.items[0]};
    } else {
      return false;
    }
  }
  return false;
}

// Whether `corner` is made of the first rows of the first columns of the matrix.
static bool is_corner_of(const spvp_module* m, spvp_inst corner, spvp_inst matrix) {
  if (spvp_opcode(m, corner) != SpvOpCompositeConstruct) return false;
  shape size = shape_of(m, corner);
  for (uint32_t column = 0; column < size.columns; column++) {
    for (uint32_t row = 0; row < size.rows; row++) {
      spvp_lane at = {spvp_operand(m, corner, column), row};
      if (!is_entry_of(m, at, matrix, column)) return false;
    }
  }
  return true;
}

static bool add_part(const spvp_module* m, product_uses* uses, spvp_inst part) {
  for (uint32_t i = 0; i < uses->part_count; i++) {
    if (uses->parts[i] == part) return true;
  }
  if (uses->part_count == MAX_PARTS || !spvp_has_trait(m, part, SPVP_TRAIT_COMPOSITE)) return false;
  uses->parts[uses->part_count++] = part;
  return !is_matrix(m, part) || is_corner_of(m, part, uses->product);
}

// One in another loop than the product's could do the extra work on many more trips.
static bool add_application(spvp_module* m, const spvp_loops* loops, product_uses* uses,
                            spvp_inst application) {
  if (uses->application_count == MAX_APPLICATIONS) return false;
  uses->applications[uses->application_count++] = application;
  return may_reorder(m, application, uses->product) &&
         spvp_loop_of(loops, spvp_parent(m, application)) ==
             spvp_loop_of(loops, spvp_parent(m, uses->product));
}

// False if anything but a multiplication of a vector needs the product.
static bool find_uses(spvp_module* m, const spvp_loops* loops, product_uses* uses) {
  for (uint32_t i = 0; i < uses->part_count; i++) {
    spvp_foreach_user (m, uses->parts[i], user) {
      SpvOp opcode = spvp_opcode(m, user);
      bool applies = (opcode == SpvOpMatrixTimesVector || opcode == SpvOpVectorTimesMatrix) &&
                     matrix_of(m, user) == uses->parts[i];
      if (!(applies ? add_application(m, loops, uses, user) : add_part(m, uses, user)))
        return false;
    }
  }
  return true;
}

// Counts multiplications. A driver computes only the corner of the product that is used.
static bool splitting_saves_work(const spvp_module* m, const product_uses* uses) {
  uint32_t inner = shape_of(m, spvp_lhs(m, uses->product)).columns;
  uint32_t largest = 0;
  uint32_t whole = 0;
  uint32_t split = 0;
  for (uint32_t i = 0; i < uses->application_count; i++) {
    shape size = shape_of(m, matrix_of(m, uses->applications[i]));
    if (size.columns * size.rows > largest) largest = size.columns * size.rows;
    whole += size.columns * size.rows;
    split += inner * (size.columns + size.rows);
  }
  return split < whole + inner * largest;
}

// The type of a vector like `model`, but with this many lanes.
static spvp_type vector_like(spvp_module* m, spvp_inst model, uint32_t lanes) {
  return spvp_vector_type(m, spvp_scalar_type(m, spvp_type_of(m, model)), lanes);
}

static spvp_inst emit_first_lanes(spvp_module* m, spvp_cursor at, spvp_inst vector,
                                  uint32_t lanes) {
  if (spvp_lanes(m, spvp_type_of(m, vector)) == lanes) return vector;
  uint32_t words[] = {vector, vector, 0, 1, 2, 3};
  return spvp_emit_span(m, at, SpvOpVectorShuffle, vector_like(m, vector, lanes),
                        spvp_span_of(words, 2 + lanes));
}

static spvp_inst emit_corner(spvp_module* m, spvp_cursor at, spvp_inst matrix, shape size) {
  shape own = shape_of(m, matrix);
  if (own.columns == size.columns && own.rows == size.rows) return matrix;
  spvp_inst columns[MAX_ORDER] = {0};
  for (uint32_t i = 0; i < size.columns; i++) {
    columns[i] = emit_first_lanes(m, at, spvp_emit_extract(m, at, matrix, i), size.rows);
  }
  spvp_type type = spvp_intern(m, SpvOpTypeMatrix, 0, spvp_type_of(m, columns[0]), size.columns);
  return spvp_emit_span(m, at, SpvOpCompositeConstruct, type, spvp_span_of(columns, size.columns));
}

// Makes the multiplication of a vector go through the two factors of the product.
static void split_application(spvp_module* m, spvp_inst inst, spvp_inst product) {
  spvp_cursor at = spvp_before(m, inst);
  SpvOp opcode = spvp_opcode(m, inst);
  spvp_inst left = spvp_lhs(m, product);
  spvp_inst right = spvp_rhs(m, product);
  shape full = shape_of(m, product);
  shape used = shape_of(m, matrix_of(m, inst));
  uint32_t inner = shape_of(m, left).columns;
  spvp_type between = vector_like(m, inst, inner);
  spvp_inst result = 0;
  if (opcode == SpvOpMatrixTimesVector) {
    right = emit_corner(m, at, right, (shape){used.columns, inner});
    spvp_inst first = emit_like(m, inst, opcode, between, right, spvp_rhs(m, inst));
    result = emit_like(m, inst, opcode, vector_like(m, inst, full.rows), left, first);
  } else {
    left = emit_corner(m, at, left, (shape){inner, used.rows});
    spvp_inst first = emit_like(m, inst, opcode, between, spvp_lhs(m, inst), left);
    result = emit_like(m, inst, opcode, vector_like(m, inst, full.columns), first, right);
  }
  replace_with(m, inst, emit_first_lanes(m, at, result, spvp_lanes(m, spvp_type_of(m, inst))));
}

static bool is_small_matrix(const spvp_module* m, spvp_inst matrix) {
  shape size = shape_of(m, matrix);
  return size.columns <= MAX_ORDER && size.rows <= MAX_ORDER;
}

void split_matrix_chains(spvp_module* m, spvp_function function) {
  spvp_list products = {0};
  spvp_foreach_inst (m, function, inst) {
    if (spvp_opcode(m, inst) != SpvOpMatrixTimesMatrix) continue;
    if (is_small_matrix(m, inst) && is_small_matrix(m, spvp_lhs(m, inst)))
      spvp_push(m, &products, inst);
  }
  const spvp_loops* loops = products.count ? spvp_get_loops(m, function) : NULL;
  for (spvp_inst product; (product = spvp_pop(m, &products));) {
    if (spvp_is_removed(m, product)) continue;
    product_uses uses = {product, .parts = {product}, .part_count = 1};
    if (!find_uses(m, loops, &uses) || !splitting_saves_work(m, &uses)) continue;
    for (uint32_t i = 0; i < uses.application_count; i++) {
      spvp_inst application = uses.applications[i];
      if (!spvp_is_removed(m, application)) split_application(m, application, product);
    }
  }
}
