// Keeps debug information true when variables are promoted or split and calls are inlined.
#include "core/host/ir/debug_opcodes.h"
#include "core/host/ir/edit.h"
#include "core/host/ir/placement.h"

enum { OPERATION_DEREF = 0, SCOPE_INLINED_AT = 3, INLINED_AT_INLINED = 4 };

// The non-semantic set has constants where the others have literals.
static bool takes_constants(const ir_module* ir, spvp_inst inst) {
  return ir_ext_set(ir, inst) == EXT_SET_SHADER_DEBUG_INFO;
}

static spvp_list start_words(ir_module* ir, spvp_inst sibling, debug_opcode opcode) {
  spvp_list words = {0};
  spvp_push_all(&ir->view, &words, SPVP_WORDS(spvp_operand(&ir->view, sibling, 0), opcode));
  return words;
}

static spvp_inst intern_debug(ir_module* ir, spvp_inst sibling, spvp_span words) {
  return ir_intern(ir, SpvOpExtInst, spvp_type_of(&ir->view, sibling), words);
}

static spvp_inst add_debug(ir_module* ir, spvp_inst sibling, spvp_inst parent, spvp_span words) {
  ir_shape shape = {SpvOpExtInst, spvp_type_of(&ir->view, sibling), words, 0,
                    parent >= IR_FIRST_HANDLE ? IR_DEBUG_RECORD : 0};
  return ir->view.failed ? 0 : ir_create_at(ir, (spvp_cursor){.parent = parent}, &shape);
}

spvp_inst ir_debug_info_none(ir_module* ir, spvp_inst sibling) {
  return intern_debug(ir, sibling,
                      SPVP_WORDS(spvp_operand(&ir->view, sibling, 0), DEBUG_INFO_NONE));
}

static bool starts_with_deref(const ir_module* ir, spvp_inst expression) {
  const spvp_module* m = &ir->view;
  if (ir_debug_opcode(ir, expression) != DEBUG_EXPRESSION) return false;
  spvp_inst operation = spvp_operand(m, expression, 2);
  if (ir_debug_opcode(ir, operation) != DEBUG_OPERATION) return false;
  uint32_t code = spvp_operand(m, operation, 2);
  return (takes_constants(ir, operation) ? spvp_constant_bits(m, code) : code) == OPERATION_DEREF;
}

// Whether the attachment says that its variable holds a source variable: a DebugDeclare, or a
// DebugValue that dereferences it. The oldest set's DebugValue names no variable, so it is no use.
static bool declares(const ir_module* ir, spvp_use use) {
  const spvp_module* m = &ir->view;
  spvp_inst record = spvp_user(m, use);
  if (!spvp_is(m, record, IR_DEBUG_RECORD) || spvp_use_index(m, use) != RECORD_VALUE ||
      ir_ext_set(ir, record) == EXT_SET_DEBUG_INFO) {
    return false;
  }
  debug_opcode opcode = ir_debug_opcode(ir, record);
  return opcode == DEBUG_DECLARE ||
         (opcode == DEBUG_VALUE &&
          starts_with_deref(ir, spvp_operand(m, record, RECORD_EXPRESSION)));
}

// The record's expression, with a leading dereference added for a pointer or taken away for a
// value.
static spvp_inst expression_for(ir_module* ir, spvp_inst record, bool wants_deref) {
  spvp_module* m = &ir->view;
  spvp_inst expression = spvp_operand(m, record, RECORD_EXPRESSION);
  bool has_deref = ir_debug_opcode(ir, record) == DEBUG_VALUE;
  if (has_deref == wants_deref) return expression;
  spvp_list words = start_words(ir, record, DEBUG_EXPRESSION);
  if (wants_deref) {
    uint32_t code = takes_constants(ir, record) ? spvp_uint(m, OPERATION_DEREF) : OPERATION_DEREF;
    spvp_span deref = SPVP_WORDS(spvp_operand(m, record, 0), DEBUG_OPERATION, code);
    spvp_push(m, &words, intern_debug(ir, record, deref));
  }
  spvp_push_all(m, &words, spvp_operands(m, expression, has_deref ? 3 : 2));
  return intern_debug(ir, record, spvp_list_span(&words));
}

