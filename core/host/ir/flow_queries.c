// Reads the starts and ends of blocks, and the uses of blocks and functions.
#include "core/host/ir/flow_queries.h"

// Phis and variables have to stand at the start of their block.
static bool opens_block(const spvp_module* m, spvp_inst inst) {
  return spvp_opcode(m, inst) == SpvOpPhi ||
         spvp_opcode_has_trait(m, spvp_opcode(m, inst), SPVP_TRAIT_VARIABLE);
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

spvp_block ir_plain_successor(const spvp_module* m, spvp_block block) {
  return ir_may_insert_before(m, spvp_last(m, block)) ? spvp_sole_successor(m, block) : 0;
}

spvp_block ir_sole_predecessor(const spvp_module* m, spvp_block block) {
  spvp_inst branch = 0;
  spvp_foreach_user (m, block, user) {
    if (spvp_opcode(m, user) == SpvOpPhi) continue;
    if (branch || !spvp_is(m, user, SPVP_TERMINATOR)) return 0;
    branch = user;
  }
  return spvp_parent(m, branch);
}

bool ir_may_split(const spvp_module* m, spvp_block block) {
  return spvp_continue_target(m, block) != block || spvp_branches_to(m, block, block);
}

bool ir_is_used_in(const spvp_module* m, spvp_inst global, const spvp_map* functions) {
  spvp_foreach_user (m, global, user) {
    if (spvp_get(functions, spvp_function_of(m, user))) return true;
  }
  return false;
}

bool ir_is_internal_function(const spvp_module* m, spvp_inst function) {
  if (spvp_opcode(m, function) != SpvOpFunction) return false;
  spvp_foreach_use (m, function, use) {
    if (!spvp_is_callee_use(m, use)) return false;
  }
  return spvp_entry_block(m, function) && !spvp_is(m, function, SPVP_EXPORTED);
}
