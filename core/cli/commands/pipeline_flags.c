// Turns flags into a pipeline's entries and overrides.
#include "core/cli/commands/pipeline_flags.h"

#include <string.h>

#include "core/cli/commands/validator_flags.h"
#include "core/cli/files/depfile.h"

static const cli_flag setting_flags[] = {
    {"target-env", "ENV", "The rules to validate and optimise for, such as vulkan1.3.", 0},
    {"accept", "valid|unlegalized", "Whether the input may be HLSL code that needs legalising.", 0},
    {"float", "exact|relaxed|fast", "How far float results may change. The default is relaxed.", 0},
    {"preserve", "KIND,...",
     "Protect bindings, interface, spec-constants or layout from every pass.", 0},
    {"id-overflow", "fail|compact", "What happens when a pass runs out of ids.", 0},
    {"on-failure", "stop|skip", "Whether to go on without a pass that fails.", 0},
    {"on-undecided", "warn|fail", "Whether a pass fails if --verify semantic cannot judge it.", 0},
    {"order", "listed|auto", "Whether steps may be moved and added to meet the passes' needs.", 0},
    {"allow-extensions", "NAME,...", "Optimise despite these unknown extensions.", 0},
    {"option", "PASS.KEY=VALUE", "Set an option of every step of a pass. Repeatable.", 0},
    {"define", "KEY=VALUE", "Set a value for `when` to test. Repeatable.", 'D'},
    CLI_PLUGIN_FLAGS,
};

bool cli_setting_flag(uint32_t index, cli_flag* flag) {
  if (index >= COUNT_OF(setting_flags))
    return cli_validator_flag(index - COUNT_OF(setting_flags), flag);
  *flag = setting_flags[index];
  return true;
}

// Ends a copy of `pair` at its first equals sign. The value is NULL if it has none.
static const char* split_pair(cli* c, const char* pair, const char** value) {
  size_t length = strcspn(pair, "=");
  *value = pair[length] ? pair + length + 1 : NULL;
  return arena_string(c->arena, pair, length);
}

static void add_override(cli* c, pipeline_request* request, pipeline_override_kind kind,
                         const char* name, const char* value) {
  vec_push(c->heap, &request->overrides, (pipeline_override){kind, name, value});
}

static bool add_pair(cli* c, pipeline_request* request, const cli_argument* argument) {
  const char* value = NULL;
  const char* name = split_pair(c, argument->value, &value);
  bool is_option = cli_is(argument, "option");
  if (!*name || (is_option && (!value || !strchr(name, '.')))) {
    cli_usage_error(c, "--%s takes %sKEY=VALUE, not '%s'.", argument->name,
                    is_option ? "PASS." : "", argument->value);
    return false;
  }
  add_override(c, request, is_option ? OVERRIDE_OPTION : OVERRIDE_DEFINE, name,
               value ? value : "1");
  return true;
}

bool cli_request_add(cli* c, pipeline_request* request, const cli_argument* argument) {
  if (cli_is(argument, "option") || cli_is(argument, "define"))
    return add_pair(c, request, argument);
  if (cli_is(argument, "verify"))
    add_override(c, request, OVERRIDE_SETTING, "verify", argument->value);
  cli_flag flag;
  for (uint32_t i = 0; !cli_is_plugin_flag(argument) && cli_setting_flag(i, &flag); i++) {
    if (!cli_is(argument, flag.name)) continue;
    if (i >= COUNT_OF(setting_flags)) {
      add_override(c, request, OVERRIDE_VALIDATE, flag.name,
                   flag.argument ? argument->value : "true");
    } else if (strchr(flag.argument, ',')) {
      path_vec items = cli_split(c, argument->value);
      for (uint32_t j = 0; j < items.count; j++)
        add_override(c, request, OVERRIDE_SETTING, flag.name, items.items[j]);
    } else {
      add_override(c, request, OVERRIDE_SETTING, flag.name, argument->value);
    }
  }
  return true;
}