static spvp_list record_words(ir_module* ir, spvp_inst like, debug_opcode opcode, spvp_inst value,
                              spvp_inst expression) {
  spvp_module* m = &ir->view;
  spvp_list words = start_words(ir, like, opcode);
  spvp_inst source_variable = spvp_operand(m, like, RECORD_SOURCE_VARIABLE);
  spvp_push_all(m, &words, SPVP_WORDS(source_variable, value, expression));
  spvp_push_all(m, &words, spvp_operands(m, like, RECORD_INDEXES));
  return words;
}

void ir_describe_value(ir_module* ir, spvp_inst variable, spvp_inst value, spvp_cursor at) {
  spvp_module* m = &ir->view;
  if (!ir->has_debug_records || !ir_expect_live(ir, variable, "spvp_describe_value") ||
      !ir_expect_live(ir, value, "spvp_describe_value") ||
      !ir_expect_cursor(ir, at, SpvOpExtInst, "spvp_describe_value") ||
      spvp_opcode(m, at.parent) != SpvOpLabel) {
    return;
  }
  spvp_inst carrier = at.before ? at.before : spvp_last(m, at.parent);
  if (spvp_opcode(m, carrier) == SpvOpPhi || spvp_opcode(m, carrier) == SpvOpVariable) {
    carrier = spvp_at_body(m, at.parent).before;
  }
  spvp_foreach_attachment (m, variable, use) {
    if (!carrier || !declares(ir, use)) continue;
    spvp_inst declare = spvp_user(m, use);
    spvp_list words =
        record_words(ir, declare, DEBUG_VALUE, value, expression_for(ir, declare, false));
    spvp_inst record = add_debug(ir, declare, carrier, spvp_list_span(&words));
    if (!record || !ir->locations) continue;
    // The scope tells which inlined instance of the variable is meant.
    ir->locations[record] = ir->locations[at.origin];
    ir->locations[record].scope = ir->locations[declare].scope;
  }
}

static bool is_scope(const ir_module* ir, spvp_inst location) {
  return ir_debug_opcode(ir, location) == DEBUG_SCOPE && !spvp_is_removed(&ir->view, location);
}

// The first instruction of a function that is in that function's own scope, or 0.
static spvp_inst first_scoped(const ir_module* ir, spvp_function function) {
  spvp_foreach_inst (&ir->view, function, inst) {
    spvp_inst scope = ir_location_of(ir, inst).scope;
    if (spvp_opcode(&ir->view, inst) == SpvOpVariable || spvp_opcode(&ir->view, inst) == SpvOpPhi)
      continue;
    if (is_scope(ir, scope) && !spvp_operand(&ir->view, scope, SCOPE_INLINED_AT)) return inst;
  }
  return 0;
}

// Declares a local with the name, type and place in the source of a DebugGlobalVariable.
static void describe_as_local(ir_module* ir, spvp_inst global, spvp_inst local) {
  enum { NAME = 2, PARENT = 7, FLAGS = 10 };
  spvp_module* m = &ir->view;
  spvp_inst carrier = first_scoped(ir, spvp_function_of(m, local));
  if (!carrier || ir_ext_set(ir, global) == EXT_SET_DEBUG_INFO) return;
  spvp_list words = start_words(ir, global, DEBUG_LOCAL_VARIABLE);
  for (uint32_t i = NAME; i < PARENT; i++) spvp_push(m, &words, spvp_operand(m, global, i));
  spvp_push(m, &words, spvp_operand(m, ir->locations[carrier].scope, 2));
  spvp_push(m, &words, spvp_operand(m, global, FLAGS));
  spvp_inst source_variable = add_debug(ir, global, SPVP_GLOBALS, spvp_list_span(&words));
  spvp_inst set = spvp_operand(m, global, 0);
  spvp_inst plain = intern_debug(ir, global, SPVP_WORDS(set, DEBUG_EXPRESSION));
  spvp_inst record =
      add_debug(ir, global, carrier, SPVP_WORDS(set, DEBUG_DECLARE, source_variable, local, plain));
  if (record) ir->locations[record] = ir->locations[carrier];
  ir->has_debug_records = true;
}

