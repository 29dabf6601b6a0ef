// What the files of `ab` share.
#ifndef CORE_CLI_AB_INTERNAL_H
#define CORE_CLI_AB_INTERNAL_H

#include "core/cli/ab/ab.h"
#include "core/cli/batch/batch.h"
#include "core/host/pipeline/plan.h"

enum { AB_MESSAGE_SIZE = 2048 };

// On a noisy metric, a module counts as helped or hurt only if it changes by more than this share.
#define AB_MODULE_NOISE_MARGIN 0.05

// A task has a part for each variant's run, and then some for the driver on each variant's output.
_Static_assert(AB_MAX_VARIANTS*(1 + DRIVER_PARTS) <= BATCH_MAX_PARTS, "Too many variants.");

// One module under one variant.
typedef struct trial {
  sample* samples;     // by metric
  pass_tally* passes;  // by binding
  text counts;         // for each counter of each step: its binding's index, its value and its name
  text changes;        // for each interface_change: its kind, how it differs and its subject
  bool has_same_output;
  uint32_t chosen;  // under VARIANT_BEST, the variant whose output this is
  batch_status status;
  char error[AB_MESSAGE_SIZE];  // empty unless it failed
  // The driver's failures cost only its own metrics. The status is BATCH_PENDING if it was not
  // asked.
  batch_status driver_status;
  char driver_error[SPVP_PROBLEM_SIZE];

  // These stay in the worker.
  char warnings[AB_MESSAGE_SIZE];
  measurement output;             // on the task's heap
  handed_data_vec extra_outputs;  // likewise, if an output is to be chosen
} trial;

static inline bool ab_chooses(const experiment* x) {
  return vec_last(&x->variants).kind == VARIANT_BEST;
}

// The number of variants that make outputs of their own, which come first.
static inline uint32_t ab_makers(const experiment* x) { return x->variants.count - ab_chooses(x); }

// None, unless the variant is a pipeline.
binding_list ab_bindings(const ab_variant* variant);
// The input and finished modules have no time.
bool ab_has_metric(const ab_variant* variant, const metric* m);
// Whether any variant is a command, which needs a scratch folder.
bool ab_runs_commands(const experiment* x);

// Gives a worker what it needs to measure modules, which is nothing of the results.
void ab_transfer_experiment(archive* ar, experiment** pointer);

// One blank trial for each variant.
trial* trials_create(const experiment* x, arena* a);
void trials_pack(const experiment* x, const trial* trials, text* out);
void trials_unpack(const experiment* x, trial* trials, const char* bytes);
// Appends to the text of a trial's counts, and adds such a text to sets by binding.
void counts_append(text* counts, uint32_t binding_index, const counter_set* counters);
void counts_sum(const text* counts, counter_set* sums, heap* h);
bool trials_succeeded(const experiment* x, const trial* trials);
bool trials_have_same_output(const trial* a, const trial* b);
// Whether it is worth measuring the trials that have not failed.
static inline bool trials_go_on(const experiment* x, const trial* trials) {
  return ab_chooses(x) || trials_succeeded(x, trials);
}
// Whether the driver compiled some of the outputs, and failed on others.
bool trials_mismatch(const experiment* x, const trial* trials);

typedef enum trial_message { TRIAL_WARNINGS, TRIAL_ERROR, TRIAL_DRIVER_ERROR } trial_message;

// Returns a bit for each variant that has the same message as `variant`. Returns 0 if an earlier
// variant has it too, so that each message is reported once.
uint32_t trials_alike(const experiment* x, const trial* trials, uint32_t variant,
                      trial_message which);
// Keeps diagnostics in the trial.
diag_sink trial_sink(trial* t);
// Begins the part of the task for one variant. If an earlier attempt at that part crashed or hung,
// this marks the trial as failed and returns false.
bool trial_begin(trial* t, batch_task* task, uint32_t variant);
// Passes on what the trials have kept, saying once what several have in common.
void trials_report(const experiment* x, const trial* trials, heap* h, diag_sink* sink);

// Appends the labels of a set of variants, as in "size, input".
void ab_add_labels(text* out, const experiment* x, uint32_t variants);
// "loop-unroll max-trips=8"; NULL for the binding of a check or a transformation.
const char* ab_pass_name(arena* a, const binding* b);

// The making of one variant's output for one module.
typedef struct ab_attempt {
  const experiment* x;
  batch_task* task;  // which is in the variant's part
  uint32_t module, variant;
  trial* t;
  pipeline_job job;        // has the module's bytes
  pipeline_result result;  // has no IR unless a pipeline ran
  double command_seconds;  // the CPU time of a VARIANT_COMMAND
} ab_attempt;

// False after reporting why to the job's sink. Needs a heap_guard of the job's heap.
bool ab_make_output(ab_attempt* attempt);

// The work of the batch: sends the packed trials of one module.
bool ab_measure_module(const experiment* x, batch_task* task);

// The random state from which the order of the variants is drawn for each of a module's rounds.
typedef struct shuffler {
  uint64_t state;
  bool is_mirrored;
} shuffler;

// The variants in a new random order.
void ab_shuffle(uint32_t order[AB_MAX_VARIANTS], uint32_t count, shuffler* s);
// Compares the outputs with the first, and measures them by the driver and the commands.
void ab_inspect_outputs(const experiment* x, batch_task* task, file_contents input, trial* trials,
                        shuffler* s);
// Fills the trial of VARIANT_BEST, and writes its output.
void ab_choose_best(const experiment* x, batch_task* task, trial* trials);

// One thing that an application can reflect, in which an output differs from the first variant's.
typedef struct interface_change {
  uint32_t kind;  // below AB_REFLECTED_KINDS
  bool is_removal;
  const char *how, *subject;  // such as "removed" and "%albedo (set 0, binding 1)"
} interface_change;

// Fills the changes of `t`.
void interfaces_compare(trial* first, trial* t);
// Reads the change at the offset `at`, which starts as 0, and advances. False past the last one.
bool interfaces_next(const trial* t, size_t* at, interface_change* change);
void interfaces_add(interface_tally* tally, arena* a, uint32_t module, const trial* t);
// "bindings", "interface", "spec-constants" or "layout".
const char* interface_kind_name(uint32_t kind);

bool ab_plans_are_equal(const pipeline* a, const pipeline* b, heap* h);

void ab_add_json_row(text* out, const experiment* x, uint32_t module, const trial* trials);
void ab_add_csv_rows(text* out, const experiment* x, uint32_t module, const trial* trials);

#endif
