// spvpass ab: compares pipelines over a corpus.
#include "core/cli/ab/ab.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/cli/commands/help.h"
#include "core/cli/commands/pipeline_flags.h"
#include "core/cli/files/run_files.h"
#include "core/cli/system/process.h"
#include "core/host/pipeline/plan.h"
#include "core/host/platform/file.h"

static const cli_flag flags[] = {
    {"corpus", "DIR", "The modules to compare on, at any depth. Repeatable.", 0},
    {"metric", "NAME,...",
     "List the biggest wins and losses in these, instead of in bytes. A plugin's metric is loaded "
     "if need be.",
     0},
    {"repeat", "N",
     "Timed runs of each module under each pipeline. The default is 3, and 0 leaves time out.", 0},
    {"metric-cmd", "[NAME,...=]COMMAND", "Take metrics from a shell command. Repeatable.", 0},
    {"metric-repeat", "N",
     "Runs of each command on each output, whose median counts. The default is 1.", 0},
    {"metric-timeout", "SECONDS",
     "A command that takes more CPU time fails. The default is 60, and 0 is no limit.", 0},
    {"fail-on-regression", "METRIC:PERCENT",
     "Exit with 1 if that total is more than so much worse than A's. Repeatable.", 0},
    {"json", "FILE", "Write all results as JSON.", 0},
    {"csv", "FILE", "Write a row for each module and pipeline.", 0},
    {"html", "FILE", "Write a page with charts and sortable tables.", 0},
    {"diff", "MODULE",
     "Only show how the outputs differ for one module: a name in the corpus, or a file.", 0},
    {"jobs", "N", "Worker processes. The default is one for each processor.", 'j'},
    {"timeout", "SECONDS",
     "Give up on a run that takes more CPU time. The default is 30, and 0 is no limit.", 0},
    CLI_VERIFY_FLAG,
    {0},
};

static const struct {
  const char *flag, *what;
  bool (*write)(const experiment* x, heap* h, const char* path, diag_sink* sink);
} reports[] = {
    {"json", "JSON", ab_write_json}, {"csv", "CSV", ab_write_csv}, {"html", "page", ab_write_page}};

typedef struct gate {
  const char* name;
  double percent;
  uint32_t metric;
} gate;

typedef struct ab_job {
  cli* c;
  experiment x;
  pipeline* pipelines[AB_MAX_VARIANTS];
  plugin_set plugins;  // for metrics that no pipeline brings
  VEC(gate) gates;
  word_vec ranked;
  bool has_printed_report;  // on standard output, where it takes the place of the table
  int status;
} ab_job;

// The items of all the lists given for a flag.
static path_vec items_of(cli* c, const char* flag) {
  path_vec lists = cli_values(c, flag), all = {0};
  for (uint32_t i = 0; i < lists.count; i++) {
    path_vec items = cli_split(c, lists.items[i]);
    for (uint32_t j = 0; j < items.count; j++) vec_push(c->heap, &all, items.items[j]);
  }
  return all;
}

// Pipelines

static bool is_some_pass(const ab_job* s, const char* name) {
  for (uint32_t v = 0; v < s->x.variants.count; v++) {
    for (uint32_t i = 0; i < plan_of(s->pipelines[v])->bindings.count; i++) {
      const plugin_export* e = plan_of(s->pipelines[v])->bindings.items[i]->target;
      const char* own = e->own_name;
      if (!strcmp(own, name) ||
          !strcmp(arena_format(s->c->arena, "%s:%s", e->plugin->name, own), name))
        return true;
    }
  }
  return false;
}

// An option need not apply to every pipeline, but it must to one.
static int check_options(const ab_job* s, const pipeline_request* request) {
  for (uint32_t i = 0; i < request->overrides.count; i++) {
    const pipeline_override* o = &request->overrides.items[i];
    size_t length = o->kind == OVERRIDE_OPTION ? (size_t)(strrchr(o->name, '.') - o->name) : 0;
    if (length && !is_some_pass(s, arena_string(s->c->arena, o->name, length)))
      return cli_usage_error(s->c, "--option names '%.*s', which none of the pipelines has.",
                             (int)length, o->name);
  }
  return CLI_DONE;
}

