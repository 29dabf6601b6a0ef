// Keeps the Aligned operand of an access true when the access or its variable is taken apart.
#include "variables.h"

static uint32_t mask_index(const spvp_module* m, spvp_inst access) {
  return spvp_opcode(m, access) == SpvOpLoad ? 1 : 2;
}

// Of all the memory operands that have a parameter, Aligned has the lowest bit, so its parameter
// directly follows the mask.
uint32_t stated_alignment(const spvp_module* m, spvp_inst access) {
  uint32_t at = mask_index(m, access);
  return spvp_operand(m, access, at) & SpvMemoryAccessAlignedMask ? spvp_operand(m, access, at + 1)
                                                                  : 0;
}

void state_alignment(spvp_module* m, spvp_inst access, uint32_t alignment, spvp_list* words) {
  uint32_t at = mask_index(m, access);
  uint32_t mask = spvp_operand(m, access, at);
  words->count = 0;
  spvp_push_all(m, words, spvp_span_of(spvp_operands(m, access, 0).items, at));
  spvp_push_all(m, words, SPVP_WORDS(mask | SpvMemoryAccessAlignedMask, alignment));
  spvp_push_all(m, words,
                spvp_operands(m, access, at + (mask & SpvMemoryAccessAlignedMask ? 2 : 1)));
  spvp_rewrite_span(m, access, spvp_opcode(m, access), spvp_type_of(m, access),
                    spvp_list_span(words));
}

// What every layout but a packed one gives a value of the type.
static uint32_t scalar_alignment(const spvp_module* m, spvp_type type) {
  uint32_t bytes = spvp_width(m, type) / 8;
  return bytes ? bytes : 1;
}

// The largest power of two that divides both.
static uint32_t common_alignment(uint32_t alignment, uint32_t offset) {
  uint32_t bits = alignment | offset;
  return bits & -bits;
}

static uint32_t alignment_of_element(const spvp_module* m, spvp_type type, uint32_t alignment,
                                     uint32_t index) {
  if (spvp_decoration(m, type, SpvDecorationCPacked)) return 1;
  if (!alignment) return 0;
  spvp_inst offset = spvp_member_decoration(m, type, index, SpvDecorationOffset);
  if (offset) return common_alignment(alignment, spvp_decoration_value(m, offset));
  spvp_inst stride = spvp_decoration(m, type, SpvDecorationArrayStride);
  if (stride) return common_alignment(alignment, index * spvp_decoration_value(m, stride));
  return common_alignment(alignment, scalar_alignment(m, spvp_element_type(m, type, index)));
}

uint32_t alignment_of_part(const spvp_module* m, spvp_type type, uint32_t alignment,
                           spvp_span literals) {
  spvp_foreach (literals, literal) {
    alignment = alignment_of_element(m, type, alignment, literal);
    type = spvp_element_type(m, type, literal);
  }
  return alignment;
}

uint32_t certain_alignment(const spvp_module* m, spvp_inst pointer) {
  for (spvp_inst at = pointer; spvp_is_access_chain(m, at); at = spvp_operand(m, at, 0)) {
    spvp_type type = spvp_pointee_of(m, spvp_operand(m, at, 0));
    spvp_foreach (spvp_operands(m, at, 1), index) {
      if (spvp_decoration(m, type, SpvDecorationCPacked)) return 1;
      type = spvp_indexed_type(m, type, SPVP_WORDS(index));
    }
  }
  return scalar_alignment(m, spvp_pointee_of(m, pointer));
}
