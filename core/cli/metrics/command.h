// Metrics from outside tools: a shell command gets each output as a file, and prints numbers.
// Everything here needs a heap_guard.
#ifndef CORE_CLI_METRICS_COMMAND_H
#define CORE_CLI_METRICS_COMMAND_H

#include "core/cli/batch/batch.h"
#include "core/cli/metrics/metrics.h"

typedef struct metric_command {
  const char* line;
  metric_range metrics;
  uint32_t repeats, timeout;
} metric_command;

typedef VEC(metric_command) metric_commands;

// Reads `[+]NAME,...=COMMAND` or `COMMAND`, and appends its metrics. Returns NULL, or what is
// wrong.
const char* metric_command_read(metric_command* command, metric_vec* metrics, arena* a,
                                const char* specification);

typedef struct command_subject {
  batch_task* task;  // of a batch that has a scratch folder
  const char* path;  // of the module in the corpus
  const measurement* output;
} command_subject;

// What the runs of one command on one output have given so far.
typedef struct command_readings {
  double* values;
  uint32_t runs;
} command_readings;

command_readings command_readings_create(const metric_command* command, heap* h);

// Runs the command once more. `metrics` is the whole list. False after reporting why to the
// output's sink.
bool metric_command_run(const metric_command* command, const metric* metrics,
                        const command_subject* subject, command_readings* readings);

// The sample of one of the command's metrics, after all of its repeats.
sample command_median(const metric_command* command, const command_readings* readings,
                      uint32_t index);

#endif
