// Loads the variants of an experiment, and writes its reports.
#include "core/cli/commands/experiment.h"

#include <string.h>

#include "core/cli/commands/help.h"
#include "core/cli/commands/pipeline_flags.h"
#include "core/cli/files/run_files.h"
#include "core/host/pipeline/plan.h"
#include "core/host/platform/clock.h"

static const struct {
  const char *flag, *what;
  bool (*write)(const experiment* x, heap* h, const char* path, diag_sink* sink);
} reports[] = {
    {"json", "JSON", ab_write_json}, {"csv", "CSV", ab_write_csv}, {"html", "page", ab_write_page}};

typedef struct session {
  cli* c;
  int (*use)(cli* c, experiment* x);
  experiment x;
  pipeline* pipelines[AB_MAX_VARIANTS];
  uint32_t pipeline_count;
  int status;
} session;

// Variants

static bool is_some_pass(const session* s, const char* name) {
  for (uint32_t v = 0; v < s->pipeline_count; v++) {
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
static int check_options(const session* s, const pipeline_request* request) {
  for (uint32_t i = 0; i < request->overrides.count; i++) {
    const pipeline_override* o = &request->overrides.items[i];
    size_t length = o->kind == OVERRIDE_OPTION ? (size_t)(strrchr(o->name, '.') - o->name) : 0;
    if (length && !is_some_pass(s, arena_string(s->c->arena, o->name, length)))
      return cli_usage_error(s->c, "--option names '%.*s', which none of the pipelines has.",
                             (int)length, o->name);
  }
  return CLI_DONE;
}

static bool uses_defines(const session* s, const pipeline_request* request) {
  pipeline_config config = {.overrides = request->overrides.items,
                            .override_count = request->overrides.count};
  return pipelines_check_defines(&config, (const pipeline* const*)s->pipelines, s->pipeline_count,
                                 s->c->sink);
}

static int load_pipeline(session* s, pipeline_request request, const char* name) {
  request.name = name;
  return cli_load_request(s->c, &request, &s->pipelines[s->pipeline_count++]);
}

// The other variants read modules as the first pipeline does, with its rules and its plugins'
// instructions. If there is none, an empty one stands in.
static int load_variants(session* s) {
  cli* c = s->c;
  pipeline_request request = {.allow_unused_options = true, .shares_defines = true};
  if (!cli_request_add_all(c, &request)) return CLI_USAGE;
  int status = CLI_DONE;
  for (uint32_t v = 0; v < c->operands.count && status == CLI_DONE; v++) {
    ab_variant variant;
    const char* problem = ab_read_variant(&variant, c->operands.items[v]);
    if (problem) return cli_usage_error(c, "The variant '%s' %s.", variant.name, problem);
    if (variant.kind == VARIANT_PIPELINE) {
      status = load_pipeline(s, request, variant.name);
      variant.pipeline = s->pipelines[s->pipeline_count - 1];
    }
    vec_push(c->heap, &s->x.variants, variant);
  }
  if (!s->pipeline_count) status = load_pipeline(s, request, NULL);
  if (status != CLI_DONE) return status;
  for (uint32_t v = 0; v < s->x.variants.count; v++) {
    if (!s->x.variants.items[v].pipeline) s->x.variants.items[v].pipeline = s->pipelines[0];
  }
  ab_label_variants(&s->x, c->arena);
  return uses_defines(s, &request) ? check_options(s, &request) : CLI_FAILED;
}

static void run_session(void* data) {
  session* s = data;
  if ((s->status = load_variants(s)) == CLI_DONE) s->status = s->use(s->c, &s->x);
}

int cli_with_experiment(cli* c, int (*use)(cli* c, experiment* x)) {
  session s = {.c = c,
               .use = use,
               .x = {.seed = (uint64_t)(os_clock() * 1e9),
                     .workers = os_processor_count(),
                     .timeout = BATCH_DEFAULT_TIMEOUT,
                     .comparisons = &c->comparisons,
                     .bar = cli_progress_bar()}};
  if (!cli_jobs(c, &s.x.workers) || !cli_timeout(c, &s.x.timeout)) return CLI_USAGE;
  bool finished = heap_guard(c->heap, run_session, &s);
  spool_close(&s.x.json_rows);
  spool_close(&s.x.csv_rows);
  for (uint32_t i = 0; i < s.pipeline_count; i++) pipeline_free(s.pipelines[i]);
  if (!finished) heap_resume_jump(c->heap);
  return s.status;
}

metric_choice cli_metric_choice(cli* c, const experiment* x) {
  metric_choice choice = {.timeout = x->timeout};
  for (uint32_t v = 0; v < x->variants.count; v++)
    vec_push(c->heap, &choice.pipelines, x->variants.items[v].pipeline);
  return choice;
}

// Files

static uint32_t reports_on_standard_output(const cli* c) {
  uint32_t count = 0;
  for (size_t i = 0; i < COUNT_OF(reports); i++) {
    const char* path = cli_value(c, reports[i].flag);
    count += path && *path && file_is_standard_output(path);
  }
  return count;
}

bool cli_prints_a_report(const cli* c) { return reports_on_standard_output(c); }

int cli_prepare_reports(cli* c, experiment* x) {
  if (reports_on_standard_output(c) > 1)
    return cli_usage_error(c, "Only one report can go to standard output.");
  for (size_t i = 0; i < COUNT_OF(reports); i++) {
    const char* path = cli_value(c, reports[i].flag);
    if (path && !*path) return cli_usage_error(c, "Name a file with --%s.", reports[i].flag);
    if (!prepare_report(path, reports[i].what, c->sink)) return CLI_FAILED;
  }
  x->wants_json_rows = cli_has(c, "json") || cli_has(c, "html");
  x->wants_csv_rows = cli_has(c, "csv");
  return CLI_DONE;
}

int cli_experiment_files(cli* c, experiment* x) {
  if (!ab_match_folders(x, c->arena, c->sink)) return CLI_FAILED;
  for (uint32_t v = 0; v < x->variants.count; v++) {
    if (!cli_outputs_spare_modules(c, x->variants.items[v].files)) return CLI_USAGE;
  }
  if (!cli_outputs_spare_modules(c, x->corpus.paths)) return CLI_USAGE;
  return cli_prepare_reports(c, x);
}

bool cli_write_reports(cli* c, const experiment* x) {
  bool done = true;
  for (size_t i = 0; i < COUNT_OF(reports); i++) {
    const char* path = cli_value(c, reports[i].flag);
    if (path) done &= reports[i].write(x, c->heap, path, c->sink);
  }
  return done;
}

bool cli_run_experiment(cli* c, experiment* x, uint32_t worst) {
  bool done = ab_run(x, c->arena, c->sink);
  if (!done && !x->failures.count && !x->driver.mismatched) return false;
  ab_diff_losses(x, c->arena, worst);
  done &= cli_write_reports(c, x);
  text out = {.heap = c->heap};
  if (!cli_prints_a_report(c)) ab_add_report(&out, x);
  done &= cli_print(c, &out) == CLI_DONE;
  if (!x->suite.driver.plugin || x->driver.compiled || !x->driver.refusals.count) return done;
  diag_error(c->sink, "The driver compiled no module under every variant. For '%s': %s",
             x->corpus.names.items[x->driver.refusals.items->first_module],
             x->driver.refusals.items->reason);
  return false;
}
