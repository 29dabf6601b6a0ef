// Adding the instructions whose result type follows from their operands, and changing some of an
// instruction's operands. These add no decorations: see spvp_inherit.
#ifndef SPVPASS_BUILD_H
#define SPVPASS_BUILD_H

#include <spvpass/declarations.h>

// Loads through a typed pointer.
SPVP_INLINE spvp_inst spvp_emit_load(spvp_module* m, spvp_cursor at, spvp_inst pointer) {
  return spvp_emit(m, at, SpvOpLoad, spvp_pointee_of(m, pointer), pointer);
}

SPVP_INLINE spvp_inst spvp_emit_store(spvp_module* m, spvp_cursor at, spvp_inst pointer,
                                      spvp_inst value) {
  return spvp_emit(m, at, SpvOpStore, 0, pointer, value);
}

SPVP_INLINE spvp_inst spvp_emit_extract(spvp_module* m, spvp_cursor at, spvp_inst composite,
                                        uint32_t index) {
  spvp_type type = spvp_element_type(m, spvp_type_of(m, composite), index);
  return spvp_emit(m, at, SpvOpCompositeExtract, type, composite, index);
}

// Gives the value itself if it already has the type.
SPVP_INLINE spvp_inst spvp_emit_bitcast(spvp_module* m, spvp_cursor at, spvp_type type,
                                        spvp_inst value) {
  return spvp_type_of(m, value) == type ? value : spvp_emit(m, at, SpvOpBitcast, type, value);
}

SPVP_INLINE spvp_inst spvp_emit_glsl_(spvp_module* m, spvp_cursor at, spvp_type type,
                                      spvp_span words) {
  spvp_inst set = spvp_import(m, "GLSL.std.450");
  return spvp_emit_span(m, at, SpvOpExtInst, type, spvp_concat(m, spvp_span_of(&set, 1), words));
}

// spvp_emit_glsl(m, at, type, GLSLstd450FMax, arguments...) also imports the set if need be, and
// does so before any constants among the arguments are made.
#define spvp_emit_glsl(m, at, type, ...) \
  (spvp_import(m, "GLSL.std.450"), spvp_emit_glsl_(m, at, type, SPVP_WORDS(__VA_ARGS__)))

// The constant that an operation gives, or else that operation, added before `user`.
SPVP_INLINE spvp_inst spvp_emit_folded(spvp_module* m, spvp_inst user, SpvOp opcode, spvp_type type,
                                       spvp_span operands) {
  spvp_inst constant = spvp_evaluate(m, user, opcode, type, operands);
  return constant ? constant : spvp_emit_span(m, spvp_before(m, user), opcode, type, operands);
}

// An OpAccessChain from a typed pointer. The indices are values.
SPVP_INLINE spvp_inst spvp_emit_chain(spvp_module* m, spvp_cursor at, spvp_inst base,
                                      spvp_span indices) {
  return m->host->emit_chain(m, at, base, indices, false);
}

// The same with plain numbers, which become unsigned constants.
SPVP_INLINE spvp_inst spvp_emit_constant_chain(spvp_module* m, spvp_cursor at, spvp_inst base,
                                               spvp_span literals) {
  return m->host->emit_chain(m, at, base, literals, true);
}

// A variable that holds `type`: the first local one of `function`, or a Private one if that is 0.
// The initializer may be 0.
SPVP_INLINE spvp_inst spvp_emit_variable(spvp_module* m, spvp_function function, spvp_type type,
                                         spvp_inst initializer) {
  return m->host->emit_variable(m, function, type, initializer);
}

// Copies one instruction with its name and decorations, and returns the copy.
SPVP_INLINE spvp_inst spvp_duplicate(spvp_module* m, spvp_inst inst, spvp_cursor at) {
  return m->host->duplicate(m, inst, at);
}

// Changes the opcode, and keeps the type and the operands.
SPVP_INLINE void spvp_set_opcode(spvp_module* m, spvp_inst inst, SpvOp opcode) {
  spvp_rewrite_span(m, inst, opcode, spvp_type_of(m, inst), spvp_operands(m, inst, 0));
}

// Replaces up to `count` operands from `first` on by `words`, of which there may be any number.
SPVP_INLINE void spvp_splice_operands(spvp_module* m, spvp_inst inst, uint32_t first,
                                      uint32_t count, spvp_span words) {
  m->host->splice_operands(m, inst, first, count, words);
}

#endif
