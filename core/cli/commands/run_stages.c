// spvpass run --stages: checks the flags and every output before any work.
#include <string.h>

#include "core/cli/commands/crash.h"
#include "core/cli/commands/running.h"
#include "core/cli/files/stage_files.h"
#include "core/host/pipeline/stages.h"

static bool flags_are_possible(cli* c) {
  static const char* const for_one_module[] = {"variants", "jobs", "html", "reproducer"};
  for (size_t i = 0; i < COUNT_OF(for_one_module); i++) {
    if (!cli_has(c, for_one_module[i])) continue;
    cli_usage_error(c, "--%s does not go with --stages.", for_one_module[i]);
    return false;
  }
  const char* problem = NULL;
  if (c->operands.count < 2 || c->operands.count > MOST_STAGES)
    problem = "--stages takes the modules of one graphics pipeline, which are 2 to 5 files.";
  for (uint32_t i = 0; i < c->operands.count; i++) {
    if (file_is_folder(c->operands.items[i]))
      problem = "--stages takes a file for each stage, and no folder.";
    if (!strcmp(c->operands.items[i], "-"))
      problem = "--stages takes a file for each stage, and cannot read standard input.";
  }
  if (cli_has(c, "depfile-target") && !cli_has(c, "depfile"))
    problem = "--depfile-target needs --depfile.";
  if (problem) cli_usage_error(c, "%s", problem);
  return !problem;
}

// The advice that other runs give for such a clash, to name a folder or run them apart, does not
// suit stages.
static bool names_differ(cli* c) {
  for (uint32_t i = 0; i < c->operands.count; i++) {
    for (uint32_t j = 0; j < i; j++) {
      const char *first = c->operands.items[j], *second = c->operands.items[i];
      if (!strcmp(first, second) || strcmp(os_file_name(first), os_file_name(second)) != 0)
        continue;
      cli_usage_error(c,
                      "The stages '%s' and '%s' have one file name, which their outputs cannot "
                      "share. Rename one.",
                      first, second);
      return false;
    }
  }
  return true;
}

int cli_run_stages(cli* c, const pipeline* p) {
  file_run run;
  if (!flags_are_possible(c) || !names_differ(c) || !cli_read_run_flags(c, p, &run))
    return CLI_USAGE;
  if (!mirror_inputs(&run.mirror, c->arena, c->operands, cli_output(c), c->sink)) return CLI_FAILED;
  if (run.mirror.files.count != c->operands.count)
    return cli_usage_error(c, "One module is named twice. Give each stage once.");
  if (!cli_may_mirror(c, &run.mirror) || !cli_extra_outputs_are_possible(c, &run)) return CLI_USAGE;
  text rules = {.heap = c->heap};
  int status = cli_prepare_depfile(c, &run, &rules);
  if (status != CLI_DONE) return status;
  run.running = crash_watch("spvpass");
  crash_limit_time(run.timeout);
  bool done = run_stage_files(&run, c->heap, c->sink);
  crash_limit_time(0);
  if (done && rules.length)
    done = file_write(cli_value(c, "depfile"), rules.bytes, rules.length, c->sink);
  return done ? CLI_DONE : CLI_FAILED;
}
