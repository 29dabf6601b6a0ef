// The float operations that mix components: products, geometry, matrices and packing.
#include <math.h>

#include "core/host/analysis/arithmetic_lane.h"
#include "core/host/math/elementary.h"

enum { MAX_ORDER = 4 };

// The operands as doubles, and the result before it is rounded.
typedef struct geometry {
  double a[NUMBERS_MAX], b[NUMBERS_MAX], c[NUMBERS_MAX], out[NUMBERS_MAX];
  uint32_t count, rows;  // of the first operand
  uint32_t result_count;
  bool undefined;
} geometry;

static double dot(const double* a, const double* b, uint32_t count) {
  double sum = a[0] * b[0];
  for (uint32_t i = 1; i < count; i++) sum += a[i] * b[i];
  return sum;
}

// Takes the first operand as a matrix of that many rows, and the second as one that fits.
static void multiply(geometry* g, uint32_t rows) {
  uint32_t inner = g->count / rows;
  for (uint32_t i = 0; i < g->result_count && (i / rows + 1) * inner <= NUMBERS_MAX; i++) {
    double row[NUMBERS_MAX] = {0};
    for (uint32_t k = 0; k < inner; k++) row[k] = g->a[k * rows + i % rows];
    g->out[i] = dot(row, g->b + i / rows * inner, inner);
  }
}

static void row_times_columns(geometry* g) { multiply(g, 1); }
static void matrix_times_columns(geometry* g) { multiply(g, g->rows); }
static void length(geometry* g) {
  for (uint32_t i = 0; i < g->count; i++) g->out[0] = math_hypot(g->out[0], g->a[i] - g->b[i]);
}

static void normalize(geometry* g) {
  length(g);
  double size = g->out[0];
  g->undefined = size == 0;
  for (uint32_t i = 0; i < g->count; i++) g->out[i] = g->a[i] / size;
}

static void cross(geometry* g) {
  for (uint32_t i = 0; i < 3; i++) {
    g->out[i] = g->a[(i + 1) % 3] * g->b[(i + 2) % 3] - g->b[(i + 1) % 3] * g->a[(i + 2) % 3];
  }
}

static void face_forward(geometry* g) {
  bool faces = dot(g->c, g->b, g->count) < 0;
  for (uint32_t i = 0; i < g->count; i++) g->out[i] = faces ? g->a[i] : -g->a[i];
}

static void reflect(geometry* g) {
  double cosine = dot(g->b, g->a, g->count);
  for (uint32_t i = 0; i < g->count; i++) g->out[i] = g->a[i] - 2 * cosine * g->b[i];
}

static void refract(geometry* g) {
  double cosine = dot(g->b, g->a, g->count);
  double eta = g->c[0];
  double k = 1 - eta * eta * (1 - cosine * cosine);
  if (k < 0) return;
  for (uint32_t i = 0; i < g->count; i++) {
    g->out[i] = eta * g->a[i] - (eta * cosine + sqrt(k)) * g->b[i];
  }
}

// The signed determinant of a matrix of order 2 to 4, less one column and one row.
static double cofactor(const geometry* g, uint32_t column, uint32_t row) {
  double m[3][3] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
  for (uint32_t c = 0; c + 1 < g->rows; c++) {
    for (uint32_t r = 0; r + 1 < g->rows; r++) {
      m[c][r] = g->a[(c + (c >= column)) * g->rows + r + (r >= row)];
    }
  }
  double minor = m[0][0] * (m[1][1] * m[2][2] - m[1][2] * m[2][1]) -
                 m[0][1] * (m[1][0] * m[2][2] - m[1][2] * m[2][0]) +
                 m[0][2] * (m[1][0] * m[2][1] - m[1][1] * m[2][0]);
  return (column + row) % 2 ? -minor : minor;
}

static void determinant(geometry* g) {
  g->undefined = g->rows > MAX_ORDER;
  for (uint32_t r = 0; r < g->rows && !g->undefined; r++) g->out[0] += g->a[r] * cofactor(g, 0, r);
}

static void invert(geometry* g) {
  determinant(g);
  double whole = g->out[0];
  g->undefined = whole == 0;
  for (uint32_t i = 0; i < g->count && !g->undefined; i++) {
    g->out[i] = cofactor(g, i % g->rows, i / g->rows) / whole;
  }
}

typedef void formula(geometry* g);

