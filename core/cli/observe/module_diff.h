// The difference between two modules, whatever their ids.
#ifndef CORE_CLI_OBSERVE_MODULE_DIFF_H
#define CORE_CLI_OBSERVE_MODULE_DIFF_H

#include "core/host/codec/binary.h"
#include "core/host/support/text.h"

typedef struct diff_style {
  bool colour;
  bool side_by_side;  // instead of a unified diff
} diff_style;

// Appends the hunks of a diff, with control characters escaped, and returns whether there
// are any. The numbers of ids, the order of functions and of what stands outside them, the
// generator and the id bound are no difference. The modules need not be valid, but may have no
// unknown instruction. Needs a heap_guard.
bool diff_modules(text* out, const binary* before, const binary* after, diff_style style);

#endif
