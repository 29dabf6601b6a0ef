// Creating, changing and moving instructions.
#include "core/host/ir/edit.h"

#include <string.h>

#include "core/host/ir/placement.h"
#include "core/host/ir/queries.h"

spvp_inst ir_emit(ir_module* ir, spvp_cursor at, SpvOp opcode, spvp_type type, spvp_span words) {
  if (!ir_expect_cursor(ir, at, opcode, "spvp_emit")) return 0;
  return ir_create_at(ir, at, &(ir_shape){.opcode = opcode, .type = type, .words = words});
}

// The flags that a decoration gives its target. An edit of the decoration may change either.
typedef struct decorating {
  spvp_inst target;
  uint32_t flags;
} decorating;

static decorating decorating_of(const ir_module* ir, spvp_inst inst) {
  const spvp_module* m = &ir->view;
  if (spvp_parent(m, inst) != SPVP_DECORATIONS || !spvp_is_reference(m, inst, 0)) {
    return (decorating){0};
  }
  return (decorating){spvp_operand(m, inst, 0), ir_decoration_flags(ir, inst)};
}

static void finish_edit(ir_module* ir, spvp_inst inst, decorating before) {
  if (ir->nodes[inst].parent == SPVP_GLOBALS) ir_note_global(ir, inst);
  decorating after = decorating_of(ir, inst);
  if (after.target == before.target && after.flags == before.flags) return;
  ir_refresh_decorations(ir, before.target, before.flags);
  ir_refresh_decorations(ir, after.target, after.flags);
}

static bool has_shape(const spvp_module* m, spvp_inst inst, const ir_shape* shape) {
  spvp_span old = spvp_operands(m, inst, 0);
  return spvp_opcode(m, inst) == shape->opcode && spvp_type_of(m, inst) == shape->type &&
         old.count == shape->words.count &&
         (!old.count || !memcmp(old.items, shape->words.items, old.count * sizeof *old.items));
}

static void drop_unfit_decorations(ir_module* ir, spvp_inst inst) {
  const spvp_module* m = &ir->view;
  spvp_foreach_decoration (m, inst, decoration) {
    if (ir_may_be_decorated(m, inst, spvp_decoration_kind(m, decoration))) continue;
    ir_remove(ir, decoration);
  }
}

void ir_rewrite(ir_module* ir, spvp_inst inst, SpvOp opcode, spvp_type type, spvp_span words) {
  const spvp_module* m = &ir->view;
  ir_shape shape = {.opcode = opcode, .type = type, .words = words};
  if (!ir_expect_live(ir, inst, "spvp_rewrite") || has_shape(m, inst, &shape)) return;
  SpvOp old = spvp_opcode(m, inst);
  const grammar_entry* op = grammar_opcode(ir->grammar, opcode);
  if (ir_hidden_words(old) || ir_hidden_words(opcode) || old == SpvOpFunctionParameter ||
      old == SpvOpExtInstImport || (op && op->has_result != spvp_is(m, inst, SPVP_RESULT))) {
    ir_fail(ir, "spvp_rewrite cannot turn an %s into an %s", grammar_opcode_name(ir->grammar, old),
            grammar_opcode_name(ir->grammar, opcode));
    return;
  }
  decorating before = decorating_of(ir, inst);
  if (!journal_shape(ir, inst, &shape)) return;
  finish_edit(ir, inst, before);
  if (opcode != old && spvp_is(m, inst, SPVP_DECORATED)) drop_unfit_decorations(ir, inst);
  // A frozen constant may equal another constant. Which of the two is found must not depend on when
  // the table was built, or a variant's bytes would depend on how it was given its values.
  if (old >= SpvOpSpecConstantTrue && old <= SpvOpSpecConstant && spvp_is(m, inst, SPVP_CONSTANT))
    ir->interner.valid = false;
}

// Such an operand decides what the others are, or what the instruction's flags are.
static bool steers_shape(const ir_module* ir, spvp_inst inst, uint32_t index) {
  SpvOp opcode = spvp_opcode(&ir->view, inst);
  if (index == SPVP_RESULT_TYPE || opcode == SpvOpFunction) return false;
  uint8_t kind = ir_kinds(ir, inst)[index];
  if (operand_is_id(kind)) return index == 0 && opcode_is_ext_inst(opcode);
  return opcode == SpvOpConstant || (kind != OPERAND_LITERAL && kind != OPERAND_NUMBER);
}

static void rewrite_one(ir_module* ir, spvp_inst inst, uint32_t index, uint32_t word) {
  spvp_span old = spvp_operands(&ir->view, inst, 0);
  uint32_t* words = heap_try_resize(ir->heap, NULL, old.count * sizeof *words);
  if (!words) {
    ir_fail_memory(ir);
    return;
  }
  memcpy(words, old.items, old.count * sizeof *words);
  words[index] = word;
  ir_rewrite(ir, inst, spvp_opcode(&ir->view, inst), spvp_type_of(&ir->view, inst),
             spvp_span_of(words, old.count));
  heap_free(ir->heap, words);
}

