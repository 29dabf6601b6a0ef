// Splits a pipeline into the work that variants share and the work of each, and joins the two.
#include "core/host/pipeline/variants.h"

#include "core/host/ir/copy.h"
#include "core/host/variant/extract.h"

// A copy numbers its handles afresh, which the checks of SPVP_DEBUG would take for literals.
static bool has_separated_handles(const ir_module* ir) {
  return ir->first_input != IR_FIRST_HANDLE;
}

static bool has_flag(const step* s, uint32_t flags) {
  return s->binding && s->binding->target->pass.flags & flags;
}

// An optimisation has to be right for every value of a constant, so it cannot rely on the default.
// Extra outputs belong to one run's result.
static bool may_be_shared(const step* s) {
  if (s->binding && s->binding->target->output_count) return false;
  return !s->binding || (has_flag(s, SPVP_PASS_OPTIMIZES) &&
                         !has_flag(s, SPVP_PASS_ALWAYS_RUNS | SPVP_PASS_CHANGES_RESULTS |
                                          SPVP_PASS_STARTS_VARIANT));
}

// A repeat is shared whole or not at all.
static uint32_t count_shared_steps(const pipeline* p) {
  uint32_t count = 0, depth = 0;
  for (uint32_t at = 0; at < p->steps.count && may_be_shared(p->steps.items[at]); at++) {
    const step* s = p->steps.items[at];
    depth += s->kind == STEP_REPEAT;
    depth -= s->kind == STEP_END && s->partner->kind == STEP_REPEAT;
    if (!depth) count = at + 1;
  }
  return count;
}

// A module without code is not valid, so neither a condition nor the validator may look at it.
static bool needs_no_code_before_start(const pipeline* p, uint32_t first) {
  for (uint32_t at = first; at < p->steps.count; at++) {
    const step* s = p->steps.items[at];
    if (s->kind == STEP_REPEAT) return false;
    if (!s->binding) continue;
    if (s->when || step_verify_mode(s, &p->settings) >= VERIFY_EACH) return false;
    if (has_flag(s, SPVP_PASS_STARTS_VARIANT)) return true;
    if (!has_flag(s, SPVP_PASS_FIXES_CONSTANTS)) return false;
  }
  return false;
}

variant_plan plan_variants(const pipeline* p) {
  variant_plan plan = {0};
  if (p->fuzzes || p->record) return plan;
  for (uint32_t at = 0; at < p->steps.count; at++)
    plan.makes_variants |= has_flag(p->steps.items[at], SPVP_PASS_STARTS_VARIANT);
  if (!plan.makes_variants) return plan;
  plan.shared_count = count_shared_steps(p);
  plan.fixes_constants_alone = needs_no_code_before_start(p, plan.shared_count);
  return plan;
}

// What one step counted or handed back.
typedef struct shared_finding {
  const pipeline_action* pass;
  counter_set counters;
  handed_data data;  // if it has a name
} shared_finding;

struct shared_work {
  struct heap* heap;
  const pipeline* p;
  const ir_module* ir;
  variant_source source;  // `declared` is NULL if a run has to copy all of `ir`
  property_set properties;
  const bool* is_due;
  VEC(shared_finding) findings;
  bool depends_on_caller;  // on the entry point or on `pass_user`, which parsing leaves out
};

static void keep_counters(void* user, const pipeline_action* pass, counter_set counters) {
  shared_work* work = user;
  vec_push(work->heap, &work->findings, (shared_finding){.pass = pass, .counters = counters});
}

static void keep_data(void* user, const pipeline_action* pass, handed_data data) {
  shared_work* work = user;
  vec_push(work->heap, &work->findings, (shared_finding){.pass = pass, .data = data});
}

shared_work* shared_work_open(heap* h, pipeline_observer* observer) {
  shared_work* work = heap_zeroed(h, 1, sizeof *work);
  work->heap = h;
  *observer = (pipeline_observer){.user = work, .counted = keep_counters, .handed_back = keep_data};
  return work;
}

void shared_work_close(shared_work* work, const runner* r) {
  const pipeline* p = work->p = r->p;
  work->ir = r->ir;
  work->properties = r->properties;
  work->is_due = r->is_due;
  work->depends_on_caller = caller_was_asked(&r->ir->view);
  for (uint32_t at = 0; at < p->variants.shared_count; at++)
    work->depends_on_caller |= p->steps.items[at]->when != NULL;
  if (p->variants.fixes_constants_alone && !has_separated_handles(r->ir) &&
      variant_source_of(r->ir, &work->source))
    variant_separate_declarations(work->heap, &work->source);
}

bool shared_work_serves(const shared_work* work, const pipeline* p, const pipeline_job* job) {
  return p == work->p && !(work->depends_on_caller && (job->entry_point || job->pass_user));
}

// An observer owns the bytes that it is handed.
static void repeat_finding(const runner* r, const shared_finding* finding) {
  if (!finding->data.name) {
    FOREACH_OBSERVER(r->job, o, counted) o->counted(o->user, finding->pass, finding->counters);
    return;
  }
  FOREACH_OBSERVER(r->job, o, handed_back)
  o->handed_back(o->user, finding->pass, handed_data_copy(r->job->heap, finding->data));
}

const ir_module* resume_shared_work(runner* r, const shared_work* work) {
  r->first_step = r->p->variants.shared_count;
  r->properties = work->properties;
  for (uint32_t i = 0; i < r->p->bindings.count; i++) r->is_due[i] = work->is_due[i];
  for (uint32_t i = 0; i < work->findings.count; i++) repeat_finding(r, &work->findings.items[i]);
  if (!work->source.declared) return work->ir;
  r->missing_code = &work->source;
  return work->source.declarations;
}

// A run from shared work has no older record than this, and both kinds of run must act alike.
static void record_preserved_again(runner* r) {
  if (r->record) r->record = preserve_record(r->ir, r->p->settings.preserve);
}

bool end_shared_steps(runner* r) {
  if (!r->awaits_spec_values) return true;
  r->awaits_spec_values = false;
  vec_free(r->job->heap, &r->remembered);
  // A run from shared work starts without this table. Of two equal constants, an old table and a
  // new one may find different ones.
  r->ir->interner.valid = false;
  if (!set_spec_values(r)) return false;
  record_preserved_again(r);
  return true;
}

bool start_variant(runner* r, bool* has_extracted) {
  *has_extracted = false;
  if (!r->p->variants.makes_variants || r->has_started_variant) return true;
  r->has_started_variant = true;
  variant_source source;
  if (r->missing_code) {
    source = *r->missing_code;
    source.declarations = r->ir;
  } else if (!variant_source_of(r->ir, &source)) {
    return true;
  }
  ir_module* variant = variant_extract(r->job->heap, &source);
  if (variant->view.failed) {
    diag_error(r->job->sink, "The variant could not be made: %s.", variant->failure);
    return false;
  }
  if (has_separated_handles(r->ir)) ir_separate_handles_from_literals(variant);
  ir_replace_module(r->ir, variant);
  r->missing_code = NULL;
  r->change_count++;
  record_preserved_again(r);
  *has_extracted = true;
  return true;
}
