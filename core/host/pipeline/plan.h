// What a loaded pipeline holds: its settings, and its steps in the order that they run.
#ifndef CORE_HOST_PIPELINE_PLAN_H
#define CORE_HOST_PIPELINE_PLAN_H

#include "core/host/fuzz/fuzzer.h"
#include "core/host/pipeline/condition.h"
#include "core/host/pipeline/run.h"
#include "core/host/pipeline/settings.h"
#include "core/host/plugin/loader.h"

enum {
  PLAN_MAX_STEPS = 10000,
  PLAN_MAX_NESTING = 32,    // of includes and repeats
  PLAN_MAX_ROUNDS = 1000,   // of one repeat
  PLAN_MAX_RUNS = 1000000,  // of one step, in nested repeats
  PLAN_DEFAULT_ROUNDS = 16,
  PLAN_MAX_PROPERTIES = 64,
};

// Bits stand for the names in pipeline.properties.
typedef uint64_t property_set;

// A pass or check with values for its options. Equal ones are shared, and with them what the host
// remembers of their last run.
typedef struct binding {
  pipeline_action action;
  const plugin_export* target;
  const spvp_value* values;
  const char** spellings;  // by option; NULL for a default
  uint32_t index;          // in pipeline.bindings
  property_set needs, provides, invalidates;
  const struct binding* finisher;  // what has to run at the end if this changes a module, or NULL
  // A step that the host runs itself has one of these.
  const fuzz_plan* plan;
  const fuzz_record* record;
} binding;

// An include or a repeat is the steps between its own and a STEP_END.
typedef enum step_kind { STEP_PASS, STEP_INCLUDE, STEP_REPEAT, STEP_END } step_kind;

typedef struct step {
  step_kind kind;
  const char* name;  // of the pass or the included pipeline
  diag_place place;
  const char* left_out;           // why it never runs, or NULL
  const char* reason;             // why it is not where it was listed, or NULL
  const condition* when;          // what a module must meet, or NULL
  const struct binding* binding;  // of a pass that is not left out
  uint32_t max_rounds;            // of a repeat
  const node* drivers;            // of a repeat: the list under `while`, or NULL
  struct step* partner;           // the other end of an include or a repeat
  uint32_t position;              // in pipeline.steps
  const node* source;             // the map that it was written as, or NULL
  bool is_pinned;                 // it says `pin: true`
  bool is_removed;                // it is left out by `without`

  // For loading.
  const struct step* listed_in;  // the include or repeat around it, as written
  const node* options;           // a pass's own, or an include's by pass
  const node* argument;          // the value of a pass's first option
  const node* kinds;             // of a fuzz step, and NULL for any other
  const node *after, *before;    // lists of anchors, until it is placed
  bool is_placed;                // it floated or is an anchor, so `order: auto` may not move it
  const struct step* serves;     // the step for which `order: auto` put it here
} step;

typedef VEC(step*) step_vec;

struct pipeline {
  struct heap heap;
  struct arena arena;
  plugin_set plugins;
  VEC(const node*) declared_plugins;  // as the files name them
  path_vec files_read;                // YAML and donors, perhaps more than once
  const char* name;
  const node* root;  // of its outermost file, or NULL
  pipeline_settings settings;
  step_vec steps;
  step_vec finishers;  // see finishing.c; one that no plugin has lacks a binding
  VEC(const binding*) checks;
  VEC(binding*) bindings;
  VEC(const char*) properties;
  load_tests tested;
  const fuzz_record* record;  // what OVERRIDE_RECORD gave, or NULL
  bool fuzzes;                // it has a fuzz step or a record
};

// Whether a change by this pass, somewhere inside the repeat, asks it for another round.
bool repeat_is_driven_by(const step* repeat, const char* pass);

// The KEY of an override PASS.KEY for that pass, or NULL.
const char* overridden_key(const pipeline_override* o, const char* pass);

// Calls `run` for each pass in the order of a run, whose repeats depend on the outcomes. False at
// the first STEP_FAILED. Needs a heap_guard.
bool pipeline_walk(const pipeline* p, heap* h, step_outcome (*run)(void* user, const step* s),
                   void* user);

// Appends the settings, plugins and steps, each with the reason for its place. Needs a heap_guard.
void pipeline_describe(const pipeline* p, text* out);

#endif
