// What a pass may assume and do. These know the decorations, execution modes and pipeline settings
// that carry meaning, so that a pass need not.
#ifndef SPVPASS_SEMANTICS_H
#define SPVPASS_SEMANTICS_H

#include <spvpass/decorations.h>
#include <spvpass/types.h>

// Whether `preserve` protects this variable, specialisation constant or struct type.
SPVP_INLINE bool spvp_is_preserved(spvp_module* m, spvp_inst inst) {
  return m->host->is_preserved(m, inst);
}

// Whether a load or copy through this pointer is volatile because of what it points into.
SPVP_INLINE bool spvp_points_to_volatile(const spvp_module* m, spvp_inst pointer) {
  for (;; pointer = spvp_operand(m, pointer, 0)) {
    if (spvp_is(m, pointer, SPVP_VOLATILE)) return true;
    spvp_type type = spvp_pointee(m, spvp_type_of(m, pointer));
    while (spvp_opcode(m, type) == SpvOpTypeArray ||
           spvp_opcode(m, type) == SpvOpTypeRuntimeArray) {
      type = spvp_operand(m, type, 0);
    }
    if (spvp_is(m, type, SPVP_VOLATILE)) return true;
    SpvOp opcode = spvp_opcode(m, pointer);
    if (opcode != SpvOpAccessChain && opcode != SpvOpInBoundsAccessChain &&
        opcode != SpvOpPtrAccessChain && opcode != SpvOpInBoundsPtrAccessChain &&
        opcode != SpvOpCopyObject) {
      return false;
    }
  }
}

// Whether code in a block could be left out if nothing used its result.
SPVP_INLINE bool spvp_may_remove(const spvp_module* m, spvp_inst inst) {
  if (spvp_is(m, inst, SPVP_WRITES | SPVP_EFFECTS | SPVP_EXPORTED)) return false;
  return spvp_opcode(m, inst) != SpvOpLoad || !spvp_points_to_volatile(m, spvp_operand(m, inst, 0));
}

// Whether it may run in any block where its operands are available.
SPVP_INLINE bool spvp_may_move(const spvp_module* m, spvp_inst inst) {
  return !spvp_is(m, inst,
                  SPVP_READS | SPVP_WRITES | SPVP_EFFECTS | SPVP_CONVERGENT | SPVP_ANCHORED);
}

// Whether `a`, where it is available, can stand for `b`: equal constants, or one operation that
// depends only on equal operands, with decorations that agree.
SPVP_INLINE bool spvp_same_value(spvp_module* m, spvp_inst a, spvp_inst b) {
  return a == b || m->host->same_value(m, a, b);
}

// The liberties that may be taken with a float instruction, as an SpvFPFastMathModeMask: what the
// target allows, less what NoContraction, FPFastMathMode, float controls, an Invariant output or
// `float: exact` forbid.
SPVP_INLINE uint32_t spvp_fast_math(spvp_module* m, spvp_inst inst) {
  return m->host->fast_math(m, inst);
}

// The constant that an operation gives for these operands, under the float rules of the instruction
// `context`. 0 if an operand that matters is not constant, or the result is undefined or might
// differ from the device's by more than those rules allow.
SPVP_INLINE spvp_inst spvp_evaluate(spvp_module* m, spvp_inst context, SpvOp opcode, spvp_type type,
                                    spvp_span operands) {
  return m->host->evaluate(m, context, opcode, type, operands);
}

// The constant value of an instruction as it stands, or 0.
SPVP_INLINE spvp_inst spvp_fold(spvp_module* m, spvp_inst inst) {
  return spvp_evaluate(m, inst, spvp_opcode(m, inst), spvp_type_of(m, inst),
                       spvp_operands(m, inst, 0));
}

#endif
