// Checks cursors, and puts instructions in their places along with their debug records.
#include "core/host/ir/placement.h"

#include "core/host/ir/edit.h"

void ir_refuse_handle(ir_module* ir, spvp_inst inst, const char* call) {
  if (!ir->journal->is_open) {
    ir_fail(ir, "%s was called where the module may only be read", call);
  } else if (!ir_is_handle(ir, inst)) {
    ir_fail(ir, "%s was given %u, which is no instruction's handle", call, inst);
  } else if (!ir->nodes[inst].parent) {
    ir_fail(ir, "%s was given an %s that has been removed", call,
            grammar_opcode_name(ir->grammar, ir->nodes[inst].opcode));
  }
}

static bool can_hold(const ir_module* ir, spvp_inst parent, SpvOp opcode) {
  if (opcode == SpvOpFunctionEnd) return false;
  if (opcode == SpvOpFunction) return parent == SPVP_FUNCTIONS;
  if (opcode == SpvOpLabel || opcode == SpvOpFunctionParameter) {
    return ir->nodes[parent].opcode == SpvOpFunction;
  }
  return parent < SPVP_LOCATIONS || ir->nodes[parent].opcode == SpvOpLabel;
}

// A function's parameters stay before its blocks.
static bool keeps_order(const spvp_module* m, spvp_cursor at, SpvOp opcode) {
  if (opcode == SpvOpLabel) return spvp_opcode(m, at.before) != SpvOpFunctionParameter;
  spvp_inst after = at.before ? spvp_prev(m, at.before) : spvp_last(m, at.parent);
  return opcode != SpvOpFunctionParameter || spvp_opcode(m, after) != SpvOpLabel;
}

bool ir_expect_cursor(ir_module* ir, spvp_cursor at, SpvOp opcode, const char* call) {
  uint32_t bound = ir->view.handle_bound;
  if (ir->view.failed) return false;
  bool is_section = at.parent && at.parent < IR_FIRST_HANDLE;
  if (!ir->journal->is_open) return ir_expect_live(ir, at.parent, call);
  if (at.parent >= bound || at.before >= bound || at.origin >= bound ||
      (!is_section && !ir->nodes[at.parent].parent) ||
      (at.before && ir->nodes[at.before].parent != at.parent)) {
    ir_fail(ir, "%s was given a cursor whose place has been moved or removed", call);
  } else if (!can_hold(ir, at.parent, opcode) || !keeps_order(&ir->view, at, opcode)) {
    ir_fail(ir, "%s was given a cursor where an %s cannot stand", call,
            grammar_opcode_name(ir->grammar, opcode));
  }
  return !ir->view.failed;
}

// Moves the records of one instruction to another, before `before`.
static void hand_records(ir_module* ir, spvp_inst from, spvp_inst to, spvp_inst before) {
  spvp_foreach_in (&ir->view, from, record) {
    journal_detach(ir, record);
    journal_attach(ir, record, to, before);
  }
}

static void adopt_parked(ir_module* ir, spvp_block block, spvp_inst heir, spvp_inst before) {
  spvp_inst parked = ir->words[ir_hidden_slot(ir, block, IR_PARKED_WORD)];
  if (!parked || !heir) return;
  hand_records(ir, parked, heir, before);
  journal_set_hidden(ir, block, IR_PARKED_WORD, 0);
}

void ir_unpark_records(ir_module* ir, spvp_block block) {
  adopt_parked(ir, block, spvp_last(&ir->view, block), 0);
}

void ir_shed_records(ir_module* ir, spvp_inst inst) {
  const spvp_module* m = &ir->view;
  spvp_block block = spvp_parent(m, inst);
  if (!spvp_first(m, inst) || spvp_opcode(m, block) != SpvOpLabel) return;
  spvp_inst heir = spvp_next(m, inst);
  if (!heir && spvp_is(m, spvp_prev(m, inst), SPVP_TERMINATOR)) {
    hand_records(ir, inst, spvp_prev(m, inst), 0);
    return;
  }
  if (!heir) heir = ir->words[ir_hidden_slot(ir, block, IR_PARKED_WORD)];
  if (!heir) {
    heir = journal_new(ir, 1);
    journal_set_hidden(ir, block, IR_PARKED_WORD, heir);
  }
  hand_records(ir, inst, heir, spvp_first(m, heir));
}

void ir_refresh_decorations(ir_module* ir, spvp_inst target, uint32_t lost) {
  if (!ir->nodes[target].parent) return;
  uint32_t found = 0;
  spvp_foreach_decoration (&ir->view, target, decoration) {
    if (spvp_operand(&ir->view, decoration, 0) == target) {
      found |= ir_decoration_flags(ir, decoration);
    }
    if ((found & lost) == lost) break;
  }
  if (lost & SPVP_ASSERTS) {
    const grammar_entry* op = grammar_opcode(ir->grammar, ir->nodes[target].opcode);
    found |= ir_classify(ir, target, op) & SPVP_ANCHORED;
  }
  journal_set_flags(ir, target, (ir->nodes[target].flags & ~lost) | found);
  if (ir->nodes[target].parent == SPVP_GLOBALS) ir_note_global(ir, target);
}

void ir_place(ir_module* ir, spvp_inst inst, spvp_cursor at, spvp_inst old_parent) {
  const spvp_module* m = &ir->view;
  if (m->failed) return;
  if (spvp_opcode(m, inst) == SpvOpLabel && at.parent != old_parent) {
    journal_set_hidden(ir, inst, IR_ROW_WORD, ir_function_of(ir, at.parent)->row_count++);
  }
  journal_attach(ir, inst, at.parent, at.before);
  if (at.parent == SPVP_GLOBALS) {
    ir_note_global(ir, inst);
  } else if (at.parent == SPVP_DECORATIONS && spvp_is(m, inst, IR_ATTACHES)) {
    spvp_inst target = spvp_is_reference(m, inst, 0) ? spvp_operand(m, inst, 0) : 0;
    if (target)
      journal_set_flags(ir, target, m->nodes[target].flags | ir_decoration_flags(ir, inst));
  } else if (ir->has_debug_records && !at.before && spvp_opcode(m, at.parent) == SpvOpLabel) {
    adopt_parked(ir, at.parent, inst, spvp_first(m, inst));
  }
}

spvp_inst ir_create_at(ir_module* ir, spvp_cursor at, const ir_shape* shape) {
  spvp_inst inst = journal_new(ir, 1);
  if (!inst || !journal_shape(ir, inst, shape)) return 0;
  bool is_code = at.parent >= IR_FIRST_HANDLE && shape->opcode != SpvOpLabel;
  if (ir->locations && is_code) ir->locations[inst] = ir->locations[at.origin];
  ir_place(ir, inst, at, 0);
  return ir->view.failed ? 0 : inst;
}

spvp_inst ir_intern(ir_module* ir, SpvOp opcode, spvp_type type, spvp_span words) {
  spvp_inst found = ir_find_global(ir, opcode, type, words);
  if (found) return found;
  spvp_cursor end = {.parent = SPVP_GLOBALS};
  if (!ir_expect_cursor(ir, end, opcode, "spvp_intern")) return 0;
  ir_shape shape = {.opcode = opcode, .type = type, .words = words, .host_flags = IR_REQUESTED};
  spvp_inst inst = ir_create_at(ir, end, &shape);
  if (!inst || ir_is_shareable(ir, inst)) return inst;
  ir_fail(ir, "an %s has an identity, so it cannot be interned: emit it into SPVP_GLOBALS",
          grammar_opcode_name(ir->grammar, opcode));
  return 0;
}
