// Which invocations run an instruction together, under maximal reconvergence.
//
// Invocations do not run in lockstep. Each runs alone until it reaches a rendezvous, such as a
// subgroup operation, and keeps a stack with a frame for each selection, loop, iteration and call
// that it is inside. Each level of the stack has a clock that counts what has happened at that
// level. Two invocations are at the same dynamic instance of an instruction if all their clocks and
// choices are equal, and the first clock that differs says which of them is behind:
//
//   if (c) {          // Both push a frame at time 1, with different choices.
//     subgroupAdd();  // One waits here, inside the frame that began at time 1.
//   }
//   subgroupMax();    // The other waits here at time 3, so it has to wait for the first.
#ifndef CORE_HOST_INTERPRET_CONVERGENCE_H
#define CORE_HOST_INTERPRET_CONVERGENCE_H

#include "core/host/interpret/machine.h"

// `self` enters a construct that ends at the block `join`, or makes the call `join`.
void convergence_enter(machine* x, spvp_inst join, spvp_block choice);
// It branches, and so leaves any constructs that end at the block.
void convergence_arrive(machine* x, spvp_block block);
// It returns. The result is the call, or 0 at the end of the entry.
spvp_inst convergence_return(machine* x);

// A digest of the dynamic instance of `inst` that `self` is at.
uint64_t convergence_instance(const machine* x, spvp_inst inst);

// These take invocations that wait. One is behind another if it may yet arrive where that one is.
bool convergence_is_behind(const invocation* a, const invocation* b);
bool convergence_is_together(const machine* x, const invocation* a, const invocation* b);

#endif
