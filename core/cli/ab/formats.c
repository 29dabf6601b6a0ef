// The reports for programs, JSON and CSV, and the page, which draws itself from the JSON.
#include <math.h>
#include <string.h>

#include "core/cli/ab/internal.h"
#include "core/cli/json/json.h"
#include "core/cli/observe/stats.h"
#include "core/host/support/utf8.h"
#include "core/host/support/version.h"

// page.html, which ends inside the element that gets the data.
static const unsigned char page_head[] = {
#include "core/cli/ab/page.inc"
    0};

// JSON

static void begin_row(json_writer* w, uint32_t indent) {
  json_new_line(w, indent);
  json_begin_object(w);
}

static void add_estimate(json_writer* w, const char* key, estimate e) {
  json_begin_object(json_key(w, key));
  json_number(json_key(w, "value"), e.value);
  json_number(json_key(w, "low"), e.low);
  json_number(json_key(w, "high"), e.high);
  json_end(w);
}

static void add_extremes(json_writer* w, const experiment* x, const char* key,
                         const extremes* list) {
  json_begin_array(json_key(w, key));
  for (uint32_t i = 0; i < list->count; i++) {
    begin_row(w, 6);
    json_text(json_key(w, "module"), x->corpus.names.items[list->items[i].module]);
    json_number(json_key(w, "before"), list->items[i].before);
    json_number(json_key(w, "after"), list->items[i].after);
    json_end(w);
  }
  json_end(w);
}

static void add_comparison(json_writer* w, const experiment* x, uint32_t v) {
  json_integer(json_key(w, "identical_outputs"), x->variants.items[v].same_outputs);
  json_new_line(w, 3);
  json_begin_object(json_key(w, "comparison"));
  for (uint32_t m = 0; m < x->suite.metrics.count; m++) {
    const metric_tally* tally = &x->variants.items[v].metrics[m];
    json_new_line(w, 4);
    json_begin_object(json_key(w, ab_metric(x, m)->name));
    json_text(json_key(w, "verdict"), ab_verdict(x, v, m));
    json_integer(json_key(w, "helped"), tally->helped);
    json_integer(json_key(w, "hurt"), tally->hurt);
    json_integer(json_key(w, "unchanged"), tally->unchanged);
    json_integer(json_key(w, "modules"), tally->pairs.differences.count);
    add_estimate(w, "geomean_ratio", paired_ratio(&tally->pairs));
    add_estimate(w, "mean_difference", paired_difference(&tally->pairs));
    add_extremes(w, x, "wins", &tally->wins);
    add_extremes(w, x, "losses", &tally->losses);
    json_end(w);
  }
  json_end(w);
}

static void add_passes(json_writer* w, const experiment* x, const ab_variant* variant) {
  arena a = {.heap = w->out->heap};
  binding_list bindings = ab_bindings(variant);
  json_new_line(w, 3);
  json_begin_array(json_key(w, "passes"));
  for (uint32_t i = 0; i < bindings.count; i++) {
    const char* name = ab_pass_name(&a, bindings.items[i]);
    if (!name) continue;
    const pass_tally* pass = &variant->passes[i];
    begin_row(w, 4);
    json_text(json_key(w, "name"), name);
    json_integer(json_key(w, "ran"), pass->runs);
    json_integer(json_key(w, "changed"), pass->changes);
    json_integer(json_key(w, "modules_changed"), pass->modules_changed);
    json_integer(json_key(w, "bytes_saved"), pass->bytes_gained);
    json_integer(json_key(w, "instructions_saved"), pass->instructions_gained);
    json_number(json_key(w, "seconds"), x->repeats ? pass->seconds : NAN);
    stats_write_counters(w, &variant->counters[i]);
    json_end(w);
  }
  json_end(w);
  arena_release(&a);
}

static void add_findings(json_writer* w, const experiment* x, const ab_variant* variant) {
  json_new_line(w, 3);
  json_begin_object(json_key(w, "differences"));
  json_integer(json_key(w, "modules"), variant->interfaces.modules);
  for (uint32_t kind = 0; kind < AB_REFLECTED_KINDS; kind++)
    json_integer(json_key(w, interface_kind_name(kind)), variant->interfaces.by_kind[kind]);
  json_end(w);
  json_begin_array(json_key(w, "diffs"));
  for (uint32_t i = 0; i < variant->diffs.count; i++) {
    begin_row(w, 4);
    json_text(json_key(w, "module"), x->corpus.names.items[variant->diffs.items[i].module]);
    json_text(json_key(w, "diff"), variant->diffs.items[i].text);
    json_end(w);
  }
  json_end(w);
}

