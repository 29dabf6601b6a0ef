// Finds the installation, and reads the flags about plugins.
#include "core/cli/commands/plugin_flags.h"

#include <stdlib.h>
#include <string.h>

#include "core/cli/commands/crash.h"
#include "core/host/platform/path.h"
#include "core/host/platform/process/program.h"
#include "core/host/plugin/loader.h"
#include "core/host/support/text.h"

bool cli_is_plugin_flag(const cli_argument* argument) {
  static const cli_flag flags[] = {CLI_PLUGIN_FLAGS};
  for (size_t i = 0; i < COUNT_OF(flags); i++) {
    if (cli_is(argument, flags[i].name)) return true;
  }
  return false;
}

const char* cli_installation(cli* c) {
  char path[OS_PATH_MAX] = "";
  if (!program_path(path)) return NULL;
  for (int level = 0; level < 2; level++) {
    char* slash = strrchr(path, '/');
    if (slash) *slash = '\0';
  }
  return arena_string(c->arena, path, strlen(path));
}

const char* cli_plugin_path(cli* c, bool inherit) {
  if (cli_has(c, "installed-plugins-only")) return "";
  text path = {.heap = c->heap};
  for (uint32_t i = 0; i < c->arguments.count; i++) {
    const cli_argument* argument = &c->arguments.items[i];
    if (cli_is(argument, "plugin-path"))
      text_format(&path, "%s" OS_LIST_SEPARATOR, argument->value);
  }
  const char* inherited = inherit ? program_variable("SPVPASS_PLUGIN_PATH") : NULL;
  if (inherited) text_add(&path, inherited);
  return text_string(&path);
}

pipeline_config cli_pipeline_config(cli* c) {
  path_vec plugins = {0};
  for (uint32_t i = 0; i < c->arguments.count; i++) {
    const cli_argument* argument = &c->arguments.items[i];
    if (cli_is(argument, "plugin")) vec_push(c->heap, &plugins, argument->value);
  }
  return (pipeline_config){.installation = cli_installation(c),
                           .plugin_path = cli_plugin_path(c, true),
                           .plugins = plugins.items,
                           .plugin_count = plugins.count,
                           .is_packable = true,
                           .keeps_plugins_loaded = true,
                           .now_loading = crash_loading_plugin(),
                           .installed_only = cli_has(c, "installed-plugins-only")};
}

const plugin* cli_shipped_plugin(cli* c, const char* name) {
  pipeline_config config = {.installation = cli_installation(c),
                            .plugins = &name,
                            .plugin_count = 1,
                            .installed_only = true,
                            .keeps_plugins_loaded = true};
  plugin_set set;
  if (pipeline_open_plugins(&set, c->arena, &config, c->sink)) return set.members.items[0];
  diag_report(c->sink, DIAG_NOTE, (diag_place){0},
              "`%s` needs this plugin, which comes with spvpass. Install spvpass again.",
              c->command->name);
  return NULL;
}

bool cli_grammar(cli* c, const struct grammar** added) {
  if (!cli_has(c, "plugin")) return true;
  pipeline_config config = cli_pipeline_config(c);
  plugin_set set;
  bool loaded = pipeline_open_plugins(&set, c->arena, &config, c->sink);
  plugin_set_close(&set);
  *added = set.grammar;
  return loaded;
}
