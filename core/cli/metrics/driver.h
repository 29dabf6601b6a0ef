// Metrics from a GPU's compiler, which a plugin reaches: see <spvpass/compiler.h>. Only workers
// ever open the driver. Everything here needs a heap_guard.
#ifndef CORE_CLI_METRICS_DRIVER_H
#define CORE_CLI_METRICS_DRIVER_H

#include <spvpass/compiler.h>

#include "core/cli/batch/batch.h"
#include "core/cli/metrics/metrics.h"

// The shipped plugin that has a compiler.
#define DRIVER_PLUGIN "driver"
#define DRIVER_METRIC_PREFIX "driver."

// A batch that uses a driver gives its workers this much room to print. That makes them isolated,
// so a driver's chatter stays out of reports, and its crashes leave no core dump.
enum { DRIVER_OUTPUT_SIZE = 1024 };

typedef struct metric_driver {
  const struct plugin* plugin;  // NULL if there is no driver
  const char* choice;           // the value of --driver
  const char* cache;            // a folder, or NULL
  // driver_probe sets these.
  const char* name;
  uint64_t identity;  // of all that decides a result, besides the modules
  metric_range metrics;
  // A worker opens the device when the cache first lacks a result.
  struct opened_device* opened;
} metric_driver;

void driver_transfer(archive* ar, metric_driver* driver);

// Tries the driver in a worker, and appends a metric for each statistic that it reports. False
// after reporting why it cannot be used.
bool driver_probe(metric_driver* driver, metric_vec* metrics, arena* a, uint32_t timeout,
                  diag_sink* sink);

enum { DRIVER_PARTS = 2 };

typedef struct driver_subject {
  batch_task* task;
  measurement *output, *original;  // both have their words
  // The first of the DRIVER_PARTS parts of the task that are set aside for this output.
  uint32_t part;
} driver_subject;

typedef struct driver_result {
  batch_status status;
  double values[SPVP_MAX_STATISTICS];  // by the driver's metrics; NaN for one that it left out
  char problem[SPVP_PROBLEM_SIZE];     // unless the status is BATCH_DONE
} driver_result;

// `metrics` is the whole list.
void driver_measure(const metric_driver* driver, const metric* metrics,
                    const driver_subject* subject, driver_result* result);

// The name of the metric for a statistic, such as `driver.code-size` for "Code size".
const char* driver_metric_name(arena* a, const spvp_statistic* statistic);

#endif
