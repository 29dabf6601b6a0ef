// The keys of a pipeline file, in one table. The loader accepts these keys and no others, and the
// JSON Schema for editors is written from them, so a key cannot be in one and not in the other.
#ifndef CORE_HOST_PIPELINE_FORMAT_H
#define CORE_HOST_PIPELINE_FORMAT_H

#include "core/host/pipeline/settings.h"

// The kinds of map that a file holds. They are bits, because a key may be allowed in several.
typedef enum format_map {
  MAP_FILE = 1 << 0,
  MAP_PASS_STEP = 1 << 1,
  MAP_INCLUDE_STEP = 1 << 2,
  MAP_REPEAT_STEP = 1 << 3,
  MAP_FUZZ_STEP = 1 << 4,
  MAP_REPEAT = 1 << 5,  // the limits under a step's key `repeat`
  MAP_CHECK = 1 << 6,
  MAP_KIND = 1 << 7,    // an item of a fuzz step's `kinds`
  MAP_WHEN = 1 << 8,    // this one also takes keys that are not in the table, as tests of defines
  MAP_TARGET = 1 << 9,  // and this one takes a vendor's own keys
  MAP_PLUGIN = 1 << 10,
  MAP_ANY_STEP = MAP_PASS_STEP | MAP_INCLUDE_STEP | MAP_REPEAT_STEP | MAP_FUZZ_STEP,
} format_map;

// What a key's value is, or each item of it if it is a list.
typedef enum value_type {
  VALUE_TEXT,
  VALUE_BOOL,
  VALUE_NUMBER,
  VALUE_VERSION,
  VALUE_CHOICE,
  // Names.
  VALUE_PLUGIN_NAME,
  VALUE_PIPELINE_NAME,
  VALUE_PASS_NAME,
  VALUE_CHECK_NAME,
  VALUE_KIND_NAME,
  VALUE_ANCHOR,  // the name of a pass or of a pipeline
  VALUE_ENVIRONMENT,
  VALUE_PRESERVED,
  VALUE_STAGE,
  VALUE_CAPABILITY,
  VALUE_EXTENSION,
  VALUE_DEFINE,
  VALUE_INSTRUCTION,  // an opcode, or a name from GLSL.std.450
  // Maps. The first four may also be a bare name.
  VALUE_PLUGIN,
  VALUE_STEP,
  VALUE_CHECK,
  VALUE_KIND,
  VALUE_REPEAT,
  VALUE_WHEN,
  VALUE_TARGET,
  VALUE_OPTIONS,  // of the pass, check or kind that the same map names
  VALUE_OPTIONS_BY_PASS,
  VALUE_FUZZ_OPTIONS,
  VALUE_VALIDATOR_FLAGS,
  VALUE_TYPE_COUNT,
} value_type;

typedef struct format_key {
  const char* name;
  uint32_t maps;  // the format_map bits of those that may have it
  value_type type;
  const char* summary;
  bool is_list;  // a single value counts as a list of one
  bool is_required;
  uint32_t min, max;     // of a VALUE_NUMBER
  enum choice choice;    // the setting that a VALUE_CHOICE decides
  const char* words[5];  // what a VALUE_CHOICE may be, ending with NULL; the first is the default
} format_key;

// Steps through the keys that any of `maps` may have: give NULL for the first. NULL after the last.
const format_key* format_next_key(uint32_t maps, const format_key* previous);
// NULL if that kind of map has no such key.
const format_key* format_key_named(format_map map, const char* name);
const format_key* format_key_of_choice(choice which);

// The short names that a VALUE_STAGE takes, each once; NULL past the end.
const char* format_stage_name(uint32_t index);
// The keys of VALUE_FUZZ_OPTIONS. `count` gets their number.
const spvp_option* format_fuzz_options(uint32_t* count);

// These stop at a mistake, as document.h says.

// Refuses a key of `n` that none of `maps` may have.
void format_expect_keys(const reader* r, const node* n, uint32_t maps);
// The number under a key of `n`, which is a map of that kind, or `fallback` if the key is absent.
uint32_t format_expect_number(const reader* r, const node* n, format_map map, const char* key,
                              uint32_t fallback);

#endif
