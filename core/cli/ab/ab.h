// Compares variants over a corpus. Each is measured against the first, on the modules that all of
// them handle. Everything here needs a heap_guard.
#ifndef CORE_CLI_AB_AB_H
#define CORE_CLI_AB_AB_H

#include "core/cli/files/mirror.h"
#include "core/cli/metrics/paired.h"
#include "core/cli/metrics/suite.h"
#include "core/cli/observe/comparisons.h"
#include "core/cli/system/progress.h"
#include "core/cli/system/spool.h"
#include "core/host/plugin/counters.h"

enum { AB_MAX_VARIANTS = 26, AB_MAX_REPEATS = 1000, AB_EXTREMES = 10 };

// What one pass, with one set of options, did. The gains are what it removed.
typedef struct pass_tally {
  int64_t runs, changes, modules_changed;
  int64_t bytes_gained, instructions_gained;
  double seconds;
} pass_tally;

typedef struct module_change {
  uint32_t module;
  double before, after;
} module_change;

// The greatest relative changes, the greatest first.
typedef struct extremes {
  module_change items[AB_EXTREMES];
  uint32_t count;
} extremes;

// One metric under one variant. All but the total compares it with the first variant.
typedef struct metric_tally {
  uint32_t modules;  // those that have a value under every variant that has this metric
  double total;      // NaN if there are none
  paired pairs;
  uint32_t helped, hurt, unchanged;
  bool is_noisy;  // it is the time, or a command's repeats have disagreed
  extremes wins, losses;
} metric_tally;

typedef enum variant_kind {
  VARIANT_PIPELINE,
  VARIANT_INPUT,
  VARIANT_COMMAND,
  VARIANT_FOLDER,
  VARIANT_BEST,  // for each module, the best of the other variants; it comes last
} variant_kind;

// The kinds of `preserve`, by the index of their bits.
enum { AB_REFLECTED_KINDS = 4 };

typedef struct ab_note {
  uint32_t module;
  const char* text;
} ab_note;

typedef VEC(ab_note) ab_notes;

// The modules in which an application would find other bindings, inputs, outputs or layouts than
// under the first variant.
typedef struct interface_tally {
  uint32_t modules, by_kind[AB_REFLECTED_KINDS];
  // The first few of them: those where something was changed or added, and those with only
  // removals.
  ab_notes changed, reduced;
} interface_tally;

typedef struct ab_variant {
  const char* name;   // as it was typed
  const char* label;  // a short name that no other variant has
  variant_kind kind;
  // Any other kind than VARIANT_PIPELINE uses this only to read and validate modules.
  const struct pipeline* pipeline;
  const char* source;  // the command's line, or the folder
  path_vec files;      // in that folder, by module
  // Results.
  uint32_t same_plan_as;  // the first variant with this plan, which may be itself
  uint32_t failed;
  uint32_t same_outputs;  // as the first variant's, bit for bit
  uint32_t chosen;        // how often VARIANT_BEST took its output
  metric_tally* metrics;
  pass_tally* passes;     // by the index of a binding
  counter_set* counters;  // likewise
  interface_tally interfaces;
  ab_notes diffs;  // from the first variant's outputs to its own
} ab_variant;

typedef struct ab_failure {
  uint32_t module;
  uint32_t variants;   // a bit for each that failed so
  const char* reason;  // one line
} ab_failure;

typedef VEC(ab_failure) ab_failures;

// The modules that the driver compiled under no variant, for one reason.
typedef struct ab_refusal {
  uint32_t first_module, count;
  const char* reason;
} ab_refusal;

typedef struct driver_tally {
  uint32_t compiled;    // under every variant
  uint32_t mismatched;  // under only some of them
  ab_failures mismatches;
  VEC(ab_refusal) refusals;
} driver_tally;

// How VARIANT_BEST chooses, and where the outputs that it chooses go.
typedef struct ab_choice {
  uint32_t goal;
  metric_limit_vec limits;
  path_vec outputs;      // by module
  path_vec extra_names;  // of the extra outputs that a variant may have
} ab_choice;

typedef struct experiment {
  VEC(ab_variant) variants;
  struct corpus corpus;
  metric_suite suite;
  word_vec ranked;  // the metrics that were asked for, of which there is at least one
  uint32_t repeats;
  uint32_t time_metric;  // its index, if `repeats` is not 0
  uint64_t seed;         // of the order in which variants take turns
  ab_choice choice;
  uint32_t workers, timeout;
  comparison_tally* comparisons;  // gets what `verify: semantic` decided
  progress_bar bar;
  bool wants_json_rows, wants_csv_rows;
  // Results.
  uint32_t compared;
  ab_failures failures;
  driver_tally driver;
  spool json_rows, csv_rows;
} experiment;

static inline char ab_letter(uint32_t variant) { return (char)('A' + variant); }

static inline const metric* ab_metric(const experiment* x, uint32_t index) {
  return &x->suite.metrics.items[index];
}

// Sets the name, kind and source of a variant from an operand. Returns NULL, or what is wrong.
const char* ab_read_variant(ab_variant* variant, const char* operand);
// Call this once all the variants have their pipelines.
void ab_label_variants(experiment* x, arena* a);
// Finds each module of the corpus in the variants that are folders. False after reporting that one
// of those cannot be used.
bool ab_match_folders(experiment* x, arena* a, diag_sink* sink);

// Fills the results. False if any module failed, or the driver compiled it under only some
// variants, which it has reported.
bool ab_run(experiment* x, arena* a, diag_sink* sink);
// Then fills each variant's diffs, for its `count` biggest losses in each ranked metric.
void ab_diff_losses(experiment* x, arena* a, uint32_t count);

// "better" or "worse" for the typical module, "mixed" if the total went the other way, or else
// "no clear difference". It is "not measured" if either variant lacks the metric.
const char* ab_verdict(const experiment* x, uint32_t variant, uint32_t metric);
// The change in the total from the first variant, in percent.
double ab_change(const experiment* x, uint32_t variant, uint32_t metric);
// Whether the total is more than `percent` worse, and by more than noise.
bool ab_regresses(const experiment* x, uint32_t variant, uint32_t metric, double percent);

// The report for a terminal. With a VARIANT_BEST, it is about that variant alone.
void ab_add_report(text* out, const experiment* x);

// These are false after reporting why.
bool ab_write_json(const experiment* x, heap* h, const char* path, diag_sink* sink);
bool ab_write_csv(const experiment* x, heap* h, const char* path, diag_sink* sink);
bool ab_write_page(const experiment* x, heap* h, const char* path, diag_sink* sink);

// Appends a diff from the first variant's output to each other's, for the corpus's first module. It
// needs no metrics.
bool ab_add_diff(text* out, experiment* x, arena* a, bool colour, diag_sink* sink);

#endif
