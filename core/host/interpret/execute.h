// Runs one invocation.
#ifndef CORE_HOST_INTERPRET_EXECUTE_H
#define CORE_HOST_INTERPRET_EXECUTE_H

#include "core/host/interpret/machine.h"

// Puts `self` at the start of a function.
void execute_enter(machine* x, spvp_function function);
// Runs `self` until it ends, or waits with `next` at a rendezvous.
void execute_invocation(machine* x);

#endif