bool cli_request_add_all(cli* c, pipeline_request* request) {
  for (uint32_t i = 0; i < c->arguments.count; i++) {
    if (!cli_request_add(c, request, &c->arguments.items[i])) return false;
  }
  return true;
}

typedef struct use_of_pipeline {
  cli* c;
  const pipeline* p;
  pipeline_user* use;
  int status;
} use_of_pipeline;

static void call_user(void* data) {
  use_of_pipeline* u = data;
  u->status = u->use(u->c, u->p);
}

// Tells wrong usage from a faulty pipeline: the overrides are at fault if even an empty pipeline
// fails to load with them.
static bool overrides_are_valid(pipeline_config config) {
  config.allow_unused_options = true;
  config.plugin_count = 0;
  // A fuzz record is always the last override. It is left out, as a bad record is bad input and not
  // wrong usage.
  config.override_count -=
      config.override_count && config.overrides[config.override_count - 1].kind == OVERRIDE_RECORD;
  pipeline* empty = pipeline_load_entries(NULL, 0, &config, &(diag_sink){0});
  pipeline_free(empty);
  return empty != NULL;
}

int cli_load_request(cli* c, const pipeline_request* request, pipeline** p) {
  pipeline_config config = cli_pipeline_config(c);
  *p = pipeline_load_request(request, &config, c->sink);
  if (!*p) return overrides_are_valid(config) ? CLI_FAILED : CLI_USAGE;
  if (cli_outputs_spare(c, depfile_sources(*p, c->heap))) return CLI_DONE;
  pipeline_free(*p);
  *p = NULL;
  return CLI_USAGE;
}

int cli_with_request(cli* c, const pipeline_request* request, pipeline_user* use) {
  pipeline* p = NULL;
  int status = cli_load_request(c, request, &p);
  if (!p) return status;
  use_of_pipeline u = {c, p, use, CLI_FAILED};
  bool finished = heap_guard(c->heap, call_user, &u);
  pipeline_free(p);
  if (!finished) heap_resume_jump(c->heap);
  return u.status;
}

// The length of the list or map in brackets at `value`, or 0 if none is there.
static size_t bracketed_length(const char* value) {
  if (*value != '[' && *value != '{') return 0;
  const char* end = strchr(value, *value == '[' ? ']' : '}');
  return end ? (size_t)(end - value) : 0;
}

// A comma or a space ends a name. Only a comma outside brackets ends a value, which may be a list
// of words.
static void add_passes(cli* c, pipeline_request* request, const char* list) {
  for (size_t length; (length = strcspn(list += strspn(list, ", "), ", ")); list += length) {
    const char* equals = memchr(list, '=', length);
    if (equals) {
      length = (size_t)(equals + 1 - list) + bracketed_length(equals + 1);
      length += strcspn(list + length, ",");
    }
    while (list[length - 1] == ' ') length--;
    pipeline_entry entry = {0};
    entry.name = split_pair(c, arena_string(c->arena, list, length), &entry.argument);
    vec_push(c->heap, &request->entries, entry);
  }
}

int cli_with_pipeline(cli* c, pipeline_user* use) {
  pipeline_request request = {.name = cli_value(c, "pipeline")};
  uint32_t sources = cli_has(c, "passes");
  for (uint32_t i = 0; i < c->arguments.count; i++) {
    const cli_argument* argument = &c->arguments.items[i];
    if (!cli_request_add(c, &request, argument)) return CLI_USAGE;
    sources += cli_is(argument, "pipeline");
    if (cli_is(argument, "passes")) add_passes(c, &request, argument->value);
  }
  if (cli_has(c, "stages")) add_override(c, &request, OVERRIDE_STAGES, "", "");
  if (sources != 1)
    return cli_usage_error(c, "Give either one pipeline with -p, or passes with --passes.");
  return cli_with_request(c, &request, use);
}
