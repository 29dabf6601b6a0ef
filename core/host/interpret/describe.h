// Puts incidents, differences and inputs into words.
#ifndef CORE_HOST_INTERPRET_DESCRIBE_H
#define CORE_HOST_INTERPRET_DESCRIBE_H

#include "core/host/interpret/compare.h"
#include "core/host/support/text.h"

void describe_place(const program* of, place p, text* out);
// Completes the sentence "The module ...", and quotes the instruction on a line of its own.
void describe_incident(const machine* x, incident what, text* out);
// These add indented lines.
void describe_difference(const machine* original, const comparison* c, text* out);
void describe_inputs(const machine* original, text* out);

#endif
