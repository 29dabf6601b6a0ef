// The memory operands of loads, stores and copies, and the image operands of texel accesses. Both
// are a mask, followed by the parameters of its bits from the lowest up.
#ifndef SPVPASS_ACCESSES_H
#define SPVPASS_ACCESSES_H

#include <spvpass/host.h>

#define SPVP_NO_MASK UINT32_MAX

// The operand at which the mask stands or would stand, or SPVP_NO_MASK if the opcode takes none.
SPVP_INLINE uint32_t spvp_mask_index(const spvp_module* m, spvp_inst access) {
  return m->host->mask_index(m, access, false);
}

// The same for the source of a copy. Unless it has a mask of its own, it shares the target's.
SPVP_INLINE uint32_t spvp_source_mask_index(const spvp_module* m, spvp_inst copy) {
  return m->host->mask_index(m, copy, true);
}

// Sets one bit of the mask at operand `at`, and adds the mask if need be. The bit may take one
// parameter, and otherwise `parameter` is ignored.
SPVP_INLINE void spvp_set_mask_bit(spvp_module* m, spvp_inst access, uint32_t at, uint32_t bit,
                                   uint32_t parameter) {
  m->host->set_mask_bit(m, access, at, bit, parameter);
}

// What a load or a store says with Aligned, or 0.
SPVP_INLINE uint32_t spvp_alignment(const spvp_module* m, spvp_inst access) {
  return m->host->alignment(m, access);
}

SPVP_INLINE void spvp_set_alignment(spvp_module* m, spvp_inst access, uint32_t alignment) {
  spvp_set_mask_bit(m, access, spvp_mask_index(m, access), SpvMemoryAccessAlignedMask, alignment);
}

// Turns an OpCopyMemory into a store of a new load, which it returns. Each of the two gets the
// memory operands that apply to its side.
SPVP_INLINE spvp_inst spvp_split_copy(spvp_module* m, spvp_inst copy) {
  return m->host->split_copy(m, copy);
}

#endif
