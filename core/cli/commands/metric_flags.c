// Gathers the metrics of all sources into one list, and finds those that the flags name.
#include "core/cli/commands/metric_flags.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/cli/commands/plugin_flags.h"
#include "core/cli/metrics/result_cache.h"
#include "core/host/pipeline/plan.h"

enum { DEFAULT_COMMAND_TIMEOUT = 60, MAX_COMMAND_REPEATS = 1000 };

// The items of all the lists given for a flag.
static path_vec items_of(cli* c, const char* flag) {
  path_vec lists = cli_values(c, flag), all = {0};
  for (uint32_t i = 0; i < lists.count; i++) {
    path_vec items = cli_split(c, lists.items[i]);
    for (uint32_t j = 0; j < items.count; j++) vec_push(c->heap, &all, items.items[j]);
  }
  return all;
}

// Appends the name of each limit's metric to `names`.
static bool read_limits(cli* c, metric_choice* choice, path_vec* names) {
  path_vec specifications = items_of(c, choice->limit_flag);
  if (cli_has(c, choice->limit_flag) && !specifications.count)
    vec_push(c->heap, &specifications, "");
  for (uint32_t i = 0; i < specifications.count; i++) {
    const char *given = specifications.items[i], *colon = strrchr(given, ':');
    char* end = NULL;
    double percent = colon ? strtod(colon + 1, &end) : NAN;
    if (!isfinite(percent) || percent < 0 || end == colon + 1 || end[*end == '%']) {
      cli_usage_error(c, "--%s takes METRIC:PERCENT, such as bytes:0.5, not '%s'.",
                      choice->limit_flag, given);
      return false;
    }
    vec_push(c->heap, names, arena_string(c->arena, given, (size_t)(colon - given)));
    vec_push(c->heap, &choice->limits, (metric_limit){.percent = percent});
  }
  return true;
}

static bool add_commands(cli* c, metric_suite* suite) {
  path_vec lines = cli_values(c, "metric-cmd");
  if ((cli_has(c, "metric-repeat") || cli_has(c, "metric-timeout")) && !lines.count) {
    cli_usage_error(
        c, "--metric-repeat and --metric-timeout are for a --metric-cmd, and none is given.");
    return false;
  }
  metric_command command = {.repeats = 1, .timeout = DEFAULT_COMMAND_TIMEOUT};
  if (!cli_number(c, "metric-repeat", 1, MAX_COMMAND_REPEATS, &command.repeats) ||
      !cli_number(c, "metric-timeout", 0, INT32_MAX, &command.timeout))
    return false;
  for (uint32_t i = 0; i < lines.count; i++) {
    const char* problem = metric_command_read(&command, &suite->metrics, c->arena, lines.items[i]);
    if (problem) {
      cli_usage_error(c, "--metric-cmd '%s' %s. Write it as NAME=COMMAND.", lines.items[i],
                      problem);
      return false;
    }
    vec_push(c->heap, &suite->commands, command);
  }
  return true;
}

// The driver

static const plugin* compiler_in(const plugin_set* set) {
  for (uint32_t i = 0; i < set->members.count; i++) {
    if (set->members.items[i]->compiler) return set->members.items[i];
  }
  return NULL;
}

// The default cache is only a convenience, so a home folder that cannot be written is no error.
static bool choose_cache(cli* c, metric_driver* driver) {
  const char* given = cli_value(c, "driver-cache");
  if (given && !strcmp(given, "none")) return true;
  const char* folder = given ? given : cache_default_folder(c->arena, "driver");
  if (folder && cache_prepare(c->arena, folder, given ? c->sink : &(diag_sink){0}))
    driver->cache = folder;
  return driver->cache || !given;
}

static int add_driver(cli* c, metric_choice* choice, const plugin_set* declared) {
  metric_driver* driver = &choice->suite.driver;
  driver->choice = cli_value(c, "driver");
  const char* cache = cli_value(c, "driver-cache");
  if (!driver->choice)
    return cache ? cli_usage_error(c, "--driver-cache is for a --driver, and none is given.")
                 : CLI_DONE;
  if (!*driver->choice)
    return cli_usage_error(c, "Give --driver an ICD's JSON file, or `default`.");
  if (cache && !*cache) return cli_usage_error(c, "Give --driver-cache a folder, or `none`.");
  driver->plugin = compiler_in(declared);
  for (uint32_t i = 0; !driver->plugin && i < choice->pipelines.count; i++)
    driver->plugin = compiler_in(plan_of(choice->pipelines.items[i])->plugins);
  if (!driver->plugin) driver->plugin = cli_shipped_plugin(c, DRIVER_PLUGIN);
  if (driver->plugin && !driver->plugin->compiler)
    diag_error(c->sink, "The plugin '%s' has no compiler. Install spvpass again.",
               driver->plugin->path);
  bool is_ready =
      driver->plugin && driver->plugin->compiler &&
      driver_probe(driver, &choice->suite.metrics, c->arena, choice->timeout, c->sink) &&
      choose_cache(c, driver);
  return is_ready ? CLI_DONE : CLI_FAILED;
}

