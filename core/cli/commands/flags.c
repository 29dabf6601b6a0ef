// Lists the flags of a command, for the parser and for the help.
#include "core/cli/commands/cli.h"

static const cli_flag implied_flags[] = {
    {"help", NULL, "Print this help.", 'h'},
    {"version", NULL, "Print the version.", 0},
};

bool cli_flag_at(const cli_command* command, uint32_t index, cli_flag* flag) {
  for (const cli_flag* own = command->flags; own && own->name; own++) {
    *flag = *own;
    if (!index--) return true;
  }
  if (index < COUNT_OF(implied_flags)) {
    *flag = implied_flags[index];
    return true;
  }
  return command->more_flags && command->more_flags(index - COUNT_OF(implied_flags), flag);
}
