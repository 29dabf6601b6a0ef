// Times the steps, and writes them as JSON or as a table.
#include "core/cli/observe/stats.h"

#include <inttypes.h>
#include <time.h>

#include "core/host/support/json.h"

static uint64_t now(void) {
  struct timespec t;
  clock_gettime(CLOCK_MONOTONIC, &t);
  return (uint64_t)t.tv_sec * 1000000000 + (uint64_t)t.tv_nsec;
}

static bool before_step(void* user, ir_module* ir, const pipeline_action* pass) {
  (void)ir;
  run_stats* stats = user;
  stats->running = pass;
  stats->started = now();
  return true;
}

void stats_abandon(run_stats* stats, heap* h) {
  if (stats->running) vec_push(h, &stats->steps, (step_stats){stats->running, STEP_FAILED, 0});
}

static void after_step(void* user, ir_module* ir, const pipeline_action* pass,
                       step_outcome outcome) {
  run_stats* stats = user;
  uint64_t taken = outcome == STEP_SKIPPED ? 0 : now() - stats->started;
  vec_push(ir->heap, &stats->steps, (step_stats){pass, outcome, taken});
  stats->running = NULL;
}

pipeline_observer stats_observer(run_stats* stats) {
  return (pipeline_observer){.user = stats, .before_step = before_step, .after_step = after_step};
}

const char* stats_outcome_name(step_outcome outcome) {
  static const char* const outcomes[] = {[STEP_SKIPPED] = "skipped",
                                         [STEP_IDLE] = "idle",
                                         [STEP_UNCHANGED] = "unchanged",
                                         [STEP_CHANGED] = "changed",
                                         [STEP_FAILED] = "failed"};
  return outcomes[outcome];
}

void stats_write_module(text* out, const char* input, const char* status, size_t bytes_in,
                        size_t bytes_out, const run_stats* stats) {
  text_add(out, "{\"input\": ");
  json_string(out, input);
  text_format(out, ", \"status\": \"%s\", \"bytes_in\": %zu, \"bytes_out\": %zu, \"passes\": [",
              status, bytes_in, bytes_out);
  for (uint32_t i = 0; i < stats->steps.count; i++) {
    const step_stats* s = &stats->steps.items[i];
    text_add(out, i ? ",\n    {\"name\": " : "\n    {\"name\": ");
    json_string(out, s->pass->name);
    text_format(out, ", \"changed\": %s, \"outcome\": \"%s\", \"seconds\": ",
                s->outcome == STEP_CHANGED ? "true" : "false", stats_outcome_name(s->outcome));
    json_seconds(out, s->nanoseconds);
    text_add_char(out, '}');
  }
  text_add(out, "]}");
}

static void add_row(text* out, uint64_t nanoseconds, const char* outcome, const char* name) {
  text_format(out, "%6" PRIu64 ".%06" PRIu64 "  %-9s  %s\n", nanoseconds / 1000000000,
              nanoseconds / 1000 % 1000000, outcome, name);
}

void stats_write_table(text* out, const char* input, const run_stats* stats) {
  uint64_t total = 0;
  text_format(out, "%13s  %-9s  pass\n", "seconds", "outcome");
  for (uint32_t i = 0; i < stats->steps.count; i++) {
    const step_stats* s = &stats->steps.items[i];
    add_row(out, s->nanoseconds, stats_outcome_name(s->outcome), s->pass->name);
    total += s->nanoseconds;
  }
  add_row(out, total, "total for", input);
}
