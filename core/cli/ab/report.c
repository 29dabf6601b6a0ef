// The report for a terminal.
#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "core/cli/ab/internal.h"
#include "core/host/support/printable.h"

enum { MAX_COLUMNS = 10, LISTED_EXTREMES = 5 };

// Cells are added row by row, and printed in columns as wide as they need.
typedef struct table {
  struct arena* arena;
  const char* alignment;  // 'l' or 'r' for each column
  path_vec cells;
} table;

#define add_cell(t, ...) \
  vec_push((t)->arena->heap, &(t)->cells, arena_format((t)->arena, __VA_ARGS__))

static table table_with(arena* a, const char* alignment, const char* headings) {
  table t = {.arena = a, .alignment = alignment};
  for (size_t length; *headings; headings += length + (headings[length] == '|')) {
    length = strcspn(headings, "|");
    add_cell(&t, "%.*s", (int)length, headings);
  }
  return t;
}

static void add_table(text* out, table* t) {
  size_t count = strlen(t->alignment), widths[MAX_COLUMNS] = {0};
  for (uint32_t i = 0; i < t->cells.count; i++) {
    size_t length = strlen(t->cells.items[i]);
    if (length > widths[i % count]) widths[i % count] = length;
  }
  for (uint32_t i = 0; i < t->cells.count; i++) {
    bool is_last = i % count == count - 1, is_left = t->alignment[i % count] == 'l';
    int width = is_last && is_left ? 0 : (int)widths[i % count];
    text_format(out, "  %*s%s", is_left ? -width : width, t->cells.items[i], is_last ? "\n" : "");
  }
  vec_free(t->arena->heap, &t->cells);
}

static const char* printable(arena* a, const char* string) {
  size_t size = PRINTABLE_GROWTH * strlen(string) + 1;
  return printable_copy(ARENA_RAW(a, char, size), size, string);
}

static const char* duration(arena* a, double seconds) {
  return seconds < 1 ? arena_format(a, "%.3f ms", seconds * 1e3)
                     : arena_format(a, "%.3f s", seconds);
}

static const char* quantity(arena* a, const experiment* x, uint32_t metric, double value) {
  if (x->repeats && metric == x->measured_count) return duration(a, value);
  bool is_whole = fabs(value) < 1e15 && (value == floor(value) || fabs(value) >= 1e6);
  return arena_format(a, is_whole ? "%.0f" : "%.6g", value);
}

static const char* percentage(arena* a, double percent) {
  if (!isfinite(percent)) return "n/a";
  return percent == 0 ? "0%" : arena_format(a, "%+.2f%%", percent);
}

static const char* interval(arena* a, const paired* pairs) {
  estimate ratio = paired_ratio(pairs), difference = paired_difference(pairs);
  if (isnan(difference.low)) return "n/a";
  if (isnan(ratio.low)) return arena_format(a, "%+.3g to %+.3g", difference.low, difference.high);
  return arena_format(a, "%s to %s", percentage(a, 100 * (ratio.low - 1)),
                      percentage(a, 100 * (ratio.high - 1)));
}

static void add_metrics(text* out, arena* a, const experiment* x, uint32_t v) {
  const ab_variant* variant = &x->variants.items[v];
  text_format(out, "\n%c against A (%u of %u outputs are identical)\n", ab_letter(v),
              variant->same_outputs, x->compared);
  table t = table_with(
      a, "lrrrrrrrrl",
      arena_format(
          a, "metric|total A|total %c|change|geomean|95%% interval|helped|hurt|unchanged|verdict",
          ab_letter(v)));
  for (uint32_t m = 0; m < x->metrics.count; m++) {
    const metric_tally* tally = &variant->metrics[m];
    add_cell(&t, "%s", x->metrics.items[m].name);
    add_cell(&t, "%s", quantity(a, x, m, x->variants.items[0].metrics[m].total));
    add_cell(&t, "%s", quantity(a, x, m, tally->total));
    add_cell(&t, "%s", percentage(a, ab_change(x, v, m)));
    add_cell(&t, "%s", percentage(a, 100 * (paired_ratio(&tally->pairs).value - 1)));
    add_cell(&t, "%s", interval(a, &tally->pairs));
    add_cell(&t, "%u", tally->helped);
    add_cell(&t, "%u", tally->hurt);
    add_cell(&t, "%u", tally->unchanged);
    add_cell(&t, "%s", ab_verdict(x, v, m));
  }
  add_table(out, &t);
}

