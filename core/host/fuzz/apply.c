// Applies entries. Generating and replaying both come through here, so they give the same bytes.
#include "core/host/analysis/analysis.h"
#include "core/host/fuzz/state.h"
#include "core/host/ir/transaction.h"
#include "core/host/plugin/state.h"

void fuzzer_begin(fuzzer* f, const plugin_export* kind, const spvp_value* values) {
  f->call = (invocation){.plugin = kind->plugin->name,
                         .values = values,
                         .sink = &f->messages,
                         .providers = &kind->plugin,
                         .provider_count = 1};
  spvp_array options = values ? kind->transformation.options : (spvp_array){0};
  if (!plugin_enter(f->ir, &f->call, EXPORT_TRANSFORMATION, kind->name, options))
    heap_exhausted(f->ir->heap);
  f->ir->view.host = &f->table;
  f->transaction++;
  f->savepoints.count = 0;
  *f->why = '\0';
  arena_reset(&f->memory);
  ir_begin(f->ir);
}

fuzz_outcome fuzzer_abort(fuzzer* f, fuzz_outcome outcome) {
  if (f->ir->view.failed) {
    // Going on without the instance would make the variant depend on the memory at hand.
    heap_check(f->ir->heap);
    if (!f->ir->plugin_state->errors) fuzzer_refuse(f, "%s", f->ir->failure);
    outcome = FUZZ_INVALID;
  }
  scratch_reclaim(f->ir);
  ir_abort(f->ir);
  facts_roll_back(&f->facts, 0);
  return outcome;
}

const void* fuzzer_check(fuzzer* f, const record_entry* entry) {
  const void* instance = instance_resolve(f, entry);
  if (!instance) return NULL;
  ir_set_writable(f->ir, false);
  const char* fault = entry->kind->transformation.check(&f->ir->view, instance);
  ir_set_writable(f->ir, true);
  if (fault && !f->ir->view.failed) fuzzer_refuse(f, "%s", fault);
  return fault || f->ir->view.failed ? NULL : instance;
}

// The new values that were not bound to an id.
typedef struct unbound {
  spvp_inst* items;
  uint32_t count;
} unbound;

// Those that were emitted come first. What is interned depends on which other entries were applied,
// so it must not shift their ids.
static unbound list_unbound(fuzzer* f) {
  ir_module* ir = f->ir;
  const spvp_module* m = &ir->view;
  spvp_inst first = ir_first_new_handle(ir);
  unbound values = {ARENA_RAW(&f->memory, spvp_inst, m->handle_bound - first), 0};
  for (int interned = 0; interned < 2; interned++) {
    for (spvp_inst inst = first; inst < m->handle_bound; inst++) {
      if (spvp_is(m, inst, IR_REQUESTED) != interned || spvp_is_removed(m, inst)) continue;
      if (spvp_is(m, inst, SPVP_RESULT) && !ir_id(ir, inst)) values.items[values.count++] = inst;
      if (!ir_id(ir, inst)) continue;
      uint32_t* claim = hash_map_slot(&f->claims, ir_id(ir, inst));
      if (*claim != f->transaction) {
        ir_fail(ir, "it bound %u, which is no unused fresh id of the instance", ir_id(ir, inst));
      }
      *claim = 0;
    }
  }
  return values;
}

typedef struct spares {
  const record_entry* entry;
  uint32_t used;
  uint32_t next_id;  // for when the entry has no more
} spares;

static bool give_spare_id(fuzzer* f, spares* s, spvp_inst inst) {
  if (spvp_is_removed(&f->ir->view, inst) || !spvp_is(&f->ir->view, inst, SPVP_RESULT)) return true;
  uint32_t id = s->used < s->entry->spare_count ? s->entry->first_spare + s->used : s->next_id++;
  s->used++;
  if (!fuzzer_claim_id(f, id, "spare-ids")) return false;
  f->ir->extras[inst].id = id;
  return true;
}

