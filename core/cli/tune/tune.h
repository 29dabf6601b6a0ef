// Searches for a pipeline that does better on a corpus. docs/tuning.md has the rules.
#ifndef CORE_CLI_TUNE_TUNE_H
#define CORE_CLI_TUNE_TUNE_H

#include "core/cli/files/mirror.h"
#include "core/cli/metrics/metrics.h"
#include "core/cli/observe/comparisons.h"
#include "core/cli/system/progress.h"
#include "core/host/support/text.h"

// The metric over some modules, from runs of the starting pipeline and of the one that is written.
typedef struct tuning_total {
  uint32_t modules;
  double before, after;
} tuning_total;

typedef struct tuning {
  const pipeline* start;
  pipeline_config config;  // for loading what the search writes, so its only overrides are defines
  plugin_vec offered;      // plugins whose passes may be inserted, besides the pipeline's own
  metric goal;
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
  tuning_total training, held_back;
  uint32_t left_out;  // the modules that fail under the starting pipeline
  uint32_t trials;    // the limit that gives this result again
  uint32_t passes_before, passes_after;
  path_vec added, removed;  // the passes that only the result has, and only the start
  double run_seconds;       // of one run of the starting pipeline over the corpus
  bool is_cut_short;        // the budget ended the pruning, so `trials` gives a shorter pipeline
  bool has_lost_worker;     // to a crash, a hang or a lack of memory, which was reported
} tuning;

// False after reporting why there is no result. Needs a heap_guard.
bool tune(tuning* t, heap* h, diag_sink* sink);

#endif
