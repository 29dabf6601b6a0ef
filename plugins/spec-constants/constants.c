// Folds the specialisation-constant expressions that no longer depend on one. It takes the globals
// in order, so operands are done before their users.
#include "plugins/spec-constants/passes.h"

static bool has_fixed_parts(const spvp_module* m, spvp_inst composite) {
  spvp_foreach (spvp_constituents(m, composite), part) {
    if (!spvp_is(m, part, SPVP_CONSTANT) && spvp_opcode(m, part) != SpvOpUndef) return false;
  }
  return true;
}

// A length of 0 or less is valid while it is a specialisation constant, so such a one is not
// folded.
static bool would_empty_an_array(const spvp_module* m, spvp_inst inst, spvp_inst value) {
  spvp_type type = spvp_type_of(m, value);
  if (spvp_opcode(m, type) != SpvOpTypeInt) return false;
  if (spvp_is_signed(m, type) ? spvp_constant_signed(m, value) > 0 : spvp_constant_bits(m, value)) {
    return false;
  }
  spvp_foreach_user (m, inst, user) {
    if (spvp_opcode(m, user) == SpvOpTypeArray) return true;
  }
  return false;
}

// The constant is rewritten in place, so that it keeps its name and decorations.
static void fold_operation(spvp_module* m, spvp_inst inst) {
  spvp_type type = spvp_type_of(m, inst);
  spvp_inst value = spvp_evaluate(m, inst, (SpvOp)spvp_spec_opcode(m, inst), type,
                                  spvp_operands(m, inst, SPVP_SPEC_OPCODE + 1));
  if (!value || would_empty_an_array(m, inst, value)) return;
  spvp_rewrite_span(m, inst, spvp_opcode(m, value), type, spvp_operands(m, value, 0));
}

spvp_status fold_operations(spvp_module* m) {
  spvp_foreach_in (m, SPVP_GLOBALS, inst) {
    SpvOp opcode = spvp_opcode(m, inst);
    if (opcode == SpvOpSpecConstantOp) fold_operation(m, inst);
    bool is_replicated = opcode == SpvOpSpecConstantCompositeReplicateEXT;
    if ((opcode == SpvOpSpecConstantComposite || is_replicated) && has_fixed_parts(m, inst)) {
      spvp_set_opcode(m, inst,
                      is_replicated ? SpvOpConstantCompositeReplicateEXT : SpvOpConstantComposite);
    }
  }
  return SPVP_OK;
}
