// Lists the modules that a reader should look at before shipping a variant.
#include "core/cli/ab/findings.h"

#include <string.h>

#include "core/cli/ab/internal.h"
#include "core/cli/metrics/table.h"

enum { SHOWN_DIFF_LINES = 20 };

static const char* module_name(arena* a, const experiment* x, uint32_t module) {
  return printable(a, x->corpus.names.items[module]);
}

static void add_failure_list(text* out, arena* a, const experiment* x, const ab_failures* list) {
  for (uint32_t i = 0; i < list->count; i++) {
    const ab_failure* f = &list->items[i];
    text labels = {.heap = a->heap};
    ab_add_labels(&labels, x, f->variants);
    text_format(out, "  %s, under %s: %s\n", module_name(a, x, f->module),
                printable(a, text_string(&labels)), printable(a, f->reason));
    text_free(&labels);
  }
}

void findings_add_mismatches(text* out, arena* a, const experiment* x) {
  if (!x->driver.mismatched) return;
  text_format(out, "The driver compiles %s under one variant and not under another. It fails on:\n",
              modules_counted(a, x->driver.mismatched));
  add_failure_list(out, a, x, &x->driver.mismatches);
  text_add_char(out, '\n');
}

void findings_add_failures(text* out, arena* a, const experiment* x) {
  if (x->failures.count) text_add(out, "\nFailed, and so left out of every variant's figures\n");
  add_failure_list(out, a, x, &x->failures);
  if (x->driver.refusals.count)
    text_add(out, "\nCompiled under no variant, and so left out of the driver's metrics\n");
  for (uint32_t i = 0; i < x->driver.refusals.count; i++) {
    const ab_refusal* r = &x->driver.refusals.items[i];
    text_format(out, "  %s", module_name(a, x, r->first_module));
    if (r->count > 1) text_format(out, " and %u more", r->count - 1);
    text_format(out, ": %s\n", printable(a, r->reason));
  }
}

static void add_notes(text* out, arena* a, const experiment* x, const ab_notes* notes) {
  for (uint32_t i = 0; i < notes->count; i++) {
    text_format(out, "  %s: %s\n", module_name(a, x, notes->items[i].module),
                printable(a, notes->items[i].text));
  }
}

void findings_add_interfaces(text* out, arena* a, const experiment* x, uint32_t v) {
  const interface_tally* tally = &x->variants.items[v].interfaces;
  if (!tally->modules) return;
  text_format(out, "\nAn application sees a difference from %s to %s in %s",
              printable(a, x->variants.items[0].label), printable(a, x->variants.items[v].label),
              modules_counted(a, tally->modules));
  const char* separator = " (";
  for (uint32_t kind = 0; kind < AB_REFLECTED_KINDS; kind++) {
    if (!tally->by_kind[kind]) continue;
    text_format(out, "%s%s: %u", separator, interface_kind_name(kind), tally->by_kind[kind]);
    separator = ", ";
  }
  text_add(out, ")\n");
  add_notes(out, a, x, &tally->changed);
  add_notes(out, a, x, &tally->reduced);
  uint32_t unlisted = tally->modules - tally->changed.count - tally->reduced.count;
  if (unlisted) text_format(out, "  --html also lists the other %u.\n", unlisted);
}

static const char* next_line(const char* line) {
  size_t length = strcspn(line, "\n");
  return line + length + (line[length] != '\0');
}

static bool changes_code(const char* line) {
  static const char* const declarations[] = {
      "OpCapability", "OpExtension", "OpExtInstImport", "OpEntryPoint", "OpExecutionMode",
      "OpString",     "OpSource",    "OpName",          "OpMember",     "OpDecorate",
      "OpType",       "OpConstant",  "OpSpecConstant",  "OpUndef",      "OpVariable"};
  const char* opcode = *line == '+' || *line == '-' ? strstr(line, " Op") : NULL;
  if (!opcode || opcode >= next_line(line)) return false;
  for (size_t i = 0; i < COUNT_OF(declarations); i++) {
    if (!strncmp(opcode + 1, declarations[i], strlen(declarations[i]))) return false;
  }
  return true;
}

// A few lines of declarations explain little, so an excerpt starts where the code first differs.
static const char* start_of_excerpt(const char* diff) {
  for (const char *line = diff, *previous = diff; *line; previous = line, line = next_line(line)) {
    if (changes_code(line)) return previous;
  }
  return diff;
}

void findings_add_diffs(text* out, arena* a, const experiment* x, uint32_t v) {
  const ab_variant* variant = &x->variants.items[v];
  for (uint32_t i = 0; i < variant->diffs.count; i++) {
    const ab_note* diff = &variant->diffs.items[i];
    text_format(out, "\nOne of the biggest losses: %s, from %s to %s\n",
                module_name(a, x, diff->module), printable(a, x->variants.items[0].label),
                printable(a, variant->label));
    const char *start = start_of_excerpt(diff->text), *line = start;
    for (int shown = 0; *line && shown < SHOWN_DIFF_LINES; shown++, line = next_line(line))
      text_format(out, "  %.*s\n", (int)strcspn(line, "\n"), line);
    if (*line || start != diff->text)
      text_add(out, "  --diff with this module's name shows the rest.\n");
  }
}
