// Gives a metric to a worker process.
#ifndef CORE_CLI_METRICS_TRANSFER_H
#define CORE_CLI_METRICS_TRANSFER_H

#include "core/cli/metrics/metrics.h"
#include "core/host/support/archive.h"

// A reader loads the metric's plugin, which then stays loaded. Needs a heap_guard.
void metric_transfer(archive* ar, metric* m);

#endif
