// Uninterpreted functions: results that are a fixed, arbitrary function of their operands. They are
// continuous in the floats among those, so that a difference of rounding stays small.
#ifndef CORE_HOST_INTERPRET_SIGNATURE_H
#define CORE_HOST_INTERPRET_SIGNATURE_H

#include "core/host/interpret/machine.h"

// The operands so far. Zero it first.
typedef struct signature {
  uint64_t hash;      // Of those that are not floats, and of exact floats.
  double sum, error;  // Of the other floats, each with a weight of its own.
  uint8_t flags;
} signature;

// `role` tells the operands apart. One that is zero counts as one that is absent.
void signature_add(const machine* x, signature* s, uint32_t role, scalar operand);
// A float result is from 0 to 1.
scalar signature_result(const machine* x, const signature* s, uint32_t index, uint8_t format);

#endif
