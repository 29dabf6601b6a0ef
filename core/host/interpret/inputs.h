// A run's reads of its inputs.
#ifndef CORE_HOST_INTERPRET_INPUTS_H
#define CORE_HOST_INTERPRET_INPUTS_H

#include "core/host/interpret/machine.h"

// How many inputs the report of a difference lists.
enum { MAX_LISTED_INPUTS = 24 };

// Records that an input was read, for a report or for steering, and returns it with its origin.
scalar input_note(machine* x, place where, scalar s);
// The input at a place: what steering has set, or else `usual`.
scalar input_choose(machine* x, place where, scalar usual);
// The same, where the usual value is drawn.
scalar input_read(machine* x, place where, uint8_t format);
// The same for memory, which other types may read as well.
scalar input_read_memory(machine* x, place where, uint8_t format);

// A scalar of an Input variable. A volatile read of HelperInvocation sees demotion.
scalar input_read_varying(machine* x, varying v, bool is_volatile);

#endif
