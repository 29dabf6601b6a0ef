// The built-in metrics that look at code. They take near-linear time, and need a heap_guard.
#ifndef CORE_CLI_METRICS_ESTIMATES_H
#define CORE_CLI_METRICS_ESTIMATES_H

#include "core/cli/metrics/metrics.h"

// Adds to the counts from METRIC_ALU to METRIC_CONTROL_FLOW.
void count_classes(const ir_module* ir, uint32_t counts[BUILT_IN_METRIC_COUNT]);

double estimate_cost(ir_module* ir);
double estimate_live_values(ir_module* ir);

// How often a loop's body runs: read from a plain counter, or else a guess.
double estimate_trips(const ir_module* ir, const spvp_loops* loops, spvp_block header);

#endif
