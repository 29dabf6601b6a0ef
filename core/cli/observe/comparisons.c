// Counts comparisons by their outcome.
#include "core/cli/observe/comparisons.h"

#include <inttypes.h>

void comparison_tally_begin_module(comparison_tally* tally) {
  tally->modules++;
  tally->is_latest_undecided = false;
}

void comparison_tally_count(comparison_tally* tally, comparison_outcome outcome) {
  tally->passes[outcome]++;
  if (outcome != COMPARISON_UNDECIDED || tally->is_latest_undecided) return;
  tally->undecided_modules++;
  tally->is_latest_undecided = true;
}

static void begin_module(void* tally) { comparison_tally_begin_module(tally); }

static void count(void* tally, comparison_outcome outcome) {
  comparison_tally_count(tally, outcome);
}

pipeline_observer comparison_observer(comparison_tally* tally) {
  return (pipeline_observer){
      .user = tally, .begin_verifying = begin_module, .end_comparison = count};
}

void comparison_tally_add(comparison_tally* total, const comparison_tally* more) {
  for (uint32_t i = 0; i < COMPARISON_OUTCOME_COUNT; i++) total->passes[i] += more->passes[i];
  total->modules += more->modules;
  total->undecided_modules += more->undecided_modules;
}

void comparison_tally_report(const comparison_tally* tally, diag_sink* sink) {
  if (!tally->modules) return;
  uint64_t undecided = tally->passes[COMPARISON_UNDECIDED];
  uint64_t waived = tally->passes[COMPARISON_WAIVED];
  if (waived) {
    diag_report(sink, DIAG_NOTE, (diag_place){0},
                "Passes that change results on purpose, and so were not compared: %" PRIu64 ".",
                waived);
  }
  diag_report(sink, undecided ? DIAG_WARNING : DIAG_NOTE, (diag_place){0},
              "`verify: semantic` left %u of %u modules and %" PRIu64 " of %" PRIu64
              " passes undecided.",
              tally->undecided_modules, tally->modules, undecided,
              undecided + tally->passes[COMPARISON_DECIDED]);
}
