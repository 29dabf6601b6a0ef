// Finds out, while the original runs, which input would have to change by how much for it to reach
// a goal: a block, or the boundary of a comparison or a division. steer.h acts on that.
#ifndef CORE_HOST_INTERPRET_PROBES_H
#define CORE_HOST_INTERPRET_PROBES_H

#include "core/host/interpret/machine.h"

// A number that depends on the input `origin` is `distance` short of what the goal needs.
typedef struct lead {
  spvp_inst goal;
  uint32_t origin;
  uint64_t obstacle;  // Tells which operand and component of which instruction that number is.
  double distance;
} lead;

typedef VEC(lead) lead_vec;

// The numbers behind a decision, and behind those just before it, that could be nudged. The nearest
// comes first.
typedef struct culprits {
  uint64_t bits[6];
  uint32_t count;
} culprits;

// A block that an invocation missed. If it has no culprits yet, it is the end of a construct, and
// whatever ends the invocation before it gets there is to blame.
typedef struct blocked_goal {
  spvp_block goal;
  uint32_t invocation;
  struct culprits culprits;
} blocked_goal;

typedef struct probes {
  // These are by handle, and last from run to run.
  bool* is_met;
  uint32_t* noted_in;    // The latest run that found a lead to the goal.
  uint32_t* blocked_in;  // The latest run that listed it as blocked.

  uint32_t run;   // Counted from 1.
  uint64_t salt;  // Decides which operand's origin a result takes.
  // These are on the heap of the run.
  lead_vec comparisons;  // What would have turned each. They have no goal.
  lead_vec leads;
  VEC(blocked_goal) blocked;
} probes;

// Whether probe_operation wants to see the operation, just after it has run.
bool is_probed(uint32_t code);
void probe_operation(machine* x, const operation* op);
// A branch or switch is about to run.
void probe_branch(machine* x, spvp_inst inst, scalar selector);
// The current invocation has ended.
void probe_end(machine* x);

#endif
