// A non-semantic instruction has one opcode if it refers forwards, and another if it does not.

#include "plugins/legalize/passes.h"

static bool refers_forwards(const spvp_module* m, spvp_inst inst, const spvp_map* defined) {
  spvp_foreach_input (m, inst, operand) {
    if (spvp_parent(m, operand) == SPVP_GLOBALS && !spvp_get(defined, operand)) return true;
    if (spvp_function_of(m, operand)) return true;
  }
  return false;
}

static bool is_non_semantic(const spvp_module* m, spvp_inst inst) {
  SpvOp opcode = spvp_opcode(m, inst);
  return (opcode == SpvOpExtInst || opcode == SpvOpExtInstWithForwardRefsKHR) &&
         spvp_is_non_semantic_set(m, spvp_ext_set(m, inst));
}

spvp_status fix_forward_references(spvp_module* m) {
  spvp_map* defined = spvp_new_map(m);
  spvp_foreach_in (m, SPVP_GLOBALS, inst) {
    if (is_non_semantic(m, inst)) {
      SpvOp opcode =
          refers_forwards(m, inst, defined) ? SpvOpExtInstWithForwardRefsKHR : SpvOpExtInst;
      if (opcode != SpvOpExtInst && spvp_opcode(m, inst) == SpvOpExtInst)
        spvp_add_extension(m, "SPV_KHR_relaxed_extended_instruction");
      spvp_set_opcode(m, inst, opcode);
    }
    spvp_mark(m, defined, inst);
  }
  return SPVP_OK;
}
