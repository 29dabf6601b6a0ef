// The places of the scalars of Input and Output variables.
#ifndef CORE_HOST_INTERPRET_INTERFACE_H
#define CORE_HOST_INTERPRET_INTERFACE_H

#include "core/host/interpret/machine.h"

// Works out the varyings of a variable, whose object will have that index.
const interface_variable* interface_declare(machine* x, spvp_inst variable, uint32_t index);

// What a pointer into such a variable points to. Its format is 0 if no scalar starts there.
varying interface_find(const machine* x, scalar pointer);
// Whether any code of the module accesses that built-in output.
bool interface_may_write(const machine* x, SpvBuiltIn built_in);

#endif
