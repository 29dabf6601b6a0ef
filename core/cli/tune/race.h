// Compares candidate pipelines with the incumbent, which is the best one so far, over a corpus in
// worker processes. All of this needs a heap_guard.
#ifndef CORE_CLI_TUNE_RACE_H
#define CORE_CLI_TUNE_RACE_H

#include "core/cli/tune/recipe.h"
#include "core/cli/tune/trial.h"
#include "core/cli/tune/tune.h"

enum { RACE_MAX_CANDIDATES = 32, CANDIDATE_MAX_EDITS = 8 };
// A task has a part for each candidate's run, and then some for the driver on each one's output.
_Static_assert(RACE_MAX_CANDIDATES*(1 + DRIVER_PARTS) <= BATCH_MAX_PARTS, "Too many candidates.");

typedef struct candidate {
  recipe steps;
  edit edits[CANDIDATE_MAX_EDITS];  // what made it from the incumbent
  uint32_t edit_count;
  pipeline* loaded;

  // The race sets these. Each is against the incumbent, on the modules so far.
  double loss, extra_work;
  double growth[TUNE_MAX_LIMITS];  // of the metrics that have limits
  double score;                    // below zero if it is better
  bool is_out;
} candidate;

typedef struct race_module {
  const char* path;
  uint64_t size;
  const double* before;    // by metric, under the starting pipeline; NaN for one that it lacks
  trial_result incumbent;  // of a training module
} race_module;

typedef VEC(race_module) race_module_vec;

typedef struct race {
  tuning* job;
  search_space* space;
  struct heap* heap;
  diag_sink* sink;
  race_module_vec training;
  uint32_t incumbent_length;
  double deadline;  // a reading of os_clock, or infinity
  bool is_late;     // a race was given up at the deadline

  struct race_workers* workers;
} race;

// Set the members up to `training`, and zero the rest. Opening is false after reporting why.
// Closing needs no guard.
bool race_open(race* r);
void race_close(race* r);
// True once no worker could be started, which has been reported. The race is then late.
bool race_is_broken(const race* r);

// Makes `c` the incumbent without comparing it, and empties the memos, so that later results depend
// on nothing that came before. It also resets `is_late` for the new deadline.
void race_restart(race* r, candidate* c, double deadline);

// Runs the candidates on growing samples, and drops those that fall behind. Returns the one that
// has become the incumbent, or NULL if none is better. The others that beat the old incumbent on
// all that they ran on have a score below zero.
candidate* race_run(race* r, candidate* candidates, uint32_t count, uint64_t* random);

#endif
