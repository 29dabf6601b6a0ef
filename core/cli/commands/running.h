// What `run` and `opt` share once they have a pipeline.
#ifndef CORE_CLI_COMMANDS_RUNNING_H
#define CORE_CLI_COMMANDS_RUNNING_H

#include "core/cli/commands/pipeline_flags.h"
#include "core/cli/files/run_files.h"

// clang-format off
#define CLI_RUNNING_FLAGS \
  {"output", "OUT", "The file or folder to write. A name that ends in .spvasm gets assembly.", 'o'}, \
  {"jobs", "N", "Worker processes for several modules. The default is one for each processor.", 'j'}, \
  {"timeout", "SECONDS", "Give up on a module that takes more CPU time. The default is 30, and 0 is no limit.", 0}, \
  {"stats", "FILE", "Write sizes, and what each pass did and cost, as JSON.", 0}, \
  {"time-report", NULL, "Print the time and outcome of each pass to standard error.", 0}, \
  {"print-after", "PASS,...", "Print the module to standard error after these passes.", 0}, \
  {"print-all", NULL, "Print the module as it was read, and after every pass.", 0}, \
  {"print-changes", NULL, "Print a diff after each pass that changes the module.", 0}, \
  {"html", "FILE", "Write a page with the code, the diff and the time after each pass.", 0}, \
  {"reproducer", "DIR", "Where a failing pass's reproducer goes. The default is the temporary folder.", 0}, \
  {"no-reproducer", NULL, "Write no reproducer when a pass fails.", 0}, \
  {"checked", NULL, "Distrust the plugins and the host: slow, and meant for testing a pass.", 0}
// clang-format on

// Runs the pipeline on the operands, as CLI_RUNNING_FLAGS say.
pipeline_user cli_run_operands;
// The same for each variant of the only operand that --variants lists.
pipeline_user cli_run_variants;
// The same for the operands together, as --stages asks.
pipeline_user cli_run_stages;

// The steps that those share. The first two are false after reporting wrong usage.

// Fills in all of the run that does not depend on its files.
bool cli_read_run_flags(cli* c, const pipeline* p, file_run* run);
bool cli_extra_outputs_are_possible(cli* c, const file_run* run);
// Builds the depfile first, so that a problem with it shows before any module is written. Returns a
// CLI_ status.
int cli_prepare_depfile(cli* c, const file_run* run, text* rules);

#endif
