// The state of one run, which runner.c sets up and steps.c advances.
#ifndef CORE_HOST_PIPELINE_RUN_STATE_H
#define CORE_HOST_PIPELINE_RUN_STATE_H

#include "core/host/codec/input.h"
#include "core/host/pipeline/fuzzing.h"
#include "core/host/pipeline/loaded.h"
#include "core/host/pipeline/preserve.h"
#include "core/host/pipeline/runner.h"
#include "core/host/plugin/invoke.h"

#define FOREACH_OBSERVER(job, o, hook)                                       \
  for (const pipeline_observer *o = (job)->observers,                        \
                               *o##_end = o ? o + (job)->observer_count : o; \
       o != o##_end; o++)                                                    \
    if (o->hook)

// Whether the module meets the rules that hold between passes.
typedef enum validity { VALIDITY_UNKNOWN, VALIDITY_VALID, VALIDITY_INVALID } validity;

struct runner {
  const pipeline* p;
  const pipeline_job* job;
  input in;
  ir_module* ir;
  // Unless it is NULL, the error that the input met, and that a newer grammar may not see as one.
  // There is then no `ir`, and no step may run.
  const char* newer_grammar;
  preserved* record;  // NULL if nothing is preserved

  // By binding: what invoke_pass remembers of a pass, or whether a check has held.
  uint64_t* memory;
  bool* is_due;  // by binding: a pass that this one finishes has changed the module
  property_set properties;
  counter_set* counters;    // for the pass that is running, or NULL if no observer wants them
  handed_data_vec* handed;  // likewise, unless the pass has extra outputs
  handed_data_vec extra_outputs;
  entry_choice entry;
  // By index into the target's `lacked`: whether the module has one, and room to look again.
  bool *has_lacked, *has_lacked_now;
  uint32_t change_count;
  const binding* last_changer;
  bool has_several_changers;
  bool has_spec_values;  // that differ from the input's defaults

  // See variants.h.
  uint32_t first_step;  // those before it were taken when the shader was parsed
  const struct variant_source* missing_code;  // unless it is NULL, `ir` has only the declarations
  bool awaits_spec_values;
  bool has_started_variant;

  // See stages.h. These are set only while a pass that asks for them is running.
  spvp_module *previous_stage, *next_stage;

  fuzz_run* fuzzing;  // the caller's, or else `own_fuzzing`
  fuzz_run own_fuzzing;
  struct fuzzer* fuzzer;  // NULL until a step needs it

  // Steps may be verified differently, so what one needs is brought up to date just before it.
  verify_mode verify;  // of the step that is running
  enum validity validity;
  bool has_noted_checks;  // `memory` says which of them hold since the last change
  word_vec remembered;    // the module as of the last change, or empty
  struct equiv_history* comparisons;
  bool has_warned_of_meaning;

  bool has_unknown_extension;
  bool has_warned_of_extensions;
  bool is_fit_for_passes;  // the input has met the rules that passes depend on
  const char*
      mistyping;  // what is wrong with the types of an input that was not validated, or NULL
  uint32_t mistyping_checked_at;  // the `change_count` of the module that it describes
  bool has_warned_of_mistyping;
};

// These need a heap_guard, and are false after reporting why.
bool set_spec_values(runner* r);
bool choose_entry_point(runner* r);
bool run_checks(runner* r);

// Does what runner_open does, for a run whose fuzz steps report to `fuzzing` unless that is NULL.
runner* runner_open_for_fuzzing(const pipeline* p, const pipeline_job* job, fuzz_run* fuzzing);
// Reads and validates the input, and makes a snapshot of it without copying the module. NULL after
// reporting why.
const module_snapshot* snapshot_of_input(const pipeline* p, const pipeline_job* job);
// Also takes the pipeline's shared steps. NULL, with nothing reported, if they cannot be shared.
const module_snapshot* snapshot_after_shared_steps(const pipeline* p, const pipeline_job* given);
// Tells the observers that the run begins, and notes how things stand before the first step.
void begin_steps(runner* r);

// False after reporting that the job was cancelled, or once an assertion has failed. Jumps to the
// heap_guard if the job has lacked memory at any point.
bool may_go_on(const runner* r);

// Whether the step's `when` holds, and the module is one that its pass may be trusted with.
bool step_applies(runner* r, const step* s);

// Runs a pass, and leaves its transaction open if it changed the module.
pass_outcome invoke_binding(runner* r, const binding* b, diag_sink* sink);

// Runs the binding of a fuzz step or a record. What it applies is committed, even if it then fails.
step_outcome run_fuzzing(runner* r, const binding* b);

// Tells the observers that control passes to a plugin, or with NULL back to the host.
static inline void enter_plugin(const pipeline_job* job, const pipeline_action* action) {
  FOREACH_OBSERVER(job, o, enter_plugin) o->enter_plugin(o->user, action);
}

// Notes which of the instructions that the target lacks are in the module.
void remember_lacked(runner* r);
// Tests an open, valid transaction against `preserve` and the checks, and aborts it if it fails.
bool keeps_promises(runner* r, const char* culprit, diag_sink* sink);

// These do nothing unless the step has `verify: semantic`. The second compares the module with what
// the first saw, and is false after reporting why the pass fails.
void remember_meaning(runner* r, const binding* b);
bool keeps_meaning(runner* r, const binding* b, diag_sink* sink);

#endif
