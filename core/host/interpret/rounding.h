// Error bounds for floats that a rewrite may round differently.
#ifndef CORE_HOST_INTERPRET_ROUNDING_H
#define CORE_HOST_INTERPRET_ROUNDING_H

#include "core/host/interpret/machine.h"

// An operation's scalars, as arithmetic.h has them and as the interpreter does.
typedef struct calculation {
  uint32_t code, operand_count, result_count;
  bool is_precise;
  numbers operands[ARITHMETIC_MAX_OPERANDS], results[2];
  const scalar* in[ARITHMETIC_MAX_OPERANDS];
  scalar* out[2];
  uint32_t caveats;
} calculation;

// Sets the errors and flags of the results of a float operation whose operands are reliable.
void rounding_bound(machine* x, const calculation* c);
// The relative error of one rounding, generously.
double rounding_unit(uint8_t format);

#endif
