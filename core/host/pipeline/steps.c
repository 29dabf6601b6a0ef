// Runs the steps on a module: each pass is a transaction that is verified before it is committed.
#include <string.h>

#include "core/host/ir/transaction.h"
#include "core/host/pipeline/extra_outputs.h"
#include "core/host/pipeline/newer.h"
#include "core/host/pipeline/stage_step.h"
#include "core/host/pipeline/variants.h"

static bool chosen(const runner* r, choice which) { return r->p->settings.choices[which]; }

static bool verifies_each(const runner* r) { return r->verify >= VERIFY_EACH; }

bool may_go_on(const runner* r) {
  heap_check(r->job->heap);
  if (r->job->heap->has_failed_assertion) return false;
  if (!cancellation_is_wanted(r->job->cancellation)) return true;
  diag_error(r->job->sink, "Cancelled.");
  return false;
}

static invocation invocation_of(const runner* r, const binding* b, diag_sink* sink) {
  return (invocation){
      .plugin = b->action.plugin,
      .values = b->values,
      .prepared = b->prepared,
      .entry = r->entry,
      .pass_user = r->job->pass_user,
      .may_read_stages = reads_stages(b),
      .previous_stage = r->previous_stage,
      .next_stage = r->next_stage,
      .sink = sink,
      .failure_severity = DIAG_ERROR,
      .input_lines = r->in.binary.lines,
      .compact_on_overflow = chosen(r, CHOICE_COMPACT_ON_OVERFLOW),
      .is_preserved = r->record ? preserve_protects : NULL,
      .preserve_data = r->record,
      .cancellation = r->job->cancellation,
      .providers = r->p->plugins.members.items,
      .provider_count = r->p->plugins.members.count,
  };
}

void remember_lacked(runner* r) {
  if (r->p->target.lacked.count) target_find_lacked(r->ir, r->has_lacked);
}

// The name of an instruction that the target lacks, and that is new since remember_lacked; or NULL.
static const char* find_introduced_lack(runner* r) {
  const target_description* t = &r->p->target;
  if (t->lacked.count) target_find_lacked(r->ir, r->has_lacked_now);
  for (uint32_t i = 0; i < t->lacked.count; i++) {
    if (r->has_lacked_now[i] && !r->has_lacked[i]) return t->lacked.items[i];
  }
  return NULL;
}

static bool run_check(const runner* r, const binding* b, diag_sink* sink) {
  invocation call = invocation_of(r, b, sink);
  enter_plugin(r->job, &b->action);
  bool held = invoke_check(r->ir, &b->target->check, &call);
  enter_plugin(r->job, NULL);
  return held;
}

bool run_checks(runner* r) {
  bool held = true;
  for (uint32_t i = 0; i < r->p->checks.count; i++)
    held &= run_check(r, r->p->checks.items[i], r->job->sink);
  return held;
}

// A pass is blamed only for breaking a check that held before it, as a later one may be there to
// make the check hold.
static void note_checks_that_hold(runner* r) {
  for (uint32_t i = 0; i < r->p->checks.count; i++) {
    const binding* b = r->p->checks.items[i];
    if (!r->memory[b->index]) r->memory[b->index] = run_check(r, b, &(diag_sink){0});
  }
}

// Finds out how things stand before a step, so that it is blamed only for what it breaks.
static void prepare_to_verify(runner* r, const step* s) {
  r->verify = step_verify_mode(s, &r->p->settings);
  if (!verifies_each(r)) return;
  if (r->validity == VALIDITY_UNKNOWN) {
    bool is_valid = validate_module(r->ir, &r->p->settings.validate_input, NULL, &(diag_sink){0});
    r->validity = is_valid ? VALIDITY_VALID : VALIDITY_INVALID;
  }
  if (r->validity != VALIDITY_VALID) return;
  if (!r->has_noted_checks) note_checks_that_hold(r);
  r->has_noted_checks = true;
  remember_meaning(r, s->binding);
}

