// Changing a module.
//
// Errors are sticky: a bad call or exhausted memory fails the pass, and later edits do nothing and
// return 0. The module need only be whole when the pass returns. The host then gives new values
// their ids, puts globals and blocks in a legal order, lists new variables in the interfaces of
// entry points, and drops debug values that no longer hold.
#ifndef SPVPASS_EDIT_H
#define SPVPASS_EDIT_H

#include <spvpass/containers.h>

// Cursors

SPVP_INLINE spvp_cursor spvp_before(const spvp_module* m, spvp_inst inst) {
  spvp_cursor at = {spvp_parent(m, inst), inst, inst};
  return at;
}

SPVP_INLINE spvp_cursor spvp_after(const spvp_module* m, spvp_inst inst) {
  spvp_cursor at = {spvp_parent(m, inst), spvp_next(m, inst), inst};
  return at;
}

// In a block, function or section.
SPVP_INLINE spvp_cursor spvp_at_start(const spvp_module* m, spvp_inst parent) {
  spvp_cursor at = {parent, spvp_first(m, parent), spvp_first(m, parent)};
  return at;
}

SPVP_INLINE spvp_cursor spvp_at_end(const spvp_module* m, spvp_inst parent) {
  spvp_cursor at = {parent, 0, parent > SPVP_LOCATIONS ? spvp_last(m, parent) : 0};
  return at;
}

// The same place, with the line and scope of another instruction.
SPVP_INLINE spvp_cursor spvp_located(spvp_cursor at, spvp_inst origin) {
  at.origin = origin;
  return at;
}

// Creating. The grammar says which operands are handles. One may be 0 until it is set.

SPVP_INLINE spvp_inst spvp_emit_span(spvp_module* m, spvp_cursor at, SpvOp opcode, spvp_type type,
                                     spvp_span operands) {
  return m->host->emit(m, at, opcode, type, operands);
}

SPVP_INLINE spvp_span spvp_rest_(spvp_span words) {
  return spvp_span_of(words.items + 1, words.count - 1);
}

SPVP_INLINE spvp_inst spvp_emit_(spvp_module* m, spvp_cursor at, SpvOp opcode, spvp_span words) {
  return spvp_emit_span(m, at, opcode, words.items[0], spvp_rest_(words));
}

// spvp_emit(m, at, opcode, type or 0, operands...)
#define spvp_emit(m, at, opcode, ...) spvp_emit_(m, at, opcode, SPVP_WORDS(__VA_ARGS__))

// Finds or adds a type, constant or OpUndef. One that is added and never used is dropped again.
// Structs and specialisation constants have an identity: emit those into SPVP_GLOBALS.
SPVP_INLINE spvp_inst spvp_intern_span(spvp_module* m, SpvOp opcode, spvp_type type,
                                       spvp_span operands) {
  return m->host->intern(m, opcode, type, operands);
}

SPVP_INLINE spvp_inst spvp_intern_(spvp_module* m, SpvOp opcode, spvp_span words) {
  return spvp_intern_span(m, opcode, words.items[0], spvp_rest_(words));
}

// spvp_intern(m, opcode, type or 0, operands...)
#define spvp_intern(m, opcode, ...) spvp_intern_(m, opcode, SPVP_WORDS(__VA_ARGS__))

// Copies instructions, blocks or functions with their contents, names, decorations and debug
// information. Each copy is entered in `copies`, and then all the copies' operands are mapped
// through it, so it may come with substitutions. Give `inlined_call` when the copy replaces that
// call, to record it in the debug scopes; else 0.
SPVP_INLINE void spvp_clone(spvp_module* m, spvp_span insts, spvp_cursor at, spvp_map* copies,
                            spvp_inst inlined_call) {
  m->host->clone(m, insts, at, copies, inlined_call);
}

// Editing in place. The instruction keeps its handle, id, uses, decorations and line, but the host
// drops a decoration that a new opcode may not have, such as NoSignedWrap on an OpBitwiseOr.

// `index` may be SPVP_RESULT_TYPE.
SPVP_INLINE void spvp_set_operand(spvp_module* m, spvp_inst inst, uint32_t index, uint32_t word) {
  m->host->set_operand(m, inst, index, word);
}

// Costs time and memory for every operand, so change a wide phi or switch once, not once per edge.
SPVP_INLINE void spvp_rewrite_span(spvp_module* m, spvp_inst inst, SpvOp opcode, spvp_type type,
                                   spvp_span operands) {
  m->host->rewrite(m, inst, opcode, type, operands);
}

