// Writes draft-07 of JSON Schema from the loader's table of keys. A kind of value that has parts or
// a vocabulary gets a definition, to which the keys refer.
#include "core/cli/describe/json_schema.h"

#include <string.h>

#include "core/cli/json/json.h"
#include "core/host/pipeline/format.h"
#include "core/host/plugin/option_value.h"

#define STRINGS(...) ((const char* const[]){__VA_ARGS__, NULL})

// The name of each type's definition, or NULL if it is written in place.
static const char* const definition_of[VALUE_TYPE_COUNT] = {
    [VALUE_TEXT] = "text",
    [VALUE_PLUGIN_NAME] = "plugin-name",
    [VALUE_PIPELINE_NAME] = "pipeline-name",
    [VALUE_PASS_NAME] = "pass-name",
    [VALUE_CHECK_NAME] = "check-name",
    [VALUE_KIND_NAME] = "kind-name",
    [VALUE_ANCHOR] = "anchor",
    [VALUE_ENVIRONMENT] = "environment",
    [VALUE_PRESERVED] = "preserved",
    [VALUE_STAGE] = "stage",
    [VALUE_CAPABILITY] = "capability",
    [VALUE_EXTENSION] = "text",
    [VALUE_INSTRUCTION] = "instruction",
    [VALUE_TARGET] = "target",
    [VALUE_PLUGIN] = "plugin",
    [VALUE_STEP] = "step",
    [VALUE_CHECK] = "check",
    [VALUE_KIND] = "kind",
    [VALUE_REPEAT] = "repeat",
    [VALUE_WHEN] = "when",
    [VALUE_OPTIONS_BY_PASS] = "options-by-name",
    [VALUE_FUZZ_OPTIONS] = "fuzz",
    [VALUE_VALIDATOR_FLAGS] = "validate",
};

// The parts of any schema

static void add_strings(json_writer* w, const char* key, const char* const* strings) {
  json_begin_array(json_key(w, key));
  while (*strings) json_text(w, *strings++);
  json_end(w);
}

// Refers to the definition whose name is `name` and then `suffix`.
static void add_reference(json_writer* w, const char* name, const char* suffix) {
  text path = {.heap = w->out->heap};
  text_format(&path, "#/definitions/%s%s", name, suffix);
  json_begin_object(w);
  json_text(json_key(w, "$ref"), text_string(&path));
  json_end(w);
  text_free(&path);
}

// Draft-07 ignores what stands beside a reference, so one that has neighbours goes in a list.
static void add_all_of(json_writer* w, const char* name, const char* suffix) {
  json_begin_array(json_key(w, "allOf"));
  add_reference(w, name, suffix);
  json_end(w);
}

// Begins a member whose value is a schema. `summary` may be empty.
static void begin_schema(json_writer* w, const char* key, const char* summary) {
  json_new_line(w, 0);
  json_begin_object(json_key(w, key));
  if (*summary) json_text(json_key(w, "description"), summary);
}

// To the loader, a key without a value holds an empty map.
static void add_map_type(json_writer* w) { add_strings(w, "type", STRINGS("object", "null")); }

// Begins the keys of a map that may have no others.
static void begin_only_keys(json_writer* w) {
  json_bool(json_key(w, "additionalProperties"), false);
  json_begin_object(json_key(w, "properties"));
}

static void add_range(json_writer* w, int64_t min, int64_t max) {
  json_integer(json_key(w, "minimum"), min);
  json_integer(json_key(w, "maximum"), max);
}

// The keys of the format

static void add_list(json_writer* w, const format_key* key) {
  json_begin_array(json_key(w, "anyOf"));
  if (key->type == VALUE_PRESERVED) {
    json_begin_object(w);
    json_text(json_key(w, "const"), "none");
    json_end(w);
  }
  add_reference(w, definition_of[key->type], "");
  json_begin_object(w);
  add_strings(w, "type", STRINGS("array", "null"));
  add_reference(json_key(w, "items"), definition_of[key->type], "");
  json_end(w);
  json_end(w);
}