static void report_errors_only(void* sink, const diagnostic* d) {
  if (d->severity == DIAG_ERROR) diag_report(sink, d->severity, d->place, "%s", d->message);
}

static bool checks_still_hold(const runner* r, const char* culprit, diag_sink* sink) {
  // A check's warnings come once, from its run on the output.
  diag_sink errors = {.report = report_errors_only, .user = sink};
  for (uint32_t i = 0; i < r->p->checks.count; i++) {
    const binding* b = r->p->checks.items[i];
    if (!r->memory[b->index] || run_check(r, b, &errors)) continue;
    diag_report(sink, DIAG_NOTE, (diag_place){0}, "The check '%s' held until the %s ran.",
                b->action.name, culprit);
    ir_abort(r->ir);
    return false;
  }
  return true;
}

bool keeps_promises(runner* r, const char* culprit, diag_sink* sink) {
  return (!verifies_each(r) || checks_still_hold(r, culprit, sink)) &&
         (!r->record || preserve_check(r->record, culprit, sink));
}

// Leaving out a pass that only optimises is correct, unless it has to finish the work of others.
static step_outcome undo_for_target(runner* r, const binding* b, const char* lacked,
                                    diag_sink* sink) {
  bool is_optional = b->target->pass.flags & SPVP_PASS_OPTIMIZES;
  for (uint32_t i = 0; i < r->p->finishers.count; i++) {
    const binding* finisher = r->p->finishers.items[i]->binding;
    is_optional &= !finisher || finisher->target != b->target;
  }
  diag_report(sink, is_optional ? DIAG_NOTE : DIAG_ERROR, (diag_place){0},
              "The pass '%s' of plugin '%s' %s, because it introduced %s, which the target lacks.",
              b->action.name, b->action.plugin, is_optional ? "was undone" : "failed", lacked);
  ir_abort(r->ir);
  r->memory[b->index] = 0;
  return is_optional ? STEP_SKIPPED : STEP_FAILED;
}

// A pass may repair what an unverified one has left invalid. Then the whole module is validated.
static bool is_valid_after(runner* r, const char* culprit, diag_sink* sink) {
  const validate_options* rules = &r->p->settings.validate_input;
  const uint32_t* lines = r->in.binary.lines;
  if (r->validity == VALIDITY_VALID) return validate_changes(r->ir, rules, culprit, lines, sink);
  if (validate_module(r->ir, rules, lines, sink)) return true;
  diag_report(sink, DIAG_NOTE, (diag_place){0},
              "The module was invalid before the %s ran. The input or an earlier step, which was "
              "not verified, is at fault.",
              culprit);
  ir_abort(r->ir);
  return false;
}

// Each of these tests aborts the open transaction if it fails.
static bool is_acceptable(runner* r, const binding* b, diag_sink* sink) {
  if (!r->record && !verifies_each(r)) return true;
  char culprit[256];
  snprintf(culprit, sizeof culprit, "pass '%s' of plugin '%s'", b->action.name, b->action.plugin);
  if (verifies_each(r) && !is_valid_after(r, culprit, sink)) return false;
  if (!keeps_promises(r, culprit, sink)) return false;
  if (keeps_meaning(r, b, sink)) return true;
  ir_abort(r->ir);
  return false;
}

static bool is_allowed(const runner* r, const char* name) {
  return extension_is_reviewed(grammar_extension_named(r->ir->grammar, name, strlen(name))) ||
         is_allowed_extension(r->p, name);
}

// Only the input's count: a pass that adds an extension vouches for it. Looks from `inst` on.
static spvp_inst find_unknown_extension(const runner* r, spvp_inst inst) {
  const spvp_module* m = &r->ir->view;
  while (inst &&
         (ir_input_index(r->ir, inst) == UINT32_MAX || is_allowed(r, spvp_string(m, inst, 0)))) {
    inst = spvp_next(m, inst);
  }
  return inst;
}

