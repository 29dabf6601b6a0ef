// What a pipeline holds. The loader fills it in and the runner reads it; the rest of the program
// sees it through plan.h.
#ifndef CORE_HOST_PIPELINE_LOADED_H
#define CORE_HOST_PIPELINE_LOADED_H

#include "core/host/pipeline/condition.h"
#include "core/host/pipeline/plan.h"
#include "core/host/plugin/target.h"

enum {
  PLAN_MAX_STEPS = 10000,
  PLAN_MAX_NESTING = 32,    // of includes and repeats
  PLAN_MAX_RUNS = 1000000,  // of one step, in nested repeats
  PLAN_DEFAULT_ROUNDS = 16,
  PLAN_MAX_PROPERTIES = 64,
};

typedef VEC(step*) step_vec;

typedef struct named_document {
  const char* path;
  const node* root;
} named_document;

// The files that options name.
typedef struct option_file_set {
  VEC(struct option_file) list;
  hash_map numbers;  // by path, to an index into `list` plus one
} option_file_set;

// How a pipeline makes variants. variants.h explains the parts.
typedef struct variant_plan {
  bool makes_variants;
  bool fixes_constants_alone;  // only fixing steps stand between the shared ones and extraction
  uint32_t shared_count;       // of the steps
} variant_plan;

// A member means the same as the one of its name in pipeline_plan.
struct pipeline {
  struct heap heap;
  struct arena arena;
  plugin_set plugins;
  VEC(declared_plugin) declared_plugins;
  path_vec files_read;
  VEC(const node*) path_nodes;
  const char* name;
  const node* root;
  pipeline_settings settings;
  target_description target;
  step_vec steps, finishers;
  VEC(const binding*) checks;
  VEC(binding*) bindings;
  VEC(const char*) properties;  // their names, by bit of a property_set
  load_tests tested;
  const fuzz_record* record;
  bool fuzzes;
  bool is_for_stages;     // it was loaded with OVERRIDE_STAGES
  uint64_t donor_digest;  // of the files that its fuzz steps take donors from
  archive log;  // for pipeline_pack: the source, the configuration and each file that was read
  variant_plan variants;
  pipeline_plan plan;  // filled in when loading has ended

  // What pipeline_derive takes in place of the files and of the configuration.
  VEC(named_document) documents;  // the outermost file, and then that of each include
  const char* own_file;           // the outermost, or NULL if there is none or it is a shipped one
  VEC(pipeline_entry) entries;    // what stands in place of an outermost file
  bool allow_unused_options;
  option_file_set option_files;
  pipeline_override* overrides;
  uint32_t override_count;
};

// Like pipeline_walk. Unless it is NULL, `round_ended` is called after each round of a repeat that
// asks for another, even if the repeat has reached its `max`. Rounds count from 1.
typedef struct walk_hooks {
  void* user;
  step_outcome (*run)(void* user, const step* s);
  void (*round_ended)(void* user, const step* repeat, uint32_t round);
} walk_hooks;
// It takes the steps from `first` to before `end`, and neither may be inside a repeat.
bool walk_with_hooks(const pipeline* p, heap* h, uint32_t first, uint32_t end, walk_hooks hooks);

#endif
