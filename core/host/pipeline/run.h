// Running a pipeline on one module in memory.
#ifndef CORE_HOST_PIPELINE_RUN_H
#define CORE_HOST_PIPELINE_RUN_H

#include <spvpass/embed.h>

#include "core/host/ir/module.h"
#include "core/host/pipeline/pipeline.h"
#include "core/host/plugin/caller.h"
#include "core/host/plugin/cancellation.h"
#include "core/host/plugin/counters.h"

// A pass or check, as observers see it. It lives as long as the pipeline, except that a private
// instruction lives only while its plugin has control.
typedef struct pipeline_action {
  const char* name;
  const char* plugin;
  const char* role;  // "pass", "check", "metric" or "instruction"
} pipeline_action;

typedef enum step_outcome {
  STEP_SKIPPED,    // by `when`, an unknown extension or an observer
  STEP_IDLE,       // nothing has changed since the pass last found nothing
  STEP_UNCHANGED,  // it ran, to no net effect
  STEP_CHANGED,
  STEP_FAILED,  // the module is as it was
} step_outcome;

// What `verify: semantic` makes of one change by a pass.
typedef enum comparison_outcome {
  COMPARISON_DECIDED,  // the modules were found to be the same, or to differ
  COMPARISON_UNDECIDED,
  COMPARISON_WAIVED,  // the pass has SPVP_PASS_CHANGES_RESULTS
  COMPARISON_OUTCOME_COUNT,
} comparison_outcome;

// Watches one run. Any function may be NULL. They run under a heap_guard of the job's heap, and
// may read the module but not edit it.
typedef struct pipeline_observer {
  void* user;
  void (*begin)(void* user, ir_module* ir);  // the input has been read and validated
  bool (*before_step)(void* user, ir_module* ir, const pipeline_action* pass);  // false skips it
  void (*after_step)(void* user, ir_module* ir, const pipeline_action* pass, step_outcome outcome);
  // Comes before after_step for a pass that counted something. The set is on the job's heap.
  void (*counted)(void* user, const pipeline_action* pass, counter_set counters);
  // Control passes to a plugin, or with NULL back to the host.
  void (*enter_plugin)(void* user, const pipeline_action* action);
  // Comes before after_step for each piece of data that a pass handed back.
  void (*handed_back)(void* user, const pipeline_action* pass, handed_data data);
  // Comes once in a run, before its first step that has `verify: semantic`.
  void (*begin_verifying)(void* user);
  // These two enclose the time that `verify: semantic` spends on a change. They come before
  // after_step.
  void (*begin_comparison)(void* user);
  void (*end_comparison)(void* user, comparison_outcome outcome);
} pipeline_observer;

// A module from which any number of runs can start. It is immutable, so threads may share it.
typedef struct module_snapshot module_snapshot;

typedef struct pipeline_job {
  struct heap* heap;  // gets all of the run's memory, the result too; release it afterwards
  const void* bytes;  // binary, hex text or assembly; they must outlive the result
  size_t size;
  diag_sink* sink;
  bool checked;          // distrust plugins and the host, at a cost; the real writer always runs
  bool skips_finishers;  // runs only the listed passes, to test them
  bool trusts_input;     // the input has passed this pipeline's validation in an earlier run
  bool assumes_needs;    // the caller leaves out steps, and vouches for what the other passes need
  // If the pipeline only optimises, a module that is newer than the grammar is the result as it is.
  // The observers then hear nothing, and the result has no `ir`.
  bool keeps_newer_modules;
  const pipeline_observer* observers;
  uint32_t observer_count;
  const module_snapshot* snapshot;     // unless NULL, the input in place of `bytes`
  const spvp_spec_value* spec_values;  // set before the first step
  uint32_t spec_value_count;
  struct cancellation cancellation;
  const char *entry_point, *stage;  // these three are as in spvp_run_options
  void* pass_user;
} pipeline_job;

typedef struct pipeline_result {
  const uint32_t* words;  // in native order
  size_t word_count;
  const void* bytes;  // what a binary file gets: the words, or an unchanged binary input itself
  bool changed;       // by some pass
  const struct grammar* grammar;  // for reading the words; it is the pipeline's
  ir_module* ir;                  // the module that the words were written from, to be read only
  handed_data_vec extra_outputs;  // what the module cannot be used without
} pipeline_result;

// False after reporting why. Needs no heap_guard.
bool pipeline_run(const pipeline* p, const pipeline_job* job, pipeline_result* result);

// Reads the job's bytes, which need not outlive the call, for many runs of pipelines with the same
// settings. The result is on the job's heap; NULL after reporting why. Needs no heap_guard.
const module_snapshot* pipeline_parse(const pipeline* p, const pipeline_job* job);
// Also takes any steps that the pipeline's variants share, which the job's observers watch.
const module_snapshot* pipeline_parse_for_variants(const pipeline* p, const pipeline_job* job);
// Whether a job may start from such a snapshot. Its observers then hear only what the shared steps
// counted and handed back.
bool snapshot_serves(const module_snapshot* snapshot, const pipeline* p, const pipeline_job* job,
                     bool observes_every_step);
// The binary that a snapshot was first read from.
spvp_span snapshot_input(const module_snapshot* snapshot);

#endif
