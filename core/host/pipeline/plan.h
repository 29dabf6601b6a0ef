// A read-only view of a loaded pipeline: its settings, and its steps in the order that they run.
// Everything here lives as long as the pipeline.
#ifndef CORE_HOST_PIPELINE_PLAN_H
#define CORE_HOST_PIPELINE_PLAN_H

#include "core/host/fuzz/fuzzer.h"
#include "core/host/pipeline/run.h"
#include "core/host/pipeline/settings.h"
#include "core/host/plugin/loader.h"

// Each bit stands for one of the properties that the pipeline's passes name.
typedef uint64_t property_set;

// A pass or check with values for its options. Steps with equal ones share a binding, and with it
// what the host remembers of their last run.
typedef struct binding {
  pipeline_action action;
  const plugin_export* target;
  const spvp_value* values;
  const char* const* spellings;  // by option; NULL for a default
  const node* const* given;      // likewise, as YAML. One from a command line has no place
  const void* prepared;          // by the pass, or NULL
  diag_place place;              // of the first step that has it
  uint32_t index;                // in pipeline_plan.bindings
  property_set needs, provides, invalidates;
  const struct binding* finisher;  // what has to run at the end if this changes a module, or NULL
  // A step that the host runs itself has one of these.
  const fuzz_plan* plan;
  const fuzz_record* record;
} binding;

// One test of a step's `when` that depends on the module. A step's tests form a chain.
typedef struct condition condition;

// Says what the test asks, as in "stage is vertex or fragment".
const char* condition_text(const condition* c);
// The next test of the chain, which has to hold as well, or NULL.
const condition* condition_next(const condition* c);
// Whether chain `b` is sure to hold when chain `a` does. An empty chain, NULL, always holds.
bool condition_implies(const condition* a, const condition* b);

// An include or a repeat holds the steps between its own and a STEP_END.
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
  const struct step* partner;     // the other end of an include or a repeat
  const struct step* listed_in;   // the include or repeat around it, as written, or NULL
  const struct step* serves;      // the step for whose sake the host put it here, or NULL
  uint32_t position;              // in pipeline_plan.steps
  const node* source;             // the map that it was written as, or NULL
  bool has_own_verify;            // it or a group around it has that key
  verify_mode own_verify;         // the innermost such value
  bool is_pinned;                 // it says `pin: true`
  bool is_further_copy;           // `after-each` made it, and an earlier one from the same source
  bool is_removed;                // it is left out by `without`
  struct step_draft* draft;       // private to the loader
} step;

#define PLAN_LIST(type)       \
  struct {                    \
    const type* const* items; \
    uint32_t count;           \
  }

typedef PLAN_LIST(step) step_list;
typedef PLAN_LIST(binding) binding_list;
typedef PLAN_LIST(node) node_list;
typedef PLAN_LIST(char) path_list;

// An entry of `plugins`, or a plugin that the command line adds.
typedef struct declared_plugin {
  const node* name;
  const node* version;  // the range that it asks for, or NULL
  const struct plugin* plugin;
} declared_plugin;

typedef struct pipeline_plan {
  const char* name;
  const node* root;  // of its outermost file, or NULL
  const pipeline_settings* settings;
  step_list steps;
  step_list
      finishers;  // passes that may run after the steps; one that was not found has no binding
  binding_list checks;
  binding_list bindings;  // of all its passes, checks and transformations
  const plugin_set* plugins;
  struct {
    const declared_plugin* items;
    uint32_t count;
  } declared_plugins;
  path_list files_read;       // YAML files, donors and options' files, perhaps more than once
  node_list path_nodes;       // the values of options that are paths, each relative to its own file
  const fuzz_record* record;  // what OVERRIDE_RECORD gave, or NULL
  bool fuzzes;                // it has a fuzz step or a record
} pipeline_plan;

const pipeline_plan* plan_of(const pipeline* p);

static inline verify_mode step_verify_mode(const step* s, const pipeline_settings* settings) {
  return s->has_own_verify ? s->own_verify : (verify_mode)settings->choices[CHOICE_VERIFY];
}

// Whether a change by this pass, somewhere inside the repeat, asks it for another round.
bool repeat_is_driven_by(const step* repeat, const char* pass);

// Calls `run` for each pass in the order of a run, whose repeats depend on the outcomes. False at
// the first STEP_FAILED. Needs a heap_guard.
bool pipeline_walk(const pipeline* p, heap* h, step_outcome (*run)(void* user, const step* s),
                   void* user);

#endif