// Names

// A plugin's metric that is loaded on demand goes with those of the other plugins, before the time.
static void move_last_metric(metric_suite* suite) {
  metric_vec* metrics = &suite->metrics;
  uint32_t at = metrics->count - 1;
  metric loaded = metrics->items[at];
  for (; metrics->items[at - 1].origin > METRIC_FROM_PLUGIN; at--)
    metrics->items[at] = metrics->items[at - 1];
  metrics->items[at] = loaded;
  for (uint32_t i = 0; i < suite->commands.count; i++) suite->commands.items[i].metrics.first++;
  suite->driver.metrics.first++;
}

static bool require_metric(cli* c, metric_choice* choice, plugin_set* declared, const char* name) {
  metric_suite* suite = &choice->suite;
  if (metrics_find(&suite->metrics, name) != NO_METRIC) return true;
  if (!strcmp(name, TIME_METRIC)) {
    cli_usage_error(c, "%s", choice->without_time);
    return false;
  }
  if (!suite->driver.plugin && !strncmp(name, DRIVER_METRIC_PREFIX, strlen(DRIVER_METRIC_PREFIX))) {
    cli_usage_error(c, "The metric '%s' comes from a driver. Choose one with --driver.", name);
    return false;
  }
  if (!metrics_require(&suite->metrics, c->heap, declared, name)) return false;
  move_last_metric(suite);
  return true;
}

// Drivers differ in what they call it: "Instructions", or "Instruction Count".
static uint32_t implied_metric(const metric_suite* suite) {
  metric_range own = suite->driver.metrics;
  for (uint32_t m = own.first; m < own.first + own.count; m++) {
    if (strstr(suite->metrics.items[m].name, "instruction")) return m;
  }
  return suite->commands.count ? suite->commands.items->metrics.first : METRIC_BYTES;
}

static bool add_plugin_metrics(cli* c, metric_choice* choice) {
  const plugin* shipped = cli_shipped_plugin(c, STANDARD_METRICS_PLUGIN);
  if (!shipped) return false;
  metric_vec* metrics = &choice->suite.metrics;
  *metrics = metrics_standard(c->heap, shipped);
  for (uint32_t i = 0; i < choice->pipelines.count; i++) {
    if (!metrics_add_plugins(metrics, c->heap, plan_of(choice->pipelines.items[i])->plugins,
                             c->sink))
      return false;
  }
  return true;
}

int cli_choose_metrics(cli* c, metric_choice* choice) {
  path_vec names = items_of(c, "metric");
  uint32_t named_count = names.count;
  if (!read_limits(c, choice, &names)) return CLI_USAGE;
  pipeline_config config = cli_pipeline_config(c);
  config.keeps_plugins_loaded = true;
  plugin_set* declared = ARENA_NEW(c->arena, plugin_set, 1);
  if (!pipeline_open_plugins(declared, c->arena, &config, c->sink) ||
      !add_plugin_metrics(c, choice))
    return CLI_FAILED;
  metric_suite* suite = &choice->suite;
  if (!choice->without_time) {
    vec_push(
        c->heap, &suite->metrics,
        (metric){.name = TIME_METRIC,
                 .summary = "How long the optimiser took. It says nothing of the shader's speed.",
                 .origin = METRIC_TIME,
                 .is_seconds = true});
  }
  int status = add_commands(c, suite) ? add_driver(c, choice, declared) : CLI_USAGE;
  if (status != CLI_DONE) return status;
  for (uint32_t i = 0; i < names.count; i++) {
    if (!require_metric(c, choice, declared, names.items[i])) return CLI_USAGE;
  }
  // No metric moves any more, so the indices can be taken.
  for (uint32_t i = 0; i < names.count; i++) {
    uint32_t index = metrics_find(&suite->metrics, names.items[i]);
    if (i < named_count) {
      vec_push(c->heap, &choice->named, index);
    } else {
      choice->limits.items[i - named_count].metric = index;
    }
  }
  choice->implied = implied_metric(suite);
  return CLI_DONE;
}
