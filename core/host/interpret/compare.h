// Compares what two finished runs let the world see.
#ifndef CORE_HOST_INTERPRET_COMPARE_H
#define CORE_HOST_INTERPRET_COMPARE_H

#include "core/host/interpret/machine.h"

// From the best to the worst.
typedef enum agreement {
  AGREES_EXACTLY,  // The bits are equal wherever the original defines them.
  AGREES_WITHIN_BOUNDS,
  DIFFERS_UNSTABLY,  // Only values differ that rounding or the device could change.
  DIFFERS_IN_PRECISION,
  DIFFERS,
  DIFFERS_UNMODELLED,  // Side effects that are not modelled differ, which could explain anything.
} agreement;

typedef struct comparison {
  enum agreement agreement;
  observation expected, found;  // The first of the worst kind. A value of format 0 is absent.
} comparison;

comparison compare_runs(machine* original, machine* changed);

#endif
