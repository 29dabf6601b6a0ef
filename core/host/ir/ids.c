// Gives new values their ids, and renumbers a whole module.
#include "core/host/ir/edit.h"
#include "core/host/ir/settle.h"

static bool lacks_id(const ir_module* ir, spvp_inst inst) {
  return ir->nodes[inst].parent && ir->nodes[inst].flags & SPVP_RESULT && !ir->extras[inst].id;
}

typedef struct numbering {
  ir_module* ir;
  bool* seen;   // by handle
  bool* taken;  // by id, below `wished_bound`
  uint32_t wished_bound, next;
} numbering;

static void grant_wishes(numbering* n) {
  ir_module* ir = n->ir;
  uint32_t limit =
      ir->max_id_bound < IR_DEFAULT_MAX_ID_BOUND ? ir->max_id_bound : IR_DEFAULT_MAX_ID_BOUND;
  for (spvp_inst inst = IR_FIRST_HANDLE; inst < ir->view.handle_bound; inst++) {
    uint32_t wish = ir->nodes[inst].parent ? ir_id(ir, inst) : 0;
    if (wish < limit && wish >= n->wished_bound) n->wished_bound = wish + 1;
  }
  n->taken = ARENA_NEW(&ir->scratch, bool, n->wished_bound);
  for (spvp_inst section = SPVP_CAPABILITIES; section <= SPVP_LOCATIONS; section++) {
    for (spvp_inst inst = section; inst; inst = ir_walk(ir, section, inst)) {
      uint32_t wish = ir_id(ir, inst);
      if (wish && wish < n->wished_bound && !n->taken[wish]) n->taken[wish] = n->seen[inst] = true;
    }
  }
}

static void number(numbering* n, spvp_inst inst) {
  if (!spvp_is(&n->ir->view, inst, SPVP_RESULT) || n->seen[inst]) return;
  n->seen[inst] = true;
  while (n->next < n->wished_bound && n->taken[n->next]) n->next++;
  journal_set_id(n->ir, inst, n->next++);
}

static void compact(ir_module* ir) {
  const spvp_module* m = &ir->view;
  spvp_foreach_in (m, SPVP_DECORATIONS, inst) {
    if (ir_is_spent_group(ir, inst)) ir_remove(ir, inst);
  }
  numbering n = {ir, ARENA_NEW(&ir->scratch, bool, m->handle_bound), .next = 1};
  if (ir->journal->ids_are_wishes) grant_wishes(&n);
  for (spvp_inst section = SPVP_CAPABILITIES; section <= SPVP_LOCATIONS; section++) {
    for (spvp_inst inst = section; inst; inst = ir_walk(ir, section, inst)) {
      number(&n, spvp_type_of(m, inst));
      number(&n, inst);
      spvp_foreach_reference (m, inst, i) number(&n, spvp_operand(m, inst, i));
    }
  }
  ir->id_bound = n.next > n.wished_bound ? n.next : n.wished_bound;
  ir->source_names = NULL;
}

void settle_ids(ir_module* ir, bool compact_on_overflow) {
  spvp_inst first = ir->journal->first_new;
  uint64_t needed = 0;
  for (spvp_inst inst = first; inst < ir->view.handle_bound; inst++) needed += lacks_id(ir, inst);
  bool overflows = needed && ir->id_bound + needed > ir->max_id_bound;
  if (ir->journal->wants_compaction || (overflows && compact_on_overflow)) {
    compact(ir);
    overflows = needed && ir->id_bound > ir->max_id_bound;
  } else if (!overflows) {
    // A new value's id dies with it, so it needs no entry in the journal.
    for (spvp_inst inst = first; inst < ir->view.handle_bound; inst++) {
      if (lacks_id(ir, inst)) ir->extras[inst].id = ir->id_bound++;
    }
  }
  if (overflows) ir_fail(ir, "ID overflow. Try running compact-ids.");
}