// Settles the transaction, and replaces the ids that this hands out by spare ones.
static bool settle(fuzzer* f, spares* s) {
  ir_module* ir = f->ir;
  uint32_t bound = ir->id_bound;
  unbound values = list_unbound(f);
  spvp_inst settled = ir->view.handle_bound;
  for (spvp_inst inst = ir_first_new_handle(ir); inst < settled; inst++) {
    if (ir_id(ir, inst)) *hash_map_slot(&f->claims, ir_id(ir, inst)) = f->transaction;
  }
  if (!ir->view.failed) analysis_complete_interfaces(ir);
  plugin_settle(ir, false);
  bool ok = !ir->view.failed;
  for (uint32_t i = 0; i < values.count; i++) ir->extras[values.items[i]].id = 0;
  for (spvp_inst inst = settled; inst < ir->view.handle_bound; inst++) ir->extras[inst].id = 0;
  for (uint32_t i = 0; ok && i < values.count; i++) ok = give_spare_id(f, s, values.items[i]);
  for (; ok && settled < ir->view.handle_bound; settled++) ok = give_spare_id(f, s, settled);
  for (spvp_inst inst = ir_first_new_handle(ir); ok && inst < ir->view.handle_bound; inst++) {
    if (spvp_is_removed(&ir->view, inst) || !ir_id(ir, inst)) continue;
    *hash_map_slot(&f->handles, ir_id(ir, inst)) = inst;
    if (ir_id(ir, inst) >= bound) bound = ir_id(ir, inst) + 1;
  }
  ir->id_bound = bound;
  return ok;
}

// Both tests abort the module's transaction when they fail.
static bool is_acceptable(fuzzer* f, const plugin_export* kind) {
  char culprit[256];
  snprintf(culprit, sizeof culprit, "transformation '%s' of plugin '%s'", kind->name,
           kind->plugin->name);
  return validate_changes(f->ir, &f->rules, culprit, NULL, &f->messages) &&
         f->owner.accept(f->owner.user, culprit, &f->messages);
}

fuzz_outcome fuzzer_apply(fuzzer* f, const record_entry* entry) {
  ir_module* ir = f->ir;
  // Which of two equal constants the table gives depends on its past, and a replay's is another.
  ir->interner.valid = false;
  fuzzer_begin(f, entry->kind, NULL);
  const void* instance = fuzzer_check(f, entry);
  if (!instance) return fuzzer_abort(f, FUZZ_REFUSED);
  entry->kind->transformation.apply(&ir->view, instance);
  scratch_reclaim(ir);
  spares s = {.entry = entry, .next_id = f->next_id};
  if (!settle(f, &s)) return fuzzer_abort(f, FUZZ_REFUSED);
  if (!f->owner.suits_target(f->owner.user)) {
    fuzzer_refuse(f, "it needs an instruction that the target lacks");
    return fuzzer_abort(f, FUZZ_REFUSED);
  }
  if (!is_acceptable(f, entry->kind)) return fuzzer_abort(f, FUZZ_INVALID);
  ir_commit(ir);
  facts_commit(&f->facts);
  record_entry applied = *entry;
  if (!entry->spare_count) {
    applied.first_spare = f->next_id;
    applied.spare_count = s.used;
  }
  f->next_id = s.next_id;
  vec_push(ir->heap, f->owner.record, applied);
  return FUZZ_APPLIED;
}

// Spare ids that an entry lacks come from above the whole record, where they disturb nothing.
static void reserve_ids(fuzzer* f, const fuzz_record* record) {
  for (uint32_t i = 0; i < record->count; i++) {
    const record_entry* entry = &record->items[i];
    uint64_t ends[] = {entry->highest_id + UINT64_C(1),
                       (uint64_t)entry->first_spare + entry->spare_count};
    for (size_t j = 0; j < COUNT_OF(ends); j++) {
      if (ends[j] > f->next_id && ends[j] <= f->ir->max_id_bound) f->next_id = (uint32_t)ends[j];
    }
  }
}

bool fuzzer_replay(fuzzer* f, const fuzz_record* record, bool skips) {
  if (!fuzzer_start(f)) return false;
  reserve_ids(f, record);
  bool ok = true;
  for (uint32_t i = 0; ok && i < record->count; i++) {
    const record_entry* entry = &record->items[i];
    fuzz_outcome outcome = fuzzer_apply(f, entry);
    ok = outcome == FUZZ_APPLIED || skips;
    if (ok) continue;
    diag_report(f->owner.sink, DIAG_ERROR, entry->place, "Entry %u (%s) %s: %s", i + 1,
                entry->kind->name, outcome == FUZZ_REFUSED ? "does not apply" : "failed", f->why);
  }
  fuzzer_stop(f);
  return ok;
}