static void add_key(json_writer* w, const format_key* key) {
  begin_schema(w, key->name, key->summary);
  if (key->is_list) {
    add_list(w, key);
  } else if (definition_of[key->type]) {
    add_all_of(w, definition_of[key->type], "");
  } else if (key->type == VALUE_BOOL) {
    json_text(json_key(w, "type"), "boolean");
  } else if (key->type == VALUE_NUMBER) {
    json_text(json_key(w, "type"), "integer");
    add_range(w, key->min, key->max);
  } else if (key->type == VALUE_CHOICE) {
    json_text(json_key(w, "default"), key->words[0]);
    add_strings(w, "enum", key->words);
  } else if (key->type == VALUE_VERSION) {
    json_begin_array(json_key(w, "enum"));
    json_integer(w, 1);
    json_text(w, "1");
    json_end(w);
  } else if (key->type == VALUE_OPTIONS) {
    add_map_type(w);
  }
  json_end(w);
}

// The members of the schema for one kind of map.
static void add_map(json_writer* w, format_map map) {
  const char* first_required = NULL;
  for (const format_key* key = NULL; (key = format_next_key(map, key));) {
    if (!key->is_required) continue;
    if (!first_required) {
      first_required = key->name;
      json_begin_array(json_key(w, "required"));
    }
    json_text(w, key->name);
  }
  if (first_required) json_end(w);
  if (first_required || map == MAP_FILE) {
    json_text(json_key(w, "type"), "object");
  } else {
    add_map_type(w);
  }
  // Which options there are depends on the name under the required key.
  const format_key* options = format_key_named(map, "options");
  if (options && options->type == VALUE_OPTIONS) add_all_of(w, first_required, "-options");
  json_bool(json_key(w, "additionalProperties"), map & (MAP_WHEN | MAP_TARGET));
  json_begin_object(json_key(w, "properties"));
  for (const format_key* key = NULL; (key = format_next_key(map, key));) add_key(w, key);
  json_end(w);
}

static void define_map(json_writer* w, const char* name, format_map map) {
  begin_schema(w, name, "");
  add_map(w, map);
  json_end(w);
}

static void define_name_or_map(json_writer* w, const char* name, format_map map) {
  begin_schema(w, name, "");
  json_begin_array(json_key(w, "anyOf"));
  add_reference(w, name, "-name");
  json_begin_object(w);
  add_map(w, map);
  json_end(w);
  json_end(w);
  json_end(w);
}

static void define_any_of(json_writer* w, const char* name, const char* const* definitions) {
  begin_schema(w, name, "");
  json_begin_array(json_key(w, "anyOf"));
  while (*definitions) add_reference(w, *definitions++, "");
  json_end(w);
  json_end(w);
}

static void define_maps(json_writer* w) {
  begin_schema(w, "text", "");
  add_strings(w, "type", STRINGS("string", "number", "boolean"));
  json_end(w);
  define_any_of(w, "anchor", STRINGS("pass-name", "pipeline-name"));
  define_any_of(w, "step",
                STRINGS("pass-name", "pass-step", "include-step", "repeat-step", "fuzz-step"));
  define_map(w, "pass-step", MAP_PASS_STEP);
  define_map(w, "include-step", MAP_INCLUDE_STEP);
  define_map(w, "repeat-step", MAP_REPEAT_STEP);
  define_map(w, "fuzz-step", MAP_FUZZ_STEP);
  define_map(w, "repeat", MAP_REPEAT);
  define_map(w, "when", MAP_WHEN);
  define_map(w, "target", MAP_TARGET);
  define_name_or_map(w, "plugin", MAP_PLUGIN);
  define_name_or_map(w, "check", MAP_CHECK);
  define_name_or_map(w, "kind", MAP_KIND);
}

// Vocabularies

// Begins a definition whose words follow as strings.
static void begin_words(json_writer* w, const char* name) {
  begin_schema(w, name, "");
  json_begin_array(json_key(w, "enum"));
}

static void end_words(json_writer* w) {
  json_end(w);
  json_end(w);
}

// The same for words that are only suggested, because aliases and paths are allowed too.
static void begin_suggestions(json_writer* w, const char* name) {
  begin_schema(w, name, "");
  json_begin_array(json_key(w, "anyOf"));
  json_begin_object(w);
  json_begin_array(json_key(w, "enum"));
}

static void end_suggestions(json_writer* w) {
  end_words(w);
  add_reference(w, "text", "");
  json_end(w);
  json_end(w);
}

