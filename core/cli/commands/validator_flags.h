// The validator's relaxation and limit flags, as a command's `more_flags`.
#ifndef CORE_CLI_COMMANDS_VALIDATOR_FLAGS_H
#define CORE_CLI_COMMANDS_VALIDATOR_FLAGS_H

#include "core/cli/commands/cli.h"
#include "core/host/validate/validate.h"

static inline bool cli_validator_flag(uint32_t index, cli_flag* flag) {
  const validate_flag* known = validate_flag_at(index);
  if (known) *flag = (cli_flag){known->name, known->argument, known->summary, 0};
  return known != NULL;
}

// Applies --target-env and those flags. False after reporting wrong usage.
static inline bool cli_read_validator_flags(cli* c, validate_options* options) {
  if (!cli_environment(c, &options->env)) return false;
  for (uint32_t i = 0; validate_flag_at(i); i++) {
    const validate_flag* flag = validate_flag_at(i);
    const char* value = cli_value(c, flag->name);
    if (value && !validate_set_flag(options, flag->name, value)) {
      cli_usage_error(c, "--%s takes %s, not '%s'.", flag->name, flag->argument, value);
      return false;
    }
  }
  return true;
}

#endif
