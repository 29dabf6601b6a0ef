// What the subcommands for fuzzing share.
#ifndef CORE_CLI_COMMANDS_FUZZING_H
#define CORE_CLI_COMMANDS_FUZZING_H

#include "core/cli/commands/pipeline_flags.h"

// clang-format off
#define CLI_FUZZ_STEP_FLAGS \
  {"seed", "N", "The first variant's seed. Each further one takes the next.", 0}, \
  {"transformations", "N", "How many to apply to a variant.", 0}, \
  {"donors", "DIR", "Modules from which code may be taken.", 0}, \
  {"only", "KIND,...", "Use these kinds alone.", 0}
#define CLI_CHECKED_FLAG \
  {"checked", NULL, "Distrust the plugins and the host, and stop at an invalid result.", 0}
// clang-format on

// Makes overrides of the CLI_FUZZ_STEP_FLAGS that were given. False after reporting wrong usage.
bool cli_request_fuzz_step(cli* c, pipeline_request* request);

// Like cli_with_request, for a pipeline that only replays the record that is the second operand.
int cli_with_record(cli* c, pipeline_user* use);

#endif
