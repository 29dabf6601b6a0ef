// `verify: semantic`: runs the module as it was before a pass beside what the pass made of it.
#include "core/host/codec/lift.h"
#include "core/host/codec/write.h"
#include "core/host/interpret/interpret.h"
#include "core/host/pipeline/run_state.h"

typedef struct semantic_test {
  heap heap;
  const runner* r;
  pipeline_action running;  // The private instruction that a plugin is computing.
  equiv_report report;
} semantic_test;

// A fuzz step is no plugin's pass, and has no flags.
static bool changes_results(const binding* b) {
  return !b->plan && !b->record && b->target->pass.flags & SPVP_PASS_CHANGES_RESULTS;
}

void remember_meaning(runner* r, const binding* b) {
  if (r->verify != VERIFY_SEMANTIC) return;
  if (!r->comparisons) {
    r->comparisons = heap_zeroed(r->job->heap, 1, sizeof *r->comparisons);
    FOREACH_OBSERVER(r->job, o, begin_verifying) o->begin_verifying(o->user);
  }
  if (!r->remembered.count && !changes_results(b)) write_module(r->ir, &r->remembered);
}

static void enter_definition(void* user, const grammar_detail* instruction) {
  semantic_test* t = user;
  if (instruction)
    t->running = (pipeline_action){instruction->name, instruction->plugin, "instruction"};
  enter_plugin(t->r->job, instruction ? &t->running : NULL);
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
                           .fast_floats = t->r->ir->settings & SPVP_FLOAT_FAST,
                           .may_specialise = true,
                           .watcher = {enter_definition, t},
                           .history = t->r->comparisons,
                           .subgroup_size = t->r->ir->target ? t->r->ir->target->subgroup_size : 0};
  if (before) interpret_equiv(before, t->r->ir, &options, &t->report);
}

static comparison_outcome compare(semantic_test* t, const binding* b) {
  if (changes_results(b)) return COMPARISON_WAIVED;
  bool was_valid = t->r->validity == VALIDITY_VALID;
  snprintf(t->report.text, sizeof t->report.text, "%s",
           was_valid ? "The module could not be copied." : "The module was invalid before it.");
  if (was_valid) heap_guard(&t->heap, compare_with_remembered, t);
  // Without the comparison a pass might be accepted that more memory would have shown to be wrong.
  t->r->job->heap->has_refused |= t->heap.has_refused || t->report.lacked_memory;
  heap_release(&t->heap);
  bool is_decided = t->report.verdict != EQUIV_UNDECIDED || t->report.may_hang;
  return is_decided ? COMPARISON_DECIDED : COMPARISON_UNDECIDED;
}

static bool accept_undecided(runner* r, const binding* b, const char* reason, diag_sink* sink) {
  if (r->p->settings.choices[CHOICE_FAIL_UNDECIDED]) {
    diag_error(sink,
               "`verify: semantic` cannot judge the pass '%s' of plugin '%s', and the pipeline "
               "says `on-undecided: fail`. %s",
               b->action.name, b->action.plugin, reason);
    return false;
  }
  if (!r->has_warned_of_meaning) {
    diag_report(sink, DIAG_WARNING, (diag_place){0},
                "`verify: semantic` cannot judge the pass '%s', and perhaps later ones. %s",
                b->action.name, reason);
  }
  r->has_warned_of_meaning = true;
  return true;
}

bool keeps_meaning(runner* r, const binding* b, diag_sink* sink) {
  if (r->verify != VERIFY_SEMANTIC) return true;
  semantic_test t = {.r = r, .report.verdict = EQUIV_UNDECIDED};
  FOREACH_OBSERVER(r->job, o, begin_comparison) o->begin_comparison(o->user);
  comparison_outcome outcome = compare(&t, b);
  FOREACH_OBSERVER(r->job, o, end_comparison) o->end_comparison(o->user, outcome);
  heap_check(r->job->heap);
  if (outcome == COMPARISON_UNDECIDED) return accept_undecided(r, b, t.report.text, sink);
  if (outcome == COMPARISON_WAIVED || t.report.verdict == EQUIV_SAME) return true;
  diag_error(
      sink, "The pass '%s' of plugin '%s' %s. %s", b->action.name, b->action.plugin,
      t.report.may_hang ? "made the module hang, or far slower" : "changed what the module does",
      t.report.text);
  return false;
}
