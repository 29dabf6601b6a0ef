// Reads the start and the end of a block.
#include "core/host/ir/blocks.h"

// Phis and variables have to stand at the start of their block.
static bool opens_block(const spvp_module* m, spvp_inst inst) {
  SpvOp opcode = spvp_opcode(m, inst);
  return opcode == SpvOpPhi || opcode == SpvOpVariable || opcode == SpvOpUntypedVariableKHR;
}

spvp_inst ir_first_of_body(const spvp_module* m, spvp_block block) {
  spvp_inst inst = spvp_first(m, block);
  while (opens_block(m, inst)) inst = spvp_next(m, inst);
  return inst;
}

bool ir_may_insert_before(const spvp_module* m, spvp_inst inst) {
  SpvOp previous = spvp_opcode(m, spvp_prev(m, inst));
  return spvp_opcode(m, spvp_parent(m, inst)) == SpvOpLabel && !opens_block(m, inst) &&
         previous != SpvOpSelectionMerge && previous != SpvOpLoopMerge &&
         previous != SpvOpLoopControlINTEL;
}

static spvp_block case_target(const spvp_module* m, spvp_inst branch, uint64_t bits) {
  uint32_t width = spvp_width(m, spvp_type_of(m, spvp_operand(m, branch, 0)));
  uint32_t words = width > 32 ? 2 : 1;
  for (uint32_t at = 2; at < spvp_operand_count(m, branch); at += words + 1) {
    uint64_t high = spvp_operand(m, branch, at + 1);
    uint64_t literal = spvp_truncate(high << 32 | spvp_operand(m, branch, at), width);
    if (literal == bits) return spvp_operand(m, branch, at + words);
  }
  return spvp_operand(m, branch, 1);
}

spvp_block ir_branch_target(const spvp_module* m, spvp_inst branch, uint64_t bits) {
  SpvOp opcode = spvp_opcode(m, branch);
  if (opcode == SpvOpBranch) return spvp_operand(m, branch, 0);
  if (opcode == SpvOpBranchConditional) return spvp_operand(m, branch, bits ? 1 : 2);
  return opcode == SpvOpSwitch ? case_target(m, branch, bits) : 0;
}
