// The rules whose breach changes no bits in the interpreter, but may on a device: uniformity,
// precision, alignment and races.
#ifndef CORE_HOST_INTERPRET_CHECKS_H
#define CORE_HOST_INTERPRET_CHECKS_H

#include "core/host/interpret/machine.h"

// Faults unless all invocations of the subgroup that are at this instance of the current
// instruction pass the same scalar. `index` tells apart the scalars that one instruction checks.
void check_uniform(machine* x, uint32_t index, scalar s, const char* reason);
// The operand, a pointer or a handle, is about to be used to access a resource.
void check_resource(machine* x, spvp_inst operand);
// The pointer is about to be used with that alignment, which may be 0.
void check_alignment(machine* x, scalar pointer, uint32_t alignment);
// A mesh shader is about to write through the pointer.
void check_mesh_output(machine* x, scalar pointer);

// Whether the instruction has a decoration that check_claims looks at.
bool has_claims(const machine* x, spvp_inst inst);
// Applies Uniform and RelaxedPrecision to the result that was just computed.
void check_claims(machine* x, spvp_inst inst);
// Notes that the scalar passes through relaxed precision.
void relax_precision(const machine* x, scalar* s);

typedef enum access_kind { ACCESS_READ, ACCESS_WRITE, ACCESS_ATOMIC } access_kind;

// Whether the access comes after one by a later invocation that it conflicts with. Only then does
// it matter where the invocations of a subgroup take turns, which differs from module to module.
bool is_out_of_order(machine* x, scalar pointer, access_kind kind);

#endif
