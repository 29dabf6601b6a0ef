// Writes draft-07 of JSON Schema. The words come from the loader's own tables, and the tests of an
// installation hold the keys against the loader.
#include "core/host/pipeline/json_schema.h"

#include <inttypes.h>
#include <string.h>

#include "core/host/pipeline/loading.h"
#include "core/host/support/json.h"

// The literals here write ' for ", to be legible.
#define REF(name) "{'$ref': '#/definitions/" name "'}"
#define OPEN_MAP "'type': ['object', 'null'], "
#define MAP OPEN_MAP "'additionalProperties': false, 'properties': {"
#define KEYED(key) "'type': 'object', 'required': ['" key "'], 'additionalProperties': false, "
#define LIST_OF(item) "'anyOf': [" item ", {'type': ['array', 'null'], 'items': " item "}]"
#define TEXTS LIST_OF(REF("text"))
// clang-format off
#define PLACEMENT \
  "'pin': {'description': 'Keeps the step as it is written.', 'type': 'boolean'}, " \
  "'when': " REF("when") ", 'after': {'description': 'Floats the step to just after these.', "    \
  LIST_OF(REF("anchor")) "}, 'before': {'description': 'Floats the step to just before these.', " \
  LIST_OF(REF("anchor")) "}"

static const char file_keys[] =
    "{'$schema': 'http://json-schema.org/draft-07/schema#', 'title': 'spvpass pipeline',\n"
    "'type': 'object', 'additionalProperties': false, 'properties': {\n"
    "'$schema': {'description': 'Where an editor finds this schema.', 'type': 'string'},\n"
    "'version': {'description': 'The version of the format.', 'enum': [1, '1']},\n"
    "'name': " REF("text") ", 'description': " REF("text") ",\n"
    "'passes': " REF("steps") ",\n"
    "'plugins': {'description': 'Bare names, or paths relative to this file.', " LIST_OF(REF("plugin-name")) "},\n"
    "'checks': {'description': 'Rules from plugins that the output must meet.', " LIST_OF(REF("check")) "},\n"
    "'preserve': {'description': 'What no pass may remove or alter.', 'anyOf': [{'const': 'none'}, {" LIST_OF(REF("preserved")) "}]},\n"
    "'allow-extensions': {'description': 'Unknown extensions that do not stop optimisation.', " TEXTS "},\n"
    "'target-env': " REF("environment") ", 'validate': " REF("validate");

static const char steps[] =
    "'text': {'type': ['string', 'number', 'boolean']},\n"
    "'anchor': {'anyOf': [" REF("pass-name") ", " REF("pipeline-name") "]},\n"
    "'steps': {'description': 'Names of passes, and maps with pass, include, repeat or fuzz.', " LIST_OF(REF("step")) "},\n"
    "'step': {'anyOf': [" REF("pass-name") ", " REF("pass-step") ", " REF("include-step") ", " REF("repeat-step") ", " REF("fuzz-step") "]},\n"
    "'pass-step': {" KEYED("pass") "'allOf': [" REF("pass-options") "], 'properties': {\n"
    "  'pass': " REF("pass-name") ", 'options': {" OPEN_MAP "'description': 'The options of the pass.'}, " PLACEMENT "}},\n"
    "'include-step': {" KEYED("include") "'properties': {\n"
    "  'include': " REF("pipeline-name") ", 'options': " REF("options-by-name") ",\n"
    "  'without': {'description': 'Passes and includes to leave out.', " LIST_OF(REF("anchor")) "}, " PLACEMENT "}},\n";

