// Merges equal constants. It takes the globals in order, so operands are done before their users.
#include "redundancy.h"

// Whether its operands alone say what it is.
static bool is_mergeable(const spvp_module* m, spvp_inst inst) {
  SpvOp opcode = spvp_opcode(m, inst);
  bool is_derived = opcode == SpvOpSpecConstantOp || opcode == SpvOpSpecConstantComposite;
  return (is_derived || opcode == SpvOpUndef || spvp_is(m, inst, SPVP_CONSTANT)) &&
         !spvp_is(m, inst, SPVP_DECORATED);
}

// Merging a constant that a type uses could make two types identical, and only array types may be.
static bool tells_types_apart(const spvp_module* m, spvp_inst constant) {
  spvp_foreach_user (m, constant, user) {
    if (spvp_is(m, user, SPVP_TYPE) && spvp_opcode(m, user) != SpvOpTypeArray) return true;
  }
  return false;
}

spvp_status unify_constants(spvp_module* m) {
  spvp_small_map seen = {0};
  spvp_foreach_in (m, SPVP_GLOBALS, inst) {
    if (!is_mergeable(m, inst)) continue;
    spvp_inst* first = spvp_small_slot(m, &seen, spvp_hash_inst(m, inst));
    if (!*first) {
      *first = inst;
    } else if (spvp_is_identical(m, *first, inst) && !tells_types_apart(m, inst)) {
      spvp_replace(m, inst, *first);
    }
  }
  return SPVP_OK;
}
