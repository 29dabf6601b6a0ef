// The validator's relaxation and limit flags, as a command's `more_flags`.
#ifndef CORE_CLI_VALIDATOR_FLAGS_H
#define CORE_CLI_VALIDATOR_FLAGS_H

#include "core/cli/cli.h"
#include "core/validate/validate.h"

static inline bool cli_validator_flag(uint32_t index, cli_flag* flag) {
  const validate_flag* known = validate_flag_at(index);
  if (known) *flag = (cli_flag){known->name, known->argument, known->summary, 0};
  return known != NULL;
}

#endif