static void add_names(json_writer* w, grammar_table table) {
  for (uint32_t i = 0; i < table.count; i++) json_text(w, grammar_name(NULL, &table.entries[i]));
}

static void define_vocabularies(json_writer* w) {
  begin_words(w, "environment");
  for (size_t i = 0; i < ENVIRONMENT_COUNT; i++) json_text(w, environments[i].name);
  end_words(w);
  begin_words(w, "preserved");
  for (uint32_t bit = 1; settings_preserve_name(bit); bit *= 2)
    json_text(w, settings_preserve_name(bit));
  end_words(w);
  begin_suggestions(w, "stage");
  for (uint32_t i = 0; format_stage_name(i); i++) json_text(w, format_stage_name(i));
  end_suggestions(w);
  begin_suggestions(w, "capability");
  add_names(w, grammar_enumerants(NULL, OPERAND_Capability));
  end_suggestions(w);
  begin_suggestions(w, "instruction");
  add_names(w, grammar_opcodes(NULL));
  add_names(w, grammar_ext_insts(NULL, EXT_SET_GLSL_STD_450));
  end_suggestions(w);
}

static void define_validator_flags(json_writer* w) {
  begin_schema(w, "validate", "");
  add_map_type(w);
  begin_only_keys(w);
  const validate_flag* flag = NULL;
  for (uint32_t i = 0; (flag = validate_flag_at(i)); i++) {
    begin_schema(w, flag->name, flag->summary);
    if (flag->argument) {
      add_strings(w, "type", STRINGS("integer", "string"));
    } else {
      json_text(json_key(w, "type"), "boolean");
    }
    json_end(w);
  }
  json_end(w);
  json_end(w);
}

// What plugins offer

// The members of the schema for a single value, or for one item of a list or a map.
static void add_item_type(json_writer* w, const spvp_option* option) {
  static const char* const types[] = {[SPVP_OPTION_BOOL] = "boolean",
                                      [SPVP_OPTION_INT] = "integer",
                                      [SPVP_OPTION_FLOAT] = "number"};
  spvp_option_type type = option_item_type(option);
  if (type == SPVP_OPTION_ENUM) {
    arena a = {.heap = w->out->heap};
    add_strings(w, "enum", option_words(&a, option));
    arena_release(&a);
  } else if (type < COUNT_OF(types)) {
    json_text(json_key(w, "type"), types[type]);
  } else {
    add_all_of(w, "text", "");
  }
  if (type == SPVP_OPTION_INT && (option->min || option->max))
    add_range(w, option->min, option->max);
}

static void add_item_schema(json_writer* w, const spvp_option* option) {
  json_begin_object(w);
  add_item_type(w, option);
  json_end(w);
}

static void add_option(json_writer* w, const spvp_option* option) {
  begin_schema(w, option->name, option->summary);
  if (option_is_map(option)) {
    add_map_type(w);
    add_item_schema(json_key(w, "additionalProperties"), option);
  } else if (option_is_list(option)) {
    json_begin_array(json_key(w, "anyOf"));
    add_item_schema(w, option);
    json_begin_object(w);
    add_strings(w, "type", STRINGS("array", "null"));
    add_item_schema(json_key(w, "items"), option);
    json_end(w);
    json_end(w);
  } else {
    add_item_type(w, option);
  }
  json_end(w);
}

// Adds a member whose value is the schema of a map of these options.
static void add_options(json_writer* w, const char* key, const char* summary,
                        const spvp_option* options, uint32_t count) {
  begin_schema(w, key, summary);
  add_map_type(w);
  begin_only_keys(w);
  for (uint32_t i = 0; i < count; i++) add_option(w, &options[i]);
  json_end(w);
  json_end(w);
}

typedef VEC(const plugin_export*) export_vec;

// The first of each name, as an earlier folder hides a later one.
static export_vec exports_of_kind(heap* h, plugin_vec plugins, export_kind kind) {
  export_vec exports = {0};
  hash_map seen = {.heap = h};
  for (uint32_t i = 0; i < plugins.count; i++) {
    for (uint32_t j = 0; j < plugins.items[i]->export_count; j++) {
      const plugin_export* e = &plugins.items[i]->exports[j];
      if (e->kind == kind && !(*hash_map_slot_bytes(&seen, e->name, strlen(e->name)))++)
        vec_push(h, &exports, e);
    }
  }
  return exports;
}

