// The files that run operations. Each returns false, having done nothing, for one that is not of
// its kind. That depends only on the instruction, so operations.c remembers who took it.
#ifndef CORE_HOST_INTERPRET_HANDLERS_H
#define CORE_HOST_INTERPRET_HANDLERS_H

#include "core/host/interpret/machine.h"

bool run_access(machine* x, const operation* op);
bool run_composite(machine* x, const operation* op);
bool run_arithmetic(machine* x, const operation* op);
bool run_image(machine* x, const operation* op);
bool run_stage_operation(machine* x, const operation* op);
bool run_opencl(machine* x, const operation* op);
// This one is asked each time, as a plugin may model only some operands.
bool run_private(machine* x, const operation* op);

// These take the operations at which invocations meet. Each is run once for the whole tangle, with
// `self` and the result being those of its first invocation.
bool run_quad_operation(machine* x, const operation* op, tangle t);
bool run_group_operation(machine* x, const operation* op, tangle t);
bool run_cooperative_matrix(machine* x, const operation* op, tangle t);

#endif