static void add_extremes(text* out, arena* a, const experiment* x, uint32_t v, uint32_t m,
                         bool wins) {
  const metric_tally* tally = &x->variants.items[v].metrics[m];
  const extremes* list = wins ? &tally->wins : &tally->losses;
  if (!list->count) return;
  text_format(out, "\nBiggest %s of %c in %s\n", wins ? "wins" : "losses", ab_letter(v),
              x->metrics.items[m].name);
  table t = table_with(a, "rrrl", arena_format(a, "A|%c|change|module", ab_letter(v)));
  for (uint32_t i = 0; i < list->count && i < LISTED_EXTREMES; i++) {
    module_change c = list->items[i];
    add_cell(&t, "%s", quantity(a, x, m, c.before));
    add_cell(&t, "%s", quantity(a, x, m, c.after));
    add_cell(&t, "%s", percentage(a, ab_percent(c.before, c.after)));
    add_cell(&t, "%s", printable(a, x->corpus.names.items[c.module]));
  }
  add_table(out, &t);
}

static void add_passes(text* out, arena* a, const experiment* x, uint32_t v) {
  const ab_variant* variant = &x->variants.items[v];
  table t =
      table_with(a, "lrrrrrr", "pass|ran|changed|modules|bytes saved|instructions saved|time");
  uint32_t headings = t.cells.count;
  for (uint32_t i = 0; i < plan_of(variant->pipeline)->bindings.count; i++) {
    const char* name = ab_pass_name(a, plan_of(variant->pipeline)->bindings.items[i]);
    if (!name) continue;
    const pass_tally* pass = &variant->passes[i];
    const int64_t counts[] = {pass->runs, pass->changes, pass->modules_changed, pass->bytes_gained,
                              pass->instructions_gained};
    add_cell(&t, "%s", printable(a, name));
    for (size_t j = 0; j < COUNT_OF(counts); j++) add_cell(&t, "%" PRId64, counts[j]);
    add_cell(&t, "%s", x->repeats ? duration(a, pass->seconds) : "n/a");
  }
  if (t.cells.count == headings) return;
  text_format(out, "\nPasses of %c\n", ab_letter(v));
  add_table(out, &t);
  const plugin_vec* plugins = &plan_of(variant->pipeline)->plugins->members;
  for (uint32_t i = 0; i < plugins->count; i++) {
    const plugin* p = plugins->items[i];
    text_format(out, "%s%s%s%s%s", i ? ", " : "  Plugins: ", p->name, *p->version ? " " : "",
                printable(a, p->version), i + 1 == plugins->count ? "\n" : "");
  }
}

static void add_counters(text* out, arena* a, const experiment* x, uint32_t v) {
  const ab_variant* variant = &x->variants.items[v];
  binding_list bindings = plan_of(variant->pipeline)->bindings;
  table t = table_with(a, "llr", "pass|counter|total");
  uint32_t headings = t.cells.count;
  for (uint32_t i = 0; i < bindings.count; i++) {
    for (uint32_t j = 0; j < variant->counters[i].list.count; j++) {
      const counter* c = &variant->counters[i].list.items[j];
      add_cell(&t, "%s", printable(a, ab_pass_name(a, bindings.items[i])));
      add_cell(&t, "%s", printable(a, c->name));
      add_cell(&t, "%" PRId64, c->value);
    }
  }
  if (t.cells.count == headings) return;
  text_format(out, "\nCounters of %c\n", ab_letter(v));
  add_table(out, &t);
}

static void add_failures(text* out, arena* a, const experiment* x) {
  if (x->failures.count) text_add(out, "\nFailed, and so left out for every variant\n");
  for (uint32_t i = 0; i < x->failures.count; i++) {
    const ab_failure* f = &x->failures.items[i];
    text_format(out, "  %s, under ", printable(a, x->corpus.names.items[f->module]));
    ab_add_letters(out, f->variants);
    text_format(out, ": %s\n", printable(a, f->reason));
  }
}

static void add_heading(text* out, arena* a, const experiment* x) {
  for (uint32_t v = 0; v < x->variants.count; v++) {
    const ab_variant* variant = &x->variants.items[v];
    text_format(out, "%c: %s", ab_letter(v), printable(a, variant->name));
    if (variant->same_plan_as != v)
      text_format(out, " (resolves to the same plan as %c)", ab_letter(variant->same_plan_as));
    text_add_char(out, '\n');
  }
  text_format(out, "Modules: %u compared, %u failed\n", x->compared,
              x->corpus.paths.count - x->compared);
}

// The verdicts come last, where a terminal leaves them in view.
void ab_add_report(text* out, const experiment* x, word_vec ranked) {
  arena a = {.heap = out->heap};
  uint32_t count = x->compared ? x->variants.count : 0;
  add_heading(out, &a, x);
  for (uint32_t v = 0; v < count; v++) add_passes(out, &a, x, v);
  for (uint32_t v = 0; v < count; v++) add_counters(out, &a, x, v);
  add_failures(out, &a, x);
  for (uint32_t v = 1; v < count; v++) {
    spvp_foreach (ranked, m) {
      add_extremes(out, &a, x, v, m, true);
      add_extremes(out, &a, x, v, m, false);
    }
  }
  for (uint32_t v = 1; v < count; v++) add_metrics(out, &a, x, v);
  arena_release(&a);
}