void ir_set_operand(ir_module* ir, spvp_inst inst, uint32_t index, uint32_t word) {
  if (!ir_expect_live(ir, inst, "spvp_set_operand")) return;
  const spvp_node* node = &ir->nodes[inst];
  uint32_t slot = node->operands + index;
  if (index == SPVP_RESULT_TYPE ? !ir->links[slot].user : index >= node->operand_count) {
    ir_fail(ir, "spvp_set_operand was given an operand that this %s lacks",
            grammar_opcode_name(ir->grammar, node->opcode));
  } else if (ir->words[slot] == word) {
    return;
  } else if (steers_shape(ir, inst, index)) {
    rewrite_one(ir, inst, index, word);
  } else {
    decorating before = decorating_of(ir, inst);
    journal_set_operand(ir, inst, slot, word);
    finish_edit(ir, inst, before);
  }
}

void ir_redirect_uses(ir_module* ir, spvp_inst from, spvp_inst to) {
  const spvp_module* m = &ir->view;
  if (m->failed || from == to) return;
  bool is_removed = from >= IR_FIRST_HANDLE && from < m->handle_bound && spvp_is_removed(m, from);
  if (!is_removed && !ir_expect_live(ir, from, "spvp_redirect_uses")) return;
  if (!ir_expect_live(ir, to, "spvp_redirect_uses")) return;
  spvp_foreach_use (m, from, use) {
    spvp_inst user = spvp_user(m, use);
    journal_set_operand(ir, user, use, to);
    if (spvp_parent(m, user) == SPVP_GLOBALS) ir_note_global(ir, user);
  }
  // A debugger follows the value. Names and decorations stay with the instruction.
  if (spvp_opcode(m, from) == SpvOpFunction) return;
  spvp_foreach_attachment (m, from, use) {
    spvp_inst user = spvp_user(m, use);
    if (spvp_is(m, user, SPVP_DEBUG_INFO)) journal_set_operand(ir, user, use, to);
  }
}

static uint32_t fast_math_mode(const spvp_module* m, spvp_inst inst) {
  spvp_inst mode = spvp_decoration(m, inst, SpvDecorationFPFastMathMode);
  return mode ? spvp_decoration_value(m, mode) : UINT32_MAX;
}

// Whether `value` does what `inst` does, but may keep fewer bits of the result.
static bool is_relaxed_twin(const spvp_module* m, spvp_inst inst, spvp_inst value) {
  if (!spvp_is(m, value, SPVP_RELAXED_PRECISION) || spvp_is(m, inst, SPVP_RELAXED_PRECISION)) {
    return false;
  }
  ir_shape shape = {.opcode = spvp_opcode(m, inst),
                    .type = spvp_type_of(m, inst),
                    .words = spvp_operands(m, inst, 0)};
  return has_shape(m, value, &shape);
}

static bool would_lose_meaning(const spvp_module* m, spvp_inst inst, spvp_inst value) {
  SpvOp opcode = spvp_opcode(m, inst);
  if (opcode == SpvOpLoad && !spvp_may_remove(m, inst)) return true;
  if (is_relaxed_twin(m, inst, value)) return true;
  if (!spvp_is(m, inst, SPVP_DECORATED)) return false;
  if (spvp_is(m, inst, SPVP_EXPORTED)) return true;
  if (spvp_is(m, value, SPVP_CONSTANT) || spvp_opcode(m, value) == SpvOpUndef) return false;
  uint32_t lost = m->nodes[inst].flags & ~m->nodes[value].flags;
  if (lost & SPVP_NON_UNIFORM) return true;
  if (spvp_opcode(m, value) != opcode) return false;
  return lost & SPVP_NO_CONTRACTION || fast_math_mode(m, value) & ~fast_math_mode(m, inst);
}

bool ir_replace(ir_module* ir, spvp_inst inst, spvp_inst value) {
  if (!ir_expect_live(ir, inst, "spvp_replace") || !ir_expect_live(ir, value, "spvp_replace")) {
    return false;
  }
  if (inst == value || would_lose_meaning(&ir->view, inst, value)) return false;
  ir_redirect_uses(ir, inst, value);
  ir_remove(ir, inst);
  return !ir->view.failed;
}

void ir_move(ir_module* ir, spvp_inst inst, spvp_cursor to) {
  if (!ir_expect_live(ir, inst, "spvp_move")) return;
  if (!ir_expect_cursor(ir, to, spvp_opcode(&ir->view, inst), "spvp_move")) return;
  spvp_inst parent = spvp_parent(&ir->view, inst);
  if (parent == to.parent && (to.before == inst || to.before == spvp_next(&ir->view, inst))) return;
  ir_shed_records(ir, inst);
  journal_detach(ir, inst);
  ir_place(ir, inst, to, parent);
}

void ir_move_tail(ir_module* ir, spvp_inst first, spvp_cursor to) {
  const spvp_module* m = &ir->view;
  if (!ir_expect_live(ir, first, "spvp_move_tail")) return;
  if (!ir_expect_cursor(ir, to, SpvOpNop, "spvp_move_tail")) return;
  spvp_block block = spvp_parent(m, first);
  if (spvp_opcode(m, block) != SpvOpLabel || block == to.parent) {
    ir_fail(ir, "spvp_move_tail moves code from one block to another");
  }
  for (spvp_inst inst = first, next; inst && !m->failed; inst = next) {
    next = spvp_next(m, inst);
    journal_detach(ir, inst);
    ir_place(ir, inst, to, block);
  }
}
