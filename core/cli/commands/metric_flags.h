// The flags that say what `ab` and `tune` measure.
#ifndef CORE_CLI_COMMANDS_METRIC_FLAGS_H
#define CORE_CLI_COMMANDS_METRIC_FLAGS_H

#include "core/cli/commands/cli.h"
#include "core/cli/metrics/suite.h"

// clang-format off
#define CLI_METRIC_FLAGS \
  {"driver", "ICD.json|default", "Compile each output with this Vulkan driver, and add its statistics as metrics.", 0}, \
  {"driver-cache", "DIR|none", "Where to keep the driver's results. The default is ~/.cache/spvpass/driver.", 0}, \
  {"metric-cmd", "[NAME,...=]COMMAND", "Take metrics from a shell command. Repeatable.", 0}, \
  {"metric-repeat", "N", "Runs of each command on each output, whose median counts. The default is 1.", 0}, \
  {"metric-timeout", "SECONDS", "A command that takes more CPU time fails. The default is 60, and 0 is no limit.", 0}
// clang-format on

// Set the first group and zero the rest.
typedef struct metric_choice {
  VEC(const pipeline*) pipelines;  // whose plugins may have metrics, or a compiler
  const char* limit_flag;          // the command's flag that takes METRIC:PERCENT
  const char* without_time;        // the error if the time is asked for, or NULL if it is measured
  uint32_t timeout;                // for trying the driver

  metric_suite suite;
  word_vec named;  // by --metric
  // What the user seems to care for when no metric is named: the driver's count of instructions,
  // else the first metric of a command, else the bytes.
  uint32_t implied;
  metric_limit_vec limits;
} metric_choice;

// Reads --metric, the limits and CLI_METRIC_FLAGS, and tries the driver. Returns a CLI_ status.
// The plugins that it loads stay loaded.
int cli_choose_metrics(cli* c, metric_choice* choice);

#endif
