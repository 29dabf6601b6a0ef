// Chooses the best of the variants' outputs for one module, and writes it.
#include "core/cli/ab/internal.h"
#include "core/cli/files/run_files.h"

static bool is_within_limits(const experiment* x, const trial* reference, const trial* t) {
  for (uint32_t i = 0; i < x->choice.limits.count; i++) {
    const metric_limit* limit = &x->choice.limits.items[i];
    uint32_t m = limit->metric;
    if (breaks_limit(limit, ab_metric(x, m), reference->samples[m].value, t->samples[m].value))
      return false;
  }
  return true;
}

// An output that the driver compiles beats one that it does not, whatever the goal is.
static bool is_better(const experiment* x, const trial* t, const trial* best) {
  if (!*t->driver_error != !*best->driver_error) return !*t->driver_error;
  uint32_t goal = x->choice.goal;
  return percent_loss(ab_metric(x, goal), best->samples[goal].value, t->samples[goal].value) < 0;
}

// The limits are against the first variant that succeeded, and of equal outputs the earlier wins.
void ab_choose_best(const experiment* x, batch_task* task, trial* trials) {
  const trial *reference = NULL, *best = trials;
  for (const trial* t = trials; t < trials + ab_makers(x); t++) {
    if (*t->error) continue;
    if (!reference) reference = best = t;
    if (is_better(x, t, best) && is_within_limits(x, reference, t)) best = t;
  }
  trial* own = &trials[ab_makers(x)];
  *own = *best;
  own->chosen = (uint32_t)(best - trials);
  own->counts.length = 0;
  *own->warnings = '\0';
  diag_sink sink = trial_sink(own);
  const char* path = x->choice.outputs.items[task->index];
  const measurement* m = &own->output;
  pipeline_result output = {m->words, m->word_count, m->words, .grammar = m->grammar,
                            .extra_outputs = own->extra_outputs};
  if (reference && file_make_parents(path, &sink))
    write_result_files(&output, x->choice.extra_names, task->heap, path, &(size_t){0}, &sink);
}
