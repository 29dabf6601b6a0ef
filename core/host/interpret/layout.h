// How a type flattens into scalars and lies in memory.
#ifndef CORE_HOST_INTERPRET_LAYOUT_H
#define CORE_HOST_INTERPRET_LAYOUT_H

#include "core/host/interpret/machine.h"

// A part of a value, and where it lies in memory.
typedef struct part {
  spvp_type type;
  uint32_t first;
  uint64_t offset;
  uint16_t matrix;
  uint8_t flags;  // Those of the members that it is inside.
} part;

// The types and constants that it refers to must have been declared.
void layout_declare(machine* x, spvp_type type);

part part_element(const machine* x, part whole, uint64_t index);
// The scalar of that number in `whole`.
part part_scalar(const machine* x, part whole, uint32_t index);

// Gives every scalar its format, zero bits and those flags.
void value_clear(const machine* x, value v, spvp_type type, uint8_t flags);

#endif
