// Operations of which the interpreter knows only the operands.
#ifndef CORE_HOST_INTERPRET_UNINTERPRETED_H
#define CORE_HOST_INTERPRET_UNINTERPRETED_H

#include "core/host/interpret/machine.h"

// Runs an ordered side effect that the world outside answers, such as tracing a ray. Its operands
// are outputs, and its result is an input. It also overwrites `payload`, a pointer, unless that is
// 0.
void run_effect(machine* x, const operation* op, place_kind kind, spvp_inst payload);

// Gives the result, with those flags, as a fixed function of the operands and what they point to.
void run_function_of_operands(machine* x, const operation* op, uint8_t flags);

// Runs an operation that is not modelled. Two modules that give it the same operands get the same
// results, but nothing that depends on those can count as a difference.
void run_unmodelled(machine* x, const operation* op);

#endif
