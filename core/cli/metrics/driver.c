// Measures one output with the driver, unless the cache has the result.
#include "core/cli/metrics/driver.h"

#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "core/cli/metrics/result_cache.h"
#include "core/cli/metrics/transfer.h"
#include "core/host/platform/process/signals.h"
#include "core/host/plugin/compiler.h"

typedef struct opened_device {
  bool is_open;
  spvp_compiler_device device;
} opened_device;

void driver_transfer(archive* ar, metric_driver* driver) {
  metric_plugin_transfer(ar, &driver->plugin);
  archive_string(ar, &driver->choice);
  archive_string(ar, &driver->cache);
  archive_string(ar, &driver->name);
  ARCHIVE_VALUE(ar, driver->identity);
  ARCHIVE_VALUE(ar, driver->metrics);
  if (ar->is_reading) driver->opened = ARENA_NEW(ar->arena, opened_device, 1);
}

const char* driver_metric_name(arena* a, const spvp_statistic* statistic) {
  char words[sizeof statistic->name + 1] = "";
  size_t length = 0;
  for (size_t i = 0; i < sizeof statistic->name && statistic->name[i]; i++) {
    unsigned char c = (unsigned char)statistic->name[i];
    if (c < 0x80 && isalnum(c)) {
      words[length++] = (char)tolower(c);
    } else if (length && words[length - 1] != '-') {
      words[length++] = '-';
    }
  }
  length -= length && words[length - 1] == '-';
  return arena_format(a, DRIVER_METRIC_PREFIX "%.*s", (int)length, words);
}

static void set_problem(driver_result* result, batch_status status, const char* problem) {
  result->status = status;
  snprintf(result->problem, sizeof result->problem, "%.*s", SPVP_PROBLEM_SIZE - 1, problem);
}

// If two statistics have one name, the first counts.
static void take_values(const metric_driver* driver, const metric* metrics, heap* h,
                        const spvp_compilation* c, driver_result* result) {
  arena a = {.heap = h};
  for (uint32_t i = c->statistic_count; i--;) {
    const char* name = driver_metric_name(&a, &c->statistics[i]);
    for (uint32_t m = 0; m < driver->metrics.count && isfinite(c->statistics[i].value); m++) {
      if (!strcmp(metrics[driver->metrics.first + m].name, name))
        result->values[m] = c->statistics[i].value;
    }
  }
  arena_release(&a);
}

static void compile(const metric_driver* driver, const metric* metrics, const driver_subject* s,
                    driver_result* result) {
  heap* h = s->output->heap;
  opened_device* opened = driver->opened;
  if (!opened->is_open)
    opened->is_open = compiler_open(driver->plugin, h, driver->choice, &opened->device);
  if (!opened->is_open) {
    set_problem(result, BATCH_FAILED, opened->device.problem);
    return;
  }
  spvp_compilation* c = heap_zeroed(h, 1, sizeof *c);
  c->device = &opened->device;
  c->words = spvp_span_of(s->output->words, (uint32_t)s->output->word_count);
  if (compiler_compile(driver->plugin, s->output->ir, s->original->ir, c)) {
    take_values(driver, metrics, h, c, result);
  } else {
    set_problem(result, BATCH_FAILED, c->problem);
  }
  heap_free(h, c);
}

// A crash may come from damage that the driver did while it compiled an earlier module. So it
// counts only if it happens again in the worker that takes over.
static const batch_loss* begin_attempt(const driver_subject* s) {
  const batch_loss* loss = batch_enter_part(s->task, s->part);
  return loss && loss->status == BATCH_CRASHED ? batch_enter_part(s->task, s->part + 1) : loss;
}

// Unlike a time-out, or a kill by the system, these say something about the module.
static bool is_fault(const batch_loss* loss) {
  return loss->status == BATCH_CRASHED && signals_is_fault(loss->end.signal);
}

static cache_key key_of(const metric_driver* driver, const driver_subject* s) {
  cache_key key = {{driver->identity, ~driver->identity}};
  cache_key_add(&key, s->original->words, s->original->word_count * sizeof(uint32_t));
  cache_key_add(&key, s->output->words, s->output->word_count * sizeof(uint32_t));
  return key;
}

void driver_measure(const metric_driver* driver, const metric* metrics,
                    const driver_subject* subject, driver_result* result) {
  measurement* output = subject->output;
  cache_key key = key_of(driver, subject);
  if (cache_load(driver->cache, key, output->heap, result, sizeof *result)) return;
  memset(result, 0, sizeof *result);
  result->status = BATCH_DONE;
  for (uint32_t m = 0; m < SPVP_MAX_STATISTICS; m++) result->values[m] = NAN;
  const batch_loss* loss = begin_attempt(subject);
  if (loss) {
    set_problem(result, loss->status, loss->message);
  } else if (!measurement_ir(output) || !measurement_ir(subject->original)) {
    set_problem(result, BATCH_FAILED, "The module cannot be read.");
  } else {
    measurement_enter_plugin(output,
                             &(pipeline_action){driver->name, driver->plugin->name, "compiler"});
    compile(driver, metrics, subject, result);
    measurement_enter_plugin(output, NULL);
  }
  // A refusal is quick to get again, and may be for a lack of memory.
  if (loss ? is_fault(loss) : result->status == BATCH_DONE)
    cache_store(driver->cache, key, output->heap, result, sizeof *result);
}