static void look_for_unknown_extensions(runner* r) {
  r->has_unknown_extension =
      find_unknown_extension(r, spvp_first(&r->ir->view, SPVP_EXTENSIONS)) != 0;
}

static void warn_of_extensions(runner* r) {
  const spvp_module* m = &r->ir->view;
  r->has_warned_of_extensions = true;
  for (spvp_inst inst = spvp_first(m, SPVP_EXTENSIONS); (inst = find_unknown_extension(r, inst));
       inst = spvp_next(m, inst)) {
    diag_report(
        r->job->sink, DIAG_WARNING, (diag_place){0},
        "The extension %s is unknown and may change what instructions mean, so the passes that "
        "only optimise are skipped.\n  If they are safe with it, list it under `allow-extensions`, "
        "or give --allow-extensions.",
        spvp_string(m, inst, 0));
  }
}

static void report_as_warning(void* sink, const diagnostic* d) {
  diag_report(sink, d->severity == DIAG_ERROR ? DIAG_WARNING : d->severity, d->place, "%s",
              d->message);
}

static void forget_verified_state(runner* r, const binding* changer) {
  // A fuzz step validates only what it changes.
  if (!verifies_each(r)) r->validity = VALIDITY_UNKNOWN;
  if (verifies_each(r) && !changer->plan && !changer->record) r->validity = VALIDITY_VALID;
  r->has_noted_checks = false;
  vec_free(r->job->heap, &r->remembered);
  // A change that was not verified may have broken a check that held.
  for (uint32_t i = 0; !verifies_each(r) && i < r->p->checks.count; i++)
    r->memory[r->p->checks.items[i]->index] = 0;
}

static void note_change(runner* r, const binding* b) {
  r->change_count++;
  r->has_several_changers |= r->last_changer && r->last_changer->target != b->target;
  r->last_changer = b;
  if (b->finisher) r->is_due[b->finisher->index] = true;
  if (r->has_unknown_extension) look_for_unknown_extensions(r);
  remember_lacked(r);
  forget_verified_state(r, b);
}

static void enter_kind(void* user, const fuzz_kind* kind) {
  const runner* r = user;
  enter_plugin(r->job, kind ? &r->p->bindings.items[kind->index]->action : NULL);
}

static bool suits_target(void* user) { return !find_introduced_lack(user); }

static bool accept_instance(void* user, const char* culprit, diag_sink* sink) {
  return keeps_promises(user, culprit, sink);
}

static bool generate_instances(runner* r, fuzz_plan plan) {
  fuzz_run* run = r->fuzzing;
  if (!run->tallies) {
    run->tallies = heap_zeroed(r->job->heap, r->p->bindings.count, sizeof *run->tallies);
  }
  plan.seed += run->variant;
  return fuzzer_generate(r->fuzzer, &plan, run->tallies);
}

step_outcome run_fuzzing(runner* r, const binding* b) {
  fuzz_run* run = r->fuzzing;
  if (!r->fuzzer) {
    fuzz_owner owner = {r,          r->job->sink, &r->p->settings.validate, &run->record,
                        enter_kind, suits_target, accept_instance};
    r->fuzzer = fuzzer_create(r->ir, &owner);
  }
  uint32_t before = run->record.count;
  bool ok = b->plan ? generate_instances(r, *b->plan)
                    : fuzzer_replay(r->fuzzer, b->record ? b->record : run->candidate, !b->record);
  if (!ok) return STEP_FAILED;
  return run->record.count > before ? STEP_CHANGED : STEP_UNCHANGED;
}

static step_outcome attempt_fuzzing(runner* r, const binding* b) {
  uint64_t epoch = r->ir->changed_epoch;
  step_outcome outcome = run_fuzzing(r, b);
  if (r->ir->changed_epoch == epoch) return outcome;
  if (outcome != STEP_FAILED && !keeps_meaning(r, b, r->job->sink)) outcome = STEP_FAILED;
  r->properties &= ~b->invalidates;
  note_change(r, b);
  return outcome;
}

