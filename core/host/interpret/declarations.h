// Compares what two entries declare for the stages around them and for the fixed-function hardware,
// which no run can show: execution modes, the size of a workgroup, and the qualifiers of varyings.
#ifndef CORE_HOST_INTERPRET_DECLARATIONS_H
#define CORE_HOST_INTERPRET_DECLARATIONS_H

#include "core/host/interpret/machine.h"
#include "core/host/support/text.h"

// Adds a sentence on the first difference to `out`, if there is one. It needs a heap_guard.
void declarations_compare(const program* original, const program* changed, text* out);

#endif
