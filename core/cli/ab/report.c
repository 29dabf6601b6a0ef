// The report for a terminal.
#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "core/cli/ab/findings.h"
#include "core/cli/ab/internal.h"
#include "core/cli/metrics/table.h"

enum { LISTED_EXTREMES = 5 };

static const char* interval(arena* a, const paired* pairs) {
  estimate ratio = paired_ratio(pairs), difference = paired_difference(pairs);
  if (isnan(difference.low)) return "n/a";
  if (isnan(ratio.low)) return arena_format(a, "%+.3g to %+.3g", difference.low, difference.high);
  return arena_format(a, "%s to %s", percentage(a, 100 * (ratio.low - 1)),
                      percentage(a, 100 * (ratio.high - 1)));
}

// Adds the headings of the columns for the first variant and another.
static void add_labels(table* t, const experiment* x, uint32_t v) {
  table_add(t, "%s", printable(t->arena, x->variants.items[0].label));
  table_add(t, "%s", printable(t->arena, x->variants.items[v].label));
}

static void add_metrics(text* out, arena* a, const experiment* x, uint32_t v) {
  const ab_variant* variant = &x->variants.items[v];
  text_format(out, "\n%s against %s (%u of %u outputs are identical)\n",
              printable(a, variant->label), printable(a, x->variants.items[0].label),
              variant->same_outputs, x->compared);
  table t = table_with(a, "lrrrrrrrrl", "metric");
  add_labels(&t, x, v);
  table_add_headings(&t, "change|geomean|95% interval|helped|hurt|unchanged|verdict");
  for (uint32_t m = 0; m < x->suite.metrics.count; m++) {
    const metric_tally* tally = &variant->metrics[m];
    table_add(&t, "%s", ab_metric(x, m)->name);
    table_add(&t, "%s", quantity(a, ab_metric(x, m), x->variants.items[0].metrics[m].total));
    table_add(&t, "%s", quantity(a, ab_metric(x, m), tally->total));
    table_add(&t, "%s", percentage(a, ab_change(x, v, m)));
    table_add(&t, "%s", percentage(a, 100 * (paired_ratio(&tally->pairs).value - 1)));
    table_add(&t, "%s", interval(a, &tally->pairs));
    table_add(&t, "%u", tally->helped);
    table_add(&t, "%u", tally->hurt);
    table_add(&t, "%u", tally->unchanged);
    table_add(&t, "%s", ab_verdict(x, v, m));
  }
  table_print(out, &t);
}

static void add_extremes(text* out, arena* a, const experiment* x, uint32_t v, uint32_t m,
                         bool wins) {
  const metric_tally* tally = &x->variants.items[v].metrics[m];
  const extremes* list = wins ? &tally->wins : &tally->losses;
  if (!list->count) return;
  text_format(out, "\nBiggest %s of %s in %s\n", wins ? "wins" : "losses",
              printable(a, x->variants.items[v].label), ab_metric(x, m)->name);
  table t = table_with(a, "rrrl", "");
  add_labels(&t, x, v);
  table_add_headings(&t, "change|module");
  for (uint32_t i = 0; i < list->count && i < LISTED_EXTREMES; i++) {
    module_change c = list->items[i];
    table_add(&t, "%s", quantity(a, ab_metric(x, m), c.before));
    table_add(&t, "%s", quantity(a, ab_metric(x, m), c.after));
    table_add(&t, "%s", percentage(a, percent_change(c.before, c.after)));
    table_add(&t, "%s", printable(a, x->corpus.names.items[c.module]));
  }
  table_print(out, &t);
}

static void add_passes(text* out, arena* a, const experiment* x, uint32_t v) {
  const ab_variant* variant = &x->variants.items[v];
  table t =
      table_with(a, "lrrrrrr", "pass|ran|changed|modules|bytes saved|instructions saved|time");
  uint32_t headings = t.cells.count;
  for (uint32_t i = 0; i < ab_bindings(variant).count; i++) {
    const char* name = ab_pass_name(a, ab_bindings(variant).items[i]);
    if (!name) continue;
    const pass_tally* pass = &variant->passes[i];
    const int64_t counts[] = {pass->runs, pass->changes, pass->modules_changed, pass->bytes_gained,
                              pass->instructions_gained};
    table_add(&t, "%s", printable(a, name));
    for (size_t j = 0; j < COUNT_OF(counts); j++) table_add(&t, "%" PRId64, counts[j]);
    table_add(&t, "%s", x->repeats ? duration(a, pass->seconds) : "n/a");
  }
  if (t.cells.count == headings) return;
  text_format(out, "\nPasses of %s\n", printable(a, variant->label));
  table_print(out, &t);
  const plugin_vec* plugins = &plan_of(variant->pipeline)->plugins->members;
  for (uint32_t i = 0; i < plugins->count; i++) {
    const plugin* p = plugins->items[i];
    text_format(out, "%s%s%s%s%s", i ? ", " : "  Plugins: ", p->name, *p->version ? " " : "",
                printable(a, p->version), i + 1 == plugins->count ? "\n" : "");
  }
}

