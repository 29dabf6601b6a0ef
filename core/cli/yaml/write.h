// Writes the parts of a pipeline file as a person would.
#ifndef CORE_CLI_YAML_WRITE_H
#define CORE_CLI_YAML_WRITE_H

#include "core/cli/yaml/emitter.h"
#include "core/host/pipeline/plan.h"

// A key with a string for its value.
void emit_text_entry(emitter* e, const char* key, const char* value);
// A key with a list in brackets, or nothing if that is empty.
void emit_list_entry(emitter* e, const char* key, path_vec items);

// Whether any option has a spelling.
bool has_spellings(const plugin_export* target, const char* const* spellings);
// A key with a map of the options that have a spelling, or nothing if none has.
void emit_options_entry(emitter* e, const char* key, const plugin_export* target,
                        const char* const* spellings);
// A step that runs a pass with its options.
void emit_pass(emitter* e, const binding* pass);

// These add entries to the root of the file.
void emit_version(emitter* e);
void emit_checks(emitter* e, const pipeline_plan* p);
// The settings that were stated at most `depth` files deep, less the keys in `omitted`.
void emit_settings(emitter* e, const pipeline_settings* s, uint32_t depth, path_vec omitted);

#endif