pass_outcome invoke_binding(runner* r, const binding* b, diag_sink* sink) {
  invocation call = invocation_of(r, b, sink);
  call.counters = r->counters;
  call.handed = r->handed;
  call.has_run = r->memory[b->index] != 0;
  enter_plugin(r->job, &b->action);
  pass_outcome outcome = invoke_pass(r->ir, &b->target->pass, &call, &r->memory[b->index]);
  enter_plugin(r->job, NULL);
  return outcome;
}

// The extraction counts as the pass's change, so that it is verified and observers hear of it.
static pass_outcome invoke_on_variant(runner* r, const binding* b, diag_sink* sink) {
  bool has_extracted = false;
  if (!start_variant(r, &has_extracted)) return PASS_FAILED;
  remember_lacked(r);
  pass_outcome outcome = invoke_binding(r, b, sink);
  if (!has_extracted || outcome == PASS_CHANGED || outcome == PASS_FAILED) return outcome;
  ir_begin(r->ir);
  return PASS_CHANGED;
}

static step_outcome attempt_pass(runner* r, const binding* b, diag_sink* sink) {
  if (b->plan || b->record) return attempt_fuzzing(r, b);
  property_set missing = r->job->assumes_needs ? 0 : b->needs & ~r->properties;
  if (missing) {
    diag_error(sink,
               "Pass '%s' needs the property '%s', but the pass that provides it was skipped.",
               b->action.name, r->p->properties.items[__builtin_ctzll(missing)]);
    return STEP_FAILED;
  }
  uint64_t reflection = reflection_to_keep(r, b);
  bool starts_variant = b->target->pass.flags & SPVP_PASS_STARTS_VARIANT;
  pass_outcome outcome =
      starts_variant ? invoke_on_variant(r, b, sink) : invoke_binding(r, b, sink);
  if (outcome == PASS_FAILED) return STEP_FAILED;
  if (!accept_handed_data(r, b, sink) ||
      (outcome == PASS_CHANGED && !still_fits_extra_outputs(r, b, reflection, sink))) {
    ir_abort(r->ir);
    r->memory[b->index] = 0;
    return STEP_FAILED;
  }
  bool heeds_lacks = !(b->target->pass.flags & SPVP_PASS_IGNORES_LACKS);
  const char* lacked = outcome == PASS_CHANGED && heeds_lacks ? find_introduced_lack(r) : NULL;
  if (lacked) return undo_for_target(r, b, lacked, sink);
  if (outcome == PASS_CHANGED && !is_acceptable(r, b, sink)) {
    r->memory[b->index] = 0;
    return STEP_FAILED;
  }
  r->properties = (r->properties & ~b->invalidates) | b->provides;
  if (outcome != PASS_CHANGED) return outcome == PASS_IDLE ? STEP_IDLE : STEP_UNCHANGED;
  ir_commit(r->ir);
  r->fuzzing->has_other_changes = true;
  note_change(r, b);
  return STEP_CHANGED;
}

static step_outcome attempt_and_count(runner* r, const binding* b, diag_sink* sink) {
  counter_set counters = {0};
  FOREACH_OBSERVER(r->job, o, counted) r->counters = &counters;
  handed_data_vec handed = {0};
  FOREACH_OBSERVER(r->job, o, handed_back) r->handed = &handed;
  if (b->target->output_count) r->handed = &handed;
  step_outcome outcome = attempt_pass(r, b, sink);
  r->counters = NULL;
  r->handed = NULL;
  if (outcome == STEP_FAILED || outcome == STEP_SKIPPED) return outcome;
  keep_extra_outputs(r, b, handed);
  for (uint32_t i = 0; i < handed.count; i++) {
    FOREACH_OBSERVER(r->job, o, handed_back) o->handed_back(o->user, &b->action, handed.items[i]);
  }
  if (!counters.list.count) return outcome;
  FOREACH_OBSERVER(r->job, o, counted) o->counted(o->user, &b->action, counters);
  return outcome;
}

