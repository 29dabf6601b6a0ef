// The outside command that `bisect`, `reduce` and `shrink` try modules on.
#ifndef CORE_CLI_COMMANDS_TESTER_H
#define CORE_CLI_COMMANDS_TESTER_H

#include "core/cli/commands/cli.h"
#include "core/cli/system/process.h"
#include "core/cli/system/temporary.h"
#include "core/host/platform/process/cleanup.h"

// clang-format off
#define CLI_TIMEOUT_FLAG \
  {"timeout", "SECONDS", "A run of the command that takes more CPU time fails. The default is 60, and 0 is no limit.", 0}
// clang-format on
#define CLI_COMMAND_DETAILS \
  "COMMAND gets the module's path in place of {}, or else as its last argument."

typedef struct tester {
  cli* c;
  path_vec command;
  uint32_t seconds, runs;
  const char* path;
  folder_cleanup cleanup;
  process_result last;
} tester;

// The command is the operands from `first` on. Returns a CLI_ status; close it if that is CLI_DONE.
int tester_open(tester* t, cli* c, uint32_t first);
void tester_close(tester* t);

// Fills `last`. False after reporting that the command could not be started, or ran out of memory.
bool tester_run(tester* t, const uint32_t* words, size_t count);
// "'NAME' exited with 1.", and the start of what the last run printed.
const char* tester_describe(const tester* t);

#endif
