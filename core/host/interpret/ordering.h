// Memory barriers, atomicity and coherence. The interpreter's memory is sequentially consistent, so
// losing one of these changes no result here. A run therefore lists the guarantees that its
// accesses had, and the changed module must keep those of the original.
#ifndef CORE_HOST_INTERPRET_ORDERING_H
#define CORE_HOST_INTERPRET_ORDERING_H

#include "core/host/interpret/checks.h"

// The current invocation passes a barrier.
void ordering_barrier(machine* x, SpvScope scope, uint32_t semantics);
// These two describe the accesses that the current instruction is about to make.
void ordering_use_atomically(machine* x, SpvScope scope, uint32_t semantics);
void ordering_use_coherently(machine* x, SpvScope scope);
// The current invocation accesses a scalar.
void ordering_access(machine* x, scalar pointer, access_kind kind);

// The first guarantee that the changed run has lost, as an incident of the original. Its reason is
// NULL if there is none.
incident ordering_find_loss(const machine* original, const machine* changed);

#endif
