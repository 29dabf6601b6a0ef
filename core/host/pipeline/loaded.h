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
  archive log;  // for pipeline_pack: the source, the configuration and each file that was read
  pipeline_plan plan;  // filled in when loading has ended
};

#endif
