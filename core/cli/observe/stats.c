// Times the steps, and writes them as JSON or as a table.
#include "core/cli/observe/stats.h"

#include <inttypes.h>
#include "core/host/pipeline/plan.h"
#include "core/host/platform/clock.h"
#include "core/host/support/version.h"

static uint64_t now(void) { return (uint64_t)(os_clock() * 1e9); }

// A run from a snapshot first repeats what the shared steps counted, which is none of its steps'.
static void begin(void* user, ir_module* ir) {
  (void)ir;
  ((run_stats*)user)->counters = (counter_set){0};
}

static bool before_step(void* user, ir_module* ir, const pipeline_action* pass) {
  (void)ir;
  run_stats* stats = user;
  stats->running = pass;
  stats->started = now();
  return true;
}

void stats_abandon(run_stats* stats, heap* h) {
  if (stats->running)
    vec_push(h, &stats->steps, (step_stats){.pass = stats->running, .outcome = STEP_FAILED});
}

static void counted(void* user, const pipeline_action* pass, counter_set counters) {
  (void)pass;
  ((run_stats*)user)->counters = counters;
}

static void after_step(void* user, ir_module* ir, const pipeline_action* pass,
                       step_outcome outcome) {
  run_stats* stats = user;
  uint64_t taken = outcome == STEP_SKIPPED ? 0 : now() - stats->started;
  vec_push(ir->heap, &stats->steps, (step_stats){pass, outcome, taken, stats->counters});
  stats->counters = (counter_set){0};
  stats->running = NULL;
}

pipeline_observer stats_observer(run_stats* stats) {
  return (pipeline_observer){.user = stats,
                             .begin = begin,
                             .before_step = before_step,
                             .after_step = after_step,
                             .counted = counted};
}

const char* stats_outcome_name(step_outcome outcome) {
  static const char* const outcomes[] = {[STEP_SKIPPED] = "skipped",
                                         [STEP_IDLE] = "idle",
                                         [STEP_UNCHANGED] = "unchanged",
                                         [STEP_CHANGED] = "changed",
                                         [STEP_FAILED] = "failed"};
  return outcomes[outcome];
}

json_writer stats_begin_report(text* out) {
  json_writer w = {.out = out};
  json_begin_object(&w);
  json_integer(json_key(&w, "version"), 1);
  json_begin_array(json_key(&w, "modules"));
  return w;
}

text* stats_next_module(json_writer* report) {
  json_new_line(report, 2);
  json_begin_value(report);
  return report->out;
}

void stats_write_plugins(json_writer* w, const pipeline* p) {
  const plugin_vec* members = &plan_of(p)->plugins->members;
  json_begin_array(json_key(w, "plugins"));
  for (uint32_t i = 0; i < members->count; i++) {
    json_begin_object(w);
    json_text(json_key(w, "name"), members->items[i]->name);
    json_text(json_key(w, "version"), members->items[i]->version);
    json_end(w);
  }
  json_end(w);
}

void stats_end_report(json_writer* report, const pipeline* p) {
  json_new_line(report, 0);
  json_end(report);
  json_text(json_key(report, "spvpass"), SPVPASS_VERSION);
  stats_write_plugins(report, p);
  json_end(report);
  text_add_char(report->out, '\n');
}

void stats_write_counters(json_writer* w, const counter_set* counters) {
  if (!counters->list.count) return;
  json_begin_object(json_key(w, "counters"));
  for (uint32_t i = 0; i < counters->list.count; i++)
    json_integer(json_key(w, counters->list.items[i].name), counters->list.items[i].value);
  json_end(w);
}

static void write_step(json_writer* w, const step_stats* s) {
  json_new_line(w, 4);
  json_begin_object(w);
  json_text(json_key(w, "name"), s->pass->name);
  json_bool(json_key(w, "changed"), s->outcome == STEP_CHANGED);
  json_text(json_key(w, "outcome"), stats_outcome_name(s->outcome));
  json_seconds(json_key(w, "seconds"), s->nanoseconds);
  stats_write_counters(w, &s->counters);
  json_end(w);
}

void stats_write_module(text* out, const char* input, const char* status, size_t bytes_in,
                        size_t bytes_out, const run_stats* stats) {
  json_writer w = {.out = out};
  json_begin_object(&w);
  json_text(json_key(&w, "input"), input);
  if (stats->variant) json_text(json_key(&w, "variant"), stats->variant);
  json_text(json_key(&w, "status"), status);
  json_integer(json_key(&w, "bytes_in"), (int64_t)bytes_in);
  json_integer(json_key(&w, "bytes_out"), (int64_t)bytes_out);
  json_begin_array(json_key(&w, "passes"));
  for (uint32_t i = 0; i < stats->steps.count; i++) write_step(&w, &stats->steps.items[i]);
  json_end(&w);
  json_end(&w);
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