void ir_describe_part(ir_module* ir, spvp_inst variable, uint32_t index, spvp_inst part) {
  spvp_module* m = &ir->view;
  if (!ir_expect_live(ir, variable, "spvp_describe_part") ||
      !ir_expect_live(ir, part, "spvp_describe_part")) {
    return;
  }
  spvp_foreach_attachment (m, variable, use) {
    spvp_inst declare = spvp_user(m, use);
    if (index == SPVP_WHOLE && ir_debug_opcode(ir, declare) == DEBUG_GLOBAL_VARIABLE) {
      describe_as_local(ir, declare, part);
    }
    if (index == SPVP_WHOLE || !declares(ir, use)) continue;
    // Only the non-semantic DebugDeclare takes indexes.
    bool derefs = !takes_constants(ir, declare);
    spvp_list words = record_words(ir, declare, derefs ? DEBUG_VALUE : DEBUG_DECLARE, part,
                                   expression_for(ir, declare, derefs));
    spvp_push(m, &words, spvp_uint(m, index));
    spvp_inst record = add_debug(ir, declare, spvp_parent(m, declare), spvp_list_span(&words));
    if (record && ir->locations) ir->locations[record] = ir->locations[declare];
  }
}

// The DebugInlinedAt that describes a call.
static spvp_inst describe_call(ir_module* ir, spvp_inst call) {
  spvp_module* m = &ir->view;
  ir_location at = ir->locations[call];
  uint32_t line = spvp_opcode(m, at.line) == SpvOpLine ? spvp_operand(m, at.line, 1) : 0;
  if (ir_debug_opcode(ir, at.debug_line) == DEBUG_LINE) {
    line = (uint32_t)spvp_constant_bits(m, spvp_operand(m, at.debug_line, 3));
  }
  spvp_list words = start_words(ir, at.scope, DEBUG_INLINED_AT);
  spvp_push(m, &words, takes_constants(ir, at.scope) ? spvp_uint(m, line) : line);
  spvp_push_all(m, &words, spvp_operands(m, at.scope, 2));
  return add_debug(ir, at.scope, SPVP_GLOBALS, spvp_list_span(&words));
}

spvp_inst ir_inlined_scope(ir_module* ir, spvp_inst scope, spvp_inst call, spvp_map* copies,
                           spvp_inst first_copy) {
  spvp_module* m = &ir->view;
  spvp_inst call_scope = ir->locations[call].scope;
  if (!is_scope(ir, scope) || !is_scope(ir, call_scope)) return scope;
  if (spvp_get(copies, scope) >= first_copy) return spvp_get(copies, scope);

  // The scope's chain of DebugInlinedAt is copied from its outer end, which now leads to the call.
  spvp_list chain = {0};
  spvp_inst link = spvp_operand(m, scope, SCOPE_INLINED_AT);
  while (ir_debug_opcode(ir, link) == DEBUG_INLINED_AT && spvp_get(copies, link) < first_copy &&
         chain.count < first_copy && !m->failed) {
    spvp_push(m, &chain, link);
    link = spvp_operand(m, link, INLINED_AT_INLINED);
  }
  // A section is never an operand, so its handle is free to stand for the end of every chain.
  spvp_inst key = ir_debug_opcode(ir, link) == DEBUG_INLINED_AT ? link : SPVP_LOCATIONS;
  if (spvp_get(copies, key) < first_copy) spvp_put(m, copies, key, describe_call(ir, call));
  spvp_inst outer = spvp_get(copies, key);
  spvp_inst set = spvp_operand(m, scope, 0);
  while ((link = spvp_pop(m, &chain))) {
    outer = add_debug(ir, scope, SPVP_GLOBALS,
                      SPVP_WORDS(set, DEBUG_INLINED_AT, spvp_operand(m, link, 2),
                                 spvp_operand(m, link, 3), outer));
    spvp_put(m, copies, link, outer);
  }
  spvp_inst copy = add_debug(ir, scope, SPVP_LOCATIONS,
                             SPVP_WORDS(set, DEBUG_SCOPE, spvp_operand(m, scope, 2), outer));
  spvp_put(m, copies, scope, copy);
  return copy;
}

void ir_describe_inlining(ir_module* ir, spvp_inst call, spvp_map* scratch) {
  spvp_module* m = &ir->view;
  if (!ir_expect_live(ir, call, "spvp_describe_inlining") || !ir->locations) return;
  spvp_function callee = spvp_is_reference(m, call, 0) ? spvp_operand(m, call, 0) : 0;
  spvp_inst first_copy = m->handle_bound;
  spvp_clear(scratch);
  for (spvp_inst inst = callee; inst && !m->failed; inst = ir_walk(ir, callee, inst)) {
    spvp_inst scope = ir_inlined_scope(ir, ir->locations[inst].scope, call, scratch, first_copy);
    journal_set_scope(ir, inst, scope);
  }
  spvp_clear(scratch);
}
