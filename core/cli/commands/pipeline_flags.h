// The flags that choose and adjust a pipeline, which several subcommands share.
#ifndef CORE_CLI_COMMANDS_PIPELINE_FLAGS_H
#define CORE_CLI_COMMANDS_PIPELINE_FLAGS_H

#include "core/cli/commands/plugin_flags.h"
#include "core/host/pipeline/request.h"

// clang-format off
#define CLI_VERIFY_FLAG \
  {"verify", "none|end|each|semantic", "When to validate: never, the input and output, or after each " \
   "pass. `semantic` also compares the results after each.", 0}
#define CLI_PIPELINE_FLAGS \
  {"pipeline", "PIPELINE", "A YAML file, or the name of a shipped pipeline.", 'p'}, \
  {"passes", "A,B=VALUE,...", "Passes to run instead. A value goes to the pass's first option.", 0}, \
  CLI_VERIFY_FLAG
// clang-format on

// The settings and the validator's flags, as a command's `more_flags`.
bool cli_setting_flag(uint32_t index, cli_flag* flag);

// Adds one argument to the request, if it is one of the flags above. False after reporting wrong
// usage.
bool cli_request_add(cli* c, pipeline_request* request, const cli_argument* argument);
bool cli_request_add_all(cli* c, pipeline_request* request);

// Returns a CLI_ status. The caller frees the pipeline.
int cli_load_request(cli* c, const pipeline_request* request, pipeline** p);

// Loads the pipeline and calls `use`, under a heap_guard. These return a CLI_ status.
typedef int pipeline_user(cli* c, const pipeline* p);
int cli_with_request(cli* c, const pipeline_request* request, pipeline_user* use);
// For a command that has CLI_PIPELINE_FLAGS.
int cli_with_pipeline(cli* c, pipeline_user* use);

#endif
