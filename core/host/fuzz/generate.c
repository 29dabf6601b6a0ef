// Draws kinds by weight, has each propose an instance, and applies it from its recorded form.
#include "core/host/fuzz/state.h"
#include "core/host/ir/transaction.h"
#include "core/host/support/random.h"

// After this many draws in a row that change nothing, the module has no more to offer.
enum { PATIENCE = 500 };

static const fuzz_kind* draw(fuzzer* f, const fuzz_plan* plan) {
  uint32_t total = 0;
  for (uint32_t i = 0; i < plan->kinds.count; i++) total += plan->kinds.items[i].weight;
  if (!total) return NULL;
  const fuzz_kind* kind = plan->kinds.items;
  for (uint32_t ticket = random_below(&f->random, total); ticket >= kind->weight; kind++) {
    ticket -= kind->weight;
  }
  return kind;
}

static void refuse_edit(void* data, spvp_inst inst, ir_touch how, spvp_inst left) {
  (void)left;
  ir_module* ir = data;
  if (how != IR_TOUCH_CREATED || !spvp_is(&ir->view, inst, IR_REQUESTED)) {
    ir_fail(ir, "`propose` may intern types and constants, but not edit");
  }
}

// Adds an entry for each value that `propose` interned, and then the instance's.
static bool record_proposal(fuzzer* f, const plugin_export* kind, const void* instance,
                            fuzz_record* entries) {
  ir_module* ir = f->ir;
  ir_visit_touched(ir, refuse_edit, ir);
  if (ir->view.failed) return false;
  for (spvp_inst inst = ir_first_new_handle(ir); inst < ir->view.handle_bound; inst++) {
    ir->extras[inst].id = f->next_id;
    *hash_map_slot(&f->handles, f->next_id++) = inst;
    vec_push(ir->heap, entries, declaration_of(f, inst));
  }
  vec_push(ir->heap, entries, (record_entry){.kind = kind});
  return instance_record(f, instance, &vec_last(entries));
}

// Leaves the module as it was. FUZZ_APPLIED here says that the entries are worth applying.
static fuzz_outcome propose(fuzzer* f, const fuzz_plan* plan, const fuzz_kind* kind,
                            fuzz_record* entries) {
  const spvp_transformation* t = &kind->target->transformation;
  fuzzer_begin(f, kind->target, kind->values);
  void* instance = arena_zeroed(&f->memory, 1, t->size);
  f->plan = plan;
  bool has_instance = t->propose(&f->ir->view, instance);
  f->plan = NULL;
  bool holds = has_instance && record_proposal(f, kind->target, instance, entries) &&
               fuzzer_check(f, &vec_last(entries));
  return fuzzer_abort(f, holds ? FUZZ_APPLIED : FUZZ_REFUSED);
}

static fuzz_outcome attempt(fuzzer* f, const fuzz_plan* plan, const fuzz_kind* kind,
                            fuzz_tally* tally) {
  fuzz_record entries = {0};
  fuzz_outcome outcome = propose(f, plan, kind, &entries);
  uint32_t applied = 0;
  while (outcome == FUZZ_APPLIED && applied < entries.count) {
    outcome = fuzzer_apply(f, &entries.items[applied]);
    applied += outcome == FUZZ_APPLIED;
  }
  if (entries.count || outcome == FUZZ_INVALID) {
    tally->proposed++;
    tally->refused += outcome == FUZZ_REFUSED;
    tally->applied += outcome == FUZZ_APPLIED;
    tally->invalid += outcome == FUZZ_INVALID;
  }
  while (applied < entries.count) heap_free(f->ir->heap, entries.items[applied++].words.items);
  vec_free(f->ir->heap, &entries);
  return outcome;
}

bool fuzzer_generate(fuzzer* f, const fuzz_plan* plan, fuzz_tally* tallies) {
  if (!fuzzer_start(f)) return false;
  const spvp_module* m = &f->ir->view;
  f->random = plan->seed;
  uint32_t first_handle = m->handle_bound;
  bool ok = true;
  for (uint32_t done = 0, misses = 0; ok && done < plan->count && misses < PATIENCE;) {
    const fuzz_kind* kind = draw(f, plan);
    if (!kind || m->handle_bound - first_handle >= plan->max_growth) break;
    uint32_t next_id = f->next_id, entry_count = f->owner.record->count;
    f->owner.enter(f->owner.user, kind);
    fuzz_outcome outcome = attempt(f, plan, kind, &tallies[kind->index]);
    f->owner.enter(f->owner.user, NULL);
    if (entry_count == f->owner.record->count) f->next_id = next_id;
    done += outcome == FUZZ_APPLIED;
    misses = outcome == FUZZ_APPLIED ? 0 : misses + 1;
    ok = outcome != FUZZ_INVALID || !f->ir->checked;
    if (!ok)
      diag_error(f->owner.sink, "An instance of '%s' failed: %s", kind->target->name, f->why);
  }
  fuzzer_stop(f);
  return ok;
}
