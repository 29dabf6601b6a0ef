// What is learnt from a module's outputs once all of them have been made: how they differ from the
// first, and what the driver and the commands make of them.
#include <stdio.h>

#include "core/cli/ab/internal.h"

static void keep_result(const metric_driver* driver, const driver_result* result, trial* t) {
  t->driver_status = result->status;
  snprintf(t->driver_error, sizeof t->driver_error, "%s", result->problem);
  for (uint32_t i = 0; result->status == BATCH_DONE && i < driver->metrics.count; i++) {
    double value = result->values[i];
    t->samples[driver->metrics.first + i] = (sample){value, value, value};
  }
}

// Outputs that are the same are compiled once. Each is compiled even if another has failed, since
// the report says under which variants the module compiles.
static void compile_outputs(const experiment* x, batch_task* task, file_contents input,
                            trial* trials) {
  const metric_driver* driver = &x->suite.driver;
  measurement original = {.heap = task->heap};
  for (uint32_t v = 0; v < ab_makers(x); v++) {
    if (*trials[v].error || trials[v].driver_status != BATCH_PENDING) continue;
    driver_result result = {BATCH_FAILED,
                            .problem = "The input is not valid, so it has no layout."};
    driver_subject subject = {task, &trials[v].output, &original,
                              AB_MAX_VARIANTS + v * DRIVER_PARTS};
    if (original.words || measurement_of_input(&original, x->variants.items[v].pipeline, input))
      driver_measure(driver, x->suite.metrics.items, &subject, &result);
    batch_leave_part(task);
    for (uint32_t same = v; same < ab_makers(x); same++) {
      if (trials_have_same_output(&trials[v], &trials[same]))
        keep_result(driver, &result, &trials[same]);
    }
  }
}

static void run_command(const experiment* x, const metric_command* command, batch_task* task,
                        trial* t, command_readings* readings) {
  if (*t->error) return;
  diag_sink sink = trial_sink(t);
  measurement output = t->output;
  output.sink = &sink;
  command_subject subject = {task, x->corpus.paths.items[task->index], &output};
  metric_command_run(command, x->suite.metrics.items, &subject, readings);
}

static void repeat_command(const experiment* x, const metric_command* command, batch_task* task,
                           trial* trials, shuffler* s) {
  uint32_t count = ab_makers(x), order[AB_MAX_VARIANTS];
  command_readings readings[AB_MAX_VARIANTS];
  for (uint32_t v = 0; v < count; v++) readings[v] = command_readings_create(command, task->heap);
  for (uint32_t round = 0; round < command->repeats; round++) {
    ab_shuffle(order, count, s);
    for (uint32_t i = 0; i < count; i++)
      run_command(x, command, task, &trials[order[i]], &readings[order[i]]);
    if (!trials_go_on(x, trials)) return;
  }
  for (uint32_t v = 0; v < count; v++) {
    for (uint32_t i = 0; !*trials[v].error && i < command->metrics.count; i++)
      trials[v].samples[command->metrics.first + i] = command_median(command, &readings[v], i);
  }
}

// The driver comes before the commands, so that they do not run again after it has crashed.
void ab_inspect_outputs(const experiment* x, batch_task* task, file_contents input, trial* trials,
                        shuffler* s) {
  for (uint32_t v = 0; v < ab_makers(x); v++) {
    trial* t = &trials[v];
    t->has_same_output = trials_have_same_output(trials, t);
    if (!t->has_same_output && !*trials->error && !*t->error) interfaces_compare(trials, t);
  }
  if (x->suite.driver.plugin) compile_outputs(x, task, input, trials);
  for (uint32_t i = 0; i < x->suite.commands.count && trials_go_on(x, trials); i++)
    repeat_command(x, &x->suite.commands.items[i], task, trials, s);
}
