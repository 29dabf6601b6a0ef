// Reads and changes memory operands and image operands. The grammar says where an opcode has its
// mask, and how many parameters each bit takes.
#include "core/host/edit/memory.h"

typedef struct mask_operand {
  uint32_t at;
  operand_kind kind;
} mask_operand;

static mask_operand first_mask(const spvp_module* m, spvp_inst access) {
  const grammar* g = ((const ir_module*)m)->grammar;
  const grammar_entry* op = grammar_opcode(g, spvp_opcode(m, access));
  for (uint32_t i = 0; op && i < op->operands.count; i++) {
    operand_kind kind = grammar_operands(g, op)[i].kind;
    if (kind == OPERAND_MemoryAccess || kind == OPERAND_ImageOperands)
      return (mask_operand){i, kind};
  }
  return (mask_operand){.at = SPVP_NO_MASK};
}

static uint32_t count_parameters(operand_kind kind, uint32_t bits) {
  uint32_t count = 0;
  for (; bits; bits &= bits - 1) {
    const grammar_entry* entry = grammar_enumerant(NULL, kind, bits & -bits);
    count += entry ? entry->operands.count : 0;
  }
  return count;
}

// The operand at which the parameter of a bit stands or would stand. For 0, the end of them all.
static uint32_t parameter_index(const spvp_module* m, spvp_inst access, mask_operand mask,
                                uint32_t bit) {
  return mask.at + 1 + count_parameters(mask.kind, spvp_operand(m, access, mask.at) & (bit - 1));
}

uint32_t edit_mask_index(const spvp_module* m, spvp_inst access, bool of_source) {
  mask_operand mask = first_mask(m, access);
  if (!of_source || mask.at == SPVP_NO_MASK) return mask.at;
  uint32_t end = parameter_index(m, access, mask, 0);
  return end < spvp_operand_count(m, access) ? end : mask.at;
}

void edit_set_mask_bit(spvp_module* m, spvp_inst access, uint32_t at, uint32_t bit,
                       uint32_t parameter) {
  if (!ir_expect_live(ir_of(m), access, "spvp_set_mask_bit")) return;
  mask_operand mask = first_mask(m, access);
  if (at < mask.at || at > spvp_operand_count(m, access) || bit & (bit - 1)) {
    ir_fail(ir_of(m), "spvp_set_mask_bit needs one bit, and an operand that may be a mask");
    return;
  }
  mask.at = at;
  uint32_t bits = spvp_operand(m, access, at);
  spvp_list words = {0};
  spvp_push_all(m, &words, spvp_operands(m, access, at));
  if (!words.count) spvp_push(m, &words, 0);
  spvp_set_at(&words, 0, bits | bit);
  if (count_parameters(mask.kind, bit)) {
    uint32_t index = parameter_index(m, access, mask, bit) - at;
    if (!(bits & bit)) spvp_insert(m, &words, index, 0);
    spvp_set_at(&words, index, parameter);
  }
  spvp_splice_operands(m, access, at, UINT32_MAX, spvp_list_span(&words));
}

uint32_t edit_alignment(const spvp_module* m, spvp_inst access) {
  SpvOp opcode = spvp_opcode(m, access);
  if (opcode != SpvOpLoad && opcode != SpvOpStore) return 0;
  mask_operand mask = {opcode == SpvOpLoad ? SPVP_LOAD_MASK : SPVP_STORE_MASK,
                       OPERAND_MemoryAccess};
  if (!(spvp_operand(m, access, mask.at) & SpvMemoryAccessAlignedMask)) return 0;
  return spvp_operand(m, access, parameter_index(m, access, mask, SpvMemoryAccessAlignedMask));
}

// The memory operands at `at`, less one bit that has a parameter. An empty mask is left out.
static spvp_span operands_without(spvp_module* m, spvp_inst copy, uint32_t at, uint32_t bit) {
  mask_operand mask = {at, OPERAND_MemoryAccess};
  uint32_t bits = spvp_operand(m, copy, at);
  uint32_t dropped = bits & bit ? parameter_index(m, copy, mask, bit) : 0;
  spvp_list words = {0};
  if (bits & ~bit) spvp_push(m, &words, bits & ~bit);
  for (uint32_t i = at + 1; i < parameter_index(m, copy, mask, 0); i++) {
    if (i != dropped) spvp_push(m, &words, spvp_operand(m, copy, i));
  }
  return spvp_list_span(&words);
}

spvp_inst edit_split_copy(spvp_module* m, spvp_inst copy) {
  if (!edit_expect(m, copy, SpvOpCopyMemory, "spvp_split_copy")) return 0;
  spvp_inst target = spvp_copy_target(m, copy), source = spvp_copy_source(m, copy);
  // One of the two pointers may be untyped.
  spvp_type type = spvp_pointee_of(m, spvp_pointee_of(m, source) ? source : target);
  spvp_span for_load = operands_without(m, copy, edit_mask_index(m, copy, true),
                                        SpvMemoryAccessMakePointerAvailableMask);
  spvp_span for_store =
      operands_without(m, copy, SPVP_COPY_MASK, SpvMemoryAccessMakePointerVisibleMask);
  spvp_inst load = spvp_emit_span(m, spvp_before(m, copy), SpvOpLoad, type,
                                  spvp_concat(m, SPVP_WORDS(source), for_load));
  spvp_rewrite_span(m, copy, SpvOpStore, 0, spvp_concat(m, SPVP_WORDS(target, load), for_store));
  return load;
}
