// Runs a line for the shell that the user wrote, with paths in place of its placeholders.
// Everything here needs a heap_guard.
#ifndef CORE_CLI_SYSTEM_USER_COMMAND_H
#define CORE_CLI_SYSTEM_USER_COMMAND_H

#include "core/cli/system/process.h"

typedef struct user_command {
  const char* line;
  struct {
    const char *spelling, *path;  // an unused one is NULL
  } placeholders[2];
  const char* module_path;  // for the variable SPVPASS_MODULE
  const char* output_path;  // as in a process_launch
  uint32_t timeout;
  process_result result;
} user_command;

// Returns whether it exited with 0.
bool user_command_run(user_command* command, arena* a);

// Says how it failed and what it printed, as the rest of a sentence that starts with "The command".
const char* user_command_failure(const user_command* command, arena* a, const char* timeout_flag);

// The first few lines of a program's output, each on a new, indented line.
const char* output_excerpt(arena* a, const char* lines);

#endif
