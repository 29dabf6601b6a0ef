// What the files behind arithmetic.h share.
#ifndef CORE_HOST_ANALYSIS_ARITHMETIC_LANE_H
#define CORE_HOST_ANALYSIS_ARITHMETIC_LANE_H

#include <math.h>

#include "core/host/analysis/arithmetic.h"

#define GLSL(name) ARITHMETIC_GLSL(GLSLstd450##name)

// One component of an operation that treats each alike. Missing operands are zero.
typedef struct lane {
  uint64_t in[ARITHMETIC_MAX_OPERANDS];
  uint32_t width, second_width, result_width;  // of the first two operands, and of the result
  uint32_t caveats;
  uint64_t second_result;
} lane;

// Each returns the result, which may have stray bits above its width.
uint64_t integer_lane(uint32_t operation, lane* l);
uint64_t float_lane(uint32_t operation, lane* l);

// The float operations that mix components. False for any other.
bool float_geometry(uint32_t operation, const numbers* operands, numbers* result,
                    uint32_t* caveats);

// The bits of a float result. `error` is 0 if `value` is exact, and else has the sign of what
// rounding to double took from it.
uint64_t float_result(double value, double error, uint32_t width, uint32_t* caveats);

// ARITHMETIC_DENORMAL and ARITHMETIC_SPECIAL, for one float.
uint32_t float_caveats(uint64_t bits, uint32_t width);

// Processors differ in the sign and the payload of a NaN that their arithmetic makes.
static inline double with_plain_nan(double value) { return isnan(value) ? NAN : value; }

static inline uint64_t low_bits(uint32_t count) {
  return count < 64 ? (UINT64_C(1) << count) - 1 : UINT64_MAX;
}

static inline int64_t as_signed(uint64_t bits, uint32_t width) {
  uint64_t sign = UINT64_C(1) << (width - 1);
  return (int64_t)(((bits & low_bits(width)) ^ sign) - sign);
}

// Adds a caveat if it applies, and says whether it did.
static inline bool caveat_if(lane* l, bool applies, uint32_t caveat) {
  if (applies) l->caveats |= caveat;
  return applies;
}

#endif
