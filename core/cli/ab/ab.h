// Compares pipelines over a corpus. Each is measured against the first, on the modules that all of
// them handle. Everything here needs a heap_guard.
#ifndef CORE_CLI_AB_AB_H
#define CORE_CLI_AB_AB_H

#include "core/cli/files/mirror.h"
#include "core/cli/metrics/metrics.h"
#include "core/cli/metrics/paired.h"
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
  double total;
  paired pairs;
  uint32_t helped, hurt, unchanged;
  bool is_noisy;  // it is the time, or a command's repeats have disagreed
  extremes wins, losses;
} metric_tally;

typedef struct ab_variant {
  const char* name;
  const struct pipeline* pipeline;
  // Results.
  uint32_t same_plan_as;  // the first variant with this plan, which may be itself
  uint32_t failed;
  uint32_t same_outputs;  // as the first variant's, bit for bit
  metric_tally* metrics;
  pass_tally* passes;     // by the index of a binding
  counter_set* counters;  // likewise
} ab_variant;

// A shell command that prints the values of `count` metrics.
typedef struct metric_command {
  const char* line;
  uint32_t first, count;
} metric_command;

typedef struct ab_failure {
  uint32_t module;
  uint32_t variants;   // a bit for each that failed so
  const char* reason;  // one line
} ab_failure;

typedef struct experiment {
  VEC(ab_variant) variants;
  struct corpus corpus;
  // Those that metrics_measure knows, then the time if `repeats` is not 0, then the commands'.
  metric_vec metrics;
  uint32_t measured_count;
  uint32_t repeats;
  uint64_t seed;  // of the order in which variants take turns
  VEC(metric_command) commands;
  uint32_t command_repeats, command_timeout;
  uint32_t workers, timeout;
  progress_bar bar;
  bool wants_json_rows, wants_csv_rows;
  // Results.
  uint32_t compared;
  VEC(ab_failure) failures;
  spool json_rows, csv_rows;
} experiment;

static inline char ab_letter(uint32_t variant) { return (char)('A' + variant); }

// Reads `[+]NAME,...=COMMAND` or `COMMAND`, and appends its metrics. Returns NULL, or what is
// wrong.
const char* ab_add_command(experiment* x, arena* a, const char* specification);

// Fills the results. False if any module failed, which it has reported.
bool ab_run(experiment* x, arena* a, diag_sink* sink);

// "better" or "worse" for the typical module, "mixed" if the total went the other way, or else
// "no clear difference".
const char* ab_verdict(const experiment* x, uint32_t variant, uint32_t metric);
// The change in the total from the first variant, in percent.
double ab_change(const experiment* x, uint32_t variant, uint32_t metric);
// Whether the total is more than `percent` worse, and by more than noise.
bool ab_regresses(const experiment* x, uint32_t variant, uint32_t metric, double percent);

// The report for a terminal. It lists the wins and losses of the `ranked` metrics.
void ab_add_report(text* out, const experiment* x, word_vec ranked);

// These are false after reporting why.
bool ab_write_json(const experiment* x, heap* h, const char* path, diag_sink* sink);
bool ab_write_csv(const experiment* x, heap* h, const char* path, diag_sink* sink);
bool ab_write_page(const experiment* x, heap* h, const char* path, diag_sink* sink);

// Appends a diff from the first variant's output for one file to each other's. Of the experiment
// it takes only the variants and the timeout.
bool ab_add_diff(text* out, experiment* x, const char* path, bool colour, diag_sink* sink);

#endif
