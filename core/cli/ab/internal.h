// What the files of `ab` share.
#ifndef CORE_CLI_AB_INTERNAL_H
#define CORE_CLI_AB_INTERNAL_H

#include "core/cli/ab/ab.h"
#include "core/cli/batch/batch.h"
#include "core/host/pipeline/plan.h"

enum { AB_MESSAGE_SIZE = 2048 };

// On a noisy metric, a module counts as helped or hurt only if it changes by more than this share.
#define AB_MODULE_NOISE_MARGIN 0.05

// A metric's value, or NaN if it was not measured, and the range of its repeats.
typedef struct sample {
  double value, low, high;
} sample;

// One module under one variant.
typedef struct trial {
  sample* samples;     // by metric
  pass_tally* passes;  // by binding
  text counts;         // for each counter of each step: its binding's index, its value and its name
  bool has_same_output;
  batch_status status;
  char error[AB_MESSAGE_SIZE];  // empty unless it failed

  // These stay in the worker.
  char warnings[AB_MESSAGE_SIZE];
  word_vec output;
} trial;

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
// Returns a bit for each variant that has the same error as `variant`, or without `of_error` the
// same warnings. Returns 0 if an earlier variant has them too, so that each message is reported
// once.
uint32_t trials_alike(const experiment* x, const trial* trials, uint32_t variant, bool of_error);
// Keeps diagnostics in the trial.
diag_sink trial_sink(trial* t);
// Begins the part of the task for one variant. If an earlier attempt at that part crashed or hung,
// this marks the trial as failed and returns false.
bool trial_begin(trial* t, batch_task* task, uint32_t variant);
// Passes on what the trials have kept, saying once what several have in common.
void trials_report(const experiment* x, const trial* trials, heap* h, diag_sink* sink);

// The change from one value to another, which is infinite from 0.
double ab_percent(double before, double after);
// Appends the letters of a set of variants, as in "A, C".
void ab_add_letters(text* out, uint32_t variants);
// "loop-unroll max-trips=8"; NULL for the binding of a check or a transformation.
const char* ab_pass_name(arena* a, const binding* b);

// The work of the batch: sends the packed trials of one module.
bool ab_measure_module(const experiment* x, batch_task* task);

// The random state from which the order of the variants is drawn for each of a module's rounds.
typedef struct shuffler {
  uint64_t state;
  bool is_mirrored;
} shuffler;

// The variants in a new random order.
void ab_shuffle(uint32_t order[AB_MAX_VARIANTS], uint32_t count, shuffler* s);
// Measures the outputs of trials that all succeeded by the commands.
void ab_run_commands(const experiment* x, batch_task* task, trial* trials, shuffler* s);

bool ab_plans_are_equal(const pipeline* a, const pipeline* b, heap* h);

void ab_add_json_row(text* out, const experiment* x, uint32_t module, const trial* trials);
void ab_add_csv_rows(text* out, const experiment* x, uint32_t module, const trial* trials);

#endif
