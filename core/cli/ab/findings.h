// The sections of the terminal's report that are about single modules. Each appends nothing if it
// has nothing to say.
#ifndef CORE_CLI_AB_FINDINGS_H
#define CORE_CLI_AB_FINDINGS_H

#include "core/cli/ab/ab.h"

// The modules that the driver compiled under only some variants.
void findings_add_mismatches(text* out, arena* a, const experiment* x);
// The modules that failed, and those that the driver compiled under no variant.
void findings_add_failures(text* out, arena* a, const experiment* x);
void findings_add_interfaces(text* out, arena* a, const experiment* x, uint32_t v);
void findings_add_diffs(text* out, arena* a, const experiment* x, uint32_t v);

#endif
