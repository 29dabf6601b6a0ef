// Removing an instruction with its contents and attachments. The recursion is as deep as the tree,
// whose height is fixed: function, block, instruction, debug record, and that record's name.
#include "core/host/ir/edit.h"
#include "core/host/ir/placement.h"

static void destroy(ir_module* ir, spvp_inst inst);

// NOLINTBEGIN(misc-no-recursion)
static void drop_attachment(ir_module* ir, spvp_use use) {
  const spvp_module* m = &ir->view;
  spvp_inst user = spvp_user(m, use);
  if (spvp_opcode(m, user) == SpvOpEntryPoint) {
    // ir_settle closes the gaps, once for all the variables that go.
    journal_set_operand(ir, user, use, 0);
  } else if (spvp_is(m, user, SPVP_DEBUG_INFO) && !spvp_is(m, user, IR_DEBUG_RECORD)) {
    journal_set_operand(ir, user, use, ir_debug_info_none(ir, user));
  } else {
    destroy(ir, user);
  }
}

static void destroy_children(ir_module* ir, spvp_inst parent) {
  while (spvp_first(&ir->view, parent) && !ir->view.failed) {
    destroy(ir, spvp_first(&ir->view, parent));
  }
}

static void destroy(ir_module* ir, spvp_inst inst) {
  destroy_children(ir, inst);
  if (ir->nodes[inst].opcode == SpvOpLabel) {
    destroy_children(ir, ir->words[ir_hidden_slot(ir, inst, IR_PARKED_WORD)]);
  }
  journal_remove(ir, inst);
  while (ir->attachments[inst] && !ir->view.failed) drop_attachment(ir, ir->attachments[inst]);
}
// NOLINTEND(misc-no-recursion)

void ir_remove(ir_module* ir, spvp_inst inst) {
  if (!ir_expect_live(ir, inst, "spvp_remove")) return;
  const spvp_module* m = &ir->view;
  // Most instructions hold nothing and have nothing attached.
  const spvp_node* node = &ir->nodes[inst];
  if (!(node->first_child | ir->attachments[inst]) && node->opcode != SpvOpLabel &&
      node->parent != SPVP_DECORATIONS) {
    journal_remove(ir, inst);
    return;
  }
  bool decorates = spvp_parent(m, inst) == SPVP_DECORATIONS && spvp_is_reference(m, inst, 0);
  ir_shed_records(ir, inst);
  destroy(ir, inst);
  if (decorates)
    ir_refresh_decorations(ir, spvp_operand(m, inst, 0), ir_decoration_flags(ir, inst));
}
