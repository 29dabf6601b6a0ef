// spvpass opt: spirv-opt's command line. Flags that are not declared here are looked up in the
// installation's spirv-opt.flags, or else name a pass.
#include <string.h>

#include "core/cli/commands/help.h"
#include "core/cli/commands/running.h"
#include "core/cli/yaml/entries.h"
#include "core/host/pipeline/opt_flags.h"
#include "core/host/support/encoding.h"

#define CONFIG_FLAG "-Oconfig="

static const cli_flag flags[] = {
    CLI_RUNNING_FLAGS,
    {"preserve-bindings", NULL, "Keep every descriptor binding, used or not.", 0},
    {"preserve-interface", NULL, "Keep every input and output of the entry points.", 0},
    {"preserve-spec-constants", NULL, "Keep every specialisation constant.", 0},
    {"skip-validation", NULL, "Do not validate the input and the output.", 0},
    {"validate-after-all", NULL, "Validate after each pass.", 0},
    {"emit-pipeline", NULL, "Print the pipeline that these flags stand for, and touch no module.",
     0},
    {0},
};

typedef struct translation {
  cli* c;
  opt_flags f;
} translation;

static translation new_translation(cli* c) {
  return (translation){c, {.r = {c->arena, c->sink}, .installation = cli_installation(c)}};
}

__attribute__((noreturn)) static void refuse(const translation* t, const char* flag,
                                             const char* why) {
  cli_usage_error(t->c, "%s %s", flag, why);
  reader_stop(&t->f.r);
}

// Returns whether it took the next argument for its value.
static bool add_undeclared(translation* t, const char* word, const cli_argument* next) {
  bool may_be_value = next && !next->name && !next->undeclared;
  opt_flag_result result = opt_flags_add_step(&t->f, word, may_be_value ? next->value : NULL);
  if (!result.refusal) return result.took_next;
  cli_usage_error(t->c, "%s", result.refusal);
  reader_stop(&t->f.r);
}

static void add_declared(translation* t, const cli_argument* argument) {
  if (opt_flags_setting(argument->name)) {
    opt_flags_add_setting(&t->f, argument->name, argument->value);
  } else if (!cli_request_add(t->c, &t->f.request, argument)) {
    reader_stop(&t->f.r);
  }
}

// The words of an -Oconfig file. A comment runs from # to the end of its line.
static cli read_config(translation* t, const char* path) {
  cli* c = t->c;
  file_contents file;
  if (!file_read_text(c->heap, path, DOCUMENT_MAX_BYTES, &file, c->sink)) reader_stop(&t->f.r);
  VEC(char*) words = {0};
  static const char spaces[] = " \t\r\n";
  const char* at = file.bytes;
  while (*(at += strspn(at, spaces))) {
    bool is_quoted = *at == '"';
    at += is_quoted;
    size_t length = strcspn(at, is_quoted ? "\"" : *at == '#' ? "\r\n" : spaces);
    if (is_quoted || *at != '#') vec_push(c->heap, &words, arena_string(c->arena, at, length));
    const char* advice =
        is_quoted || strchr("#-", *at) ? "" : lookalike_advice(at, length < 3 ? length : 3);
    if (*advice)
      reader_fail(&t->f.r, (diag_place){.file = path}, "'%.*s' is no flag.%s", (int)length, at,
                  advice);
    at += length + (is_quoted && at[length]);
  }
  cli config = {.command = c->command, .heap = c->heap, .arena = c->arena, .sink = c->sink};
  int status = CLI_DONE;
  if (!cli_parse(&config, (int)words.count, words.items, &status))
    refuse(t, path, "has a flag that cannot be used.");
  return config;
}

static bool is_config(const cli_argument* argument) {
  return argument->undeclared && !strncmp(argument->value, CONFIG_FLAG, strlen(CONFIG_FLAG));
}

// Puts the flags of each -Oconfig file where it stands.
static void expand_configs(translation* t) {
  cli* c = t->c;
  cli given = *c;
  c->arguments = (__typeof__(c->arguments)){0};
  path_vec paths = {0};
  for (uint32_t i = 0; i < given.arguments.count; i++) {
    const cli_argument* argument = &given.arguments.items[i];
    if (!is_config(argument)) {
      vec_push(c->heap, &c->arguments, *argument);
      continue;
    }
    vec_push(c->heap, &paths, argument->value + strlen(CONFIG_FLAG));
    cli config = read_config(t, vec_last(&paths));
    for (uint32_t j = 0; j < config.arguments.count; j++) {
      if (is_config(&config.arguments.items[j]))
        refuse(t, "-Oconfig", "cannot be used in an -Oconfig file.");
      vec_push(c->heap, &c->arguments, config.arguments.items[j]);
    }
  }
  if (paths.count && !(cli_outputs_are_safe(c) && cli_outputs_spare(c, paths)))
    reader_stop(&t->f.r);
}

