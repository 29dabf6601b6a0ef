// Searches for a pipeline that does better on a corpus. docs/tuning.md has the rules.
#ifndef CORE_CLI_TUNE_TUNE_H
#define CORE_CLI_TUNE_TUNE_H

#include "core/cli/files/mirror.h"
#include "core/cli/metrics/suite.h"
#include "core/cli/observe/comparisons.h"
#include "core/cli/system/progress.h"
#include "core/host/support/text.h"

enum { TUNE_MAX_LIMITS = 7 };

// A metric over those of some modules that have it, from runs of the starting pipeline and of the
// one that is written.
typedef struct tuning_total {
  uint32_t modules;
  double before, after;
} tuning_total;

typedef struct tuning {
  const pipeline* start;
  pipeline_config config;  // for loading what the search writes, so its only overrides are defines
  plugin_vec offered;      // plugins whose passes may be inserted, besides the pipeline's own
  metric_suite suite;
  uint32_t goal;            // the index of the metric to improve
  metric_limit_vec limits;  // against the starting pipeline
  struct corpus corpus;
  const char* output;  // where the result will go; its folder exists
  uint32_t seed;
  uint32_t budget;  // in seconds, or 0 for no limit
  uint32_t trial_limit;
  uint32_t workers, timeout;
  comparison_tally* comparisons;  // gets what `verify: semantic` decided
  progress_bar* bar;

  // What it found. Set the heap of `yaml`.
  text yaml;
  tuning_total *training, *held_back;  // by metric
  uint32_t uncompiled;                 // the modules that the driver fails on from the start
  const char* first_uncompiled;        // the first of those, with the reason
  uint32_t left_out;                   // the modules that fail under the starting pipeline
  uint32_t trials;                     // the limit that gives this result again
  uint32_t passes_before, passes_after;
  path_vec added, removed;  // the passes that only the result has, and only the start
  double run_seconds;       // of one run of the starting pipeline over the corpus
  bool is_cut_short;        // the budget ended the pruning, so `trials` gives a shorter pipeline
  bool has_lost_worker;     // to a crash, a hang or a lack of memory, which was reported
} tuning;

static inline const metric* tuning_metric(const tuning* t, uint32_t index) {
  return &t->suite.metrics.items[index];
}

// The sum of the training modules and those held back.
tuning_total tuning_whole(const tuning* t, uint32_t metric);

// False after reporting why there is no result. Needs a heap_guard.
bool tune(tuning* t, heap* h, diag_sink* sink);

// The report for a terminal.
void tune_add_report(text* out, const tuning* t);

#endif
