// All the metrics of one `ab` or `tune` command, with the outside commands and the driver that
// supply some of them. Everything here needs a heap_guard.
#ifndef CORE_CLI_METRICS_SUITE_H
#define CORE_CLI_METRICS_SUITE_H

#include "core/cli/metrics/command.h"
#include "core/cli/metrics/driver.h"

typedef struct metric_suite {
  metric_vec metrics;
  metric_commands commands;
  metric_driver driver;
} metric_suite;

// Gives the suite to a worker, which loads the plugins for good.
void suite_transfer(archive* ar, metric_suite* suite);

// A copy that measures only the metrics with these indices, and any that come with them for free.
metric_suite suite_select(const metric_suite* suite, arena* a, word_vec indices);

// Fills a value for each metric of one output. `path` is the file of the original. False if a
// metric failed.
bool suite_measure(const metric_suite* suite, batch_task* task, const char* path,
                   measurement* output, measurement* original, double* values);

#endif