static const char more_steps[] =
    "'repeat-step': {" KEYED("repeat") "'dependencies': {'repeat': ['passes']}, 'properties': {\n"
    "  'repeat': " REF("repeat") ", 'passes': " REF("steps") ", " PLACEMENT "}},\n"
    "'fuzz-step': {" KEYED("fuzz") "'properties': {\n"
    "  'fuzz': " REF("fuzz") ", 'kinds': {" LIST_OF(REF("kind")) "}, " PLACEMENT "}},\n"
    "'check': {'anyOf': [" REF("check-name") ", {" KEYED("check") "'allOf': [" REF("check-options") "], 'properties': {\n"
    "  'check': " REF("check-name") ", 'options': {" OPEN_MAP "'description': 'The options of the check.'}}}]},\n"
    "'kind': {'anyOf': [" REF("kind-name") ", {" KEYED("kind") "'allOf': [" REF("kind-options") "], 'properties': {\n"
    "  'kind': " REF("kind-name") ", 'weight': {'type': 'integer', 'minimum': 0},\n"
    "  'options': {" OPEN_MAP "'description': 'The options of the transformation.'}}}]},\n"
    "'when': {'description': 'The step runs if every key holds. Any other key tests a define.', " OPEN_MAP "'properties': {\n"
    "  'stage': {" LIST_OF(REF("stage")) "}, 'capability': {" LIST_OF(REF("capability")) "},\n"
    "  'target-env': {" LIST_OF(REF("environment")) "},\n"
    "  'not': {'description': 'Holds unless this condition does.', " LIST_OF(REF("when")) "},\n"
    "  'extension': {" TEXTS "}, 'define': {'description': 'KEY or KEY=VALUE, as --define gives it.'}}}";
// clang-format on

static const char* const choice_summaries[CHOICE_COUNT] = {
    [CHOICE_VERIFY] = "When the module is validated.",
    [CHOICE_FLOAT] = "How far float results may change: a little, not at all, or freely.",
    [CHOICE_COMPACT_ON_OVERFLOW] = "What happens when a pass runs out of ids.",
    [CHOICE_SKIP_FAILURES] = "Whether to go on without a pass that fails.",
    [CHOICE_AUTO_ORDER] = "Whether steps may be moved and added to meet the needs of passes.",
    [CHOICE_ACCEPT_UNLEGALIZED] = "Whether the input may be HLSL code that needs legalising.",
};

static void add(text* out, const char* literal) {
  for (; *literal; literal++) text_add_char(out, *literal == '\'' ? '"' : *literal);
}

static void add_string(text* out, const char* before, const char* string, const char* after) {
  add(out, before);
  json_string(out, string);
  add(out, after);
}

// A comma, unless an object or an array has just been opened.
static void separate(text* out) {
  char last = out->bytes[out->length - 1];
  if (last != '{' && last != '[') text_add(out, ",\n");
}

static void open_entry(text* out, const char* key, const char* summary) {
  separate(out);
  add_string(out, "", key, ": {");
  if (summary && *summary) add_string(out, "'description': ", summary, ", ");
}

static void add_word(text* out, const char* word) {
  if (word) add_string(out, out->bytes[out->length - 1] == '[' ? "" : ", ", word, "");
}

static void add_choices(text* out) {
  for (choice i = 0; i < CHOICE_COUNT; i++) {
    const char* const* words = NULL;
    open_entry(out, settings_choice(i, &words), choice_summaries[i]);
    add_string(out, "'default': ", *words, ", 'enum': [");
    while (*words) add_word(out, *words++);
    add(out, "]}");
  }
}

// A list that ends with this suggests its names, and lets others through: aliases, paths, and what
// other plugins hold.
#define OR_ANY_TEXT "]}, " REF("text") "]}"

static void add_vocabulary(text* out) {
  add(out,
      ",\n'environment': {'description': 'The rules to validate and optimise for.', 'enum': [");
  for (size_t i = 0; i < ENVIRONMENT_COUNT; i++) add_word(out, environments[i].name);
  add(out, "]},\n'preserved': {'enum': [");
  for (uint32_t bit = 1; settings_preserve_name(bit); bit *= 2)
    add_word(out, settings_preserve_name(bit));
  add(out, "]},\n'stage': {'anyOf': [{'enum': [");
  for (uint32_t i = 0; condition_stage_name(i); i++) add_word(out, condition_stage_name(i));
  add(out, OR_ANY_TEXT ",\n'capability': {'anyOf': [{'enum': [");
  grammar_table all = grammar_enumerants(NULL, OPERAND_Capability);
  for (uint32_t i = 0; i < all.count; i++) add_word(out, grammar_name(NULL, &all.entries[i]));
  add(out, OR_ANY_TEXT ",\n'validate': {'description': 'The flags of spvpass val.', " MAP);
  const validate_flag* flag = NULL;
  for (uint32_t i = 0; (flag = validate_flag_at(i)); i++) {
    open_entry(out, flag->name, flag->summary);
    add(out, flag->argument ? "'type': ['integer', 'string']}" : "'type': 'boolean'}");
  }
  add(out, "}}");
}

