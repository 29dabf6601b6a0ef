// Prints a case's output under the names that its source gave to the values.
#ifndef CORE_CLI_CASES_LISTING_H
#define CORE_CLI_CASES_LISTING_H

#include "core/host/codec/binary.h"
#include "core/host/support/arena.h"

// `input` has the names of its source. With NULL for it, all names are the
// disassembler's. Needs a heap_guard.
const char* case_listing(arena* a, const binary* output, const binary* input);

#endif