static bool uses_defines(const ab_job* s, const pipeline_request* request) {
  pipeline_config config = {.overrides = request->overrides.items,
                            .override_count = request->overrides.count};
  return pipelines_check_defines(&config, (const pipeline* const*)s->pipelines, s->x.variants.count,
                                 s->c->sink);
}

static int load_pipelines(ab_job* s) {
  cli* c = s->c;
  pipeline_request request = {.allow_unused_options = true, .shares_defines = true};
  if (!cli_request_add_all(c, &request)) return CLI_USAGE;
  for (uint32_t v = 0; v < c->operands.count; v++) {
    request.name = c->operands.items[v];
    int status = cli_load_request(c, &request, &s->pipelines[v]);
    if (status != CLI_DONE) return status;
    vec_push(c->heap, &s->x.variants,
             (ab_variant){.name = request.name, .pipeline = s->pipelines[v]});
  }
  return uses_defines(s, &request) ? check_options(s, &request) : CLI_FAILED;
}

// Metrics

static bool read_gates(ab_job* s) {
  path_vec specifications = items_of(s->c, "fail-on-regression");
  if (cli_has(s->c, "fail-on-regression") && !specifications.count)
    vec_push(s->c->heap, &specifications, "");
  for (uint32_t i = 0; i < specifications.count; i++) {
    const char *given = specifications.items[i], *colon = strchr(given, ':');
    char* end = NULL;
    double percent = colon ? strtod(colon + 1, &end) : NAN;
    if (!isfinite(percent) || percent < 0 || end == colon + 1 || end[*end == '%']) {
      cli_usage_error(
          s->c, "--fail-on-regression takes METRIC:PERCENT, such as bytes:0.5, not '%s'.", given);
      return false;
    }
    vec_push(s->c->heap, &s->gates,
             (gate){arena_string(s->c->arena, given, (size_t)(colon - given)), percent, 0});
  }
  return true;
}

// Appends the time and the commands' metrics to those that are measured on the module.
static bool add_outside_metrics(ab_job* s) {
  experiment* x = &s->x;
  x->measured_count = x->metrics.count;
  if (x->repeats) {
    vec_push(s->c->heap, &x->metrics,
             (metric){.name = TIME_METRIC,
                      .summary = "What the optimiser took, from bytes to bytes.",
                      .which = BUILT_IN_METRIC_COUNT});
  }
  path_vec commands = cli_values(s->c, "metric-cmd");
  for (uint32_t i = 0; i < commands.count; i++) {
    const char* problem = ab_add_command(x, s->c->arena, commands.items[i]);
    if (!problem) continue;
    cli_usage_error(s->c, "--metric-cmd '%s' %s. Write it as NAME=COMMAND.", commands.items[i],
                    problem);
    return false;
  }
  return true;
}

// Finds the metrics that the flags name, and appends those that have to be loaded.
static bool find_named_metrics(ab_job* s) {
  cli* c = s->c;
  path_vec names = items_of(c, "metric");
  if (!names.count) vec_push(c->heap, &names, "bytes");
  s->ranked.count = 0;
  for (uint32_t i = 0; i < names.count + s->gates.count; i++) {
    gate* g = i < names.count ? NULL : &s->gates.items[i - names.count];
    const char* name = g ? g->name : names.items[i];
    if (!s->x.repeats && !strcmp(name, TIME_METRIC)) {
      cli_usage_error(c, "--repeat 0 leaves out the metric '%s'. Give 1 or more.", name);
      return false;
    }
    uint32_t index = metrics_require(&s->x.metrics, c->heap, &s->plugins, name);
    if (index == UINT32_MAX) return false;
    if (g) g->metric = index;
    if (!g) vec_push(c->heap, &s->ranked, index);
  }
  return true;
}

