// Any pass that folds may leave a negative constant as an index, or an access through an OpUndef,
// in code that never runs. Those are invalid with logical pointers, but the unsigned constant with
// the same bits and a copy of the OpUndef are valid, and mean the same.
#include "core/host/ir/edit.h"
#include "core/host/ir/settle.h"

// The operand that is an access chain's first index into a composite; 0 for any other instruction.
static uint32_t first_index(SpvOp opcode) {
  switch (opcode) {
    case SpvOpAccessChain:
    case SpvOpInBoundsAccessChain:
      return 1;
    case SpvOpPtrAccessChain:
    case SpvOpInBoundsPtrAccessChain:
    case SpvOpUntypedAccessChainKHR:
    case SpvOpUntypedInBoundsAccessChainKHR:
      return 2;
    case SpvOpUntypedPtrAccessChainKHR:
    case SpvOpUntypedInBoundsPtrAccessChainKHR:
      return 3;
    default:
      return 0;
  }
}

static bool is_negative(const spvp_module* m, spvp_inst value) {
  return spvp_opcode(m, value) == SpvOpConstant && spvp_is_signed(m, spvp_type_of(m, value)) &&
         spvp_constant_signed(m, value) < 0;
}

static void mend_index(ir_module* ir, spvp_inst chain, uint32_t at) {
  const spvp_module* m = &ir->view;
  uint32_t first = first_index(spvp_opcode(m, chain));
  spvp_inst index = spvp_operand(m, chain, at);
  if (!first || at < first || !is_negative(m, index) ||
      spvp_is_physical_pointer(m, spvp_type_of(m, chain))) {
    return;
  }
  uint32_t width = spvp_width(m, spvp_type_of(m, index));
  uint64_t bits = spvp_constant_bits(m, index);
  uint32_t words[] = {(uint32_t)bits, (uint32_t)(bits >> 32)};
  spvp_type type = ir_intern(ir, SpvOpTypeInt, 0, SPVP_WORDS(width, false));
  index = ir_intern(ir, SpvOpConstant, type, spvp_span_of(words, width > 32 ? 2 : 1));
  ir_set_operand(ir, chain, at, index);
}

static void mend_access(ir_module* ir, spvp_inst access) {
  const spvp_module* m = &ir->view;
  spvp_inst pointer = spvp_operand(m, access, 0);
  if (spvp_opcode(m, pointer) != SpvOpUndef ||
      spvp_operand(m, spvp_first(m, SPVP_MEMORY_MODEL), 0) != SpvAddressingModelLogical) {
    return;
  }
  pointer = ir_emit(ir, spvp_before(m, access), SpvOpCopyObject, spvp_type_of(m, pointer),
                    SPVP_WORDS(pointer));
  ir_set_operand(ir, access, 0, pointer);
}

void settle_indices(ir_module* ir) {
  const spvp_module* m = &ir->view;
  for (uint32_t i = 0; i < ir->journal->count; i++) {
    const journal_entry* entry = &ir->journal->entries[i];
    spvp_inst inst = entry->inst;
    if (entry->kind != JOURNAL_SHAPE && entry->kind != JOURNAL_OPERAND) continue;
    if (spvp_is_removed(m, inst)) continue;
    SpvOp opcode = spvp_opcode(m, inst);
    if (opcode == SpvOpLoad || opcode == SpvOpStore) {
      mend_access(ir, inst);
    } else if (first_index(opcode)) {
      spvp_foreach_reference (m, inst, at) mend_index(ir, inst, at);
    } else if (is_negative(m, inst)) {
      spvp_foreach_use (m, inst, use) mend_index(ir, spvp_user(m, use), spvp_use_index(m, use));
    }
  }
}