// If no module was compared, every sum is that of no values.
static double total_of(const experiment* x, const ab_variant* variant, uint32_t m) {
  return x->compared ? variant->metrics[m].total : 0;
}

static void add_variant(json_writer* w, const experiment* x, uint32_t v) {
  const ab_variant* variant = &x->variants.items[v];
  begin_row(w, 2);
  json_text(json_key(w, "pipeline"), variant->name);
  json_integer(json_key(w, "failed"), variant->failed);
  json_begin_object(json_key(w, "totals"));
  for (uint32_t m = 0; m < x->suite.metrics.count; m++)
    json_number(json_key(w, ab_metric(x, m)->name), total_of(x, variant, m));
  json_end(w);
  json_number(json_key(w, "same_plan_as"),
              variant->same_plan_as == v ? NAN : (double)variant->same_plan_as);
  if (v) add_comparison(w, x, v);
  add_passes(w, x, variant);
  json_new_line(w, 3);
  if (variant->kind == VARIANT_PIPELINE) {
    stats_write_plugins(w, variant->pipeline);
  } else {
    json_begin_array(json_key(w, "plugins"));
    json_end(w);
  }
  static const char* const kinds[] = {[VARIANT_PIPELINE] = "pipeline",
                                      [VARIANT_INPUT] = "input",
                                      [VARIANT_COMMAND] = "command",
                                      [VARIANT_FOLDER] = "folder",
                                      [VARIANT_BEST] = "best"};
  json_text(json_key(w, "kind"), kinds[variant->kind]);
  json_text(json_key(w, "label"), variant->label);
  if (v) add_findings(w, x, variant);
  json_end(w);
}

static void begin_section(json_writer* w, const char* key) {
  json_new_line(w, 1);
  json_begin_array(json_key(w, key));
}

// Writes all that comes before the first module, and leaves the array of modules open.
static void add_json_head(json_writer* w, const experiment* x) {
  json_begin_object(w);
  json_integer(json_key(w, "version"), 1);
  json_integer(json_key(w, "compared"), x->compared);
  json_integer(json_key(w, "repeats"), x->repeats);
  json_text(json_key(w, "spvpass"), SPVPASS_VERSION);
  json_text(json_key(w, "opens_on"), ab_metric(x, *x->ranked.items)->name);
  if (x->suite.driver.plugin) {
    json_begin_object(json_key(w, "driver"));
    json_text(json_key(w, "name"), x->suite.driver.name);
    json_integer(json_key(w, "compiled"), x->driver.compiled);
    json_integer(json_key(w, "mismatched"), x->driver.mismatched);
    json_end(w);
  }
  begin_section(w, "metrics");
  for (uint32_t m = 0; m < x->suite.metrics.count; m++) {
    const metric* one = ab_metric(x, m);
    begin_row(w, 2);
    json_text(json_key(w, "name"), one->name);
    json_text(json_key(w, "summary"), one->summary);
    json_bool(json_key(w, "higher_is_better"), one->higher_is_better);
    json_bool(json_key(w, "is_seconds"), one->is_seconds);
    json_end(w);
  }
  json_end(w);
  begin_section(w, "variants");
  for (uint32_t v = 0; v < x->variants.count; v++) add_variant(w, x, v);
  json_end(w);
  begin_section(w, "modules");
}

static void add_changes(json_writer* w, const trial* t) {
  json_begin_array(json_key(w, "differences"));
  interface_change change;
  for (size_t at = 0; interfaces_next(t, &at, &change);) {
    json_begin_object(w);
    json_text(json_key(w, "kind"), interface_kind_name(change.kind));
    json_text(json_key(w, "how"), change.how);
    json_text(json_key(w, "subject"), change.subject);
    json_end(w);
  }
  json_end(w);
}

static void add_trial(json_writer* w, const experiment* x, const trial* t) {
  json_begin_object(w);
  json_text(json_key(w, "status"), batch_status_name(t->status));
  if (*t->error) {
    json_text(json_key(w, "error"), t->error);
  } else {
    json_begin_object(json_key(w, "values"));
    for (uint32_t m = 0; m < x->suite.metrics.count; m++)
      json_number(json_key(w, ab_metric(x, m)->name), t->samples[m].value);
    json_end(w);
    if (t->changes.length) add_changes(w, t);
  }
  if (t->driver_status != BATCH_PENDING)
    json_text(json_key(w, "driver_status"), batch_status_name(t->driver_status));
  if (*t->driver_error) json_text(json_key(w, "driver_error"), t->driver_error);
  json_end(w);
}

