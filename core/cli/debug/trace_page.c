// The page has no script: the list of steps is links, and the style shows the linked section alone.
#include "core/cli/debug/trace_page.h"

#include <inttypes.h>
#include <string.h>

#include "core/cli/observe/diff.h"
#include "core/cli/observe/printing.h"

static const char style[] =
    ":root{color-scheme:light dark;--line:#8884;--accent:#3b82f6}"
    "body{margin:0;font:14px system-ui,sans-serif;display:flex;height:100vh}"
    "nav{flex:0 0 34em;font-size:13px;overflow:auto;padding:0 1em 1em;border-right:1px solid "
    "var(--line)}"
    "h1,h2{font-size:1.2em;margin:.8em 0 .4em;overflow-wrap:anywhere}"
    "h3{font-size:1em;margin:.4em 0}"
    "a{color:var(--accent)}"
    "table{width:100%;border-collapse:collapse;font-variant-numeric:tabular-nums}"
    "th,td{padding:.15em .4em;text-align:right;white-space:nowrap}"
    "tr>:nth-child(2){text-align:left;white-space:normal}"
    "th{border-bottom:1px solid var(--line)}"
    ".idle,.unchanged,.skipped{opacity:.6}.failed{color:#e5484d;font-weight:bold}"
    ".time{background:linear-gradient(to left,#3b82f640 var(--share),#0000 var(--share))}"
    "main{flex:1;min-width:0}"
    "section{display:none;flex-direction:column;height:100%;padding:0 1em;box-sizing:border-box}"
    "section:target,main:not(:has(:target))>:first-child{display:flex}"
    ".panes{display:flex;gap:1em;flex:1;min-height:0;padding-bottom:1em}"
    ".panes>div{display:flex;flex-direction:column;flex:1;min-width:0;min-height:0}"
    "pre{flex:1;margin:0;padding:.5em;overflow:auto;border:1px solid var(--line);"
    "font:12px/1.4 ui-monospace,monospace}"
    "ins,del,i{display:inline-block;min-width:100%;text-decoration:none;font-style:normal}"
    "ins{background:#22c55e33}del{background:#ef444433}i{background:#8882}"
    "@media(max-width:1100px){.panes{flex-direction:column}}"
    "@media(max-width:700px){body{display:block}nav{max-height:40vh}main{height:100vh}}";

static void html_text(text* out, const char* string) {
  for (; *string; string++) {
    const char* entity = *string == '<' ? "&lt;" : *string == '&' ? "&amp;" : NULL;
    text_append(out, entity ? entity : string, entity ? strlen(entity) : 1);
  }
}

static void begin(void* user, ir_module* ir) {
  vec_push(ir->heap, &((trace_page*)user)->listings, print_module(ir));
}

static void after_step(void* user, ir_module* ir, const pipeline_action* pass,
                       step_outcome outcome) {
  (void)pass;
  if (outcome == STEP_CHANGED) begin(user, ir);
}

pipeline_observer trace_page_observer(trace_page* page) {
  return (pipeline_observer){.user = page, .begin = begin, .after_step = after_step};
}

static void add_microseconds(text* out, uint64_t nanoseconds) {
  text_format(out, "%" PRIu64 ".%" PRIu64 "&nbsp;µs", nanoseconds / 1000, nanoseconds / 100 % 10);
}

static uint32_t count_lines(text* listing) {
  uint32_t count = 0;
  for (const char* at = text_string(listing); (at = strchr(at, '\n')); at++) count++;
  return count;
}

static void add_step_list(text* out, const trace_page* page, const run_stats* stats) {
  uint64_t longest = 1, total = 0;
  for (uint32_t i = 0; i < stats->steps.count; i++) {
    total += stats->steps.items[i].nanoseconds;
    if (stats->steps.items[i].nanoseconds > longest) longest = stats->steps.items[i].nanoseconds;
  }
  text_format(out, "<p>%u of %u steps changed the module. All took ", page->listings.count - 1,
              stats->steps.count);
  add_microseconds(out, total);
  text* listing = page->listings.items;
  text_format(out,
              ".</p>\n<table><tr><th>Step<th>Pass<th>Lines<th>Time\n"
              "<tr id=row-0><td><td><a href=#step-0>input</a><td>%u<td>\n",
              count_lines(listing));
  for (uint32_t i = 0; i < stats->steps.count; i++) {
    const step_stats* s = &stats->steps.items[i];
    const char* outcome = stats_outcome_name(s->outcome);
    text_format(out, "<tr id=row-%u class=%s><td>%u<td>", i + 1, outcome, i + 1);
    if (s->outcome == STEP_CHANGED) text_format(out, "<a href=#step-%u>", i + 1);
    html_text(out, s->pass->name);
    if (s->outcome == STEP_CHANGED) {
      text_format(out, "</a><td>%u", count_lines(++listing));
    } else {
      text_format(out, "<td>%s", outcome);
    }
    text_format(out, "<td class=time style=--share:%" PRIu64 "%%>", 100 * s->nanoseconds / longest);
    add_microseconds(out, s->nanoseconds);
    text_add_char(out, '\n');
  }
  text_add(out, "</table>");
}

static void add_diff(text* out, text* before, text* after) {
  text diff = {.heap = out->heap};
  diff_lines(&diff, text_string(before), text_string(after), false);
  text_string(&diff);
  text_add(out, "<div><h3>Changes</h3><pre>");
  for (char *line = diff.bytes, *end; line && (end = strchr(line, '\n')); line = end + 1) {
    const char* tag = *line == '+' ? "ins" : *line == '-' ? "del" : *line == '@' ? "i" : NULL;
    *end = '\0';
    if (tag) text_format(out, "<%s>", tag);
    html_text(out, line);
    if (tag) text_format(out, "</%s>", tag);
    text_add_char(out, '\n');
  }
  text_add(out, "</pre></div>");
  text_free(&diff);
}

// `s` is NULL for the input.
static void add_section(text* out, uint32_t number, const step_stats* s, text* listing) {
  text_format(out, "<section id=step-%u><style>", number);
  text_format(out, "body:has(#step-%u:target) #row-%u{background:#8883}</style><h2>", number,
              number);
  if (s) text_format(out, "After step %u: ", number);
  html_text(out, s ? s->pass->name : "The input");
  text_add(out, "</h2><div class=panes>");
  if (s) add_diff(out, listing - 1, listing);
  text_add(out, "<div><h3>Code</h3><pre>");
  html_text(out, text_string(listing));
  text_add(out, "</pre></div></div></section>\n");
}

void trace_page_write(text* out, const trace_page* page, const run_stats* stats, const char* input,
                      bool succeeded) {
  text_add(out,
           "<!DOCTYPE html>\n<html lang=en><meta charset=utf-8>"
           "<meta name=viewport content='width=device-width'><title>");
  html_text(out, input);
  text_format(out, "</title>\n<style>%s</style>\n<nav><h1>", style);
  html_text(out, input);
  text_add(out, succeeded ? "</h1>" : "</h1><p class=failed>The run failed.</p>");
  add_step_list(out, page, stats);
  text_add(out, "</nav>\n<main>");
  text* listing = page->listings.items;
  add_section(out, 0, NULL, listing);
  for (uint32_t i = 0; i < stats->steps.count; i++) {
    const step_stats* s = &stats->steps.items[i];
    if (s->outcome == STEP_CHANGED) add_section(out, i + 1, s, ++listing);
  }
  text_add(out, "</main></html>\n");
}