static void add_options(text* out, const spvp_option* options, uint32_t count) {
  static const char* const types[] = {[SPVP_OPTION_BOOL] = "'type': 'boolean'",
                                      [SPVP_OPTION_INT] = "'type': 'integer'",
                                      [SPVP_OPTION_FLOAT] = "'type': 'number'",
                                      [SPVP_OPTION_STRING] = "'allOf': [" REF("text") "]"};
  add(out, MAP);
  for (const spvp_option* option = options; option != options + count; option++) {
    open_entry(out, option->name, option->summary);
    add(out, types[option->type]);
    if (option->type == SPVP_OPTION_INT && (option->min || option->max))
      text_format(out, ", \"minimum\": %" PRId64 ", \"maximum\": %" PRId64, option->min,
                  option->max);
    add(out, "}");
  }
  add(out, "}}");
}

typedef VEC(const plugin_export*) export_vec;

// Defines KEY-name, and KEY-options for a map in which KEY has one of those names.
static void add_exports(text* out, const char* key, export_vec exports) {
  text_format(out, ",\n\"%s-name\": {\"anyOf\": [", key);
  for (uint32_t i = 0; i < exports.count; i++) {
    add_string(out, "{'const': ", exports.items[i]->name, ", ");
    add_string(out, "'description': ", exports.items[i]->summary, "},\n");
  }
  add(out, REF("text") "]}");
  text_format(out, ",\n\"%s-options\": {\"allOf\": [{}", key);
  for (uint32_t i = 0; i < exports.count; i++) {
    const plugin_export* e = exports.items[i];
    add_string(out, ",\n{'if': {'properties': {", key, ": ");
    add_string(out, "{'const': ", e->name, "}}}, 'then': {'properties': {'options': {");
    add_options(out, e->options, e->option_count);
    add(out, "}}}");
  }
  add(out, "]}");
}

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

static void add_plugins(text* out, plugin_vec plugins) {
  export_vec passes = exports_of_kind(out->heap, plugins, EXPORT_PASS);
  add_exports(out, "pass", passes);
  add_exports(out, "check", exports_of_kind(out->heap, plugins, EXPORT_CHECK));
  add_exports(out, "kind", exports_of_kind(out->heap, plugins, EXPORT_TRANSFORMATION));
  add(out,
      ",\n'options-by-name': {'description': 'Options, by pass.', " OPEN_MAP "'properties': {");
  for (uint32_t i = 0; i < passes.count; i++) {
    if (!passes.items[i]->option_count) continue;
    open_entry(out, passes.items[i]->name, passes.items[i]->summary);
    add_options(out, passes.items[i]->options, passes.items[i]->option_count);
  }
  add(out, "}},\n'plugin-name': {'anyOf': [{'enum': [");
  for (uint32_t i = 0; i < plugins.count; i++) add_word(out, plugins.items[i]->name);
  add(out, OR_ANY_TEXT);
}

void json_schema_write(text* out, plugin_vec plugins, path_vec pipelines) {
  add(out, file_keys);
  add_choices(out);
  add(out, "},\n'definitions': {\n");
  add(out, steps);
  add(out, more_steps);
  open_entry(out, "repeat", "Runs the passes beside it until a round changes nothing.");
  add(out,
      MAP "'while': {'description': 'Only a change by one of these earns another round.', " LIST_OF(
          REF("pass-name")) "},\n'max': {'type': 'integer', 'minimum': 1, 'maximum': ");
  text_format(out, "%d}}}", PLAN_MAX_ROUNDS);
  open_entry(out, "fuzz", "Applies transformations at random.");
  add_options(out, fuzz_step_export()->options, fuzz_step_export()->option_count);
  add_vocabulary(out);
  add_plugins(out, plugins);
  add(out, ",\n'pipeline-name': {'anyOf': [{'enum': [");
  for (uint32_t i = 0; i < pipelines.count; i++) add_word(out, pipelines.items[i]);
  add(out, OR_ANY_TEXT "\n}}\n");
}
