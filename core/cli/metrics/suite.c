// Packs a suite for workers, and measures one module by all of its sources.
#include "core/cli/metrics/suite.h"

#include <math.h>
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

void suite_prepare_batch(const metric_suite* suite, batch* b, char printed[DRIVER_OUTPUT_SIZE]) {
  if (suite->commands.count) b->scratch_parent = "";
  if (!suite->driver.plugin) return;
  b->output = printed;
  b->output_size = DRIVER_OUTPUT_SIZE;
}

static bool has_any(metric_range range, word_vec indices) {
  spvp_foreach (indices, index) {
    if (index - range.first < range.count) return true;
  }
  return false;
}

metric_suite suite_select(const metric_suite* suite, heap* h, word_vec indices) {
  metric_suite selection = {0};
  for (uint32_t m = 0; m < suite->metrics.count; m++) {
    vec_push(h, &selection.metrics, suite->metrics.items[m]);
    vec_last(&selection.metrics).is_skipped = !has_any((metric_range){m, 1}, indices);
  }
  for (uint32_t i = 0; i < suite->commands.count; i++) {
    if (has_any(suite->commands.items[i].metrics, indices))
      vec_push(h, &selection.commands, suite->commands.items[i]);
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

bool suite_measure(const metric_suite* suite, const driver_subject* subject, const char* path,
                   double* values, driver_result* compiled) {
  for (uint32_t m = 0; m < suite->metrics.count; m++) values[m] = NAN;
  compiled->status = BATCH_PENDING;
  *compiled->problem = '\0';
  if (!metrics_measure(subject->output, suite->metrics.items, suite->metrics.count, values))
    return false;
  const metric_driver* driver = &suite->driver;
  if (driver->plugin) driver_measure(driver, suite->metrics.items, subject, compiled);
  if (compiled->status == BATCH_DONE)
    memcpy(values + driver->metrics.first, compiled->values,
           driver->metrics.count * sizeof *values);
  // Commands have a time limit of their own.
  if (driver->plugin || suite->commands.count) batch_leave_part(subject->task);
  command_subject file = {subject->task, path, subject->output};
  for (uint32_t i = 0; i < suite->commands.count; i++) {
    if (!measure_by_command(suite, &suite->commands.items[i], &file, values)) return false;
  }
  return true;
}
