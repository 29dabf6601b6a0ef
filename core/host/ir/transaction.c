// Opens, settles and closes transactions.
#include "core/host/ir/transaction.h"

#include <string.h>

#include "core/host/ir/edit.h"
#include "core/host/ir/placement.h"
#include "core/host/ir/settle.h"

void ir_begin(ir_module* ir) {
  ir_journal* j = ir->journal;
  IR_ASSERT(ir, !j->is_open && !j->count, "one transaction ends before the next begins");
  IR_ASSERT(ir, !ir->view.failed, "a failure is cleared before the next transaction");
  *j = (ir_journal){.entries = j->entries,
                    .capacity = j->capacity,
                    .is_open = true,
                    .begin_epoch = ir->clock,
                    .first_new = ir->view.handle_bound,
                    .old_id_bound = ir->id_bound,
                    .old_version = ir->view.version};
  if (ir->checked) audit_begin(ir);
}

// Newest first, since a request uses only older ones.
static void drop_unused_requests(ir_module* ir) {
  const spvp_module* m = &ir->view;
  for (spvp_inst inst = m->handle_bound; inst-- > ir->journal->first_new;) {
    if (!spvp_is(m, inst, IR_REQUESTED) || spvp_is_removed(m, inst)) continue;
    if (!spvp_is_used(m, inst) && !spvp_is(m, inst, SPVP_EXPORTED)) ir_remove(ir, inst);
    if (!spvp_is_removed(m, inst))
      journal_set_flags(ir, inst, m->nodes[inst].flags & ~IR_REQUESTED);
  }
}

static void close_interface_gaps(ir_module* ir) {
  const spvp_module* m = &ir->view;
  spvp_foreach_in (m, SPVP_ENTRY_POINTS, entry) {
    if (spvp_opcode(m, entry) != SpvOpEntryPoint) continue;
    uint32_t* words = ARENA_RAW(&ir->scratch, uint32_t, spvp_operand_count(m, entry));
    uint32_t count = 0;
    for (uint32_t i = 0; i < spvp_operand_count(m, entry); i++) {
      uint32_t word = spvp_operand(m, entry, i);
      if (word || i < 2 || !spvp_is_reference(m, entry, i)) words[count++] = word;
    }
    ir_rewrite(ir, entry, SpvOpEntryPoint, 0, spvp_span_of(words, count));
  }
}

static void check_unused(ir_module* ir, spvp_inst inst) {
  const spvp_module* m = &ir->view;
  if (inst >= m->handle_bound || !spvp_is_removed(m, inst)) return;
  spvp_use use = spvp_is_used(m, inst) ? spvp_first_use(m, inst) : m->attachments[inst];
  if (!use) return;
  ir_fail(ir, "it removed an %s (%%%u) that an %s still uses",
          grammar_opcode_name(ir->grammar, spvp_opcode(m, inst)), ir_id(ir, inst),
          grammar_opcode_name(ir->grammar, spvp_opcode(m, spvp_user(m, use))));
}

// A record goes with its value, unseen by the pass, so the host removes the non-semantic
// instructions that name it. Their entries come later in the journal, and are reviewed in turn.
static void remove_mentions(ir_module* ir, spvp_inst removed) {
  const spvp_module* m = &ir->view;
  spvp_foreach_use (m, removed, use) {
    spvp_inst user = spvp_user(m, use);
    spvp_set set = spvp_set_of(m, user);
    if (set == SPVP_SET_DEBUG_INFO || set == SPVP_SET_NON_SEMANTIC) ir_remove(ir, user);
  }
}

static void review_edits(ir_module* ir) {
  ir_journal* j = ir->journal;
  uint32_t of_pass = j->count;
  for (uint32_t i = 0; i < j->count && !ir->view.failed; i++) {
    journal_entry entry = j->entries[i];
    if (entry.kind == JOURNAL_REMOVE || entry.kind == JOURNAL_DANGLING) {
      bool is_hosts = i >= of_pass || spvp_is(&ir->view, entry.inst, IR_DEBUG_RECORD);
      if (is_hosts && entry.kind == JOURNAL_REMOVE) remove_mentions(ir, entry.inst);
      check_unused(ir, entry.inst);
    } else if (entry.kind == JOURNAL_HIDDEN && ir->nodes[entry.inst].parent) {
      ir_unpark_records(ir, entry.inst);
    }
  }
}