static int gather_metrics(ab_job* s) {
  cli* c = s->c;
  experiment* x = &s->x;
  const plugin* shipped = cli_shipped_plugin(c, STANDARD_METRICS_PLUGIN);
  if (!shipped) return CLI_FAILED;
  x->metrics = metrics_standard(c->heap, shipped);
  for (uint32_t v = 0; v < x->variants.count; v++) {
    if (!metrics_add_plugins(&x->metrics, c->heap, plan_of(s->pipelines[v])->plugins, c->sink))
      return CLI_FAILED;
  }
  if (!add_outside_metrics(s)) return CLI_USAGE;
  uint32_t known = x->metrics.count, outside = known - x->measured_count;
  if (!find_named_metrics(s)) return CLI_USAGE;
  // The metrics that were just loaded are measured on the module, so they move in front of the time
  // and the commands' metrics, which are then added again.
  metric* first_outside = &x->metrics.items[x->measured_count];
  memmove(first_outside, first_outside + outside, (x->metrics.count - known) * sizeof(metric));
  x->metrics.count -= outside;
  x->commands.count = 0;
  return add_outside_metrics(s) && find_named_metrics(s) ? CLI_DONE : CLI_USAGE;
}

// Files

static int prepare_reports(ab_job* s) {
  cli* c = s->c;
  for (size_t i = 0; i < COUNT_OF(reports); i++) {
    const char* path = cli_value(c, reports[i].flag);
    if (!path) continue;
    if (!*path) return cli_usage_error(c, "Name a file with --%s.", reports[i].flag);
    if (file_is_standard_output(path) && s->has_printed_report)
      return cli_usage_error(c, "Only one report can go to standard output.");
    s->has_printed_report |= file_is_standard_output(path);
    if (!prepare_report(path, reports[i].what, c->sink)) return CLI_FAILED;
  }
  s->x.wants_json_rows = cli_has(c, "json") || cli_has(c, "html");
  s->x.wants_csv_rows = cli_has(c, "csv");
  return CLI_DONE;
}

static int show_diff(ab_job* s) {
  cli* c = s->c;
  for (size_t i = 0; i <= COUNT_OF(reports); i++) {
    const char* flag = i < COUNT_OF(reports) ? reports[i].flag : "fail-on-regression";
    if (cli_has(c, flag))
      return cli_usage_error(c, "--diff only shows a diff. Leave out --%s.", flag);
  }
  const char *name = cli_value(c, "diff"), *path = name;
  path_vec folders = cli_values(c, "corpus");
  for (uint32_t i = folders.count; i--;) {
    const char* inside = arena_format(c->arena, "%s/%s", folders.items[i], name);
    if (os_exists(inside)) path = inside;
  }
  text out = {.heap = c->heap};
  bool done = ab_add_diff(&out, &s->x, path, cli_wants_colour(OS_STDOUT), c->sink);
  return cli_print_verbatim(c, &out) == CLI_DONE && done ? CLI_DONE : CLI_FAILED;
}

static bool write_reports(ab_job* s) {
  cli* c = s->c;
  bool done = true;
  for (size_t i = 0; i < COUNT_OF(reports); i++) {
    const char* path = cli_value(c, reports[i].flag);
    if (path) done &= reports[i].write(&s->x, c->heap, path, c->sink);
  }
  text out = {.heap = c->heap};
  if (!s->has_printed_report) ab_add_report(&out, &s->x, s->ranked);
  return cli_print(c, &out) == CLI_DONE && done;
}

static bool passes_gates(const ab_job* s) {
  bool passes = true;
  for (uint32_t v = 1; v < s->x.variants.count; v++) {
    for (uint32_t i = 0; i < s->gates.count; i++) {
      const gate* g = &s->gates.items[i];
      if (!ab_regresses(&s->x, v, g->metric, g->percent)) continue;
      diag_error(s->c->sink,
                 "Regression: the total of %s is %.4g%% worse under %c (%s) than under A, and the "
                 "limit is %g%%.",
                 g->name, fabs(ab_change(&s->x, v, g->metric)), ab_letter(v),
                 s->x.variants.items[v].name, g->percent);
      passes = false;
    }
  }
  return passes;
}

