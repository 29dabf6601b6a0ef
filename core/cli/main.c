// Finds the subcommand, and runs it on a heap of its own.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "core/cli/commands/cli.h"
#include "core/cli/commands/crash.h"
#include "core/cli/commands/help.h"
#include "core/host/platform/file.h"
#include "core/host/platform/process/allocator.h"
#include "core/host/platform/process/helper.h"
#include "core/host/platform/process/program.h"
#include "core/host/platform/process/signals.h"
#include "core/host/support/suggest.h"

// Each is defined in the file of its name.
extern const cli_command cli_run, cli_plan, cli_passes, cli_opt, cli_val, cli_as, cli_dis;
extern const cli_command cli_fuzz, cli_replay, cli_shrink, cli_campaign, cli_equiv;
extern const cli_command cli_bisect, cli_reduce, cli_cfg, cli_ab, cli_tune, cli_diff;
extern const cli_command cli_new_plugin, cli_rules, cli_test, cli_link;

static const cli_command* const commands[] = {
    &cli_run,      &cli_plan,       &cli_passes, &cli_opt,  &cli_val,    &cli_as,
    &cli_dis,      &cli_link,       &cli_ab,     &cli_tune, &cli_equiv,  &cli_diff,
    &cli_bisect,   &cli_reduce,     &cli_cfg,    &cli_fuzz, &cli_replay, &cli_shrink,
    &cli_campaign, &cli_new_plugin, &cli_rules,  &cli_test,
};

// What a worker process may be told to do. Each is defined beside the code that starts its workers.
extern const batch_job run_files_job, reproducer_job, case_job, ab_measure_job, ab_diff_job;
extern const batch_job race_rung_job, race_measure_job, variants_job, subject_job;
extern const batch_job campaign_test_job, campaign_keep_job, driver_probe_job, make_variants_job;

static const batch_job* const jobs[] = {
    &run_files_job,     &reproducer_job,   &case_job,          &ab_measure_job, &ab_diff_job,
    &race_rung_job,     &race_measure_job, &variants_job,      &subject_job,    &campaign_test_job,
    &campaign_keep_job, &driver_probe_job, &make_variants_job,
};

typedef struct program {
  cli cli;
  int count;
  char** words;
  int status;
} program;

static int print_overview(cli* c) {
  text out = {.heap = c->heap};
  text_add(&out, "Runs pipelines of passes on SPIR-V modules.\n\nUsage: spvpass COMMAND ...\n\n");
  for (size_t i = 0; i < COUNT_OF(commands); i++) {
    help_row(&out, commands[i]->name, commands[i]->summary);
  }
  text_add(&out, "\n`spvpass COMMAND --help` lists a command's flags.\n");
  return cli_print(c, &out);
}

static int run_command(cli* c, const cli_command* command, int count, char** words) {
  c->command = command;
  if (command->gives_verdict) crash_set_status(CLI_USAGE);
  int status = CLI_DONE;
  if (cli_parse(c, count, words, &status)) {
    status = cli_outputs_are_safe(c) ? command->run(c) : CLI_USAGE;
    c->sink->file = NULL;
    comparison_tally_report(&c->comparisons, c->sink);
  }
  return status == CLI_USAGE && command->compatible ? CLI_FAILED : status;
}

static int dispatch(cli* c, int count, char** words) {
  if (count < 1) {
    diag_error(c->sink, "Name a command. `spvpass --help` lists them.");
    return CLI_USAGE;
  }
  const char* name = words[0];
  char* asking_help[] = {words[count > 1], "--help"};
  if (!strcmp(name, "help") && count > 1) {
    words = asking_help;
    name = words[0];
    count = 2;
  }
  if (!strcmp(name, "--help") || !strcmp(name, "-h") || !strcmp(name, "help")) {
    return print_overview(c);
  }
  if (!strcmp(name, "--version")) return help_print_version(c);
  suggestion nearest = {.typed = name, .length = strlen(name)};
  for (size_t i = 0; i < COUNT_OF(commands); i++) {
    if (!strcmp(commands[i]->name, name)) return run_command(c, commands[i], count - 1, words + 1);
    suggestion_offer(&nearest, commands[i]->name);
  }
  bool has_flags = false;
  for (int i = 0; i < count; i++) has_flags |= words[i][0] == '-';
  if (name[0] == '-' || (has_flags && !nearest.best)) {
    diag_error(c->sink,
               "Unknown command '%s'. `spvpass --help` lists the commands.\n  The flags of "
               "spirv-opt go after `spvpass opt`, as in `spvpass opt -O in.spv -o out.spv`.",
               name);
  } else if (nearest.best) {
    diag_error(c->sink, "Unknown command '%s'. Did you mean '%s'?", name, nearest.best);
  } else {
    diag_error(c->sink, "Unknown command '%s'. `spvpass --help` lists the commands.", name);
  }
  return CLI_USAGE;
}

// Returns the command to run if the program was started through a link such as spirv-opt, or else
// NULL.
static const cli_command* command_of_link(const char* path) {
  static const char prefix[] = "spirv-";
  char name[OS_PATH_MAX];
  snprintf(name, sizeof name, "%s", os_file_name(path));
  os_fold_case(name);
  if (file_has_suffix(name, OS_PROGRAM_SUFFIX))
    name[strlen(name) - strlen(OS_PROGRAM_SUFFIX)] = '\0';
  if (strncmp(name, prefix, strlen(prefix))) return NULL;
  for (size_t i = 0; i < COUNT_OF(commands); i++) {
    if (commands[i]->compatible && !strcmp(commands[i]->name, name + strlen(prefix)))
      return commands[i];
  }
  return NULL;
}

// `bazel run` starts a program in a folder of PROGRAM.runfiles, and passes the user's folder in a
// variable. Everything that such a program starts inherits the variable, so alone it proves
// nothing.
static bool enter_working_directory(cli* c, const char* program_path) {
  const char* folder = program_variable("BUILD_WORKING_DIRECTORY");
  if (!folder) return true;
  file_identity runfiles = file_identify(arena_format(c->arena, "%s.runfiles", program_path));
  if (!file_keys_equal(runfiles.file, file_identify("..").file)) return true;
  int error = program_enter_folder(folder);
  if (error) {
    diag_error(c->sink, "Cannot enter BUILD_WORKING_DIRECTORY, '%s': %s.", folder, strerror(error));
    return false;
  }
  program_unset_variable("BUILD_WORKING_DIRECTORY");
  return true;
}

static void run_program(void* data) {
  program* p = data;
  if (p->count && !enter_working_directory(&p->cli, p->words[0])) return;
  const cli_command* linked = p->count ? command_of_link(p->words[0]) : NULL;
  p->status = linked ? run_command(&p->cli, linked, p->count - 1, p->words + 1)
                     : dispatch(&p->cli, p->count - 1, p->words + 1);
}

int main(int count, char** words) {
  program_decode_arguments(&count, &words);
  os_helper_serve(count, words);
  program_prepare_streams();
  signals_prepare_program();
  allocator_tune();
  batch_serve(count, words, jobs, COUNT_OF(jobs));
  crash_forbid_exit();
  heap h = {0};
  arena a = {.heap = &h};
  diag_sink sink = cli_sink();
  program p = {{.heap = &h, .arena = &a, .sink = &sink}, count, words, CLI_FAILED};
  bool finished = heap_guard_reporting(&h, &sink, run_program, &p);
  if (!finished && p.cli.command && p.cli.command->gives_verdict) p.status = CLI_USAGE;
  heap_release(&h);
  crash_allow_exit();
  return p.status;
}
