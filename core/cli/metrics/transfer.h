// Gives a metric to a worker process. These need a heap_guard.
#ifndef CORE_CLI_METRICS_TRANSFER_H
#define CORE_CLI_METRICS_TRANSFER_H

#include "core/cli/metrics/metrics.h"
#include "core/host/support/archive.h"

// The plugin may be NULL. A reader loads it, and it then stays loaded.
void metric_plugin_transfer(archive* ar, const plugin** p);
void metric_transfer(archive* ar, metric* m);

#endif
