// Prints --help and --version.
#ifndef CORE_CLI_HELP_H
#define CORE_CLI_HELP_H

#include "core/cli/cli.h"
#include "core/support/text.h"

// Appends a term and its description, wrapped in a second column.
void help_row(text* out, const char* term, const char* description);

// These return a CLI_ status.
int help_print_command(cli* c);
int help_print_version(cli* c);
int cli_print(cli* c, const text* out);

#endif
