// The flags that say which plugins a command may load.
#ifndef CORE_CLI_COMMANDS_PLUGIN_FLAGS_H
#define CORE_CLI_COMMANDS_PLUGIN_FLAGS_H

#include "core/cli/commands/cli.h"
#include "core/host/pipeline/pipeline.h"

// clang-format off
#define CLI_PLUGIN_FLAGS \
  {"plugin", "PLUGIN", "Load this plugin, by name or path, such as for its private instructions. Repeatable.", 0}, \
  {"plugin-path", "DIR", "Look here for plugins, before SPVPASS_PLUGIN_PATH and the installation. Repeatable.", 0}, \
  {"installed-plugins-only", NULL, "Load no plugin from outside the installation, whatever asks for it.", 0}
// clang-format on

bool cli_is_plugin_flag(const cli_argument* argument);

// Returns a configuration with the installation and those flags, and with no overrides.
pipeline_config cli_pipeline_config(cli* c);

// What the --plugin flags add to the grammar, for a command that has no pipeline. False after
// reporting why.
bool cli_grammar(cli* c, const struct grammar** added);

// The folder above the program's own, or NULL.
const char* cli_installation(cli* c);
// Each --plugin-path, then with `inherit` SPVPASS_PLUGIN_PATH, separated by colons; none if only
// installed plugins are allowed.
const char* cli_plugin_path(cli* c, bool inherit);

// Loads a plugin of the installation for good, whatever the plugin path holds under the same name.
// NULL after reporting why not.
const struct plugin* cli_shipped_plugin(cli* c, const char* name);

#endif
