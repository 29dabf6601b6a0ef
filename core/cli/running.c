// Sets up a run over files from the flags.
#include "core/cli/running.h"

#include <string.h>
#include <unistd.h>

#include "core/cli/crash.h"
#include "core/lab/run_files.h"
#include "core/pipeline/plan.h"

enum { MAX_JOBS = 1024 };

static bool add_printed_pass(cli* c, const pipeline* p, const char* name, print_options* print) {
  suggestion nearest = {.typed = name, .length = strlen(name)};
  for (uint32_t i = 0; i < p->steps.count; i++) {
    const step* s = p->steps.items[i];
    if (s->kind != STEP_PASS) continue;
    suggestion_offer(&nearest, s->name);
    if (strcmp(s->name, name)) continue;
    vec_push(c->heap, &print->after, name);
    return true;
  }
  if (!strcmp(name, "all")) return print->all = true;
  cli_usage_error(c, "--print-after names '%s', which is not in the pipeline.%s", name,
                  suggestion_hint(&nearest, c->arena));
  return false;
}

static bool read_print_options(cli* c, const pipeline* p, print_options* print) {
  *print = (print_options){.all = cli_has(c, "print-all"), .changes = cli_has(c, "print-changes")};
  print->colour = print->changes && cli_wants_colour(STDERR_FILENO);
  for (uint32_t i = 0; i < c->arguments.count; i++) {
    const cli_argument* argument = &c->arguments.items[i];
    path_vec names = cli_split(c, cli_is(argument, "print-after") ? argument->value : "");
    for (uint32_t j = 0; j < names.count; j++) {
      if (!add_printed_pass(c, p, names.items[j], print)) return false;
    }
  }
  return true;
}

// Statistics must not replace a module, or share its stream.
static bool stats_are_apart(cli* c, const file_run* run) {
  for (uint32_t i = 0; run->stats_path && i < run->mirror.files.count; i++) {
    const file_pair* file = &run->mirror.files.items[i];
    bool replaces_input = strcmp(file->input, "-") && !strcmp(file->input, run->stats_path);
    if (!replaces_input && strcmp(file->output, run->stats_path)) continue;
    cli_usage_error(c, "--stats names '%s', which is also a module's file.", run->stats_path);
    return false;
  }
  return true;
}

int cli_run_operands(cli* c, const pipeline* p) {
  file_run run = {.pipeline = p,
                  .checked = cli_has(c, "checked"),
                  .stats_path = cli_value(c, "stats"),
                  .show = cli_show};
  if (!cli_number(c, "jobs", 1, MAX_JOBS, &run.workers) || !read_print_options(c, p, &run.print))
    return CLI_USAGE;
  if (!mirror_inputs(&run.mirror, c->arena, c->operands, cli_value(c, "output"), c->sink))
    return CLI_FAILED;
  if (!stats_are_apart(c, &run)) return CLI_USAGE;
  if (run.mirror.files.count == 1) {
    run.workers = 0;
    run.running = crash_watch(run.mirror.files.items[0].input);
  } else if (!run.workers) {
    run.workers = batch_processor_count();
  }
  return run_files(&run, c->heap, c->sink) ? CLI_DONE : CLI_FAILED;
}
