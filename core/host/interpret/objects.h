// Which object of memory each variable stands for.
#ifndef CORE_HOST_INTERPRET_OBJECTS_H
#define CORE_HOST_INTERPRET_OBJECTS_H

#include "core/host/interpret/machine.h"

// The index of the object at a place, whatever the offset. It is added if it is new.
uint32_t object_at(machine* x, place where);
uint32_t object_declare(machine* x, spvp_inst variable);

static inline scalar pointer_to(uint32_t index, uint64_t offset) {
  return (scalar){.bits = offset, .object = index, .format = FORMAT_POINTER};
}

// The pointer that a variable is. It carries the variable's decorations as flags.
scalar pointer_to_variable(const machine* x, spvp_inst variable);

#endif
