// What <spvpass/ranges.h> asks of the host. Plugins call these, so they need no heap_guard.
#ifndef CORE_HOST_ANALYSIS_RANGES_RANGES_H
#define CORE_HOST_ANALYSIS_RANGES_RANGES_H

#include "core/host/ir/module.h"

void ranges_of_int(spvp_module* m, spvp_inst value, spvp_inst at, spvp_int_range* result);
void ranges_of_float(spvp_module* m, spvp_inst value, spvp_inst at, spvp_float_range* result);

// The most times that a loop takes a back edge once it is entered, as far as the ranges of its
// induction variables show; else UINT64_MAX.
uint64_t ranges_most_back_edges(ir_module* ir, spvp_block header);

#endif
