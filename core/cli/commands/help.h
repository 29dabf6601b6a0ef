// Prints --help and --version.
#ifndef CORE_CLI_COMMANDS_HELP_H
#define CORE_CLI_COMMANDS_HELP_H

#include "core/cli/commands/cli.h"
#include "core/host/support/text.h"

// Appends a term and its description, wrapped in a second column.
void help_row(text* out, const char* term, const char* description);

// These return a CLI_ status.
int help_print_command(cli* c);
int help_print_version(cli* c);
// Prints a report for people, with its control characters escaped.
int cli_print(cli* c, const text* out);
// Prints text exactly as it is: data for a program, or a listing in colour.
int cli_print_verbatim(cli* c, const text* out);

#endif
