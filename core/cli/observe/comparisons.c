// Counts comparisons by their outcome.
#include "core/cli/observe/comparisons.h"

#include <inttypes.h>

#include "core/host/pipeline/plan.h"

static void count_module(void* user, ir_module* ir) {
  (void)ir;
  ((comparison_tally*)user)->modules = 1;
}

static void count_comparison(void* user, comparison_outcome outcome) {
  comparison_tally* tally = user;
  tally->passes[outcome]++;
  if (outcome == COMPARISON_UNDECIDED) tally->undecided_modules = 1;
}

pipeline_observer comparison_observer(comparison_tally* tally) {
  return (pipeline_observer){
      .user = tally, .begin = count_module, .end_comparison = count_comparison};
}

void comparison_tally_add(comparison_tally* total, const comparison_tally* more) {
  for (uint32_t i = 0; i < COMPARISON_OUTCOME_COUNT; i++) total->passes[i] += more->passes[i];
  total->modules += more->modules;
  total->undecided_modules += more->undecided_modules;
}

bool pipeline_compares(const pipeline* p) {
  const pipeline_plan* plan = plan_of(p);
  for (uint32_t i = 0; i < plan->steps.count; i++) {
    const step* s = plan->steps.items[i];
    if (s->binding && step_verify_mode(s, plan->settings) == VERIFY_SEMANTIC) return true;
  }
  return plan->settings->choices[CHOICE_VERIFY] == VERIFY_SEMANTIC;
}

void comparison_tally_report(const comparison_tally* tally, diag_sink* sink) {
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
