// The full runs from which the figures of a tuning come.
#include "core/cli/tune/measure.h"

#include <math.h>
#include <string.h>

typedef struct measuring {
  const pipeline* p;
  metric_suite suite;
  race_module_vec modules;
  // Only in the parent.
  tuning* t;
  double* values;
  text received;  // a module's values, and then why the driver failed on it or an empty string
} measuring;

static const char* measured_path(void* user, uint32_t index) {
  return ((const measuring*)user)->modules.items[index].path;
}

static bool measure_module(void* user, batch_task* task) {
  const measuring* run = user;
  const char* path = measured_path(user, task->index);
  file_contents file;
  if (!file_read(task->heap, path, &file, task->sink)) return false;
  pipeline_job job = {.heap = task->heap,
                      .bytes = file.bytes,
                      .size = file.size,
                      .sink = task->sink,
                      .observers = &task->watcher,
                      .observer_count = 1};
  pipeline_result result;
  if (!pipeline_run(run->p, &job, &result)) return false;
  measurement output = {.heap = task->heap,
                        .sink = task->sink,
                        .ir = result.ir,
                        .words = result.words,
                        .word_count = result.word_count,
                        .watcher = &task->watcher};
  measurement original = {.heap = task->heap};
  if (run->suite.driver.plugin && !measurement_of_input(&original, run->p, file)) return false;
  size_t size = run->suite.metrics.count * sizeof(double);
  double* values = heap_zeroed(task->heap, 1, size + SPVP_PROBLEM_SIZE);
  driver_result compiled;
  if (!suite_measure(&run->suite, &(driver_subject){task, &output, &original, 0}, path, values,
                     &compiled))
    return false;
  size_t length = strlen(compiled.problem);
  memcpy((char*)values + size, compiled.problem, length);
  batch_send(task, BATCH_STATS, (const char*)values, size + length);
  return true;
}

static void transfer_measuring(archive* ar, void* state) {
  measuring* run = state;
  pipeline_transfer(ar, &run->p);
  suite_transfer(ar, &run->suite);
  ARCHIVE_VEC(ar, &run->modules);
  for (uint32_t i = 0; i < run->modules.count; i++) archive_string(ar, &run->modules.items[i].path);
}

const batch_job race_measure_job = {.name = "tune-measure",
                                    .state_size = sizeof(measuring),
                                    .transfer = transfer_measuring,
                                    .task_name = measured_path,
                                    .work = measure_module};

static void receive_values(void* user, batch_channel channel, const char* bytes, size_t size) {
  measuring* run = user;
  if (channel != BATCH_STATS) return;
  run->received.length = 0;
  text_append(&run->received, bytes, size);
}

static void keep_values(void* user, uint32_t index, batch_status status) {
  measuring* run = user;
  tuning* t = run->t;
  uint32_t count = run->suite.metrics.count;
  double* row = run->values + (size_t)index * count;
  t->has_lost_worker |= status != BATCH_DONE && status != BATCH_FAILED;
  if (status != BATCH_DONE) return;
  memcpy(row, run->received.bytes, count * sizeof *row);
  const char* problem = text_string(&run->received) + count * sizeof *row;
  if (!*problem || run->p != t->start || t->uncompiled++) return;
  text first = {.heap = run->received.heap};
  text_format(&first, "%s: %s", measured_path(run, index), problem);
  t->first_uncompiled = text_string(&first);
}

double* tune_measure(tuning* t, const pipeline* p, race_module_vec modules, heap* h,
                     diag_sink* sink) {
  double* values = heap_zeroed(h, (size_t)modules.count * t->suite.metrics.count, sizeof *values);
  measuring run = {p, t->suite, modules, t, values, {.heap = h}};
  if (p == t->start) t->uncompiled = 0;
  char printed[DRIVER_OUTPUT_SIZE];
  batch b = {.count = modules.count,
             .workers = t->workers,
             .sink = sink,
             .job = &race_measure_job,
             .state = &run,
             .receive = receive_values,
             .finish = keep_values,
             .comparisons = t->comparisons,
             .timeout = t->timeout,
             .starts_big_files_early = true,
             .bar = t->bar};
  suite_prepare_batch(&t->suite, &b, printed);
  for (size_t i = 0; i < (size_t)modules.count * t->suite.metrics.count; i++) values[i] = NAN;
  batch_run(&b, h);
  text_free(&run.received);
  return values;
}
