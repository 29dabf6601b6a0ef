// spvpass tune: searches for a better pipeline on a corpus.
#include "core/cli/tune/tune.h"

#include <math.h>
#include <string.h>

#include "core/cli/batch/batch.h"
#include "core/cli/commands/help.h"
#include "core/cli/commands/pipeline_flags.h"
#include "core/cli/files/run_files.h"
#include "core/host/pipeline/plan.h"

enum { DEFAULT_BUDGET = 60 };

static const cli_flag flags[] = {
    {"corpus", "DIR", "The modules to tune on. A quarter of them are held back. Repeatable.", 0},
    {"output", "FILE", "Gets the best pipeline.", 'o'},
    {"metric", "NAME", "What to improve: a metric of `ab`, but not time. The default is `bytes`.",
     0},
    {"budget", "SECONDS", "How long to take in all. The default is 60, unless --trials is given.",
     0},
    {"trials", "N", "The most pipelines to try. With 0, useless steps are only pruned.", 0},
    {"seed", "N", "Chooses the trials and the modules held back. The default is 1.", 0},
    {"timeout", "SECONDS",
     "A pipeline that takes more CPU time on a module has hung. The default is 30, and 0 is no "
     "limit.",
     0},
    {"jobs", "N", "Modules to work on at once. The default is one for each processor.", 'j'},
    {0},
};

typedef struct session {
  cli* c;
  tuning t;
  plugin_set for_metric, installed;
  int status;
} session;

static bool read_numbers(cli* c, tuning* t) {
  t->seed = 1;
  t->budget = cli_has(c, "trials") ? 0 : DEFAULT_BUDGET;
  t->trial_limit = UINT32_MAX;
  t->timeout = BATCH_DEFAULT_TIMEOUT;
  t->workers = os_processor_count();
  return cli_number(c, "seed", 0, UINT32_MAX, &t->seed) &&
         cli_number(c, "budget", 1, INT32_MAX, &t->budget) &&
         cli_number(c, "trials", 0, UINT32_MAX, &t->trial_limit) && cli_timeout(c, &t->timeout) &&
         cli_jobs(c, &t->workers);
}

static int find_metric(session* s) {
  cli* c = s->c;
  const char* name = cli_has(c, "metric") ? cli_value(c, "metric") : "bytes";
  if (!strcmp(name, TIME_METRIC)) {
    return cli_usage_error(c,
                           "Time differs from run to run, so it cannot be the metric. Of pipelines "
                           "that are equal by another, tune takes the one that does less work.");
  }
  const plugin* shipped = cli_shipped_plugin(c, STANDARD_METRICS_PLUGIN);
  if (!shipped) return CLI_FAILED;
  metric_vec metrics = metrics_standard(c->heap, shipped);
  if (!metrics_add_plugins(&metrics, c->heap, plan_of(s->t.start)->plugins, c->sink))
    return CLI_FAILED;
  if (!metrics_require(&metrics, c->heap, &s->for_metric, name)) return CLI_USAGE;
  s->t.goal = metrics.items[metrics_find(&metrics, name)];
  return CLI_DONE;
}

// Only defines stay overrides while the search loads its pipelines. Every other override is written
// into those pipelines.
static void keep_defines(cli* c, pipeline_config* config) {
  pipeline_request request = {0};
  for (uint32_t i = 0; i < c->arguments.count; i++) {
    if (cli_is(&c->arguments.items[i], "define"))
      cli_request_add(c, &request, &c->arguments.items[i]);
  }
  config->overrides = request.overrides.items;
  config->override_count = request.overrides.count;
}

static void add_total(text* out, const char* label, tuning_total total) {
  text_format(out, "%-12s %8u %14.12g %14.12g", label, total.modules, total.before, total.after);
  if (total.before)
    text_format(out, " %+8.2f%%", 100 * (total.after - total.before) / fabs(total.before));
  text_add_char(out, '\n');
}

static void add_names(text* out, const char* label, path_vec names) {
  for (uint32_t i = 0; i < names.count; i++)
    text_format(out, "%s %s%s", i ? "," : label, names.items[i], i + 1 < names.count ? "" : "\n");
}

