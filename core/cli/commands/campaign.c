// spvpass campaign: tests a pipeline or an outside command on variants of a corpus.
#include "core/cli/fuzz/campaign.h"

#include <string.h>

#include "core/cli/batch/batch.h"
#include "core/cli/commands/fuzzing.h"
#include "core/cli/commands/help.h"
#include "core/host/pipeline/plan.h"

static const cli_flag flags[] = {
    {"corpus", "DIR", "The modules to make variants of. Repeatable.", 0},
    {"output", "DIR", "Gets a folder for each cause of failure. The default is `findings`.", 'o'},
    CLI_PIPELINE_FLAGS,
    {"fuzz", "PIPELINE", "Makes the variants. The default is `fuzz`.", 0},
    CLI_FUZZ_STEP_FLAGS,
    {"count", "N", "Variants to test. The default is one for each module, or what --budget allows.",
     0},
    {"budget", "SECONDS", "Start no variant after this time. Shrinking may take as long again.", 0},
    {"timeout", "SECONDS",
     "A run that takes more CPU time is a failure. The default is 10, and 0 is no limit.", 0},
    {"keep", "N", "Failures of each cause to keep and shrink. The default is 3.", 0},
    {"jobs", "N", "Variants to test at once. The default is one for each processor.", 'j'},
    {0},
};

static int report(cli* c, const campaign* done) {
  text out = {.heap = c->heap};
  uint32_t failures = 0;
  for (uint32_t i = 0; i < done->causes.count; i++) {
    const campaign_cause* cause = &done->causes.items[i];
    text_format(&out, "%6u  %s\n        %s\n", cause->failures, cause->text, cause->folder);
    failures += cause->failures;
  }
  text_format(&out, "tested: %u, failed: %u, causes: %u, skipped for an invalid original: %u\n",
              done->tested, failures, done->causes.count, done->skipped);
  int status = cli_print(c, &out);
  if (done->unjudged) {
    diag_error(c->sink, "Variants left untested for lack of memory: %u. Try a lower -j.",
               done->unjudged);
  } else if (!done->tested) {
    diag_error(c->sink, "Nothing was tested. `spvpass val` shows why a module is invalid.");
  }
  return failures || done->unjudged || !done->tested ? CLI_FAILED : status;
}

// The settings on the command line are for the pipeline under test. Only those that say what is
// valid also apply to the pipeline that makes the variants.
static pipeline* load_fuzzing(cli* c, pipeline_request* request) {
  for (uint32_t i = 0; i < c->arguments.count; i++) {
    uint32_t count = request->overrides.count;
    const cli_argument* argument = &c->arguments.items[i];
    if (!cli_request_add(c, request, argument)) return NULL;
    if (request->overrides.count == count || cli_is(argument, "target-env")) continue;
    if (vec_last(&request->overrides).kind != OVERRIDE_VALIDATE) request->overrides.count = count;
  }
  pipeline_config config = cli_pipeline_config(c);
  config.overrides = request->overrides.items;
  config.override_count = request->overrides.count;
  return pipeline_load(cli_has(c, "fuzz") ? cli_value(c, "fuzz") : "fuzz", &config, c->sink);
}

static bool read_numbers(cli* c, campaign* plan) {
  return cli_number(c, "count", 1, INT32_MAX, &plan->count) &&
         cli_number(c, "budget", 1, INT32_MAX, &plan->budget) &&
         cli_timeout(c, &plan->subject.seconds) &&
         cli_number(c, "keep", 1, INT32_MAX, &plan->keep) && cli_jobs(c, &plan->workers);
}

static int run_against(cli* c, const pipeline* tested) {
  campaign plan = {.subject = {.command = c->operands, .seconds = 10},
                   .folder = cli_has(c, "output") ? cli_value(c, "output") : "findings",
                   .keep = 3,
                   .workers = os_processor_count(),
                   .comparisons = &c->comparisons,
                   .bar = cli_progress_bar()};
  pipeline_request request = {0};
  if (!*plan.folder) return cli_usage_error(c, "-o needs a folder's name.");
  if (!read_numbers(c, &plan) || !cli_request_fuzz_step(c, &request)) return CLI_USAGE;
  if (!corpus_list(&plan.corpus, c->arena, cli_values(c, "corpus"), plan.folder, c->sink))
    return CLI_FAILED;
  if (!plan.count) plan.count = plan.budget ? INT32_MAX : plan.corpus.paths.count;
  if (tested) plan.subject.pipeline = pipeline_pack(tested, c->heap);
  pipeline* fuzzing = load_fuzzing(c, &request);
  plan.fuzzing = fuzzing;
  int status = CLI_FAILED;
  if (fuzzing && !plan_of(fuzzing)->fuzzes) {
    status = cli_usage_error(c, "The pipeline '%s' has no fuzz step.", plan_of(fuzzing)->name);
  } else if (fuzzing && campaign_run(&plan, c->arena, c->sink)) {
    status = report(c, &plan);
  }
  pipeline_free(fuzzing);
  return status;
}

static int run(cli* c) {
  if (!cli_has(c, "corpus")) return cli_usage_error(c, "Name the modules with --corpus.");
  bool has_pipeline = cli_has(c, "pipeline") || cli_has(c, "passes");
  if (has_pipeline == (c->operands.count != 0)) {
    return cli_usage_error(c, "Give one thing to test: -p, --passes, or a command after --.");
  }
  if (!has_pipeline && cli_has(c, "define")) {
    diag_report(c->sink, DIAG_WARNING, (diag_place){0},
                "--define has no effect, as it is for a pipeline that is given with -p.");
  }
  if (!has_pipeline) return run_against(c, NULL);
  // Verifying after each pass blames an invalid module on the pass that made it.
  if (!cli_has(c, "verify"))
    vec_push(c->heap, &c->arguments, (cli_argument){"verify", "each", false});
  return cli_with_pipeline(c, run_against);
}

const cli_command cli_campaign = {
    .name = "campaign",
    .summary = "Test a pipeline or a command on fuzzed variants, and shrink the failures.",
    .usage = "--corpus DIR (-p PIPELINE | --passes A,B | -- COMMAND...)",
    .details =
        "COMMAND fails by a crash, a timeout or an exit code other than 0. It gets the module's\n"
        "path in place of {}, or else as its last argument.",
    .flags = flags,
    .more_flags = cli_setting_flag,
    .run = run,
};
