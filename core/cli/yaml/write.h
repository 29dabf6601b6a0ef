// Writes the parts of a pipeline file as a person would.
#ifndef CORE_CLI_YAML_WRITE_H
#define CORE_CLI_YAML_WRITE_H

#include "core/cli/yaml/emitter.h"
#include "core/host/pipeline/plan.h"

// A key with a string for its value.
void emit_text_entry(emitter* e, const char* key, const char* value);
// A key with a list in brackets, or nothing if that is empty.
void emit_list_entry(emitter* e, const char* key, path_vec items);

// Writes parts of a loaded pipeline into a new file.
typedef struct pipeline_writer {
  emitter* e;
  const pipeline_plan* plan;
  const char* folder;  // which paths are made relative to; with NULL they are made absolute
} pipeline_writer;

// A path that was relative to the file that the node is from.
void emit_path(const pipeline_writer* w, const node* n);
// A value as it was read, except that the paths which options took lead to the same files.
void emit_node(const pipeline_writer* w, const node* n);

// Whether any option has a spelling.
bool has_spellings(const plugin_export* target, const char* const* spellings);
// A key with a map of the options that have a spelling, or nothing if none has. Lists, maps and
// paths are taken from `given`, which may be NULL if none of those has a spelling.
void emit_options_entry(const pipeline_writer* w, const char* key, const plugin_export* target,
                        const char* const* spellings, const node* const* given);
// A step that runs a pass with its options.
void emit_pass(const pipeline_writer* w, const binding* pass);

// These add entries to the root of the file.
void emit_version(emitter* e);
void emit_checks(const pipeline_writer* w);
// The settings that were stated at most `depth` files deep, less the keys in `omitted`.
void emit_settings(const pipeline_writer* w, uint32_t depth, path_vec omitted);

#endif
