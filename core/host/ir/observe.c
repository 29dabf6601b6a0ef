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
  if (ir->id_bound != j->old_id_bound) return true;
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

void audit_begin(ir_module* ir) {
  ir_module* original = heap_try_resize(ir->heap, NULL, sizeof *original);
  if (original && ir_copy_arrays(ir, original)) {
    ir->journal->original = original;
    return;
  }
  heap_free(ir->heap, original);
  ir_fail_memory(ir);
}

static bool same_arrays(const ir_module* a, const ir_module* b) {
  size_t handles = a->view.handle_bound;
  size_t slots = a->slot_count;
  return handles == b->view.handle_bound && slots == b->slot_count &&
         a->view.version == b->view.version &&
         !memcmp(a->nodes, b->nodes, handles * sizeof *a->nodes) &&
         !memcmp(a->attachments, b->attachments, handles * sizeof *a->attachments) &&
         !memcmp(a->words, b->words, slots * sizeof *a->words) &&
         !memcmp(a->links, b->links, slots * sizeof *a->links);
}

// Every operand is in the list of the value that it names.
static bool lists_are_whole(const ir_module* ir) {
  const spvp_module* m = &ir->view;
  uint64_t balance = 0;
  for (spvp_inst inst = IR_FIRST_HANDLE; inst < m->handle_bound; inst++) {
    spvp_foreach_use (m, inst, use) balance += (uint64_t)use * inst;
    spvp_foreach_attachment (m, inst, use) balance += (uint64_t)use * inst;
    if (spvp_is_removed(m, inst)) continue;
    uint32_t end = m->nodes[inst].operands + m->nodes[inst].operand_count;
    for (spvp_use use = m->nodes[inst].operands - 1; use < end; use++) {
      if (spvp_user(m, use)) balance -= (uint64_t)use * m->words[use];
    }
  }
  return balance == 0;
}

void audit_end(ir_module* ir) {
  if (!ir->journal->original || ir->view.failed) return;
  bool is_faithful = lists_are_whole(ir);
  ir_module before;
  if (is_faithful && journal_undo_copy(ir, &before)) {
    is_faithful = same_arrays(&before, ir->journal->original);
    ir_free_arrays(&before);
  }
  if (!is_faithful) ir_fail(ir, "it wrote to the module without going through the API");
}

void audit_discard(ir_module* ir) {
  if (!ir->journal->original) return;
  ir_free_arrays(ir->journal->original);
  heap_free(ir->heap, ir->journal->original);
  ir->journal->original = NULL;
}
