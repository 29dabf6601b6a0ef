// Loading a pipeline. It is immutable afterwards, so any number of threads may run it at once.
#ifndef CORE_HOST_PIPELINE_PIPELINE_H
#define CORE_HOST_PIPELINE_PIPELINE_H

#include "core/host/support/diag.h"
#include "core/host/support/heap.h"

typedef struct pipeline pipeline;

typedef enum pipeline_override_kind {
  OVERRIDE_SETTING,   // a top-level key, such as "verify". For a list, one more item
  OVERRIDE_VALIDATE,  // a key under `validate`
  OVERRIDE_OPTION,    // PASS.KEY, for every step of that pass
  OVERRIDE_DEFINE,    // what `when` tests
  OVERRIDE_RECORD,    // a fuzz record to replay before the steps: its path, and its text
  OVERRIDE_STAGES,    // the pipeline is for several stages together; both strings are empty
} pipeline_override_kind;

// Something said from outside, which wins over the files.
typedef struct pipeline_override {
  pipeline_override_kind kind;
  const char* name;
  const char* value;  // as YAML would spell it
} pipeline_override;

// A zeroed one is valid. Nothing in it need outlive the load.
typedef struct pipeline_config {
  const char* installation;  // the folder that holds lib/spvpass and share/spvpass, or NULL
  const char* plugin_path;   // folders searched before it, as the system lists them, or NULL
  const pipeline_override* overrides;
  uint32_t override_count;
  // An option for a pass that is not in the pipeline is ignored, not an error.
  bool allow_unused_options;
  // The caller gives several pipelines the same defines, and calls pipelines_check_defines.
  bool shares_defines;
  const char* const* plugins;  // more to declare: bare names, or paths from the working directory
  uint32_t plugin_count;
  bool installed_only;               // refuses plugins by path, and does not search `plugin_path`
  bool is_packable;                  // keeps a copy of what it reads, for pipeline_pack
  bool keeps_plugins_loaded;         // for a program that ends with the pipeline, which is quicker
  const struct spvp_bundle* linked;  // or NULL. Its plugins must outlive the pipeline
  const char** now_loading;  // unless NULL, holds a plugin's path while it loads or prepares
  bool* lacked_memory;       // unless NULL, is set when that is why the load failed
  spvp_allocator allocator;  // for the pipeline's memory
  size_t memory_limit;       // in bytes; 0 for none
} pipeline_config;

// One step of a pipeline that has no file.
typedef struct pipeline_entry {
  const char* name;      // of a pass
  bool is_include;       // `name` is a pipeline's instead
  const char* argument;  // the value of the pass's first option, or NULL
} pipeline_entry;

// These return NULL after reporting one error. They need no heap_guard. `config` may be NULL.

// `name` is a shipped pipeline's, or else a path.
pipeline* pipeline_load(const char* name, const pipeline_config* config, diag_sink* sink);
// `path` is where the text is said to come from: messages name it, and paths are relative to it.
pipeline* pipeline_load_text(const char* yaml, size_t size, const char* path,
                             const pipeline_config* config, diag_sink* sink);
pipeline* pipeline_load_entries(const pipeline_entry* entries, uint32_t count,
                                const pipeline_config* config, diag_sink* sink);

// The pipeline that `base` would be with more overrides, from the files and plugins as `base` read
// them. Only a plugin or an option's file that `base` had no use for is opened, and the donors of a
// fuzz step. Of `config`, the overrides and what concerns memory count. `base` must outlive the
// result. It is only read, so threads may derive from it at once.
pipeline* pipeline_derive(const pipeline* base, const pipeline_config* config, diag_sink* sink);

// The bytes that it holds.
size_t pipeline_memory(const pipeline* p);

// The first stage of loading: opens the set, which must be closed either way, with the plugins that
// `config` declares. False after reporting one error. Needs a heap_guard.
struct plugin_set;
struct arena;
bool pipeline_open_plugins(struct plugin_set* set, struct arena* a, const pipeline_config* config,
                           diag_sink* sink);

// Compares the defines in `config` with what `count` pipelines test. Warns of each that has no
// effect, and is false after reporting one that is a misspelling of a tested key.
bool pipelines_check_defines(const pipeline_config* config, const pipeline* const* pipelines,
                             uint32_t count, diag_sink* sink);

// What its plugins add, or NULL. It lives as long as the pipeline.
const struct grammar* pipeline_grammar(const pipeline* p);

// Also unloads its plugins. Takes NULL.
void pipeline_free(pipeline* p);

#endif
