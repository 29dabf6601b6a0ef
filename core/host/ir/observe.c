// Compares a module with what it was when the transaction began.
#include <string.h>

#include "core/host/ir/settle.h"

static bool same_inst(const spvp_module* a, const spvp_module* b, spvp_inst inst) {
  const spvp_node* x = &a->nodes[inst];
  const spvp_node* y = &b->nodes[inst];
  return x->opcode == y->opcode && x->operand_count == y->operand_count && x->parent == y->parent &&
         x->next == y->next &&
         !memcmp(a->words + x->operands - 1, b->words + y->operands - 1,
                 (1 + (size_t)x->operand_count) * sizeof *a->words);
}

static bool edits_old(const ir_journal* j, const journal_entry* entry) {
  return entry->inst < j->first_new &&
         (entry->kind == JOURNAL_SHAPE || entry->kind == JOURNAL_OPERAND ||
          entry->kind == JOURNAL_DETACH || entry->kind == JOURNAL_REMOVE ||
          entry->kind == JOURNAL_ID);
}

// The first edit of an old instruction remembers what was there at the start, which mostly shows
// a difference without undoing anything.
static bool first_edit_lasts(const ir_module* ir, const journal_entry* first) {
  const spvp_node* node = &ir->nodes[first->inst];
  if (first->kind == JOURNAL_DETACH) return node->parent != first->a;
  if (first->kind == JOURNAL_OPERAND) {
    bool has_slot = first->a + 1 - node->operands <= node->operand_count;
    return has_slot && ir->words[first->a] != first->b;
  }
  if (first->kind != JOURNAL_SHAPE) return false;
  return first->b != ((uint32_t)node->operand_count << 16 | node->opcode) ||
         memcmp(ir->words + first->a - 1, ir->words + node->operands - 1,
                (1 + (size_t)node->operand_count) * sizeof *ir->words) != 0;
}

// Nothing came or went, so the edits may have cancelled out. That is rare enough to afford a copy.
static bool differs_in_place(ir_module* ir) {
  const ir_journal* j = ir->journal;
  ir_module before;
  if (!journal_undo_copy(ir, &before)) return false;
  bool differs = false;
  for (uint32_t i = 0; i < j->count && !differs; i++) {
    spvp_inst inst = j->entries[i].inst;
    differs = edits_old(j, &j->entries[i]) && (!same_inst(&ir->view, &before.view, inst) ||
                                               ir_id(ir, inst) != ir_id(&before, inst));
  }
  ir_free_arrays(&before);
  return differs;
}

bool settle_observe(ir_module* ir) {
  const ir_journal* j = ir->journal;
  if (ir->id_bound != j->old_id_bound || ir->view.version != j->old_version) return true;
  for (spvp_inst inst = j->first_new; inst < ir->view.handle_bound; inst++) {
    if (ir->nodes[inst].parent) return true;
  }
  const journal_entry* first = NULL;
  for (uint32_t i = 0; i < j->count; i++) {
    if (!edits_old(j, &j->entries[i])) continue;
    if (!ir->nodes[j->entries[i].inst].parent) return true;
    if (!first) first = &j->entries[i];
  }
  return first && (first_edit_lasts(ir, first) || differs_in_place(ir));
}
