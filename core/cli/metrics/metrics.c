// Lists the metrics, and measures a module by them.
#include "core/cli/metrics/metrics.h"

#include <math.h>
#include <string.h>

#include "core/host/codec/lift.h"
#include "core/host/codec/write.h"
#include "core/host/plugin/invoke.h"
#include "core/host/support/suggest.h"

double percent_change(double before, double after) {
  if (before == 0 && !isnan(after)) return after == 0 ? 0 : copysign(INFINITY, after);
  return 100 * (after - before) / fabs(before);
}

double percent_loss(const metric* m, double before, double after) {
  return percent_change(before, after) * (m->higher_is_better ? -1 : 1);
}

bool breaks_limit(const metric_limit* limit, const metric* m, double before, double after) {
  return !isnan(before) && (isnan(after) || percent_loss(m, before, after) > limit->percent);
}

uint32_t metrics_find(const metric_vec* metrics, const char* name) {
  for (uint32_t i = 0; i < metrics->count; i++) {
    if (!strcmp(metrics->items[i].name, name)) return i;
  }
  return NO_METRIC;
}

static void add_export(metric_vec* metrics, heap* h, const plugin_export* e) {
  vec_push(h, metrics,
           (metric){.name = e->name,
                    .summary = e->summary,
                    .higher_is_better = e->metric.flags & SPVP_METRIC_HIGHER_IS_BETTER,
                    .origin = METRIC_FROM_PLUGIN,
                    .source = e});
}

metric_vec metrics_standard(heap* h, const plugin* shipped) {
  static const metric built_ins[] = {
      {.name = "bytes", .summary = "The size of the binary.", .origin = METRIC_BYTES},
      {.name = "instructions",
       .summary = "All instructions, declarations included.",
       .origin = METRIC_INSTRUCTIONS},
  };
  metric_vec metrics = {0};
  for (uint32_t i = 0; i < COUNT_OF(built_ins); i++) vec_push(h, &metrics, built_ins[i]);
  for (uint32_t i = 0; i < shipped->export_count; i++) {
    if (shipped->exports[i].kind == EXPORT_METRIC) add_export(&metrics, h, &shipped->exports[i]);
  }
  for (uint32_t i = 0; i < metrics.count; i++) metrics.items[i].is_standard = true;
  return metrics;
}

// A pipeline may also name the shipped plugin itself, which is no clash.
static bool clashes(const metric* known, const plugin_export* e) {
  return known->is_standard &&
         !(known->source && known->source->metric.measure == e->metric.measure);
}

bool metrics_add_plugins(metric_vec* metrics, heap* h, const plugin_set* set, diag_sink* sink) {
  for (uint32_t i = 0; i < set->exports.count; i++) {
    const plugin_export* e = set->exports.items[i];
    if (e->kind != EXPORT_METRIC) continue;
    uint32_t known = metrics_find(metrics, e->name);
    if ((known != NO_METRIC && clashes(&metrics->items[known], e)) ||
        !strcmp(e->name, TIME_METRIC)) {
      diag_error(sink, "The metric '%s' of plugin '%s' has the name of a built-in one. Rename it.",
                 e->name, e->plugin->name);
      return false;
    }
    if (known == NO_METRIC) add_export(metrics, h, e);
  }
  return true;
}

bool metrics_require(metric_vec* metrics, heap* h, plugin_set* set, const char* name) {
  if (metrics_find(metrics, name) != NO_METRIC) return true;
  suggestion nearest = {.typed = name, .length = strlen(name)};
  text names = {.heap = h};
  for (uint32_t i = 0; i < metrics->count; i++) {
    suggestion_offer(&nearest, metrics->items[i].name);
    text_format(&names, "%s%s", i ? ", " : "", metrics->items[i].name);
  }
  plugin_vec plugins = plugin_set_scan(set, NULL);
  for (uint32_t i = 0; i < plugins.count; i++) {
    for (uint32_t j = 0; j < plugins.items[i]->export_count; j++) {
      const plugin_export* e = &plugins.items[i]->exports[j];
      if (e->kind != EXPORT_METRIC) continue;
      suggestion_offer(&nearest, e->name);
      if (strcmp(e->name, name)) continue;
      add_export(metrics, h, e);
      return true;
    }
  }
  diag_error(set->sink,
             "Unknown metric '%s'.%s\n  There are %s, and those of the plugins in --plugin-path.",
             name, suggestion_hint(&nearest, set->arena), text_string(&names));
  return false;
}

static void keep_module(void* user, ir_module* ir) { ((measurement*)user)->ir = ir; }

pipeline_observer measurement_observer(measurement* m) {
  return (pipeline_observer){.user = m, .begin = keep_module};
}

static void need_words(measurement* m) {
  if (m->words) return;
  word_vec words = {0};
  write_module(m->ir, &words);
  m->words = words.items;
  m->word_count = words.count;
}

bool measurement_of_input(measurement* m, const pipeline* p, file_contents file) {
  m->sink = heap_zeroed(m->heap, 1, sizeof *m->sink);
  pipeline_job job = {.heap = m->heap, .bytes = file.bytes, .size = file.size, .sink = m->sink};
  const module_snapshot* module = pipeline_parse(p, &job);
  if (!module) return false;
  m->words = snapshot_input(module).items;
  m->word_count = snapshot_input(module).count;
  m->grammar = pipeline_grammar(p);
  return true;
}

ir_module* measurement_ir(measurement* m) {
  binary b;
  binary_options options = {.grammar = m->grammar};
  if (!m->ir && binary_decode(&b, m->heap, m->words, m->word_count, &options, m->sink))
    m->ir = lift_module(&b, m->sink);
  return m->ir;
}

static uint32_t count_instructions(const measurement* m) {
  uint32_t count = 0;
  for (size_t at = BINARY_HEADER_WORDS; at < m->word_count; at += m->words[at] >> 16) count++;
  return count;
}

void measurement_enter_plugin(const measurement* m, const pipeline_action* action) {
  if (m->watcher && m->watcher->enter_plugin) m->watcher->enter_plugin(m->watcher->user, action);
}

static bool ask_plugin(const measurement* m, const metric* which, double* value) {
  pipeline_action action = {which->name, which->source->plugin->name,
                            export_kind_name(EXPORT_METRIC)};
  invocation call = {.plugin = action.plugin,
                     .sink = m->sink,
                     .failure_severity = DIAG_ERROR,
                     .providers = &which->source->plugin,
                     .provider_count = 1};
  measurement_enter_plugin(m, &action);
  bool measured = invoke_metric(m->ir, &which->source->metric, &call, value);
  measurement_enter_plugin(m, NULL);
  return measured;
}

bool metrics_measure(measurement* m, const metric* metrics, uint32_t count, double* values) {
  for (uint32_t i = 0; i < count; i++) {
    if (metrics[i].is_skipped || metrics[i].origin > METRIC_FROM_PLUGIN) continue;
    if (metrics[i].source) {
      if (!measurement_ir(m) || !ask_plugin(m, &metrics[i], &values[i])) return false;
      continue;
    }
    need_words(m);
    bool is_bytes = metrics[i].origin == METRIC_BYTES;
    values[i] = is_bytes ? 4.0 * (double)m->word_count : count_instructions(m);
  }
  return true;
}