void ab_add_json_row(text* out, const experiment* x, uint32_t module, const trial* trials) {
  json_writer w = json_continue_array(out, module != 0);
  begin_row(&w, 2);
  json_text(json_key(&w, "name"), x->corpus.names.items[module]);
  json_begin_array(json_key(&w, "variants"));
  for (uint32_t v = 0; v < x->variants.count; v++) add_trial(&w, x, &trials[v]);
  json_end(&w);
  const trial* best = &trials[x->variants.count - 1];
  if (ab_chooses(x) && !*best->error) json_integer(json_key(&w, "chosen"), best->chosen);
  json_end(&w);
}

// The rows were written first, since the head has their totals, and they go between head and tail.
static bool write_json_between(const experiment* x, heap* h, const char* before, const char* after,
                               const char* path, diag_sink* sink) {
  text head = {.heap = h}, tail = {.heap = h};
  text_add(&head, before);
  json_writer w = {.out = &head};
  add_json_head(&w, x);
  text_append(&tail, x->json_rows.recent.bytes, x->json_rows.recent.length);
  w.out = &tail;
  json_new_line(&w, 0);
  json_end(&w);
  json_end(&w);
  text_format(&tail, "\n%s", after);
  spool rows = x->json_rows;
  rows.recent = tail;
  bool written = spool_write(&rows, path, text_string(&head), sink);
  text_free(&head);
  text_free(&tail);
  return written;
}

bool ab_write_json(const experiment* x, heap* h, const char* path, diag_sink* sink) {
  return write_json_between(x, h, "", "", path, sink);
}

bool ab_write_page(const experiment* x, heap* h, const char* path, diag_sink* sink) {
  return write_json_between(x, h, (const char*)page_head, "</script>\n</html>\n", path, sink);
}

// CSV (RFC 4180)

#define DRIVER_ERROR_HEADING "driver.error"

// A spreadsheet would run a cell that starts like a formula, so an apostrophe goes before it.
static void add_cell(text* out, const char* string) {
  const char* first = string + strspn(string, " ");
  bool is_formula = *first && strchr("=+-@\t\r\n", *first);
  bool needs_quotes = is_formula || strpbrk(string, "\",;\t\r\n");
  if (needs_quotes) text_add(out, is_formula ? "\"'" : "\"");
  for (const char* at = string; *at;) {
    size_t length = utf8_length((const unsigned char*)at);
    if (*at == '"') text_add_char(out, '"');
    text_append(out, length ? at : "\xEF\xBF\xBD", length ? length : 3);
    at += length ? length : 1;
  }
  if (needs_quotes) text_add_char(out, '"');
}

void ab_add_csv_rows(text* out, const experiment* x, uint32_t module, const trial* trials) {
  for (uint32_t v = 0; v < x->variants.count; v++) {
    const trial* t = &trials[v];
    add_cell(out, x->corpus.names.items[module]);
    text_format(out, ",%c,", ab_letter(v));
    // The row of the best variant names the one that was chosen.
    bool is_choice = x->variants.items[v].kind == VARIANT_BEST && !*t->error;
    add_cell(out, x->variants.items[is_choice ? t->chosen : v].name);
    text_format(out, ",%s,", batch_status_name(t->status));
    for (uint32_t m = 0; m < x->suite.metrics.count; m++) {
      if (!*t->error && isfinite(t->samples[m].value))
        json_number(&(json_writer){.out = out}, t->samples[m].value);
      text_add_char(out, ',');
    }
    add_cell(out, t->error);
    if (x->suite.driver.plugin) {
      text_add_char(out, ',');
      add_cell(out, t->driver_error);
    }
    text_add_char(out, '\n');
  }
}

// A reader that goes by the headings would lose one of two that are the same.
static bool is_fixed_heading(const char* name) {
  static const char* const headings[] = {"module", "variant", "pipeline",
                                         "status", "error",   DRIVER_ERROR_HEADING};
  for (size_t i = 0; i < COUNT_OF(headings); i++) {
    if (!strcmp(name, headings[i])) return true;
  }
  return false;
}

bool ab_write_csv(const experiment* x, heap* h, const char* path, diag_sink* sink) {
  text head = {.heap = h};
  text_add(&head, "module,variant,pipeline,status,");
  for (uint32_t m = 0; m < x->suite.metrics.count; m++) {
    if (is_fixed_heading(ab_metric(x, m)->name)) text_add(&head, "metric:");
    add_cell(&head, ab_metric(x, m)->name);
    text_add_char(&head, ',');
  }
  text_add(&head, x->suite.driver.plugin ? "error," DRIVER_ERROR_HEADING "\n" : "error\n");
  bool written = spool_write(&x->csv_rows, path, text_string(&head), sink);
  text_free(&head);
  return written;
}