// A pass may have mended the types.
static void recheck_mistyping(runner* r) {
  if (!r->mistyping || r->mistyping_checked_at == r->change_count) return;
  r->mistyping_checked_at = r->change_count;
  text fault = {.heap = r->job->heap};
  if (validate_essentials(r->ir, &r->p->settings.validate_input, NULL, &fault, &(diag_sink){0}))
    r->mistyping = fault.length ? text_string(&fault) : NULL;
}

static bool may_optimise(runner* r) {
  recheck_mistyping(r);
  if (r->has_unknown_extension && !r->has_warned_of_extensions) warn_of_extensions(r);
  if (r->mistyping && !r->has_warned_of_mistyping) {
    r->has_warned_of_mistyping = true;
    diag_report(r->job->sink, DIAG_WARNING, (diag_place){0},
                "The passes that only optimise are skipped, as types in the code do not fit. %s",
                r->mistyping);
  }
  return !r->has_unknown_extension && !r->mistyping;
}

bool step_applies(runner* r, const step* s) {
  if (s->when && !condition_holds(s->when, r->ir, find_chosen_entry_point(&r->ir->view, r->entry)))
    return false;
  return !(s->binding->target->pass.flags & SPVP_PASS_OPTIMIZES) || may_optimise(r);
}

static bool should_run(runner* r, const step* s) {
  bool runs = step_applies(r, s);
  FOREACH_OBSERVER(r->job, o, before_step)
  runs = runs && o->before_step(o->user, r->ir, &s->binding->action);
  return runs;
}

step_outcome runner_step(runner* r, const step* s) {
  if (!may_go_on(r)) return STEP_FAILED;
  if (s->position >= r->p->variants.shared_count && !end_shared_steps(r)) return STEP_FAILED;
  const binding* b = s->binding;
  prepare_to_verify(r, s);
  // Each instance is a transaction of its own, so a fuzz step cannot be rolled back as a whole.
  bool goes_on = chosen(r, CHOICE_SKIP_FAILURES) && !b->plan && !b->record && !links_stages(b);
  diag_sink warnings = {.report = report_as_warning, .user = r->job->sink};
  step_outcome outcome =
      should_run(r, s) ? attempt_and_count(r, b, goes_on ? &warnings : r->job->sink) : STEP_SKIPPED;
  // Without its code the module is of no use to any later step.
  bool is_passed_over = outcome != STEP_FAILED || goes_on;
  if (r->missing_code && is_passed_over && b->target->pass.flags & SPVP_PASS_STARTS_VARIANT) {
    diag_error(r->job->sink, "The pass '%s' cannot be skipped.", b->action.name);
    return STEP_FAILED;
  }
  if (outcome == STEP_FAILED && goes_on) {
    // A pass that lacked memory or was cancelled is not at fault, and another run would keep it.
    if (!may_go_on(r)) return STEP_FAILED;
    diag_report(r->job->sink, DIAG_NOTE, (diag_place){0},
                "Pass '%s' was rolled back and skipped, as `on-failure: skip` asks.",
                b->action.name);
  }
  FOREACH_OBSERVER(r->job, o, after_step) o->after_step(o->user, r->ir, &b->action, outcome);
  return outcome == STEP_FAILED && goes_on ? STEP_SKIPPED : outcome;
}

void begin_steps(runner* r) {
  FOREACH_OBSERVER(r->job, o, begin) o->begin(o->user, r->ir);
  look_for_unknown_extensions(r);
  if (verifies_each(r) || (r->verify == VERIFY_END && !r->change_count))
    r->validity = VALIDITY_VALID;
}
