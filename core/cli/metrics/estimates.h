// The built-in metrics that look at code. They take near-linear time, and need a heap_guard.
#ifndef CORE_CLI_METRICS_ESTIMATES_H
#define CORE_CLI_METRICS_ESTIMATES_H

#include "core/cli/metrics/metrics.h"

// Adds to the counts from METRIC_ALU to METRIC_CONTROL_FLOW.
void count_classes(const ir_module* ir, uint32_t counts[BUILT_IN_METRIC_COUNT]);

// It borrows scratch memory, so it is run like a metric of a plugin.
double estimate_cost(spvp_module* m);
double estimate_live_values(ir_module* ir);

#endif
