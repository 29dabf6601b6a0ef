// The entries of the function table that only transformations have, or that differ for them.
#include "core/host/fuzz/state.h"
#include "core/host/ir/edit.h"
#include "core/host/ir/journal.h"
#include "core/host/ir/transaction.h"
#include "core/host/plugin/state.h"
#include "core/host/support/random.h"

static bool is_proposing(spvp_module* m, const char* call) {
  if (!fuzzer_of(m)->plan) ir_fail(ir_of(m), "only `propose` may call %s", call);
  return fuzzer_of(m)->plan != NULL;
}

static uint32_t random_number(spvp_module* m, uint32_t bound) {
  return is_proposing(m, "spvp_random") ? random_below(&fuzzer_of(m)->random, bound) : 0;
}

static uint32_t fresh_id(spvp_module* m) {
  return is_proposing(m, "spvp_fresh_id") ? fuzzer_of(m)->next_id++ : 0;
}

static const spvp_module* donor(spvp_module* m, uint32_t index) {
  const fuzz_plan* plan = fuzzer_of(m)->plan;
  if (!is_proposing(m, "spvp_donor") || index >= plan->donors.count) return NULL;
  return plan->donors.items[index];
}

static void bind_id(spvp_module* m, spvp_inst inst, uint32_t id) {
  ir_module* ir = ir_of(m);
  if (!ir_expect_live(ir, inst, "spvp_bind_id")) return;
  if (inst < ir_first_new_handle(ir) || !spvp_is(m, inst, SPVP_RESULT)) {
    if (id) ir_fail(ir, "spvp_bind_id was given an instruction that is no new value");
    return;
  }
  journal_set_flags(ir, inst, m->nodes[inst].flags & ~IR_REQUESTED);
  journal_set_id(ir, inst, id);
}

static void add_fact(spvp_module* m, spvp_inst inst, uint32_t flags) {
  facts_add(&fuzzer_of(m)->facts, inst, flags);
}

static uint32_t facts(spvp_module* m, spvp_inst inst) {
  return facts_of(&fuzzer_of(m)->facts, inst);
}

static void add_synonym(spvp_module* m, spvp_inst a, spvp_inst b) {
  facts_add_synonym(&fuzzer_of(m)->facts, a, b);
}

static spvp_inst next_synonym(spvp_module* m, spvp_inst inst) {
  return facts_next_synonym(&fuzzer_of(m)->facts, inst);
}

static void forget_facts(spvp_module* m, spvp_inst inst) {
  facts_forget(&fuzzer_of(m)->facts, inst);
}

static void push_savepoint(void* data) {
  fuzzer* f = data;
  vec_push(f->ir->heap, &f->savepoints, (fuzz_savepoint){ir_savepoint(f->ir), f->facts.log.count});
}

static uint32_t savepoint(spvp_module* m) {
  ir_guard(ir_of(m), push_savepoint, fuzzer_of(m));
  return fuzzer_of(m)->savepoints.count - 1;
}

static void roll_back(spvp_module* m, uint32_t to) {
  fuzzer* f = fuzzer_of(m);
  host_table.roll_back(m, to < f->savepoints.count ? f->savepoints.items[to].edits : UINT32_MAX);
  if (m->failed) return;
  facts_roll_back(&f->facts, f->savepoints.items[to].facts);
  f->savepoints.count = to + 1;
}

static void renumber(spvp_module* m, const spvp_map* wishes) {
  (void)wishes;
  ir_fail(ir_of(m), "a transformation may not renumber ids, as the record names values by them");
}

// A variant has to load wherever its original does, so its version stays.
static bool require_version(spvp_module* m, uint32_t version) { return m->version >= version; }

void fuzzer_fill_table(fuzzer* f) {
  f->table = host_table;
  f->table.savepoint = savepoint;
  f->table.roll_back = roll_back;
  f->table.renumber = renumber;
  f->table.require_version = require_version;
  f->table.random = random_number;
  f->table.fresh_id = fresh_id;
  f->table.donor = donor;
  f->table.bind_id = bind_id;
  f->table.add_fact = add_fact;
  f->table.facts = facts;
  f->table.add_synonym = add_synonym;
  f->table.next_synonym = next_synonym;
  f->table.forget_facts = forget_facts;
}