static int compare(ab_job* s) {
  int status = load_pipelines(s);
  if (status == CLI_DONE && cli_has(s->c, "diff")) return show_diff(s);
  if (status == CLI_DONE) status = gather_metrics(s);
  if (status != CLI_DONE) return status;
  if (!corpus_list(&s->x.corpus, s->c->arena, cli_values(s->c, "corpus"), NULL, s->c->sink))
    return CLI_FAILED;
  if (!cli_outputs_spare_modules(s->c, s->x.corpus.paths)) return CLI_USAGE;
  if ((status = prepare_reports(s)) != CLI_DONE) return status;
  bool done = ab_run(&s->x, s->c->arena, s->c->sink);
  if (!done && !s->x.failures.count) return CLI_FAILED;
  done &= write_reports(s);
  return passes_gates(s) && done ? CLI_DONE : CLI_FAILED;
}

static void guarded_compare(void* data) {
  ab_job* s = data;
  pipeline_config config = cli_pipeline_config(s->c);
  s->status = pipeline_open_plugins(&s->plugins, s->c->arena, &config, s->c->sink) ? compare(s)
                                                                                   : CLI_FAILED;
}

static bool read_numbers(cli* c, experiment* x) {
  return cli_jobs(c, &x->workers) && cli_timeout(c, &x->timeout) &&
         cli_number(c, "repeat", 0, AB_MAX_REPEATS, &x->repeats) &&
         cli_number(c, "metric-repeat", 1, AB_MAX_REPEATS, &x->command_repeats) &&
         cli_number(c, "metric-timeout", 0, INT32_MAX, &x->command_timeout);
}

static int run(cli* c) {
  if (c->operands.count < 2 || c->operands.count > AB_MAX_VARIANTS)
    return cli_usage_error(c, "Name from 2 to %d pipelines to compare.", AB_MAX_VARIANTS);
  if (!cli_has(c, "corpus") && !cli_has(c, "diff"))
    return cli_usage_error(c, "Name the modules with --corpus.");
  if ((cli_has(c, "metric-repeat") || cli_has(c, "metric-timeout")) && !cli_has(c, "metric-cmd"))
    return cli_usage_error(c,
                           "--metric-repeat and --metric-timeout are for a --metric-cmd. The "
                           "pipelines have --repeat and --timeout.");
  ab_job s = {.c = c,
              .x = {.repeats = 3,
                    .seed = (uint64_t)(os_clock() * 1e9),
                    .command_repeats = 1,
                    .command_timeout = 60,
                    .workers = os_processor_count(),
                    .timeout = BATCH_DEFAULT_TIMEOUT,
                    .bar = cli_progress_bar()}};
  if (!read_numbers(c, &s.x) || !read_gates(&s)) return CLI_USAGE;
  bool finished = heap_guard(c->heap, guarded_compare, &s);
  spool_close(&s.x.json_rows);
  spool_close(&s.x.csv_rows);
  plugin_set_close(&s.plugins);
  for (uint32_t v = 0; v < AB_MAX_VARIANTS; v++) pipeline_free(s.pipelines[v]);
  if (!finished) heap_resume_jump(c->heap);
  return s.status;
}

const cli_command cli_ab = {
    .name = "ab",
    .summary = "Compare pipelines over a corpus.",
    .usage = "A B [C...] --corpus DIR",
    .details =
        "A, B and C are YAML files or shipped pipelines, and each is compared with A.\n"
        "Metrics: bytes, instructions, alu, memory, texture, control-flow, cost, live-values,\n"
        "time, and those of the pipelines' plugins.\n"
        "COMMAND gets an output's path in place of {}, or else as its last argument. It prints\n"
        "`NAME: NUMBER` for each name, or one number for each on its last line. +NAME says that\n"
        "higher is better.\n"
        "The exit code is 1 if a module fails under any pipeline, or on a regression.",
    .flags = flags,
    .more_flags = cli_setting_flag,
    .run = run,
};
