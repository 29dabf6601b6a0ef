// Prints through the real writer, so what is shown is what would be written.
#include "core/cli/observe/printing.h"

#include <string.h>

#include "core/cli/observe/diff.h"
#include "core/host/codec/disassemble.h"
#include "core/host/codec/write.h"

static bool print(text* out, const grammar* g, const uint32_t* words, size_t count,
                  disassemble_options options, diag_sink* sink) {
  binary b;
  // A result may be a module that is newer than the grammar, and was left as it is.
  binary_options reading = {.grammar = g, .keep_unknown = true};
  bool decoded = binary_decode(&b, out->heap, words, count, &reading, sink);
  if (decoded) disassemble(out, &b, &options);
  binary_free(&b);
  return decoded;
}

bool print_words(text* out, const grammar* g, const uint32_t* words, size_t count,
                 diag_sink* sink) {
  return print(out, g, words, count, (disassemble_options){0}, sink);
}

bool print_words_for_reading(text* out, const grammar* g, const uint32_t* words, size_t count,
                             diag_sink* sink) {
  return print(out, g, words, count, (disassemble_options){.printable = true}, sink);
}

static void report_as_comment(void* out, const diagnostic* d) {
  text_format(out, "; The module cannot be shown. %s\n", d->message);
}

text print_module(ir_module* ir) {
  text listing = {.heap = ir->heap};
  word_vec words = {0};
  write_module(ir, &words);
  print_words_for_reading(&listing, ir->grammar, words.items, words.count,
                          &(diag_sink){.report = report_as_comment, .user = &listing});
  vec_free(ir->heap, &words);
  return listing;
}

static void flush(const printer* p, text* out) {
  if (out->length) p->write(p->user, out->bytes, out->length);
  text_free(out);
}

static void begin(void* user, ir_module* ir) {
  printer* p = user;
  if (p->options->changes || p->options->all) p->previous = print_module(ir);
  text out = {.heap = ir->heap};
  if (p->options->all) text_format(&out, "; %s as read\n%s", p->input, text_string(&p->previous));
  flush(p, &out);
}

static void after_step(void* user, ir_module* ir, const pipeline_action* pass,
                       step_outcome outcome) {
  printer* p = user;
  bool whole = p->options->all;
  for (uint32_t i = 0; i < p->options->after.count; i++)
    whole |= !strcmp(p->options->after.items[i], pass->name);
  bool changes = p->options->changes && outcome == STEP_CHANGED;
  if ((!whole && !changes) || outcome == STEP_SKIPPED || outcome == STEP_FAILED) return;
  text listing = print_module(ir), out = {.heap = ir->heap};
  if (changes) {
    text_format(&out, "--- %s before %s\n+++ %s after %s\n", p->input, pass->name, p->input,
                pass->name);
    diff_lines(&out, text_string(&p->previous), text_string(&listing), p->options->colour);
  }
  if (whole) text_format(&out, "; %s after %s\n%s", p->input, pass->name, text_string(&listing));
  flush(p, &out);
  if (p->previous.heap) text_free(&p->previous);
  p->previous = listing;
}

pipeline_observer print_observer(printer* p) {
  return (pipeline_observer){.user = p, .begin = begin, .after_step = after_step};
}
