// Keeps facts in a side array, and synonyms in singly linked rings.
#include "core/host/fuzz/facts.h"

#include <string.h>

#include "core/host/ir/edit.h"

static fact_row row_of(const fact_base* f, spvp_inst inst) {
  return inst < f->row_count ? f->rows[inst] : (fact_row){0};
}

static spvp_inst after(const fact_base* f, spvp_inst inst) {
  spvp_inst next = row_of(f, inst).synonym;
  return next ? next : inst;
}

static void make_room(void* data) {
  fact_base* f = data;
  vec_reserve(f->ir->heap, &f->log, 2);
  uint32_t handles = f->ir->view.handle_bound;
  if (handles <= f->row_count) return;
  size_t count = 2 * (size_t)handles;
  f->rows = heap_resize(f->ir->heap, f->rows, count * sizeof *f->rows);
  memset(f->rows + f->row_count, 0, (count - f->row_count) * sizeof *f->rows);
  f->row_count = (uint32_t)count;
}

// Whether two rows may now be changed.
static bool may_change(fact_base* f, spvp_inst inst, const char* call) {
  return ir_expect_live(f->ir, inst, call) && ir_guard(f->ir, make_room, f);
}

static fact_row* change(fact_base* f, spvp_inst inst) {
  f->log.items[f->log.count++] = (fact_change){inst, f->rows[inst]};
  return &f->rows[inst];
}

uint32_t facts_of(const fact_base* f, spvp_inst inst) { return row_of(f, inst).flags; }

spvp_inst facts_next_synonym(const fact_base* f, spvp_inst inst) {
  spvp_inst next = after(f, inst);
  while (next != inst && spvp_is_removed(&f->ir->view, next)) next = after(f, next);
  return next;
}

void facts_add(fact_base* f, spvp_inst inst, uint32_t flags) {
  if (may_change(f, inst, "spvp_add_fact")) change(f, inst)->flags |= flags;
}

void facts_add_synonym(fact_base* f, spvp_inst a, spvp_inst b) {
  const char* call = "spvp_add_synonym";
  if (!ir_expect_live(f->ir, b, call) || !may_change(f, a, call)) return;
  if (spvp_type_of(&f->ir->view, a) != spvp_type_of(&f->ir->view, b)) {
    ir_fail(f->ir, "%s was given values of two types", call);
    return;
  }
  spvp_inst member = after(f, a);
  while (member != a && member != b) member = after(f, member);
  if (member == b) return;
  // Swapping the successors of members of two rings joins the rings.
  spvp_inst after_a = after(f, a), after_b = after(f, b);
  change(f, a)->synonym = after_b;
  change(f, b)->synonym = after_a;
}

void facts_forget(fact_base* f, spvp_inst inst) {
  if (!may_change(f, inst, "spvp_forget_facts")) return;
  spvp_inst before = inst;
  while (after(f, before) != inst) before = after(f, before);
  change(f, before)->synonym = after(f, inst);
  *change(f, inst) = (fact_row){0};
}

void facts_roll_back(fact_base* f, uint32_t savepoint) {
  while (f->log.count > savepoint) {
    fact_change last = vec_pop(&f->log);
    f->rows[last.inst] = last.old;
  }
}
