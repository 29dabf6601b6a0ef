// Merges equal constants. It takes the globals in order, so operands are done before their users.
#include <string.h>

#include "redundancy.h"

// Whether its operands alone say what it is.
static bool is_mergeable(const spvp_module* m, spvp_inst inst) {
  SpvOp opcode = spvp_opcode(m, inst);
  bool is_derived = opcode == SpvOpSpecConstantOp || opcode == SpvOpSpecConstantComposite;
  return (is_derived || opcode == SpvOpUndef || spvp_is(m, inst, SPVP_CONSTANT)) &&
         !spvp_is(m, inst, SPVP_DECORATED);
}

// Two types that differ only by such a constant would come out alike, which only arrays may.
static bool tells_types_apart(const spvp_module* m, spvp_inst constant) {
  spvp_foreach_use (m, constant, use) {
    spvp_inst user = spvp_user(m, use);
    if (spvp_is(m, user, SPVP_TYPE) && spvp_opcode(m, user) != SpvOpTypeArray) return true;
  }
  return false;
}

static uint32_t hash_of(const spvp_module* m, spvp_inst inst) {
  uint64_t hash = (uint64_t)spvp_type_of(m, inst) << 16 | spvp_opcode(m, inst);
  spvp_foreach (spvp_operands(m, inst, 0), word) {
    hash = (hash ^ hash >> 32 ^ word) * 0x9E3779B97F4A7C15U;
  }
  return (uint32_t)((hash ^ hash >> 32) * 0x9E3779B97F4A7C15U >> 32);
}

static bool are_spelt_alike(const spvp_module* m, spvp_inst a, spvp_inst b) {
  spvp_span first = spvp_operands(m, a, 0);
  spvp_span second = spvp_operands(m, b, 0);
  return spvp_opcode(m, a) == spvp_opcode(m, b) && spvp_type_of(m, a) == spvp_type_of(m, b) &&
         first.count == second.count &&
         !memcmp(first.items, second.items, first.count * sizeof *first.items);
}

spvp_status unify_constants(spvp_module* m) {
  spvp_list constants = {0};
  spvp_foreach_in (m, SPVP_GLOBALS, inst) {
    if (is_mergeable(m, inst)) spvp_push(m, &constants, inst);
  }
  size_t size = 1;
  while (size < (size_t)constants.count * 2) size *= 2;
  spvp_inst* table = spvp_alloc(m, spvp_inst, size);
  if (!table) return SPVP_FAILED;
  spvp_foreach (constants, inst) {
    size_t at = hash_of(m, inst) & (size - 1);
    while (table[at] && !are_spelt_alike(m, table[at], inst)) at = (at + 1) & (size - 1);
    if (!table[at]) {
      table[at] = inst;
    } else if (!tells_types_apart(m, inst)) {
      spvp_replace(m, inst, table[at]);
    }
  }
  return SPVP_OK;
}
