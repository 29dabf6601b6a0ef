// spvpass passes: what can be loaded.
#include <string.h>

#include "core/cli/commands/help.h"
#include "core/cli/commands/pipeline_flags.h"
#include "core/cli/describe/json_schema.h"
#include "core/host/plugin/loader.h"
#include "core/host/plugin/option_value.h"

static const cli_flag flags[] = {
    CLI_PLUGIN_FLAGS,
    {"index", NULL, "Print an installation's passes.index for the --plugin-path folders.", 0},
    {"schema", NULL, "Print a JSON Schema for pipelines, with the passes that can be loaded.", 0},
    {0},
};

typedef struct listing {
  cli* c;
  plugin_set set;
  text out;
  int status;
} listing;

static void add_export(listing* l, const plugin_export* e) {
  arena* a = l->c->arena;
  help_row(&l->out,
           e->kind == EXPORT_PASS ? e->name
                                  : arena_format(a, "%s (%s)", e->name, export_kind_name(e->kind)),
           e->summary);
  for (uint32_t i = 0; i < e->option_count; i++) {
    const spvp_option* option = &e->options[i];
    const char* fallback = option_default(a, option);
    const char* empty = option_is_list(option) ? "[]" : option_is_map(option) ? "{}" : "\"\"";
    const char* term = arena_format(a, "  %s: %s", option->name,
                                    !fallback   ? "(required)"
                                    : *fallback ? fallback
                                                : empty);
    help_row(&l->out, term,
             arena_format(a, "%s Takes %s.", option->summary, option_describe(a, option)));
  }
  if (e->kind != EXPORT_PASS) return;
  if (*e->pass.needs) help_row(&l->out, "  (needs)", e->pass.needs);
  if (e->output_count) help_row(&l->out, "  (outputs)", e->pass.outputs);
  if (*e->pass.provides) help_row(&l->out, "  (provides)", e->pass.provides);
  if (*e->pass.invalidates) help_row(&l->out, "  (invalidates)", e->pass.invalidates);
  for (uint32_t i = 0; i < e->pass.preferences.count; i++) {
    const spvp_preference* p = (const spvp_preference*)e->pass.preferences.items + i;
    help_row(&l->out, p->kind == SPVP_BEFORE ? "  (better before)" : "  (better after)",
             arena_format(a, "%s: %s", *p->others ? p->others : "every optimiser", p->reason));
  }
}

static void add_heading(listing* l, const plugin* p) {
  text_format(&l->out, "%s%s %s (%s)\n", l->out.length ? "\n" : "", p->name, p->version, p->path);
}

// For a name that nothing has, a pass.
static export_kind kind_of(listing* l, const char* name) {
  if (strchr(name, ':')) name = strchr(name, ':') + 1;
  plugin_vec plugins = plugin_set_scan(&l->set, NULL);
  export_kind kind = EXPORT_KIND_COUNT;
  for (uint32_t i = 0; i < plugins.count; i++) {
    for (export_kind k = 0; k < kind; k++) {
      if (plugin_export_named(plugins.items[i], k, name)) kind = k;
    }
  }
  return kind == EXPORT_KIND_COUNT ? EXPORT_PASS : kind;
}

static bool list_named(listing* l) {
  for (uint32_t i = 0; i < l->c->operands.count; i++) {
    const char* name = l->c->operands.items[i];
    const plugin_export* e = plugin_set_require(&l->set, kind_of(l, name), name, (diag_place){0});
    if (!e) return false;
    add_heading(l, e->plugin);
    add_export(l, e);
  }
  return true;
}

static bool list_all(listing* l) {
  plugin_vec plugins = plugin_set_scan(&l->set, l->c->sink);
  for (uint32_t i = 0; i < plugins.count; i++) {
    add_heading(l, plugins.items[i]);
    for (uint32_t j = 0; j < plugins.items[i]->export_count; j++)
      add_export(l, &plugins.items[i]->exports[j]);
  }
  return true;
}

// Any broken plugin or clash of names is an error here, so that it fails the build.
static bool list_index(listing* l) {
  path_vec names = plugin_set_names(&l->set);
  for (uint32_t i = 0; i < names.count; i++) {
    uint32_t first = l->set.exports.count;
    if (!plugin_set_add_named(&l->set, names.items[i], (diag_place){0})) return false;
    for (uint32_t j = first; j < l->set.exports.count; j++) {
      const plugin_export* e = l->set.exports.items[j];
      if (!plugin_set_require(&l->set, e->kind, e->own_name, (diag_place){0})) return false;
      text_format(&l->out, "%s %s\n", e->name, names.items[i]);
    }
  }
  return true;
}

static bool list_schema(listing* l) {
  const char* installation = cli_installation(l->c);
  arena* a = l->c->arena;
  const char* folder =
      arena_format(a, "%s/share/spvpass/pipelines", installation ? installation : "");
  json_schema_write(&l->out, plugin_set_scan(&l->set, l->c->sink),
                    file_list(a, folder, "", ".yaml"));
  return true;
}

static void list(void* data) {
  listing* l = data;
  pipeline_config config = cli_pipeline_config(l->c);
  if (cli_has(l->c, "index")) {
    config = (pipeline_config){.plugin_path = cli_plugin_path(l->c, false)};
  }
  l->status = CLI_FAILED;
  if (!pipeline_open_plugins(&l->set, l->c->arena, &config, l->c->sink)) return;
  bool listed = cli_has(l->c, "index")    ? list_index(l)
                : cli_has(l->c, "schema") ? list_schema(l)
                : l->c->operands.count    ? list_named(l)
                                          : list_all(l);
  l->status = listed ? cli_print_verbatim(l->c, &l->out) : CLI_FAILED;
}

static int run(cli* c) {
  bool is_index = cli_has(c, "index");
  if (is_index && (!cli_has(c, "plugin-path") || c->operands.count)) {
    return cli_usage_error(c, "--index takes its folder from --plugin-path, and no pass.");
  }
  if (cli_has(c, "schema") && (is_index || c->operands.count))
    return cli_usage_error(c, "--schema takes neither a pass nor --index.");
  listing l = {.c = c, .out = {.heap = c->heap}};
  bool finished = heap_guard(c->heap, list, &l);
  plugin_set_close(&l.set);
  if (!finished) heap_resume_jump(c->heap);
  return l.status;
}

const cli_command cli_passes = {
    .name = "passes",
    .summary =
        "List the passes, checks, transformations, metrics, reductions and analyses that can be "
        "loaded, with "
        "their options.",
    .usage = "[NAME...]",
    .flags = flags,
    .run = run,
};
