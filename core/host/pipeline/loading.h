// The stages of loading a pipeline, in order. Each stops at its first error, as document.h says.
#ifndef CORE_HOST_PIPELINE_LOADING_H
#define CORE_HOST_PIPELINE_LOADING_H

#include "core/host/pipeline/format.h"
#include "core/host/pipeline/loaded.h"

enum { MAX_ANCHORS = 512 };

// What only the loader needs to know of a step.
typedef struct step_draft {
  const plugin_export* target;  // what its file's plugins make of its name, or NULL
  const node* options;          // a pass's own, or an include's by pass
  const char* argument;         // the value of a pass's first option
  const node* kinds;            // of a fuzz step, and NULL for any other
  const node *after, *before;   // lists of anchors, until it is placed
  const node* after_each;       // likewise, until it is copied
  const step* leader;           // the step that `after-each` put this one after, or NULL
  bool is_placed;               // it floated or is an anchor, so `order: auto` may not move it
} step_draft;

typedef VEC(named_document) document_vec;

// What to load: one of a name, text, entries or a pipeline to derive from.
typedef struct pipeline_source {
  const char* name;
  const char *yaml, *path;
  size_t size;  // of the text
  const pipeline_entry* entries;
  uint32_t entry_count;
  const pipeline* base;
} pipeline_source;

// pipeline.c: runs all the stages. Unless `replay` is NULL, it stands in for the files.
pipeline* load_source(pipeline_source source, const pipeline_config* config, const archive* replay,
                      diag_sink* sink);

// request_transfer.c
void transfer_source(archive* ar, pipeline_source* source);

typedef struct loading {
  reader r;
  pipeline* p;
  const pipeline_config* config;
  archive* log;  // through which every file is read, as file_log.h describes; or NULL
  VEC(struct open_file) files;  // the chain of includes
  uint32_t nesting;
  uint32_t include_count;
  step_vec checks;  // as passes that are in no order
  VEC(struct option_override) option_overrides;
  const pipeline* base;  // the pipeline that this one is derived from, or NULL
  // What an earlier reading of the same files found.
  const environment* final_target;  // or NULL
  document_vec documents;
} loading;

// settings.c: these check a value, and keep it unless that key was stated further out, or earlier
// in another file as deep. `key` must outlive the settings. The first is false if it is no setting.
bool settings_state(const reader* r, pipeline_settings* s, const char* key, const node* value,
                    uint32_t depth);
void settings_state_flag(const reader* r, pipeline_settings* s, const node* flag, const node* value,
                         uint32_t depth);
// Fills in the settings from the values that won.
void settings_resolve(const reader* r, pipeline_settings* s);

// read_target.c: fills in the pipeline's target, once the plugins that add opcodes are known.
void target_resolve(loading* l);

// names.c
// Loads the plugin that a file or the command line names. `version` may be NULL.
void declare_plugin(loading* l, const node* name, const node* version);
// The export that a name means by its own plugin's name or by its file's plugins, or NULL.
const plugin_export* find_declared(loading* l, export_kind kind, const node* name);
// The plugins of such an include are not loaded.
bool is_in_left_out_include(const step* s);
// Gives a new step the target and the name that `name` means, if find_declared knows it.
void resolve_step_name(loading* l, step* s, export_kind kind, const node* name);
// A copy of `name` that spells the step which it refers to, among those from position `first` on.
// A bare name prefers its file's plugin, and then the shipped pass. `except` may be NULL.
const node* resolve_reference(loading* l, const node* name, uint32_t first, const step* except);
// The same for each item of a list, or each key of a map.
const node* resolve_references(loading* l, const node* names, uint32_t first);

// parse.c: these add steps, settings and declared plugins.
void parse_named(loading* l, const char* name);
void parse_text(loading* l, const char* yaml, size_t size, const char* path);
void parse_base(loading* l);
void parse_entries(loading* l, const pipeline_entry* entries, uint32_t count);
// The text of a file that is linked into the program, or NULL. `nearest`, unless it is NULL, is
// offered every other name.
const char* find_linked(const spvp_bundle* bundle, const char* name, suggestion* nearest);
// The file of the shipped pipeline of that name, or NULL.
const char* find_shipped(loading* l, const char* name);

// Adds an include of a shipped pipeline after the last step.
void parse_last_include(loading* l, const char* name);

// after_each.c: puts a copy of each step that has `after-each` after each of its anchors, among the
// steps from `first` on.
void copy_after_anchors(loading* l, uint32_t first);

// anchors.c: the steps from `first` on that an anchor of `own` means, which may no longer be moved.
// There is at least one. `side` is "after" or "before", for messages.
step_vec find_anchors(loading* l, uint32_t first, const step* own, const char* side,
                      const node* name);

// floating.c: moves the steps that have anchors, among those from `first` on.
void place_floating_steps(loading* l, uint32_t first);

// values.c
// `path` as seen from the folder of `file`, which may be NULL.
const char* path_beside(arena* a, const char* file, const char* path);
// What a command line gave for an option. A list or a map is written in YAML's brackets.
const node* value_of_argument(loading* l, const spvp_option* option, const char* argument);
// `what` names the option in messages. Files are read by the next function, once the value is
// final.
void value_read(loading* l, const spvp_option* option, const node* n, const char* what,
                spvp_value* value);
void value_load_files(loading* l, const spvp_option* option, spvp_value* value);
// A value that no plugin has declared, as spvp_target_value describes it.
spvp_value* value_read_untyped(arena* a, const node* n, const char* key);

// bind.c: finds the pass or check of a step, and the values of its options.
void bind_step(loading* l, step* s, export_kind kind);
// A new binding of the step to a target, with the step's options.
binding* bind_anew(loading* l, const step* s, const plugin_export* target);
// Finds the pass that each OVERRIDE_OPTION is for. It comes before any step is bound.
void resolve_option_overrides(loading* l);
// Refuses an OVERRIDE_OPTION that no step took.
void check_option_overrides(loading* l);
// Steps through the names in a list that spaces separate; 0 at its end.
size_t next_property(const char** at);

// bind_fuzzing.c
void bind_fuzz_step(loading* l, step* s);
// Puts a step that replays the OVERRIDE_RECORD, if there is one, before all others.
void bind_record(loading* l);

// order.c: checks what each pass needs, and under `order: auto` provides it.
void check_properties(loading* l);
bool meets_needs(const pipeline* p);

// reorder.c: under `order: auto`, moves steps to meet the preferences of their passes.
void follow_preferences(loading* l);

// prepare.c: calls the `prepare` of each binding's pass.
void prepare_passes(loading* l);

// step_list.c
// A copy of `s` with a blank draft. It is not yet among the pipeline's steps.
step* create_step(loading* l, step s);
void insert_step(pipeline* p, step* s, uint32_t position);
void remove_step(pipeline* p, const step* s);
// The last position of a step with all that it holds, and of the steps that `after-each` ties to
// it.
uint32_t last_position(const step* s);
uint32_t last_position_with_followers(const pipeline* p, const step* s);
// Sets each step's position.
void number_steps(pipeline* p);
// "'ccp' (a.yaml:3)"
const char* step_label(arena* a, const step* s);

#endif
