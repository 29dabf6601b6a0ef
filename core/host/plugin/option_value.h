// The values of the options that passes and checks declare.
#ifndef CORE_HOST_PLUGIN_OPTION_VALUE_H
#define CORE_HOST_PLUGIN_OPTION_VALUE_H

#include <spvpass/plugin.h>

#include "core/host/support/arena.h"

static inline bool option_is_list(const spvp_option* option) {
  return option->type & SPVP_OPTION_LIST_;
}

static inline bool option_is_map(const spvp_option* option) {
  return option->type & SPVP_OPTION_MAP_;
}

// The type of each item of a list or a map, or else the option's own.
static inline spvp_option_type option_item_type(const spvp_option* option) {
  return (spvp_option_type)(option->type & ~(SPVP_OPTION_LIST_ | SPVP_OPTION_MAP_));
}

static inline bool option_names_files(const spvp_option* option) {
  return option_item_type(option) >= SPVP_OPTION_PATH;
}

// Reads a single value, or one item of a list or a map. False if `spelling` does not fit the
// option. The value's string points into it, and no file is read.
bool option_parse(const spvp_option* option, const char* spelling, spvp_value* value);

// The functions that take an arena need a heap_guard.

// The words of an enum, ending with NULL.
const char* const* option_words(arena* a, const spvp_option* option);
// The spelling of the default, which is "" for no items or no file. NULL if it has none.
const char* option_default(arena* a, const spvp_option* option);
// What fits, such as "an integer from 1 to 8", for the whole option and for one item.
const char* option_describe(arena* a, const spvp_option* option);
const char* option_describe_item(arena* a, const spvp_option* option);

// These cover the contents of files, and not where a value was written. The digest also leaves out
// a file's path, which depends on the folder from which a pipeline was loaded.
bool option_values_equal(const spvp_value* a, const spvp_value* b, uint32_t count);
uint64_t option_values_digest(uint64_t digest, const spvp_value* values, uint32_t count);

#endif