typedef struct settling {
  ir_module* ir;
  bool compact_on_overflow;
} settling;

static void settle(void* data) {
  const settling* s = data;
  ir_module* ir = s->ir;
  if (ir->journal->flags_met & IR_UNFIT_FOR_ACCESS) settle_indices(ir);
  drop_unused_requests(ir);
  if (ir->globals_epoch > ir->journal->begin_epoch) close_interface_gaps(ir);
  if (ir->journal->needs_review) review_edits(ir);
  if (ir->view.failed) return;
  if (ir->journal->globals_disordered) settle_global_order(ir);
  settle_ids(ir, s->compact_on_overflow);
}

bool ir_settle(ir_module* ir, bool compact_on_overflow) {
  IR_ASSERT(ir, ir->journal->is_open, "a transaction is open when it is settled");
  audit_end(ir);
  if (ir->view.failed || (!ir->journal->count && !ir->journal->wants_compaction)) return false;
  ir_guard(ir, settle, &(settling){ir, compact_on_overflow});
  if (ir->checked && !ir->view.failed) audit_structure(ir);
  return !ir->view.failed && settle_observe(ir);
}

// Analyses cost as much as a function has rows, so rows are reclaimed once most are unused.
static void renumber_rows(ir_module* ir, ir_function* function) {
  uint32_t count = 1;
  spvp_foreach_block (&ir->view, function->handle, block) count++;
  if (function->row_count < 2 * count + 8) return;
  function->row_count = 1;
  spvp_foreach_block (&ir->view, function->handle, block) {
    ir->words[ir_hidden_slot(ir, block, IR_ROW_WORD)] = function->row_count++;
  }
  function->cfg_epoch = ++ir->clock;
}

static void close_transaction(ir_module* ir) {
  audit_discard(ir);
  ir->journal->is_open = false;
  ir->journal->count = 0;
}

void ir_commit(ir_module* ir) {
  IR_ASSERT(ir, ir->journal->is_open && !ir->view.failed,
            "only an open transaction that has not failed is committed");
  for (uint32_t row = 1; row < ir->functions.count; row++) {
    ir_function* function = &ir->functions.items[row];
    if (function->cfg_epoch > ir->journal->begin_epoch) renumber_rows(ir, function);
  }
  ir->changed_epoch = ++ir->clock;
  close_transaction(ir);
}

// A pass that wrote around the API may have broken what the journal relies on.
static void restore_original(ir_module* ir, const ir_module* original) {
  size_t handles = original->view.handle_bound;
  memcpy(ir->nodes, original->nodes, handles * sizeof *ir->nodes);
  memcpy(ir->attachments, original->attachments, handles * sizeof *ir->attachments);
  memcpy(ir->words, original->words, original->slot_count * sizeof *ir->words);
  memcpy(ir->links, original->links, original->slot_count * sizeof *ir->links);
  ir->view.version = original->view.version;
}

void ir_abort(ir_module* ir) {
  if (ir->journal->is_open) {
    journal_undo(ir, 0);
    if (ir->journal->original) restore_original(ir, ir->journal->original);
    ir->id_bound = ir->journal->old_id_bound;
  }
  ir->view.failed = 0;
  close_transaction(ir);
}

uint32_t ir_savepoint(const ir_module* ir) { return ir->journal->count; }

void ir_roll_back(ir_module* ir, uint32_t savepoint) {
  // After a failure the pass may be reading handles that it did not expect to lose.
  if (ir->view.failed) return;
  if (!ir->journal->is_open || savepoint > ir->journal->count) {
    ir_fail(ir, "spvp_roll_back was given a savepoint that no longer exists");
    return;
  }
  journal_undo(ir, savepoint);
}