static void translate(void* data) {
  translation* t = data;
  cli* c = t->c;
  expand_configs(t);
  c->operands.count = 0;
  for (uint32_t i = 0; i < c->arguments.count; i++) {
    const cli_argument* argument = &c->arguments.items[i];
    if (argument->undeclared) {
      i += add_undeclared(t, argument->value, i + 1 < c->arguments.count ? argument + 1 : NULL);
    } else if (argument->name) {
      add_declared(t, argument);
    } else {
      vec_push(c->heap, &c->operands, argument->value);
    }
  }
}

static int emit_pipeline(cli* c, const pipeline_request* request) {
  if (cli_has(c, "define"))
    return cli_usage_error(c, "A pipeline file cannot hold --define. Give that to `spvpass run`.");
  pipeline* p = NULL;
  int status = cli_load_request(c, request, &p);
  if (!p) return status;
  text out = {.heap = c->heap};
  bool is_written = entries_write(p, &out, c->sink);
  pipeline_free(p);
  return is_written ? cli_print_verbatim(c, &out) : CLI_FAILED;
}

static int run(cli* c) {
  translation t = new_translation(c);
  if (!heap_guard_reporting(c->heap, c->sink, translate, &t)) return CLI_FAILED;
  if (cli_has(c, "emit-pipeline")) return emit_pipeline(c, &t.f.request);
  if (!cli_output(c))
    return cli_usage_error(c, "Name the output with -o, or use -o - for standard output.");
  if (c->operands.count > 1) {
    return cli_usage_error(c, "There is more than one input: '%s' and '%s'.", c->operands.items[0],
                           c->operands.items[1]);
  }
  if (!c->operands.count) vec_push(c->heap, &c->operands, "-");
  return cli_with_request(c, &t.f.request, cli_run_operands);
}

typedef struct listing {
  translation t;
  text* out;
} listing;

static void list_aliases(void* data) {
  listing* l = data;
  const node* table = opt_flags_table(&l->t.f);
  for (uint32_t i = 0; i < table->count; i++) {
    const char* flag = node_key(table, i)->text;
    const node* meaning = expect_map(&l->t.f.r, node_value(table, i), flag);
    static const char* const phrases[][2] = {
        {"include", "Runs the pipeline"}, {"pass", "Runs the pass"}, {"option", "Sets the option"}};
    for (size_t j = 0; j < COUNT_OF(phrases); j++) {
      const node* value = node_get(meaning, phrases[j][0]);
      const char* name = value ? expect_text(&l->t.f.r, value, phrases[j][0]) : NULL;
      if (name && strcmp(name, flag + strspn(flag, "-")))
        help_row(l->out, flag, arena_format(l->t.c->arena, "%s %s.", phrases[j][1], name));
    }
  }
}

// Build scripts search the help for the flags that they mean to use.
static void list_pass_flags(cli* c, text* out) {
  listing l = {new_translation(c), out};
  text_add(out, "\nPresets and passes:\n");
  heap_guard_reporting(c->heap, c->sink, list_aliases, &l);
  pipeline_config config = cli_pipeline_config(c);
  plugin_set set;
  plugin_vec plugins = {0};
  if (pipeline_open_plugins(&set, c->arena, &config, c->sink))
    plugins = plugin_set_scan(&set, NULL);
  for (uint32_t i = 0; i < plugins.count; i++) {
    for (uint32_t j = 0; j < plugins.items[i]->export_count; j++) {
      const plugin_export* e = &plugins.items[i]->exports[j];
      if (e->kind != EXPORT_PASS) continue;
      const char* option = e->option_count ? e->options[0].name : "";
      help_row(out, arena_format(c->arena, *option ? "--%s[=%s]" : "--%s%s", e->name, option),
               e->summary);
    }
  }
  plugin_set_close(&set);
}

const cli_command cli_opt = {
    .name = "opt",
    .summary = "Optimise a module, with the flags of spirv-opt.",
    .usage = "[-O | -Os | --legalize-hlsl | -Oconfig=FILE | --PASS[=VALUE]]... [IN] -o OUT",
    .details =
        "Presets and passes run in the order given, and a value goes to the pass's first option.\n"
        "-Oconfig=FILE stands for the flags in that file, and -Opipeline=FILE runs a YAML "
        "pipeline.",
    .flags = flags,
    .more_flags = cli_setting_flag,
    .more_help = list_pass_flags,
    .compatible = true,
    .keeps_undeclared = true,
    .works_in_place = true,
    .run = run,
};
