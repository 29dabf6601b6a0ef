// A pass sees copies of the neighbouring stages that were made before the step. What it sees then
// does not depend on which stage goes first, and it cannot harm another stage.
#include "core/host/pipeline/stage_step.h"

#include "core/host/ir/copy.h"
#include "core/host/pipeline/stage_order.h"
#include "core/host/pipeline/variants.h"

typedef struct stage_copy {
  ir_module* ir;
  invocation call;
} stage_copy;

typedef struct shared_step {
  const stage_chain* chain;
  const step* s;
  heap heap;  // of the copies, so that they all go when the step ends
  stage_copy* copies;
  bool has_copies;
  step_outcome outcome;
} shared_step;

static void copy_stage(shared_step* shared, const runner* r, stage_copy* copy) {
  const binding* b = shared->s->binding;
  copy->ir = ir_copy(&shared->heap, r->ir);
  copy->ir->target = r->ir->target;
  copy->call = (invocation){.plugin = b->action.plugin,
                            .values = b->values,
                            .prepared = b->prepared,
                            .pass_user = r->job->pass_user,
                            .sink = r->job->sink,
                            .failure_severity = DIAG_ERROR,
                            .input_lines = r->in.binary.lines,
                            .providers = r->p->plugins.members.items,
                            .provider_count = r->p->plugins.members.count};
  if (!r->record) return;
  copy->call.is_preserved = preserve_protects;
  copy->call.preserve_data = preserve_record(copy->ir, r->p->settings.preserve);
}

static void copy_stages(void* data) {
  shared_step* shared = data;
  shared->copies = heap_zeroed(&shared->heap, shared->chain->count, sizeof *shared->copies);
  for (uint32_t i = 0; i < shared->chain->count; i++)
    copy_stage(shared, shared->chain->runs[i], &shared->copies[i]);
}

// NULL if there is no such stage, or after reporting that memory ran out.
static spvp_module* lend(const shared_step* shared, uint32_t index) {
  if (index >= shared->chain->count) return NULL;
  stage_copy* copy = &shared->copies[index];
  bool is_lent = invoke_lend(copy->ir, &shared->s->binding->target->pass, &copy->call);
  return is_lent ? &copy->ir->view : NULL;
}

static bool take_back(spvp_module* lent) { return !lent || invoke_take_back(ir_of(lent)); }

static step_outcome step_with_neighbours(shared_step* shared, uint32_t index) {
  runner* r = shared->chain->runs[index];
  r->previous_stage = lend(shared, index - 1);
  r->next_stage = lend(shared, index + 1);
  // The pass is not idle on a module whose neighbour may have changed.
  r->memory[shared->s->binding->index] = 0;
  step_outcome outcome = shared->heap.has_refused ? STEP_FAILED : runner_step(r, shared->s);
  bool is_sound = take_back(r->previous_stage);
  is_sound &= take_back(r->next_stage);
  r->previous_stage = r->next_stage = NULL;
  return is_sound && !shared->heap.has_refused ? outcome : STEP_FAILED;
}

static void step_each_stage(void* data) {
  shared_step* shared = data;
  const binding* b = shared->s->binding;
  for (uint32_t i = 0; i < shared->chain->count && shared->outcome != STEP_FAILED; i++) {
    runner* r = shared->chain->runs[i];
    step_outcome outcome =
        shared->has_copies ? step_with_neighbours(shared, i) : runner_step(r, shared->s);
    if (outcome == STEP_SKIPPED && links_stages(b)) {
      diag_error(r->job->sink, "The pass '%s' links the stages, so it cannot be left out of one.",
                 b->action.name);
      outcome = STEP_FAILED;
    }
    if (outcome == STEP_CHANGED || outcome == STEP_FAILED) shared->outcome = outcome;
  }
}

static bool applies_to_all(const stage_chain* chain, const step* s) {
  bool applies = true;
  for (uint32_t i = 0; i < chain->count; i++) applies &= step_applies(chain->runs[i], s);
  return applies;
}

// The copies must have the spec values, and earlier passes may have changed the entry points.
static bool may_be_shown(const stage_chain* chain, const step* s) {
  for (uint32_t i = 0; i < chain->count; i++) {
    runner* r = chain->runs[i];
    if (s->position >= r->p->variants.shared_count && !end_shared_steps(r)) return false;
  }
  return order_stages(chain->runs, chain->count);
}

step_outcome step_all_stages(const stage_chain* chain, const step* s) {
  heap* h = chain->runs[0]->job->heap;
  shared_step shared = {.chain = chain, .s = s, .outcome = STEP_UNCHANGED};
  if (!reads_stages(s->binding)) {
    step_each_stage(&shared);
    return shared.outcome;
  }
  if (!may_be_shown(chain, s)) return STEP_FAILED;
  if (links_stages(s->binding) && !applies_to_all(chain, s)) return STEP_SKIPPED;
  // The copies and the runs share the memory budget, so each gets half of what is left.
  size_t limit = h->limit;
  shared.heap = (heap){.limit = limit ? (limit - h->used) / 2 + 1 : 0, .allocator = h->allocator};
  shared.has_copies = heap_guard(&shared.heap, copy_stages, &shared);
  if (limit) h->limit -= shared.heap.limit - 1;
  bool has_ended = !shared.has_copies || heap_guard(h, step_each_stage, &shared);
  h->limit = limit;
  h->has_refused |= shared.heap.has_refused;
  heap_release(&shared.heap);
  if (!has_ended) heap_resume_jump(h);
  heap_check(h);
  return shared.outcome;
}
