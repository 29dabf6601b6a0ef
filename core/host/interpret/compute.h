// Arithmetic on the interpreter's values. Nothing here allocates memory.
#ifndef CORE_HOST_INTERPRET_COMPUTE_H
#define CORE_HOST_INTERPRET_COMPUTE_H

#include "core/host/interpret/machine.h"

// An operand or a result: a scalar, a vector or a matrix.
typedef struct shaped {
  value v;
  uint8_t format;
  uint8_t rows;  // Of a matrix; 0 for anything else.
} shaped;

// Applies a core or GLSL.std.450 operation, which may have two results. It is false if
// arithmetic.h lacks the operation.
bool compute_shaped(machine* x, uint32_t code, const shaped* in, uint32_t in_count,
                    const shaped* out, uint32_t out_count);

// The same on scalars. The result of the second has the format of `a`.
scalar compute_one(machine* x, uint32_t code, uint8_t format, scalar a);
scalar compute_pair(machine* x, uint32_t code, scalar a, scalar b);

#endif
