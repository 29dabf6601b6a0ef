// Spells coherence and volatility as the operands that the Vulkan memory model gives each access.
#include "plugins/features/features.h"

uint32_t memory_scope_index(const spvp_module* m, spvp_inst inst) {
  if (!spvp_has_trait(m, inst, SPVP_TRAIT_ATOMIC | SPVP_TRAIT_BARRIER)) return UINT32_MAX;
  return spvp_opcode(m, inst) == SpvOpMemoryBarrier ? 0 : SPVP_MEMORY_SCOPE;
}

// The bits that say the same in memory operands and in image operands.
typedef struct mask_bits {
  uint32_t is_volatile, non_private, available, visible;
} mask_bits;

static const mask_bits memory_bits = {
    SpvMemoryAccessVolatileMask, SpvMemoryAccessNonPrivatePointerMask,
    SpvMemoryAccessMakePointerAvailableMask, SpvMemoryAccessMakePointerVisibleMask};

static const mask_bits image_bits = {
    SpvImageOperandsVolatileTexelMask, SpvImageOperandsNonPrivateTexelMask,
    SpvImageOperandsMakeTexelAvailableMask, SpvImageOperandsMakeTexelVisibleMask};

// The pinned spirv.h is older than SPV_INTEL_predicated_io.
enum { OP_PREDICATED_LOAD = 6258, OP_PREDICATED_STORE = 6259 };

// Each has its pointer or image first.
static const struct {
  SpvOp opcode;
  bool writes;
} accesses[] = {
    {SpvOpLoad, false},
    {SpvOpStore, true},
    {SpvOpImageRead, false},
    {SpvOpImageSparseRead, false},
    {SpvOpImageWrite, true},
    {SpvOpCooperativeMatrixLoadNV, false},
    {SpvOpCooperativeMatrixStoreNV, true},
    {SpvOpCooperativeVectorLoadNV, false},
    {SpvOpCooperativeVectorStoreNV, true},
    {(SpvOp)OP_PREDICATED_LOAD, false},
    {(SpvOp)OP_PREDICATED_STORE, true},
};

static void qualify_mask(spvp_module* m, spvp_inst inst, uint32_t at, bool writes,
                         uint32_t qualifiers) {
  const mask_bits* bits = spvp_has_trait(m, inst, SPVP_TRAIT_IMAGE) ? &image_bits : &memory_bits;
  if (qualifiers & VOLATILE) spvp_set_mask_bit(m, inst, at, bits->is_volatile, 0);
  uint32_t scoped = writes ? bits->available : bits->visible;
  if (!(qualifiers & COHERENT) || spvp_operand(m, inst, at) & scoped) return;
  spvp_inst scope =
      spvp_uint(m, qualifiers & IN_WORKGROUP ? SpvScopeWorkgroup : SpvScopeQueueFamily);
  spvp_set_mask_bit(m, inst, at, bits->non_private, 0);
  spvp_set_mask_bit(m, inst, at, scoped, scope);
}

static void qualify_copy(spvp_module* m, spvp_inst copy, uint32_t target, uint32_t source) {
  // Validators hold NonPrivatePointer against both sides of a copy, and one may be private.
  bool splits = spvp_opcode(m, copy) == SpvOpCopyMemory && (target ^ source) & COHERENT;
  spvp_inst reader = splits ? spvp_split_copy(m, copy) : copy;
  qualify_mask(m, reader, spvp_source_mask_index(m, reader), false, source);
  qualify_mask(m, copy, spvp_mask_index(m, copy), true, target);
}

void qualify_access(spvp_module* m, spvp_inst inst, qualifier_lookup* lookup,
                    const spvp_map* known) {
  SpvOp opcode = spvp_opcode(m, inst);
  if (opcode == SpvOpCopyMemory || opcode == SpvOpCopyMemorySized) {
    uint32_t target = lookup(m, known, spvp_copy_target(m, inst));
    qualify_copy(m, inst, target, lookup(m, known, spvp_copy_source(m, inst)));
  }
  for (size_t i = 0; i < SPVP_COUNT(accesses); i++) {
    if (accesses[i].opcode != opcode) continue;
    uint32_t qualifiers = lookup(m, known, spvp_accessed_pointer(m, inst));
    qualify_mask(m, inst, spvp_mask_index(m, inst), accesses[i].writes, qualifiers);
  }
}
