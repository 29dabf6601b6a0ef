// The report of a tuning, for a terminal.
#include <math.h>

#include "core/cli/metrics/table.h"
#include "core/cli/tune/tune.h"

static void add_goal(text* out, arena* a, const tuning* t) {
  const metric* goal = tuning_metric(t, t->goal);
  const struct {
    const char* label;
    tuning_total total;
  } rows[] = {{"training", t->training[t->goal]},
              {"held back", t->held_back[t->goal]},
              {"all", tuning_whole(t, t->goal)}};
  table totals =
      table_with(a, "lrrrr", arena_format(a, "%s|modules|before|after|change", goal->name));
  for (size_t i = 0; i < COUNT_OF(rows); i++) {
    tuning_total total = rows[i].total;
    table_add(&totals, "%s", rows[i].label);
    table_add(&totals, "%u", total.modules);
    table_add(&totals, "%s", quantity(a, goal, total.before));
    table_add(&totals, "%s", quantity(a, goal, total.after));
    table_add(&totals, "%s", percentage(a, percent_change(total.before, total.after)));
  }
  table_print(out, &totals);
}

static const char* verdict(arena* a, const tuning* t, uint32_t m) {
  tuning_total total = tuning_whole(t, m);
  double loss = percent_loss(tuning_metric(t, m), total.before, total.after);
  const char* word = loss > 0 ? "worse" : "better";
  if (loss == 0) word = total.modules ? "same" : "not measured";
  if (loss != 0 && tuning_metric(t, m)->is_seconds) word = "noisy";
  for (uint32_t i = 0; i < t->limits.count; i++) {
    if (t->limits.items[i].metric == m)
      word = arena_format(a, "%s, within the limit of %g%%", word, t->limits.items[i].percent);
  }
  return word;
}

// A gain in one metric is often paid for in another.
static void add_other_metrics(text* out, arena* a, const tuning* t) {
  table totals =
      table_with(a, "lrrrrrl", "other metrics|modules|before|after|change|held back|result");
  for (uint32_t m = 0; m < t->suite.metrics.count; m++) {
    if (m == t->goal) continue;
    tuning_total total = tuning_whole(t, m), held = t->held_back[m];
    table_add(&totals, "%s", tuning_metric(t, m)->name);
    table_add(&totals, "%u", total.modules);
    table_add(&totals, "%s", quantity(a, tuning_metric(t, m), total.before));
    table_add(&totals, "%s", quantity(a, tuning_metric(t, m), total.after));
    table_add(&totals, "%s", percentage(a, percent_change(total.before, total.after)));
    table_add(&totals, "%s",
              percentage(a, held.modules ? percent_change(held.before, held.after) : NAN));
    table_add(&totals, "%s", verdict(a, t, m));
  }
  text_add_char(out, '\n');
  table_print(out, &totals);
}

static void add_names(text* out, const char* label, path_vec names) {
  for (uint32_t i = 0; i < names.count; i++)
    text_format(out, "%s %s%s", i ? "," : label, names.items[i], i + 1 < names.count ? "" : "\n");
}

void tune_add_report(text* out, const tuning* t) {
  arena a = {.heap = out->heap};
  add_goal(out, &a, t);
  add_other_metrics(out, &a, t);
  text_format(out, "\nPasses: %u before, %u after.\n", t->passes_before, t->passes_after);
  add_names(out, "New:", t->added);
  add_names(out, "Gone:", t->removed);
  if (t->left_out)
    text_format(out, "Left out, as they fail under the starting pipeline: %u modules.\n",
                t->left_out);
  if (t->uncompiled) {
    text_format(out, "Left out of the driver's metrics: %s, such as %s\n",
                modules_counted(&a, t->uncompiled), printable(&a, t->first_uncompiled));
  }
  tuning_total held = t->held_back[t->goal];
  if (percent_loss(tuning_metric(t, t->goal), held.before, held.after) > 0)
    text_add(out, "The result does worse on the modules held back. Tune on a larger corpus.\n");
  if (!held.modules)
    text_add(out, "No module could be held back, so the gain may not carry over to others.\n");
  if (t->budget && t->trial_limit && !t->trials)
    text_format(out, "No trial fitted in the budget. One run over the corpus takes %.2g s.\n",
                t->run_seconds);
  text_format(out, "%s: --seed %u --trials %u\n",
              t->is_cut_short ? "The budget cut pruning short. To search again and prune in full"
                              : "To get this pipeline again",
              t->seed, t->trials);
  arena_release(&a);
}
