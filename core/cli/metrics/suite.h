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

// Gives a batch the scratch folder that commands need, and the isolated workers that a driver
// needs. `printed` must last as long as the batch.
void suite_prepare_batch(const metric_suite* suite, batch* b, char printed[DRIVER_OUTPUT_SIZE]);

// A copy that measures only the metrics with these indices, and any that come with them for free.
metric_suite suite_select(const metric_suite* suite, heap* h, word_vec indices);

// Fills a value for each metric of one output, or NaN for one that is not measured. `path` is the
// file of the original. If the driver fails, only `compiled` says so. False after reporting that
// any other metric failed. This ends the task's part, unless there is neither a driver nor a
// command.
bool suite_measure(const metric_suite* suite, const driver_subject* subject, const char* path,
                   double* values, driver_result* compiled);

#endif