static formula* formula_of(uint32_t operation) {
  // clang-format off
  switch (operation) {
    case SpvOpDot: case SpvOpVectorTimesMatrix: return row_times_columns;
    case SpvOpMatrixTimesVector: case SpvOpMatrixTimesMatrix: case SpvOpOuterProduct:
      return matrix_times_columns;
    case GLSL(Length): case GLSL(Distance): return length;
    case GLSL(Normalize): return normalize;
    case GLSL(Cross): return cross;
    case GLSL(FaceForward): return face_forward;
    case GLSL(Reflect): return reflect;
    case GLSL(Refract): return refract;
    case GLSL(Determinant): return determinant;
    case GLSL(MatrixInverse): return invert;
    default: return 0;
  }
  // clang-format on
}

static void decode_all(const numbers* n, double* values) {
  for (uint32_t i = 0; i < n->count; i++) values[i] = arithmetic_decode(n->bits[i], n->width);
}

// Devices may add the terms in any order, so all of these are approximate.
static uint32_t compute(formula* apply, const numbers* operands, numbers* result) {
  geometry g = {.count = operands->count, .rows = operands->rows, .result_count = result->count};
  decode_all(&operands[0], g.a);
  decode_all(&operands[1], g.b);
  decode_all(&operands[2], g.c);
  apply(&g);
  uint32_t caveats = ARITHMETIC_APPROXIMATE | (g.undefined ? ARITHMETIC_UNDEFINED : 0);
  for (uint32_t i = 0; i < result->count; i++) {
    result->bits[i] = float_result(with_plain_nan(g.out[i]), 0, result->width, &caveats);
  }
  return caveats;
}

typedef struct packing {
  uint32_t pack, unpack;
  uint32_t width;      // of a field of the 32-bit word
  double lowest, one;  // the least value, and the field that stands for 1; 0 for a half
} packing;

static const packing PACKINGS[] = {
    {GLSL(PackSnorm4x8), GLSL(UnpackSnorm4x8), 8, -1, 127},
    {GLSL(PackUnorm4x8), GLSL(UnpackUnorm4x8), 8, 0, 255},
    {GLSL(PackSnorm2x16), GLSL(UnpackSnorm2x16), 16, -1, 32767},
    {GLSL(PackUnorm2x16), GLSL(UnpackUnorm2x16), 16, 0, 65535},
    {GLSL(PackHalf2x16), GLSL(UnpackHalf2x16), 16, 0, 0},
};

static uint64_t pack_field(const packing* p, double value, uint32_t* caveats) {
  if (isnan(value)) *caveats |= ARITHMETIC_UNDEFINED;
  if (p->one == 0) {
    uint64_t half = float_result(value, 0, 16, caveats);
    *caveats |= float_caveats(half, 16);
    if (*caveats & ARITHMETIC_ROUNDED) *caveats |= ARITHMETIC_APPROXIMATE;
    return half;
  }
  double scaled = fmin(fmax(value, p->lowest), 1) * p->one;
  if (scaled != nearbyint(scaled)) *caveats |= ARITHMETIC_APPROXIMATE;
  return (uint64_t)(int64_t)nearbyint(scaled) & low_bits(p->width);
}

static double unpack_field(const packing* p, uint64_t field, uint32_t* caveats) {
  if (p->one == 0) {
    *caveats |= float_caveats(field, 16);
    return arithmetic_decode(field, 16);
  }
  *caveats |= ARITHMETIC_APPROXIMATE;
  double whole = p->lowest < 0 ? (double)as_signed(field, p->width) : (double)field;
  return fmax(whole / p->one, p->lowest);
}

static uint32_t repack(const packing* p, bool packs, const numbers* from, numbers* to) {
  uint32_t caveats = 0;
  if ((packs ? from : to)->count != 32 / p->width) return ARITHMETIC_UNSUPPORTED;
  for (uint32_t i = 0; i < 32 / p->width; i++) {
    if (packs) {
      double value = arithmetic_decode(from->bits[i], from->width);
      to->bits[0] |= pack_field(p, value, &caveats) << i * p->width;
    } else {
      double value = unpack_field(p, from->bits[0] >> i * p->width & low_bits(p->width), &caveats);
      to->bits[i] = arithmetic_encode(value, to->width);
    }
  }
  return caveats;
}

bool float_geometry(uint32_t operation, const numbers* operands, numbers* result,
                    uint32_t* caveats) {
  formula* apply = formula_of(operation);
  if (apply) {
    *caveats = compute(apply, operands, result);
    return true;
  }
  for (const packing* p = PACKINGS; p < PACKINGS + sizeof PACKINGS / sizeof *p; p++) {
    if (operation != p->pack && operation != p->unpack) continue;
    *caveats = repack(p, operation == p->pack, operands, result);
    return true;
  }
  return false;
}
