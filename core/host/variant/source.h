// A module from which variants are extracted. A variant is a new module that holds only the blocks
// that can run, given the values of the constants, so making it costs what it keeps.
//
// The code and the declarations, which are all the other instructions, may be in two modules. A run
// can then copy the declarations alone, let passes fix the constants there, and read the code from
// a module that all threads share.
#ifndef CORE_HOST_VARIANT_SOURCE_H
#define CORE_HOST_VARIANT_SOURCE_H

#include "core/host/ir/module.h"

typedef struct function_order {
  const spvp_constructs* constructs;  // NULL for a function without a body
  spvp_span rows;  // of its blocks, in a layout where only back edges lead to an earlier block
} function_order;

typedef struct variant_source {
  const ir_module* code;
  const function_order* functions;  // by the function's row in `code`
  const ir_module* declarations;
  // From a declaration's handle in `code` to its handle in `declarations`. NULL if those are one
  // module.
  const spvp_inst* declared;
} variant_source;

// Whether it is a block, or stands in one.
static inline bool is_code(const spvp_module* m, spvp_inst inst) {
  if (!inst || spvp_is_global(m, inst)) return false;
  return spvp_opcode(m, inst) != SpvOpFunctionParameter;
}

// Whether it names or decorates code, and so is copied only with that code.
static inline bool annotates_code(const spvp_module* m, spvp_inst inst) {
  spvp_inst section = spvp_parent(m, inst);
  return (section == SPVP_NAMES || section == SPVP_DECORATIONS) && spvp_is_reference(m, inst, 0) &&
         is_code(m, spvp_operand(m, inst, 0));
}

static inline spvp_inst declaration_of(const variant_source* source, spvp_inst inst) {
  return source->declared ? source->declared[inst] : inst;
}

// Takes both the code and the declarations from `ir`, whose code may not change while the source is
// in use. False for a module that has to be copied whole: one whose control flow is not structured,
// or whose declarations depend on its code. Needs a heap_guard.
bool variant_source_of(ir_module* ir, variant_source* source);

#endif
