// `verify: semantic`: runs the module as it was before a pass beside what the pass made of it.
#include "core/host/codec/lift.h"
#include "core/host/codec/write.h"
#include "core/host/interpret/interpret.h"
#include "core/host/pipeline/run_state.h"

typedef struct semantic_test {
  heap heap;
  const runner* r;
  equiv_report report;
} semantic_test;

static bool is_wanted(const runner* r) {
  return r->p->settings.choices[CHOICE_VERIFY] == VERIFY_SEMANTIC;
}

void remember_meaning(runner* r) {
  if (!is_wanted(r)) return;
  if (!r->comparisons) r->comparisons = heap_zeroed(r->job->heap, 1, sizeof *r->comparisons);
  vec_free(r->job->heap, &r->remembered);
  write_module(r->ir, &r->remembered);
}

static void compare_with_remembered(void* data) {
  semantic_test* t = data;
  const word_vec* words = &t->r->remembered;
  diag_sink quiet = {0};
  binary b;
  binary_options reading = {.grammar = t->r->ir->grammar};
  if (!binary_decode(&b, &t->heap, words->items, words->count, &reading, &quiet)) return;
  const ir_module* before = lift_module(&b, &quiet);
  equiv_options options = {.exact_floats = t->r->ir->settings & SPVP_FLOAT_EXACT,
                           .may_specialise = true,
                           .history = t->r->comparisons,
                           .subgroup_size = t->r->ir->target ? t->r->ir->target->subgroup_size : 0};
  if (before) interpret_equiv(before, t->r->ir, &options, &t->report);
}

bool keeps_meaning(runner* r, const binding* b, diag_sink* sink) {
  if (!is_wanted(r)) return true;
  semantic_test t = {
      .r = r, .report = {.verdict = EQUIV_UNDECIDED, .text = "The module could not be copied."}};
  heap_guard(&t.heap, compare_with_remembered, &t);
  // Without the comparison a pass might be accepted that more memory would have shown to be wrong.
  r->job->heap->has_refused |= t.heap.has_refused || t.report.lacked_memory;
  heap_release(&t.heap);
  heap_check(r->job->heap);
  if (t.report.verdict == EQUIV_DIFFERENT || t.report.may_hang) {
    diag_error(
        sink, "The pass '%s' of plugin '%s' %s. %s", b->action.name, b->action.plugin,
        t.report.may_hang ? "made the module hang, or far slower" : "changed what the module does",
        t.report.text);
    return false;
  }
  if (t.report.verdict == EQUIV_UNDECIDED && !r->has_warned_of_meaning) {
    r->has_warned_of_meaning = true;
    diag_report(sink, DIAG_WARNING, (diag_place){0},
                "`verify: semantic` cannot judge the pass '%s', and perhaps later ones. %s",
                b->action.name, t.report.text);
  }
  return true;
}
