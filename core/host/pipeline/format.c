// To add a key, add its row here and read its value in parse.c, settings.c or condition.c.
#include "core/host/pipeline/format.h"

#include <string.h>

#define VERIFY_WORDS "end", "none", "each", "semantic"

// An error message lists the keys of a map in this order.
static const format_key keys[] = {
    {"version", MAP_FILE, VALUE_VERSION, .summary = "The version of the format."},
    {"name", MAP_FILE, VALUE_TEXT, .summary = "What reports call the pipeline."},
    {"description", MAP_FILE, VALUE_TEXT, .summary = "What the pipeline is for."},
    {"target-env", MAP_FILE, VALUE_ENVIRONMENT,
     .summary = "The rules to validate and optimise for."},
    {"target", MAP_FILE, VALUE_TARGET,
     .summary = "What the GPU is like. Any pass can read it, and a vendor may add keys."},
    {"plugins", MAP_FILE, VALUE_PLUGIN, .summary = "Bare names, or paths relative to this file.",
     .is_list = true},
    {"verify", MAP_FILE, VALUE_CHOICE, .summary = "When the module is validated.",
     .choice = CHOICE_VERIFY, .words = {VERIFY_WORDS}},
    {"on-undecided", MAP_FILE, VALUE_CHOICE,
     .summary = "Whether a pass fails if `verify: semantic` cannot judge it.",
     .choice = CHOICE_FAIL_UNDECIDED, .words = {"warn", "fail"}},
    {"validate", MAP_FILE, VALUE_VALIDATOR_FLAGS, .summary = "The flags of spvpass val."},
    {"preserve", MAP_FILE, VALUE_PRESERVED, .summary = "What no pass may remove or alter.",
     .is_list = true},
    {"float", MAP_FILE, VALUE_CHOICE,
     .summary = "How far float results may change: a little, not at all, or freely.",
     .choice = CHOICE_FLOAT, .words = {"relaxed", "exact", "fast"}},
    {"id-overflow", MAP_FILE, VALUE_CHOICE, .summary = "What happens when a pass runs out of ids.",
     .choice = CHOICE_COMPACT_ON_OVERFLOW, .words = {"fail", "compact"}},
    {"on-failure", MAP_FILE, VALUE_CHOICE, .summary = "Whether to go on without a pass that fails.",
     .choice = CHOICE_SKIP_FAILURES, .words = {"stop", "skip"}},
    {"allow-extensions", MAP_FILE, VALUE_EXTENSION,
     .summary = "Unknown extensions that do not stop optimisation.", .is_list = true},
    {"order", MAP_FILE, VALUE_CHOICE,
     .summary = "Whether steps may be moved and added to meet what passes need and prefer.",
     .choice = CHOICE_AUTO_ORDER, .words = {"listed", "auto"}},
    {"passes", MAP_FILE, VALUE_STEP,
     .summary = "Names of passes, and maps with pass, include, repeat or fuzz.", .is_list = true},
    {"checks", MAP_FILE, VALUE_CHECK, .summary = "Rules from plugins that the output must meet.",
     .is_list = true},
    {"accept", MAP_FILE, VALUE_CHOICE,
     .summary = "Whether the input may be HLSL code that needs legalising.",
     .choice = CHOICE_ACCEPT_UNLEGALIZED, .words = {"valid", "unlegalized"}},
    {"require", MAP_FILE, VALUE_CHOICE,
     .summary = "Whether output that still needs legalising is an error under `verify: none`.",
     .choice = CHOICE_REQUIRE_LEGALIZED, .words = {"nothing", "legalized"}},
    {"larger-output", MAP_FILE, VALUE_CHOICE,
     .summary = "Whether the input is written instead, if optimising has made the module larger.",
     .choice = CHOICE_DISCARD_LARGER, .words = {"keep", "discard"}},
    {"$schema", MAP_FILE, VALUE_TEXT, .summary = "Where an editor finds this schema."},

    {"pass", MAP_PASS_STEP, VALUE_PASS_NAME, .summary = "The pass to run.", .is_required = true},
    {"include", MAP_INCLUDE_STEP, VALUE_PIPELINE_NAME,
     .summary = "A shipped pipeline, or a path relative to this file.", .is_required = true},
    {"repeat", MAP_REPEAT_STEP, VALUE_REPEAT,
     .summary = "Runs the passes beside it until a round changes nothing.", .is_required = true},
    {"fuzz", MAP_FUZZ_STEP, VALUE_FUZZ_OPTIONS, .summary = "Applies transformations at random.",
     .is_required = true},
    {"kinds", MAP_FUZZ_STEP, VALUE_KIND, .summary = "The transformations to choose from.",
     .is_list = true},
    {"passes", MAP_REPEAT_STEP, VALUE_STEP, .summary = "The steps to repeat.", .is_list = true,
     .is_required = true},
    {"without", MAP_INCLUDE_STEP, VALUE_ANCHOR, .summary = "Passes and includes to leave out.",
     .is_list = true},
    {"options", MAP_PASS_STEP, VALUE_OPTIONS, .summary = "The options of the pass."},
    {"options", MAP_INCLUDE_STEP, VALUE_OPTIONS_BY_PASS, .summary = "Options, by pass."},
    {"when", MAP_ANY_STEP, VALUE_WHEN,
     .summary = "The step runs if every key holds. Any other key tests a define."},
    {"after", MAP_ANY_STEP, VALUE_ANCHOR, .summary = "Floats the step to just after these.",
     .is_list = true},
    {"before", MAP_ANY_STEP, VALUE_ANCHOR, .summary = "Floats the step to just before these.",
     .is_list = true},
    {"after-each", MAP_ANY_STEP, VALUE_ANCHOR,
     .summary = "Runs the step just after each step of these names.", .is_list = true},
    {"verify", MAP_ANY_STEP, VALUE_CHOICE,
     .summary = "How the step is verified, in place of what the pipeline says.",
     .choice = CHOICE_VERIFY, .words = {VERIFY_WORDS}},
    {"pin", MAP_ANY_STEP, VALUE_BOOL, .summary = "Keeps the step as it is written."},

    {"max", MAP_REPEAT, VALUE_NUMBER, .summary = "The most rounds to run.", .min = 1, .max = 1000},
    {"while", MAP_REPEAT, VALUE_PASS_NAME,
     .summary = "Only a change by one of these earns another round.", .is_list = true},

    {"name", MAP_PLUGIN, VALUE_PLUGIN_NAME,
     .summary = "A bare name, or a path relative to this file.", .is_required = true},
    {"version", MAP_PLUGIN, VALUE_TEXT,
     .summary = "The version that it must have, or comparisons such as \">=2.1, <3\"."},

    {"check", MAP_CHECK, VALUE_CHECK_NAME, .summary = "The check to run.", .is_required = true},
    {"options", MAP_CHECK, VALUE_OPTIONS, .summary = "The options of the check."},

    {"kind", MAP_KIND, VALUE_KIND_NAME, .summary = "The transformation to apply.",
     .is_required = true},
    {"weight", MAP_KIND, VALUE_NUMBER,
     .summary = "How often it is chosen, compared with the others.", .max = 10000},
    {"options", MAP_KIND, VALUE_OPTIONS, .summary = "The options of the transformation."},

    {"subgroup-size", MAP_TARGET, VALUE_NUMBER, .summary = "How many invocations a subgroup has.",
     .min = 1, .max = 1024},
    {"registers", MAP_TARGET, VALUE_NUMBER, .summary = "How many registers an invocation may use.",
     .min = 1, .max = 1000000},
    {"lacks", MAP_TARGET, VALUE_INSTRUCTION,
     .summary = "Opcodes and GLSL.std.450 instructions that passes must not introduce.",
     .is_list = true},

    {"stage", MAP_WHEN, VALUE_STAGE, .summary = "The module has an entry point for one of these.",
     .is_list = true},
    {"capability", MAP_WHEN, VALUE_CAPABILITY,
     .summary = "The module declares or implies one of these.", .is_list = true},
    {"extension", MAP_WHEN, VALUE_EXTENSION, .summary = "The module declares one of these.",
     .is_list = true},
    {"define", MAP_WHEN, VALUE_DEFINE, .summary = "KEY or KEY=VALUE, as --define gives it."},
    {"target-env", MAP_WHEN, VALUE_ENVIRONMENT, .summary = "The pipeline's target is one of these.",
     .is_list = true},
    {"not", MAP_WHEN, VALUE_WHEN, .summary = "Holds unless this condition does.", .is_list = true},
};