static void add_report(text* out, const tuning* t) {
  tuning_total all = {t->training.modules + t->held_back.modules,
                      t->training.before + t->held_back.before,
                      t->training.after + t->held_back.after};
  text_format(out, "%-12s %8s %14s %14s %9s\n", t->goal.name, "modules", "before", "after",
              "change");
  add_total(out, "training", t->training);
  add_total(out, "held back", t->held_back);
  add_total(out, "all", all);
  text_format(out, "\nPasses: %u before, %u after.\n", t->passes_before, t->passes_after);
  add_names(out, "New:", t->added);
  add_names(out, "Gone:", t->removed);
  if (t->left_out)
    text_format(out, "Left out, as they fail under the starting pipeline: %u modules.\n",
                t->left_out);
  double loss = (t->held_back.after - t->held_back.before) * (t->goal.higher_is_better ? -1 : 1);
  if (loss > 0)
    text_add(out, "The result does worse on the modules held back. Tune on a larger corpus.\n");
  if (!t->held_back.modules)
    text_add(out, "No module could be held back, so the gain may not carry over to others.\n");
  if (t->budget && t->trial_limit && !t->trials)
    text_format(out, "No trial fitted in the budget. One run over the corpus takes %.2g s.\n",
                t->run_seconds);
  text_format(out, "%s: --seed %u --trials %u\n",
              t->is_cut_short ? "The budget cut pruning short. To search again and prune in full"
                              : "To get this pipeline again",
              t->seed, t->trials);
}

static int finish(cli* c, const tuning* t) {
  text file = {.heap = c->heap}, report = {.heap = c->heap};
  text_format(&file, "# From `spvpass tune --metric %s --seed %u --trials %u`%s.\n", t->goal.name,
              t->seed, t->trials, t->is_cut_short ? ", not fully pruned" : "");
  text_append(&file, t->yaml.bytes, t->yaml.length);
  if (!file_write(t->output, file.bytes, file.length, c->sink)) return CLI_FAILED;
  add_report(&report, t);
  int status = CLI_DONE;
  if (!file_is_standard_output(t->output)) {
    status = cli_print(c, &report);
  } else {
    cli_show(report.bytes, report.length);
  }
  return t->has_lost_worker ? CLI_FAILED : status;
}

static void run_session(void* data) {
  session* s = data;
  cli* c = s->c;
  s->status = CLI_FAILED;
  if (!pipeline_open_plugins(&s->for_metric, c->arena, &s->t.config, c->sink)) return;
  if ((s->status = find_metric(s)) != CLI_DONE) return;
  s->status = CLI_FAILED;
  if (!corpus_list(&s->t.corpus, c->arena, cli_values(c, "corpus"), NULL, c->sink)) return;
  if (!cli_outputs_spare_modules(c, s->t.corpus.paths)) {
    s->status = CLI_USAGE;
    return;
  }
  if (!prepare_report(s->t.output, "pipeline", c->sink)) return;
  s->t.offered = plugin_set_scan(&s->installed, NULL);
  if (tune(&s->t, c->heap, c->sink)) s->status = finish(c, &s->t);
}

static int tune_pipeline(cli* c, const pipeline* start) {
  progress_bar bar = cli_progress_bar();
  session s = {.c = c,
               .t = {.start = start,
                     .output = cli_value(c, "output"),
                     .comparisons = &c->comparisons,
                     .bar = &bar,
                     .yaml.heap = c->heap}};
  if (!read_numbers(c, &s.t)) return CLI_USAGE;
  pipeline_config* config = &s.t.config;
  *config = cli_pipeline_config(c);
  keep_defines(c, config);
  plugin_set_open(&s.installed, c->arena, NULL, config->installation, c->sink);
  bool finished = heap_guard(c->heap, run_session, &s);
  plugin_set_close(&s.for_metric);
  plugin_set_close(&s.installed);
  if (!finished) heap_resume_jump(c->heap);
  return s.status;
}

static int run(cli* c) {
  if (c->operands.count != 1) return cli_usage_error(c, "Name one pipeline to start from.");
  if (!cli_has(c, "corpus")) return cli_usage_error(c, "Name a folder of modules with --corpus.");
  if (!cli_output(c)) return cli_usage_error(c, "Name a file for the result with -o.");
  pipeline_request request = {.name = c->operands.items[0]};
  if (!cli_request_add_all(c, &request)) return CLI_USAGE;
  return cli_with_request(c, &request, tune_pipeline);
}

const cli_command cli_tune = {
    .name = "tune",
    .summary = "Search for a pipeline that does better on a corpus.",
    .usage = "PIPELINE --corpus DIR -o BEST.yaml",
    .details =
        "Steps with `pin: true` stay as they are. Settings given here are written into the result.",
    .flags = flags,
    .more_flags = cli_setting_flag,
    .run = run,
};
