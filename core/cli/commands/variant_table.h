// Reads the CSV files that say on which devices `spvpass link` uses each module's functions.
#ifndef CORE_CLI_COMMANDS_VARIANT_TABLE_H
#define CORE_CLI_COMMANDS_VARIANT_TABLE_H

#include "core/cli/commands/cli.h"
#include "core/host/link/link.h"

// Adds the rows of --fnvar-targets and --fnvar-architectures to the conditions of the inputs, of
// which there is one for each operand. False after reporting why not.
bool cli_read_variant_tables(cli* c, link_input* inputs);

#endif
