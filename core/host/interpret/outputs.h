// Records what a run lets the world see, other than the buffers and images that it writes.
#ifndef CORE_HOST_INTERPRET_OUTPUTS_H
#define CORE_HOST_INTERPRET_OUTPUTS_H

#include "core/host/interpret/machine.h"

void output_add(machine* x, place where, scalar s);

// Starts the next side effect of `self`, of kind PLACE_EFFECT or PLACE_UNINTERPRETED. The result
// is the place of its first operand, which output_effect_operand records and steps past.
place output_begin_effect(machine* x, place_kind kind, uint32_t code);
void output_effect_operand(machine* x, place* effect, scalar s);
// Records each scalar that was stored in an object as an operand, with its offset.
void output_effect_memory(machine* x, place* effect, uint32_t index);

// A geometry shader's vertex, after which the Output variables are undefined.
void output_vertex(machine* x, uint32_t stream);

// Record the outputs of `self` when it has ended, and of its workgroup or patch when all have.
void output_invocation(machine* x);
void output_workgroup(machine* x);

#endif
