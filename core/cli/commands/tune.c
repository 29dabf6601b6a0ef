// spvpass tune: searches for a better pipeline on a corpus.
#include "core/cli/tune/tune.h"

#include "core/cli/commands/experiment.h"
#include "core/cli/commands/help.h"
#include "core/cli/commands/pipeline_flags.h"
#include "core/cli/files/extra_files.h"
#include "core/cli/files/run_files.h"
#include "core/host/pipeline/plan.h"

enum { DEFAULT_BUDGET = 60 };

static const char no_times[] =
    "Times differ from run to run, so one cannot be the metric or have a limit. Of pipelines that "
    "are equal by another metric, tune takes the one that does less work.";

static const cli_flag flags[] = {
    {"corpus", "DIR", "The modules to tune on. A quarter of them are held back. Repeatable.", 0},
    {"output", "FILE",
     "Gets the best pipeline. With --per-module it is a folder, which gets the modules.", 'o'},
    {"metric", "NAME",
     "What to improve: a metric of `ab`, but not time. The default is the driver's count of "
     "instructions, the first metric of a --metric-cmd, or `bytes`.",
     0},
    {"limit", "METRIC:PERCENT", "That metric may get at most so much worse. Repeatable.", 0},
    CLI_METRIC_FLAGS,
    {"per-module", NULL,
     "Do not search, but keep for each module the best output of the variants that are named.", 0},
    {"html", "FILE", "Write the page of `ab` that compares the result with the start.", 0},
    {"json", "FILE", "Write that comparison as JSON.", 0},
    {"csv", "FILE", "Write it as a row for each module and pipeline.", 0},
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
  plugin_set installed;
  experiment comparison;
  pipeline* tuned;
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

// Completes the choice, whose pipelines and timeout are set. Of several --metric flags, the last
// counts.
static int choose_goal(cli* c, metric_choice* choice, uint32_t* goal) {
  if (cli_has(c, "metric") && cli_split(c, cli_value(c, "metric")).count != 1)
    return cli_usage_error(
        c, "Give --metric one name. To keep others from getting worse, use --limit.");
  choice->limit_flag = "limit";
  choice->without_time = no_times;
  int status = cli_choose_metrics(c, choice);
  if (status != CLI_DONE) return status;
  if (choice->limits.count > TUNE_MAX_LIMITS)
    return cli_usage_error(c, "Give at most %d limits.", TUNE_MAX_LIMITS);
  *goal = choice->named.count ? vec_last(&choice->named) : choice->implied;
  const metric* metrics = choice->suite.metrics.items;
  bool has_time = metrics[*goal].is_seconds;
  for (uint32_t i = 0; i < choice->limits.count; i++)
    has_time |= metrics[choice->limits.items[i].metric].is_seconds;
  return has_time ? cli_usage_error(c, "%s", no_times) : CLI_DONE;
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

static bool write_pipeline(cli* c, const tuning* t) {
  text file = {.heap = c->heap};
  text_format(&file, "# From `spvpass tune --metric %s", tuning_metric(t, t->goal)->name);
  for (uint32_t i = 0; i < t->limits.count; i++) {
    metric_limit limit = t->limits.items[i];
    text_format(&file, " --limit %s:%g", tuning_metric(t, limit.metric)->name, limit.percent);
  }
  text_format(&file, " --seed %u --trials %u`%s.\n", t->seed, t->trials,
              t->is_cut_short ? ", not fully pruned" : "");
  text_append(&file, t->yaml.bytes, t->yaml.length);
  return file_write(t->output, file.bytes, file.length, c->sink);
}

// The reports are those of `ab` on the two pipelines. The search has reported the modules that
// fail.
static bool write_comparison(session* s) {
  cli* c = s->c;
  const tuning* t = &s->t;
  experiment* x = &s->comparison;
  if (!x->wants_json_rows && !x->wants_csv_rows) return true;
  s->tuned = pipeline_load_text(t->yaml.bytes, t->yaml.length, t->output, &t->config, c->sink);
  if (!s->tuned) return false;
  const char* name = file_is_standard_output(t->output) ? "tuned" : t->output;
  vec_push(c->heap, &x->variants, (ab_variant){.name = *c->operands.items, .pipeline = t->start});
  vec_push(c->heap, &x->variants, (ab_variant){.name = name, .pipeline = s->tuned});
  ab_label_variants(x, c->arena);
  vec_push(c->heap, &x->ranked, t->goal);
  x->corpus = t->corpus;
  x->suite = t->suite;
  x->workers = t->workers;
  x->timeout = t->timeout;
  x->bar = cli_progress_bar();
  ab_run(x, c->arena, &(diag_sink){0});
  ab_diff_losses(x, c->arena, CLI_DEFAULT_WORST);
  return cli_write_reports(c, x);
}

static int finish(session* s) {
  cli* c = s->c;
  if (!write_pipeline(c, &s->t)) return CLI_FAILED;
  text report = {.heap = c->heap};
  tune_add_report(&report, &s->t);
  bool done = !s->t.has_lost_worker;
  if (file_is_standard_output(s->t.output) || cli_prints_a_report(c)) {
    cli_show(report.bytes, report.length);
  } else {
    done &= cli_print(c, &report) == CLI_DONE;
  }
  return write_comparison(s) && done ? CLI_DONE : CLI_FAILED;
}

static int search(session* s) {
  cli* c = s->c;
  tuning* t = &s->t;
  metric_choice choice = {.timeout = t->timeout};
  vec_push(c->heap, &choice.pipelines, t->start);
  int status = choose_goal(c, &choice, &t->goal);
  if (status != CLI_DONE) return status;
  t->suite = choice.suite;
  t->limits = choice.limits;
  if (!corpus_list(&t->corpus, c->arena, cli_values(c, "corpus"), NULL, c->sink)) return CLI_FAILED;
  if (!cli_outputs_spare_modules(c, t->corpus.paths)) return CLI_USAGE;
  if (!prepare_report(t->output, "pipeline", c->sink)) return CLI_FAILED;
  if ((status = cli_prepare_reports(c, &s->comparison)) != CLI_DONE) return status;
  t->offered = plugin_set_scan(&s->installed, NULL);
  return tune(t, c->heap, c->sink) ? finish(s) : CLI_FAILED;
}

static void run_session(void* data) {
  session* s = data;
  s->status = search(s);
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
  spool_close(&s.comparison.json_rows);
  spool_close(&s.comparison.csv_rows);
  pipeline_free(s.tuned);
  plugin_set_close(&s.installed);
  if (!finished) heap_resume_jump(c->heap);
  return s.status;
}

// The best output for each module

static void add_outputs_of(cli* c, path_vec* names, plugin_vec plugins) {
  uint32_t known = names->count;
  for (uint32_t i = 0; i < plugins.count; i++) {
    for (uint32_t j = 0; j < plugins.items[i]->export_count; j++)
      add_output_names(names, &plugins.items[i]->exports[j], c->heap);
  }
  // The plugins may be unloaded.
  for (; known < names->count; known++)
    names->items[known] = arena_format(c->arena, "%s", names->items[known]);
}

// A folder or a command may have used any pass that is installed.
static path_vec possible_extra_outputs(cli* c, const experiment* x) {
  path_vec names = {0};
  bool has_outside_variant = false;
  for (uint32_t v = 0; v < x->variants.count; v++) {
    add_outputs_of(c, &names, plan_of(x->variants.items[v].pipeline)->plugins->members);
    has_outside_variant |= x->variants.items[v].source != NULL;
  }
  if (!has_outside_variant) return names;
  plugin_set installed;
  plugin_set_open(&installed, c->arena, NULL, cli_installation(c), c->sink);
  add_outputs_of(c, &names, plugin_set_scan(&installed, NULL));
  plugin_set_close(&installed);
  return names;
}

static bool name_outputs(cli* c, experiment* x) {
  path_vec folders = cli_values(c, "corpus");
  const char* output = cli_output(c);
  mirror files;
  if (!corpus_list(&x->corpus, c->arena, folders, output, c->sink) ||
      !mirror_inputs(&files, c->arena, folders, output, c->sink) || !cli_may_mirror(c, &files))
    return false;
  path_vec* extras = &x->choice.extra_names;
  *extras = possible_extra_outputs(c, x);
  for (uint32_t i = 0; i < x->corpus.paths.count; i++) {
    const char* path = arena_format(c->arena, "%s/%s", output, x->corpus.inner_names.items[i]);
    vec_push(c->heap, &x->choice.outputs, path);
    for (uint32_t j = 0; j < extras->count; j++) {
      if (!cli_may_write_extra(c, extra_file_path(c->arena, path, extras->items[j]))) return false;
    }
  }
  return true;
}

static int keep_best(cli* c, experiment* x) {
  metric_choice choice = cli_metric_choice(c, x);
  int status = choose_goal(c, &choice, &x->choice.goal);
  if (status != CLI_DONE) return status;
  x->suite = choice.suite;
  x->choice.limits = choice.limits;
  vec_push(c->heap, &x->ranked, x->choice.goal);
  ab_variant best = {
      .name = "best of each", .kind = VARIANT_BEST, .pipeline = x->variants.items->pipeline};
  vec_push(c->heap, &x->variants, best);
  ab_label_variants(x, c->arena);
  if (!name_outputs(c, x)) return CLI_FAILED;
  if ((status = cli_experiment_files(c, x)) != CLI_DONE) return status;
  return cli_run_experiment(c, x, 0) ? CLI_DONE : CLI_FAILED;
}

static int run_per_module(cli* c) {
  static const char* const for_search[] = {"budget", "trials", "seed"};
  for (size_t i = 0; i < COUNT_OF(for_search); i++) {
    if (cli_has(c, for_search[i]))
      return cli_usage_error(c, "--per-module does not search. Leave out --%s.", for_search[i]);
  }
  if (c->operands.count < 2 || c->operands.count >= AB_MAX_VARIANTS)
    return cli_usage_error(c, "Name from 2 to %d pipelines to choose from.", AB_MAX_VARIANTS - 1);
  if (!cli_output(c)) return cli_usage_error(c, "Name a folder for the modules with -o.");
  return cli_with_experiment(c, keep_best);
}

static int run(cli* c) {
  if (!cli_has(c, "corpus")) return cli_usage_error(c, "Name a folder of modules with --corpus.");
  if (cli_has(c, "per-module")) return run_per_module(c);
  if (c->operands.count != 1)
    return cli_usage_error(c, "Name one pipeline to start from, or several with --per-module.");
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
        "Steps with `pin: true` stay as they are. Settings given here are written into the "
        "result.\n"
        "`tune A B... --per-module --corpus DIR -o OUT` writes the best output of each module "
        "instead.\n"
        "A and B are variants as for `ab`, and the limits are against A.",
    .flags = flags,
    .more_flags = cli_setting_flag,
    .run = run,
};
