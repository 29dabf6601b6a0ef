// Runs the instructions that do not direct control flow.
#ifndef CORE_HOST_INTERPRET_OPERATIONS_H
#define CORE_HOST_INTERPRET_OPERATIONS_H

#include "core/host/interpret/machine.h"

// Runs an instruction in `self`.
void operation_run(machine* x, spvp_inst inst);
// Runs an instruction at which invocations have met. `self` is the first of them.
void operation_run_together(machine* x, spvp_inst inst, tangle t);

// Applies the decorations of a value that `self` has just computed, and tells any watcher of it.
void operation_finish(machine* x, spvp_inst inst);

// What reports values to an interpret_observer.
typedef struct watcher {
  interpret_observer* observer;
  void* data;
  uint32_t run;
  VEC(uint64_t) bits;
} watcher;

#endif