static void add_counters(text* out, arena* a, const experiment* x, uint32_t v) {
  const ab_variant* variant = &x->variants.items[v];
  binding_list bindings = ab_bindings(variant);
  table t = table_with(a, "llr", "pass|counter|total");
  uint32_t headings = t.cells.count;
  for (uint32_t i = 0; i < bindings.count; i++) {
    for (uint32_t j = 0; j < variant->counters[i].list.count; j++) {
      const counter* c = &variant->counters[i].list.items[j];
      table_add(&t, "%s", printable(a, ab_pass_name(a, bindings.items[i])));
      table_add(&t, "%s", printable(a, c->name));
      table_add(&t, "%" PRId64, c->value);
    }
  }
  if (t.cells.count == headings) return;
  text_format(out, "\nCounters of %s\n", printable(a, variant->label));
  table_print(out, &t);
}

static void add_heading(text* out, arena* a, const experiment* x) {
  for (uint32_t v = 0; v < ab_makers(x); v++) {
    const ab_variant* variant = &x->variants.items[v];
    text_format(out, "%c: %s", ab_letter(v), printable(a, variant->name));
    if (!strstr(variant->label, variant->name))
      text_format(out, ", as \"%s\"", printable(a, variant->label));
    if (variant->same_plan_as != v)
      text_format(out, " (resolves to the same plan as %c)", ab_letter(variant->same_plan_as));
    if (ab_chooses(x)) text_format(out, " (chosen for %s)", modules_counted(a, variant->chosen));
    text_add_char(out, '\n');
  }
  text_format(out, "Modules: %u compared, %u failed\n", x->compared,
              x->corpus.paths.count - x->compared);
  if (x->suite.driver.plugin) text_format(out, "Driver: %s\n", printable(a, x->suite.driver.name));
}

static void add_footnotes(text* out, arena* a, const experiment* x) {
  if (!x->compared || (!x->repeats && !x->suite.driver.plugin)) return;
  text_add_char(out, '\n');
  if (x->repeats)
    text_add(out,
             "`time` is how long the optimiser took. It says nothing of the shader's speed.\n");
  if (!x->suite.driver.plugin) return;
  text_format(out, "The driver's metrics cover the %s that it compiled under every variant.\n",
              modules_counted(a, x->driver.compiled));
  if (x->driver.mismatched) {
    text_format(out, "It compiled %s under only some variants: see the top of this report.\n",
                modules_counted(a, x->driver.mismatched));
  }
}

// The verdicts come last, where a terminal leaves them in view.
void ab_add_report(text* out, const experiment* x) {
  arena a = {.heap = out->heap};
  uint32_t count = x->compared ? x->variants.count : 0;
  uint32_t first = ab_chooses(x) ? ab_makers(x) : 0, first_other = first ? first : 1;
  findings_add_mismatches(out, &a, x);
  add_heading(out, &a, x);
  for (uint32_t v = first; v < count; v++) add_passes(out, &a, x, v);
  for (uint32_t v = first; v < count; v++) add_counters(out, &a, x, v);
  for (uint32_t v = first_other; v < count; v++) findings_add_diffs(out, &a, x, v);
  findings_add_failures(out, &a, x);
  for (uint32_t v = first_other; v < count; v++) findings_add_interfaces(out, &a, x, v);
  for (uint32_t v = first_other; v < count; v++) {
    spvp_foreach (x->ranked, m) {
      add_extremes(out, &a, x, v, m, true);
      add_extremes(out, &a, x, v, m, false);
    }
  }
  for (uint32_t v = first_other; v < count; v++) add_metrics(out, &a, x, v);
  add_footnotes(out, &a, x);
  arena_release(&a);
}
