// The reports for programs, JSON and CSV, and the page, which draws itself from the JSON.
#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "core/cli/ab/internal.h"
#include "core/host/support/json.h"
#include "core/host/support/utf8.h"

// page.html, which ends inside the element that gets the data.
static const unsigned char page_head[] = {
#include "core/cli/ab/page.inc"
    0};

// `unknown` stands for what is not finite.
static void add_number(text* out, double value, const char* unknown) {
  if (!isfinite(value)) {
    text_add(out, unknown);
  } else if (value == floor(value) && fabs(value) < 1e15) {
    text_format(out, "%" PRId64, (int64_t)value);
  } else {
    text_format(out, "%.12g", value);
  }
}

// JSON

// Starts a member or an item, after a comma unless it is the first.
static void begin_item(text* out, const char* space) {
  bool is_first = !out->length || strchr("[{", out->bytes[out->length - 1]);
  if (!is_first) text_add_char(out, ',');
  if (!is_first || *space != ' ') text_add(out, space);
}

static void add_key(text* out, const char* key) {
  begin_item(out, " ");
  json_string(out, key);
  text_add(out, ": ");
}

static void add_member(text* out, const char* key, double value) {
  add_key(out, key);
  add_number(out, value, "null");
}

static void add_string(text* out, const char* key, const char* value) {
  add_key(out, key);
  json_string(out, value);
}

static void add_estimate(text* out, const char* key, estimate e) {
  add_key(out, key);
  text_add_char(out, '{');
  add_member(out, "value", e.value);
  add_member(out, "low", e.low);
  add_member(out, "high", e.high);
  text_add_char(out, '}');
}

static void add_extremes(text* out, const experiment* x, const char* key, const extremes* list) {
  add_key(out, key);
  text_add_char(out, '[');
  for (uint32_t i = 0; i < list->count; i++) {
    begin_item(out, "\n      {");
    add_string(out, "module", x->corpus.names.items[list->items[i].module]);
    add_member(out, "before", list->items[i].before);
    add_member(out, "after", list->items[i].after);
    text_add_char(out, '}');
  }
  text_add_char(out, ']');
}

static void add_comparison(text* out, const experiment* x, uint32_t v) {
  add_member(out, "identical_outputs", x->variants.items[v].same_outputs);
  text_add(out, ",\n   \"comparison\": {");
  for (uint32_t m = 0; m < x->metrics.count; m++) {
    const metric_tally* tally = &x->variants.items[v].metrics[m];
    begin_item(out, "\n    ");
    json_string(out, x->metrics.items[m].name);
    text_add(out, ": {");
    add_string(out, "verdict", ab_verdict(x, v, m));
    add_member(out, "helped", tally->helped);
    add_member(out, "hurt", tally->hurt);
    add_member(out, "unchanged", tally->unchanged);
    add_estimate(out, "geomean_ratio", paired_ratio(&tally->pairs));
    add_estimate(out, "mean_difference", paired_difference(&tally->pairs));
    add_extremes(out, x, "wins", &tally->wins);
    add_extremes(out, x, "losses", &tally->losses);
    text_add_char(out, '}');
  }
  text_add_char(out, '}');
}

static void add_passes(text* out, const experiment* x, const ab_variant* variant) {
  arena a = {.heap = out->heap};
  text_add(out, ",\n   \"passes\": [");
  for (uint32_t i = 0; i < plan_of(variant->pipeline)->bindings.count; i++) {
    const char* name = ab_pass_name(&a, plan_of(variant->pipeline)->bindings.items[i]);
    if (!name) continue;
    const pass_tally* pass = &variant->passes[i];
    begin_item(out, "\n    {");
    add_string(out, "name", name);
    add_member(out, "ran", (double)pass->runs);
    add_member(out, "changed", (double)pass->changes);
    add_member(out, "modules_changed", (double)pass->modules_changed);
    add_member(out, "bytes_saved", (double)pass->bytes_gained);
    add_member(out, "instructions_saved", (double)pass->instructions_gained);
    add_member(out, "seconds", x->repeats ? pass->seconds : NAN);
    text_add_char(out, '}');
  }
  text_add_char(out, ']');
  arena_release(&a);
}

