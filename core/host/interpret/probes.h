// Finds out, while the original runs, which input would have to change by how much for it to reach
// a goal: a block, or the boundary of a comparison or a division. steer.h acts on that.
#ifndef CORE_HOST_INTERPRET_PROBES_H
#define CORE_HOST_INTERPRET_PROBES_H

#include "core/host/interpret/machine.h"

// A number that depends on the input `origin` is `distance` short of what the goal needs.
typedef struct lead {
  spvp_inst goal;
  uint32_t origin;
  double distance;
} lead;

typedef struct probes {
  // These are by handle, and last from run to run.
  lead* comparisons;  // What would have turned each comparison when it last ran.
  bool* is_met;
  uint32_t* noted_in;  // The latest run that found a lead to the goal.

  uint32_t run;   // Counted from 1.
  uint64_t salt;  // Decides which operand's origin a result takes.
  VEC(lead) leads;
} probes;

// A comparison or an integer division has just run.
void probe_operation(machine* x, const operation* op);
// A branch or switch is about to run.
void probe_branch(machine* x, spvp_inst inst, scalar selector);

#endif
