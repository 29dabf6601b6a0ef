// spvpass ab: compares pipelines and other variants over a corpus.
#include <math.h>
#include <string.h>

#include "core/cli/commands/experiment.h"
#include "core/cli/commands/help.h"
#include "core/cli/commands/pipeline_flags.h"

enum { DEFAULT_REPEATS = 3 };

static const cli_flag flags[] = {
    {"corpus", "DIR", "The modules to compare on, at any depth. Repeatable.", 0},
    {"metric", "NAME,...",
     "List the biggest wins and losses in these, and open the page on the first. A plugin's metric "
     "is loaded if need be.",
     0},
    {"repeat", "N",
     "Timed runs of each module under each variant. The default is 3, and 0 leaves time out.", 0},
    CLI_METRIC_FLAGS,
    {"fail-on-regression", "METRIC:PERCENT",
     "Exit with 1 if that total is more than so much worse than A's. Repeatable.", 0},
    {"json", "FILE", "Write all results as JSON.", 0},
    {"csv", "FILE", "Write a row for each module and variant.", 0},
    {"html", "FILE", "Write a page with charts and sortable tables.", 0},
    {"worst", "N", "Show diffs for this many of the biggest losses, up to 10. The default is 3.",
     0},
    {"diff", "MODULE",
     "Only show how the outputs differ for one module: a name in the corpus, or a file.", 0},
    {"jobs", "N", "Worker processes. The default is one for each processor.", 'j'},
    {"timeout", "SECONDS",
     "Give up on a run that takes more CPU time. The default is 30, and 0 is no limit.", 0},
    CLI_VERIFY_FLAG,
    {0},
};

// The name under which a folder of finished modules would have this file.
static const char* name_in_corpus(path_vec folders, const char* path) {
  for (uint32_t i = 0; i < folders.count; i++) {
    size_t length = strlen(folders.items[i]);
    bool is_inside = length && !strncmp(path, folders.items[i], length) &&
                     (os_is_separator(path[length]) || os_is_separator(path[length - 1]));
    if (is_inside) return path + length + strspn(path + length, OS_SEPARATORS);
  }
  return os_file_name(path);
}

static int show_diff(cli* c, experiment* x) {
  static const char* const others[] = {"json", "csv", "html", "fail-on-regression", "worst"};
  for (size_t i = 0; i < COUNT_OF(others); i++) {
    if (cli_has(c, others[i]))
      return cli_usage_error(c, "--diff only shows a diff. Leave out --%s.", others[i]);
  }
  const char *name = cli_value(c, "diff"), *path = name;
  path_vec folders = cli_values(c, "corpus");
  for (uint32_t i = folders.count; i--;) {
    const char* inside = arena_format(c->arena, "%s/%s", folders.items[i], name);
    if (os_exists(inside)) path = inside;
  }
  vec_push(c->heap, &x->corpus.paths, path);
  vec_push(c->heap, &x->corpus.inner_names, path == name ? name_in_corpus(folders, path) : name);
  if (!ab_match_folders(x, c->arena, c->sink)) return CLI_FAILED;
  text out = {.heap = c->heap};
  bool done = ab_add_diff(&out, x, c->arena, cli_wants_colour(OS_STDOUT), c->sink);
  return cli_print_verbatim(c, &out) == CLI_DONE && done ? CLI_DONE : CLI_FAILED;
}

// A gate on what was not measured fails, as it would otherwise pass whatever the variant did.
static bool passes_gate(cli* c, const experiment* x, uint32_t v, metric_limit gate) {
  const char *name = ab_metric(x, gate.metric)->name, *label = x->variants.items[v].label;
  double change = ab_change(x, v, gate.metric);
  if (isnan(change)) {
    diag_error(c->sink,
               "No module has a value of %s under both %s and %s, so its limit cannot be checked.",
               name, x->variants.items[0].label, label);
    return false;
  }
  if (!ab_regresses(x, v, gate.metric, gate.percent)) return true;
  diag_error(c->sink,
             "Regression: the total of %s is %.4g%% worse under %s than under %s, and the limit is "
             "%g%%.",
             name, fabs(change), label, x->variants.items[0].label, gate.percent);
  return false;
}

// The metrics that were asked for are those of --metric, or else those that have a gate.
static word_vec rank_metrics(cli* c, const metric_choice* choice) {
  word_vec ranked = choice->named;
  for (uint32_t i = 0; !choice->named.count && i < choice->limits.count; i++)
    vec_push(c->heap, &ranked, choice->limits.items[i].metric);
  if (!ranked.count) vec_push(c->heap, &ranked, choice->implied);
  return ranked;
}

static int compare(cli* c, experiment* x) {
  if (cli_has(c, "diff")) return show_diff(c, x);
  uint32_t worst = CLI_DEFAULT_WORST;
  x->repeats = DEFAULT_REPEATS;
  if (!cli_number(c, "repeat", 0, AB_MAX_REPEATS, &x->repeats) ||
      !cli_number(c, "worst", 0, AB_EXTREMES, &worst))
    return CLI_USAGE;
  metric_choice choice = cli_metric_choice(c, x);
  choice.limit_flag = "fail-on-regression";
  if (!x->repeats) choice.without_time = "--repeat 0 leaves out the metric 'time'. Give 1 or more.";
  int status = cli_choose_metrics(c, &choice);
  if (status != CLI_DONE) return status;
  x->suite = choice.suite;
  x->time_metric = metrics_find(&x->suite.metrics, TIME_METRIC);
  x->ranked = rank_metrics(c, &choice);
  if (!corpus_list(&x->corpus, c->arena, cli_values(c, "corpus"), NULL, c->sink)) return CLI_FAILED;
  if ((status = cli_experiment_files(c, x)) != CLI_DONE) return status;
  bool done = cli_run_experiment(c, x, worst);
  for (uint32_t v = 1; x->compared && v < x->variants.count; v++) {
    for (uint32_t i = 0; i < choice.limits.count; i++)
      done &= passes_gate(c, x, v, choice.limits.items[i]);
  }
  return done ? CLI_DONE : CLI_FAILED;
}

static int run(cli* c) {
  if (c->operands.count < 2 || c->operands.count > AB_MAX_VARIANTS)
    return cli_usage_error(c, "Name from 2 to %d pipelines to compare.", AB_MAX_VARIANTS);
  if (!cli_has(c, "corpus") && !cli_has(c, "diff"))
    return cli_usage_error(c, "Name the modules with --corpus.");
  return cli_with_experiment(c, compare);
}

const cli_command cli_ab = {
    .name = "ab",
    .summary = "Compare pipelines over a corpus.",
    .usage = "A B [C...] --corpus DIR",
    .details =
        "Each variant is compared with A. A variant is a YAML file or a shipped pipeline, or:\n"
        "  input                        the modules as they are\n"
        "  \"command:TOOL {in} {out}\"    what another optimiser writes to {out}\n"
        "  folder:DIR                   finished modules, with the paths that they have in the "
        "corpus\n"
        "Metrics: bytes, instructions, alu, memory, texture, control-flow, cost, live-values,\n"
        "time (the optimiser's), those of the pipelines' plugins, and with --driver such as\n"
        "driver.instructions, driver.vgprs and driver.compile-time.\n"
        "COMMAND gets an output's path in place of {}, or else as its last argument. It prints\n"
        "`NAME: NUMBER` for each name, or one number for each on its last line. +NAME says that\n"
        "higher is better.\n"
        "The exit code is 1 if a module fails under any variant, if the driver compiles it under\n"
        "only some, or on a regression.",
    .flags = flags,
    .more_flags = cli_setting_flag,
    .run = run,
};