const format_key* format_next_key(uint32_t maps, const format_key* previous) {
  for (const format_key* key = previous ? previous + 1 : keys; key != keys + COUNT_OF(keys);
       key++) {
    if (key->maps & maps) return key;
  }
  return NULL;
}

const format_key* format_key_named(format_map map, const char* name) {
  const format_key* key = format_next_key(map, NULL);
  while (key && strcmp(key->name, name)) key = format_next_key(map, key);
  return key;
}

const format_key* format_key_of_choice(choice which) {
  const format_key* key = keys;
  while (key->type != VALUE_CHOICE || key->choice != which) key++;
  return key;
}

void format_expect_keys(const reader* r, const node* n, uint32_t maps) {
  const char* names[COUNT_OF(keys) + 1] = {0};
  uint32_t count = 0;
  for (const format_key* key = NULL; (key = format_next_key(maps, key));) {
    // Rows of one name for different kinds of step are neighbours, and the name is listed once.
    if (!count || strcmp(names[count - 1], key->name)) names[count++] = key->name;
  }
  expect_keys(r, n, names);
}

uint32_t format_expect_number(const reader* r, const node* n, format_map map, const char* key,
                              uint32_t fallback) {
  const node* value = node_get(n, key);
  if (!value) return fallback;
  const format_key* known = format_key_named(map, key);
  return expect_number(r, value, arena_format(r->arena, "`%s`", key), known->min, known->max);
}