static void add_variant(text* out, const experiment* x, uint32_t v) {
  const ab_variant* variant = &x->variants.items[v];
  begin_item(out, "\n  {");
  add_string(out, "pipeline", variant->name);
  add_member(out, "failed", variant->failed);
  text_add(out, ", \"totals\": {");
  for (uint32_t m = 0; m < x->metrics.count; m++)
    add_member(out, x->metrics.items[m].name, variant->metrics[m].total);
  text_add_char(out, '}');
  add_member(out, "same_plan_as", variant->same_plan_as == v ? NAN : (double)variant->same_plan_as);
  if (v) add_comparison(out, x, v);
  add_passes(out, x, variant);
  text_add_char(out, '}');
}

// All that comes before the first module.
static void add_json_head(text* out, const experiment* x) {
  text_format(out, "{\"version\": 1, \"compared\": %u, \"repeats\": %u,\n \"metrics\": [",
              x->compared, x->repeats);
  for (uint32_t m = 0; m < x->metrics.count; m++) {
    const metric* one = &x->metrics.items[m];
    begin_item(out, "\n  {");
    add_string(out, "name", one->name);
    add_string(out, "summary", one->summary);
    text_format(out, ", \"higher_is_better\": %s}", one->higher_is_better ? "true" : "false");
  }
  text_add(out, "],\n \"variants\": [");
  for (uint32_t v = 0; v < x->variants.count; v++) add_variant(out, x, v);
  text_add(out, "],\n \"modules\": [");
}

void ab_add_json_row(text* out, const experiment* x, uint32_t module, const trial* trials) {
  text_add(out, module ? ",\n  {" : "\n  {");
  add_string(out, "name", x->corpus.names.items[module]);
  text_add(out, ", \"variants\": [");
  for (uint32_t v = 0; v < x->variants.count; v++) {
    const trial* t = &trials[v];
    text_add(out, v ? ", {" : "{");
    add_string(out, "status", batch_status_name(t->status));
    if (*t->error) {
      add_string(out, "error", t->error);
    } else {
      text_add(out, ", \"values\": {");
      for (uint32_t m = 0; m < x->metrics.count; m++)
        add_member(out, x->metrics.items[m].name, t->samples[m].value);
      text_add_char(out, '}');
    }
    text_add_char(out, '}');
  }
  text_add(out, "]}");
}

static bool write_json_between(const experiment* x, heap* h, const char* before, const char* after,
                               const char* path, diag_sink* sink) {
  text head = {.heap = h};
  text_add(&head, before);
  add_json_head(&head, x);
  text tail = {.heap = h};
  text_append(&tail, x->json_rows.recent.bytes, x->json_rows.recent.length);
  text_format(&tail, "\n]}\n%s", after);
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
    add_cell(out, x->variants.items[v].name);
    text_format(out, ",%s,", batch_status_name(t->status));
    for (uint32_t m = 0; m < x->metrics.count; m++) {
      if (!*t->error) add_number(out, t->samples[m].value, "");
      text_add_char(out, ',');
    }
    add_cell(out, t->error);
    text_add_char(out, '\n');
  }
}

// A reader that goes by the headings would lose one of two that are the same.
static bool is_fixed_heading(const char* name) {
  static const char* const headings[] = {"module", "variant", "pipeline", "status", "error"};
  for (size_t i = 0; i < COUNT_OF(headings); i++) {
    if (!strcmp(name, headings[i])) return true;
  }
  return false;
}

bool ab_write_csv(const experiment* x, heap* h, const char* path, diag_sink* sink) {
  text head = {.heap = h};
  text_add(&head, "module,variant,pipeline,status,");
  for (uint32_t m = 0; m < x->metrics.count; m++) {
    if (is_fixed_heading(x->metrics.items[m].name)) text_add(&head, "metric:");
    add_cell(&head, x->metrics.items[m].name);
    text_add_char(&head, ',');
  }
  text_add(&head, "error\n");
  bool written = spool_write(&x->csv_rows, path, text_string(&head), sink);
  text_free(&head);
  return written;
}
