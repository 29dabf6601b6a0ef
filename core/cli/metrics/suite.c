// Packs a suite for workers, and measures one module by all of its sources.
#include "core/cli/metrics/suite.h"

#include <string.h>

#include "core/cli/metrics/transfer.h"

static void transfer_commands(archive* ar, metric_commands* commands) {
  ARCHIVE_VEC(ar, commands);
  for (uint32_t i = 0; i < commands->count; i++) {
    metric_command* command = &commands->items[i];
    archive_string(ar, &command->line);
    ARCHIVE_VALUE(ar, command->metrics);
    ARCHIVE_VALUE(ar, command->repeats);
    ARCHIVE_VALUE(ar, command->timeout);
  }
}

void suite_transfer(archive* ar, metric_suite* suite) {
  ARCHIVE_VEC(ar, &suite->metrics);
  for (uint32_t m = 0; m < suite->metrics.count; m++) metric_transfer(ar, &suite->metrics.items[m]);
  transfer_commands(ar, &suite->commands);
  driver_transfer(ar, &suite->driver);
}

static bool has_any(metric_range range, word_vec indices) {
  spvp_foreach (indices, index) {
    if (index - range.first < range.count) return true;
  }
  return false;
}

metric_suite suite_select(const metric_suite* suite, arena* a, word_vec indices) {
  metric_suite selection = {0};
  for (uint32_t m = 0; m < suite->metrics.count; m++) {
    vec_push(a->heap, &selection.metrics, suite->metrics.items[m]);
    vec_last(&selection.metrics).is_skipped = !has_any((metric_range){m, 1}, indices);
  }
  for (uint32_t i = 0; i < suite->commands.count; i++) {
    if (has_any(suite->commands.items[i].metrics, indices))
      vec_push(a->heap, &selection.commands, suite->commands.items[i]);
  }
  if (has_any(suite->driver.metrics, indices)) selection.driver = suite->driver;
  return selection;
}

static bool measure_by_command(const metric_suite* suite, const metric_command* command,
                               const command_subject* subject, double* values) {
  command_readings readings = command_readings_create(command, subject->output->heap);
  while (readings.runs < command->repeats) {
    if (!metric_command_run(command, suite->metrics.items, subject, &readings)) return false;
  }
  for (uint32_t i = 0; i < command->metrics.count; i++)
    values[command->metrics.first + i] = command_median(command, &readings, i).value;
  return true;
}

bool suite_measure(const metric_suite* suite, batch_task* task, const char* path,
                   measurement* output, measurement* original, double* values) {
  if (!metrics_measure(output, suite->metrics.items, suite->metrics.count, values)) return false;
  const metric_driver* driver = &suite->driver;
  if (driver->plugin) {
    driver_result result;
    driver_measure(driver, suite->metrics.items, &(driver_subject){task, output, original, NO_PART},
                   &result);
    if (result.status != BATCH_DONE) return false;
    memcpy(values + driver->metrics.first, result.values, driver->metrics.count * sizeof *values);
  }
  // Commands have a time limit of their own.
  if (suite->commands.count) batch_leave_part(task);
  command_subject subject = {task, path, output};
  for (uint32_t i = 0; i < suite->commands.count; i++) {
    if (!measure_by_command(suite, &suite->commands.items[i], &subject, values)) return false;
  }
  return true;
}