SPVP_INLINE void spvp_rewrite_(spvp_module* m, spvp_inst inst, SpvOp opcode, spvp_span words) {
  spvp_rewrite_span(m, inst, opcode, words.items[0], spvp_rest_(words));
}

// spvp_rewrite(m, inst, opcode, type or 0, operands...)
#define spvp_rewrite(m, inst, opcode, ...) spvp_rewrite_(m, inst, opcode, SPVP_WORDS(__VA_ARGS__))

// Replacing and removing

// Makes the uses of `inst` use `value`, and removes it. Declines, returning false, where that would
// lose NonUniform, a volatile access, or float rules stricter than those of a like `value`. It also
// declines a `value` that is the same instruction but for being RelaxedPrecision.
SPVP_INLINE bool spvp_replace(spvp_module* m, spvp_inst inst, spvp_inst value) {
  return m->host->replace(m, inst, value);
}

// Makes `inst` yield `value` whatever its decorations: it is replaced or, where that is declined,
// becomes a copy that keeps them. Not for a phi, which has to stay one.
SPVP_INLINE void spvp_forward(spvp_module* m, spvp_inst inst, spvp_inst value) {
  if (spvp_replace(m, inst, value)) return;
  spvp_rewrite(m, inst, SpvOpCopyObject, spvp_type_of(m, inst), value);
}

// Only redirects the uses, and never declines.
SPVP_INLINE void spvp_redirect_uses(spvp_module* m, spvp_inst from, spvp_inst to) {
  m->host->redirect_uses(m, from, to);
}

// Removes an instruction with its contents and attachments. Its uses must be gone by the end of
// the pass.
SPVP_INLINE void spvp_remove(spvp_module* m, spvp_inst inst) { m->host->remove(m, inst); }

// Redirects the uses of `inst` to `value` and removes it, unless the two are one. Unlike
// spvp_replace it never declines, so `value` must already have the decorations that matter.
SPVP_INLINE void spvp_substitute(spvp_module* m, spvp_inst inst, spvp_inst value) {
  if (inst == value) return;
  spvp_redirect_uses(m, inst, value);
  spvp_remove(m, inst);
}

// Empties a list from its end, and removes each instruction that has no use by then.
SPVP_INLINE void spvp_remove_unused(spvp_module* m, spvp_list* insts) {
  for (spvp_inst inst; (inst = spvp_pop(m, insts));) {
    if (!spvp_is_used(m, inst)) spvp_remove(m, inst);
  }
}

// Moves an instruction, block or function. It keeps its own line.
SPVP_INLINE void spvp_move(spvp_module* m, spvp_inst inst, spvp_cursor to) {
  m->host->move(m, inst, to);
}

// Moves `first` and the rest of its block to another block, with the debug values among them.
SPVP_INLINE void spvp_move_tail(spvp_module* m, spvp_inst first, spvp_cursor to) {
  m->host->move_tail(m, first, to);
}

// Tells debuggers that the callee's own code is about to be moved to the place of `call`. It leaves
// the map empty.
SPVP_INLINE void spvp_describe_inlining(spvp_module* m, spvp_inst call, spvp_map* scratch) {
  m->host->describe_inlining(m, call, scratch);
}

// Trying something. Rolling back undoes every later edit; handles made since are then invalid.

SPVP_INLINE uint32_t spvp_savepoint(spvp_module* m) { return m->host->savepoint(m); }

SPVP_INLINE void spvp_roll_back(spvp_module* m, uint32_t savepoint) {
  m->host->roll_back(m, savepoint);
}

// Has the host renumber all ids when the pass returns. A value gets the id that `wishes` holds for
// it, if that is within the id limit and no earlier value has it. The others, or all if `wishes` is
// NULL, get the lowest free ids in order of appearance.
SPVP_INLINE void spvp_renumber(spvp_module* m, const spvp_map* wishes) {
  m->host->renumber(m, wishes);
}

// For a pass that takes a variable apart. Both do nothing without debug information.

// Tells debuggers that from `at` on, the source variable held in `variable` has `value`.
SPVP_INLINE void spvp_describe_value(spvp_module* m, spvp_inst variable, spvp_inst value,
                                     spvp_cursor at) {
  if (m->attachments[variable]) m->host->describe_value(m, variable, value, at);
}

#define SPVP_WHOLE UINT32_MAX

// Tells debuggers that element `index` of a local variable, or the SPVP_WHOLE of a global one, now
// lives in the local variable `part`.
SPVP_INLINE void spvp_describe_part(spvp_module* m, spvp_inst variable, uint32_t index,
                                    spvp_inst part) {
  if (m->attachments[variable]) m->host->describe_part(m, variable, index, part);
}

#endif
