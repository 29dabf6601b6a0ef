// Writes the parts of a pipeline file as a person would. All of this needs a heap_guard.
#ifndef CORE_LAB_YAML_WRITE_H
#define CORE_LAB_YAML_WRITE_H

#include "core/pipeline/plan.h"

// In quotes only if it needs them.
void yaml_add_scalar(text* out, const char* value);

// Begins item `index` of a top-level list in brackets, which the caller ends with "]\n".
void yaml_begin_item(text* out, const char* key, uint32_t index);
// A whole list of that kind, or nothing if it is empty.
void yaml_add_list(text* out, const char* key, path_vec items);

// Adds `before` and a map, if any option has a spelling.
void yaml_add_options(text* out, const char* before, const plugin_export* e,
                      const char* const* spellings);
// A step that runs a pass with its options.
void yaml_add_pass(text* out, const binding* pass);
void yaml_add_checks(text* out, const pipeline* p);

// Those that were stated at most `depth` files deep, less the keys in `omitted`.
void yaml_add_settings(text* out, const pipeline_settings* s, uint32_t depth, path_vec omitted);

#endif