// Any other name is allowed too, since a plugin that is not loaded here may have it.
static void define_names(json_writer* w, const char* name, export_vec exports) {
  begin_schema(w, name, "");
  json_begin_array(json_key(w, "anyOf"));
  for (uint32_t i = 0; i < exports.count; i++) {
    json_new_line(w, 0);
    json_begin_object(w);
    json_text(json_key(w, "const"), exports.items[i]->name);
    json_text(json_key(w, "description"), exports.items[i]->summary);
    json_end(w);
  }
  add_reference(w, "text", "");
  json_end(w);
  json_end(w);
}

// A map in which `key` has the export's name may have only that export's options.
static void add_options_rule(json_writer* w, const char* key, const plugin_export* e) {
  json_begin_object(w);
  json_begin_object(json_key(w, "if"));
  json_begin_object(json_key(w, "properties"));
  json_begin_object(json_key(w, key));
  json_text(json_key(w, "const"), e->name);
  json_end(w);
  json_end(w);
  json_end(w);
  json_begin_object(json_key(w, "then"));
  json_begin_object(json_key(w, "properties"));
  add_options(w, "options", "", e->options, e->option_count);
  json_end(w);
  json_end(w);
  json_end(w);
}

// Defines KEY-name and KEY-options.
static void define_exports(json_writer* w, arena* a, const char* key, export_vec exports) {
  define_names(w, arena_format(a, "%s-name", key), exports);
  begin_schema(w, arena_format(a, "%s-options", key), "");
  json_begin_array(json_key(w, "allOf"));
  // The list may not be empty, so it starts with a schema that allows anything.
  json_begin_object(w);
  json_end(w);
  for (uint32_t i = 0; i < exports.count; i++) add_options_rule(w, key, exports.items[i]);
  json_end(w);
  json_end(w);
}

static void define_options_by_pass(json_writer* w, export_vec passes) {
  begin_schema(w, "options-by-name", "");
  add_map_type(w);
  json_begin_object(json_key(w, "properties"));
  for (uint32_t i = 0; i < passes.count; i++) {
    const plugin_export* pass = passes.items[i];
    if (pass->option_count)
      add_options(w, pass->name, pass->summary, pass->options, pass->option_count);
  }
  json_end(w);
  json_end(w);
}

static void define_plugins(json_writer* w, plugin_vec plugins) {
  arena a = {.heap = w->out->heap};
  export_vec passes = exports_of_kind(a.heap, plugins, EXPORT_PASS);
  define_exports(w, &a, "pass", passes);
  define_exports(w, &a, "check", exports_of_kind(a.heap, plugins, EXPORT_CHECK));
  define_exports(w, &a, "kind", exports_of_kind(a.heap, plugins, EXPORT_TRANSFORMATION));
  define_options_by_pass(w, passes);
  begin_suggestions(w, "plugin-name");
  for (uint32_t i = 0; i < plugins.count; i++) json_text(w, plugins.items[i]->name);
  end_suggestions(w);
  arena_release(&a);
}

void json_schema_write(text* out, plugin_vec plugins, path_vec pipelines) {
  json_writer* w = &(json_writer){.out = out};
  json_begin_object(w);
  json_text(json_key(w, "$schema"), "http://json-schema.org/draft-07/schema#");
  json_text(json_key(w, "title"), "spvpass pipeline");
  add_map(w, MAP_FILE);
  json_new_line(w, 0);
  json_begin_object(json_key(w, "definitions"));
  define_maps(w);
  uint32_t fuzz_option_count = 0;
  const spvp_option* fuzz_options = format_fuzz_options(&fuzz_option_count);
  add_options(w, "fuzz", "", fuzz_options, fuzz_option_count);
  define_vocabularies(w);
  define_validator_flags(w);
  define_plugins(w, plugins);
  begin_suggestions(w, "pipeline-name");
  for (uint32_t i = 0; i < pipelines.count; i++) json_text(w, pipelines.items[i]);
  end_suggestions(w);
  json_end(w);
  json_end(w);
  text_add_char(out, '\n');
}
