// Memory is sparse, and addressed by object and byte. What was never written is undefined or, if
// it belongs to the world outside, an input.
#ifndef CORE_HOST_INTERPRET_MEMORY_H
#define CORE_HOST_INTERPRET_MEMORY_H

#include "core/host/interpret/machine.h"

// Accesses by the module, which are checked. The first two take one scalar.
scalar memory_read(machine* x, scalar pointer, uint8_t format);
void memory_write(machine* x, scalar pointer, scalar s);
void memory_load(machine* x, scalar pointer, spvp_type type, value out);
void memory_store(machine* x, scalar pointer, spvp_type type, value v);
// Replaces a scalar with what `update` makes of it, and returns the old one. `shows_order` says
// whether anything can see in which order the invocations did this.
scalar memory_update(machine* x, scalar pointer, uint8_t format, bool shows_order,
                     scalar (*update)(machine* x, const operation* op, scalar old),
                     const operation* op);

// Reads a scalar with no checks, for the interpreter itself.
scalar memory_peek(machine* x, scalar pointer, uint8_t format);
// The format of the stored scalar that starts there, or 0 if none does.
uint8_t memory_format_at(machine* x, scalar pointer);
// Makes a variable undefined.
void memory_forget(machine* x, uint32_t index);

// The original's use of the buffer that the pointer leads into.
extent* memory_extent(machine* x, scalar pointer);
// Whether the run accessed a runtime array past the length that it was told.
bool memory_was_overrun(const machine* x);

// Where a caller's resource holds the byte at an offset of its object; NULL if it is out of range.
uint8_t* resource_byte(const interpret_resource* resource, uint64_t offset);

#endif
