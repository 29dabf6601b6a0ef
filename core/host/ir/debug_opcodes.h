// The debug instructions that the host tracks. All three debug sets number them alike.
#ifndef CORE_HOST_IR_DEBUG_OPCODES_H
#define CORE_HOST_IR_DEBUG_OPCODES_H

#include "core/host/ir/module.h"

typedef enum debug_opcode {
  DEBUG_INFO_NONE = 0,
  DEBUG_GLOBAL_VARIABLE = 18,
  DEBUG_FUNCTION = 20,
  DEBUG_SCOPE = 23,
  DEBUG_NO_SCOPE = 24,
  DEBUG_INLINED_AT = 25,
  DEBUG_LOCAL_VARIABLE = 26,
  DEBUG_DECLARE = 28,
  DEBUG_VALUE = 29,
  DEBUG_OPERATION = 30,
  DEBUG_EXPRESSION = 31,
  DEBUG_FUNCTION_DEFINITION = 101,
  DEBUG_SOURCE_CONTINUED = 102,
  DEBUG_LINE = 103,
  DEBUG_NO_LINE = 104,
  NOT_DEBUG = 0xFFFF,
} debug_opcode;

// Operands of DebugDeclare and DebugValue, after the set and the number.
enum { RECORD_SOURCE_VARIABLE = 2, RECORD_VALUE, RECORD_EXPRESSION, RECORD_INDEXES };

static inline debug_opcode ir_debug_opcode(const ir_module* ir, spvp_inst inst) {
  if (!spvp_is(&ir->view, inst, SPVP_DEBUG_INFO)) return NOT_DEBUG;
  return (debug_opcode)spvp_operand(&ir->view, inst, 1);
}

#endif
