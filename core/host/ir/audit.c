// Checked mode's tests of a transaction: that the pass wrote only through the API, and that the
// host's own edits kept the IR's invariants.
#include <string.h>

#include "core/host/ir/settle.h"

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

static void audit_children(ir_module* ir, spvp_inst parent) {
  const spvp_node* nodes = ir->nodes;
  spvp_inst first = nodes[parent].first_child;
  for (spvp_inst inst = first; inst && !ir->view.failed; inst = nodes[inst].next) {
    IR_ASSERT(ir, nodes[inst].parent == parent, "a child names its parent");
    IR_ASSERT(ir, nodes[nodes[inst].next ? nodes[inst].next : first].prev == inst,
              "siblings are linked both ways");
  }
}

static void audit_instruction(ir_module* ir, spvp_inst inst) {
  const spvp_module* m = &ir->view;
  uint32_t id = ir_id(ir, inst);
  IR_ASSERT(ir, id || !spvp_is(m, inst, SPVP_RESULT), "every result has an id");
  if (spvp_opcode(m, inst) == SpvOpFunction) {
    IR_ASSERT(ir, ir_function_of(ir, inst)->handle == inst, "a function's row leads back to it");
  } else if (spvp_opcode(m, inst) == SpvOpLabel) {
    IR_ASSERT(ir, ir_row(ir, inst) && ir_row(ir, inst) < ir_function_of(ir, inst)->row_count,
              "a block has a row of its function");
  }
}

void audit_structure(ir_module* ir) {
  IR_ASSERT(ir, lists_are_whole(ir), "every operand is in the use list of its value");
  for (spvp_inst inst = SPVP_CAPABILITIES; inst < ir->view.handle_bound; inst++) {
    audit_children(ir, inst);
    if (ir->nodes[inst].parent) audit_instruction(ir, inst);
  }
}
