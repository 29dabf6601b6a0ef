// spvpass fuzz: variants of a module that mean the same.
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "core/cli/commands/crash.h"
#include "core/cli/commands/fuzzing.h"
#include "core/cli/files/extra_files.h"
#include "core/cli/fuzz/variants.h"
#include "core/host/pipeline/plan.h"

static const cli_flag flags[] = {
    {"output", "OUT", "The variant's file, or with --count a folder.", 'o'},
    {"record", "FILE", "Write the record that replays it. With --count, a folder.", 0},
    {"pipeline", "PIPELINE", "Gives the kinds and their weights. The default is `fuzz`.", 'p'},
    {"count", "N", "Write this many variants, each with its record.", 0},
    CLI_FUZZ_STEP_FLAGS,
    {"jobs", "N", "Worker processes for --count. The default is one for each processor.", 'j'},
    {"tally", NULL, "Print how often each kind was proposed, refused, applied and invalid.", 0},
    CLI_CHECKED_FLAG,
    {0},
};

static void print_tallies(const pipeline* p, const fuzz_tally* tallies) {
  fprintf(stderr, "%9s %9s %9s %9s  kind\n", "proposed", "refused", "applied", "invalid");
  for (uint32_t i = 0; i < plan_of(p)->bindings.count; i++) {
    const fuzz_plan* plan = plan_of(p)->bindings.items[i]->plan;
    for (uint32_t j = 0; plan && j < plan->kinds.count; j++) {
      const fuzz_tally* t = &tallies[plan->kinds.items[j].index];
      fprintf(stderr, "%9" PRIu64 " %9" PRIu64 " %9" PRIu64 " %9" PRIu64 "  %s\n", t->proposed,
              t->refused, t->applied, t->invalid, plan->kinds.items[j].target->name);
    }
  }
}

static int fuzz(cli* c, const pipeline* p) {
  variant_run run = {.pipeline = p,
                     .input = c->operands.items[0],
                     .output = cli_value(c, "output"),
                     .record = cli_value(c, "record"),
                     .workers = os_processor_count(),
                     .comparisons = &c->comparisons,
                     .checked = cli_has(c, "checked")};
  if (!cli_number(c, "count", 1, 10000000, &run.count) || !cli_jobs(c, &run.workers)) {
    return CLI_USAGE;
  }
  if (!plan_of(p)->fuzzes)
    return cli_usage_error(c, "The pipeline '%s' has no fuzz step.", plan_of(p)->name);
  path_vec extras = extra_output_names(p, c->heap);
  if (extras.count) {
    return cli_usage_error(c,
                           "The pipeline has the extra output '%s', which fuzz does not write. "
                           "Apply that pass to the variants with `spvpass run`.",
                           *extras.items);
  }
  path_vec replaced = variant_files_to_replace(&run, c->arena);
  for (uint32_t i = 0; i < replaced.count; i++) {
    if (!cli_may_write(c, replaced.items[i])) return CLI_USAGE;
  }
  if (!file_read(c->heap, run.input, &run.module, c->sink)) return CLI_FAILED;
  if (run.count <= 1) {
    run.workers = 0;
    run.running = crash_watch(run.input);
  }
  bool made = make_variants(&run, c->heap, c->sink);
  if (cli_has(c, "tally")) print_tallies(p, run.tallies);
  return made ? CLI_DONE : CLI_FAILED;
}

static int run(cli* c) {
  if (c->operands.count != 1) return cli_usage_error(c, "Name one module to read.");
  if (!cli_output(c)) return cli_usage_error(c, "Name the output with -o.");
  pipeline_request request = {.name = cli_has(c, "pipeline") ? cli_value(c, "pipeline") : "fuzz"};
  if (!cli_request_add_all(c, &request)) return CLI_USAGE;
  return cli_request_fuzz_step(c, &request) ? cli_with_request(c, &request, fuzz) : CLI_USAGE;
}

const cli_command cli_fuzz = {
    .name = "fuzz",
    .summary = "Make variants of a module that mean the same.",
    .usage = "IN [--seed N] -o OUT [--record RECORD.yaml]",
    .flags = flags,
    .more_flags = cli_setting_flag,
    .run = run,
};