bool ir_set_writable(ir_module* ir, bool writable) {
  bool was_writable = ir->journal->is_open;
  ir->journal->is_open = writable;
  return was_writable;
}

// The map does not outlive the pass, so until ir_settle the ids hold the wishes.
void ir_request_renumbering(ir_module* ir, const spvp_map* wishes) {
  ir->journal->wants_compaction = true;
  ir->journal->ids_are_wishes = wishes != NULL;
  for (spvp_inst inst = IR_FIRST_HANDLE; wishes && inst < ir->view.handle_bound; inst++) {
    if (spvp_is(&ir->view, inst, SPVP_RESULT) && !spvp_is_removed(&ir->view, inst)) {
      journal_set_id(ir, inst, spvp_get(wishes, inst));
    }
  }
}

uint64_t ir_begin_epoch(const ir_module* ir) { return ir->journal->begin_epoch; }

spvp_inst ir_first_new_handle(const ir_module* ir) { return ir->journal->first_new; }

bool ir_version_was_raised(const ir_module* ir) {
  return ir->view.version != ir->journal->old_version;
}

void ir_visit_touched(const ir_module* ir,
                      void (*visit)(void* data, spvp_inst inst, ir_touch how, spvp_inst left),
                      void* data) {
  for (uint32_t i = 0; i < ir->journal->count; i++) {
    journal_entry entry = ir->journal->entries[i];
    const spvp_node* node = &ir->nodes[entry.inst];
    if (entry.kind == JOURNAL_SHAPE && entry.a == 1) {
      visit(data, entry.inst, IR_TOUCH_CREATED, 0);
    } else if (entry.kind == JOURNAL_SHAPE) {
      bool retyped = ir->words[entry.a - 1] != ir->words[node->operands - 1];
      visit(data, entry.inst, retyped ? IR_TOUCH_RETYPED : IR_TOUCH_EDITED, 0);
    } else if (entry.kind == JOURNAL_OPERAND) {
      bool retyped = ir->kinds[entry.a] == OPERAND_TYPE_ID;
      visit(data, entry.inst, retyped ? IR_TOUCH_RETYPED : IR_TOUCH_EDITED, 0);
    } else if (entry.kind == JOURNAL_DETACH || entry.kind == JOURNAL_REMOVE) {
      visit(data, entry.inst, node->parent ? IR_TOUCH_MOVED : IR_TOUCH_REMOVED, entry.a);
    }
  }
}

// The function that a journal entry changed, or 0. A decoration counts as part of its target.
static spvp_function edited_function(const ir_module* ir, const journal_entry* entry) {
  const spvp_module* m = &ir->view;
  bool has_left = entry->kind == JOURNAL_DETACH || entry->kind == JOURNAL_REMOVE;
  bool is_edit = has_left || entry->kind == JOURNAL_ATTACH || entry->kind == JOURNAL_SHAPE ||
                 entry->kind == JOURNAL_OPERAND;
  if (!is_edit || spvp_is(m, entry->inst, IR_DEBUG_RECORD)) return 0;
  if (spvp_opcode(m, entry->inst) == SpvOpFunction) return entry->inst;
  spvp_inst parent = has_left ? entry->a : spvp_parent(m, entry->inst);
  bool decorates = parent == SPVP_DECORATIONS && spvp_is_reference(m, entry->inst, 0);
  return spvp_function_of(m, decorates ? spvp_operand(m, entry->inst, 0) : parent);
}

ir_edit_place ir_find_edit_outside(const ir_module* ir, uint32_t savepoint,
                                   spvp_function function) {
  const ir_journal* j = ir->journal;
  for (uint32_t i = savepoint; i < j->count; i++) {
    spvp_function edited = edited_function(ir, &j->entries[i]);
    if (edited && edited != function && edited < j->first_new) {
      return (ir_edit_place){edited, j->entries[i].inst};
    }
  }
  return (ir_edit_place){0};
}
