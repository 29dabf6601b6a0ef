// Spells coherence and volatility as the operands that the Vulkan memory model gives each access.
#include "plugins/features/features.h"

bool is_atomic(SpvOp opcode) {
  return (opcode >= SpvOpAtomicLoad && opcode <= SpvOpAtomicXor) ||
         opcode == SpvOpAtomicFlagTestAndSet || opcode == SpvOpAtomicFlagClear ||
         opcode == SpvOpAtomicFAddEXT || opcode == SpvOpAtomicFMinEXT ||
         opcode == SpvOpAtomicFMaxEXT;
}

uint32_t memory_scope_index(SpvOp opcode) {
  if (opcode == SpvOpMemoryBarrier) return 0;
  bool is_barrier = opcode == SpvOpControlBarrier || opcode == SpvOpMemoryNamedBarrier ||
                    opcode == SpvOpControlBarrierArriveINTEL ||
                    opcode == SpvOpControlBarrierWaitINTEL;
  return is_barrier || is_atomic(opcode) ? 1 : UINT32_MAX;
}

bool operand_is(const spvp_module* m, spvp_inst inst, uint32_t index, uint32_t value) {
  spvp_inst operand = spvp_is_reference(m, inst, index) ? spvp_operand(m, inst, index) : 0;
  return spvp_is_scalar_constant(m, operand) && spvp_constant_bits(m, operand) == value;
}

// The bits of memory operands or of image operands, and the earlier ones that have parameters.
typedef struct mask_kind {
  uint32_t is_volatile, non_private, available, visible;
  uint32_t with_one, with_two;
} mask_kind;

static const mask_kind memory_mask = {
    SpvMemoryAccessVolatileMask,
    SpvMemoryAccessNonPrivatePointerMask,
    SpvMemoryAccessMakePointerAvailableMask,
    SpvMemoryAccessMakePointerVisibleMask,
    SpvMemoryAccessAlignedMask | SpvMemoryAccessMakePointerAvailableMask,
    0};

static const mask_kind image_mask = {
    SpvImageOperandsVolatileTexelMask,        SpvImageOperandsNonPrivateTexelMask,
    SpvImageOperandsMakeTexelAvailableMask,   SpvImageOperandsMakeTexelVisibleMask,
    SpvImageOperandsMakeTexelVisibleMask - 1, SpvImageOperandsGradMask};

typedef struct access {
  SpvOp opcode;
  uint8_t mask_at;
  bool writes, is_texel;
} access;

// Each has its pointer or image first.
static const access accesses[] = {
    {SpvOpLoad, 1, false, false},
    {SpvOpStore, 2, true, false},
    {SpvOpImageRead, 2, false, true},
    {SpvOpImageSparseRead, 2, false, true},
    {SpvOpImageWrite, 3, true, true},
    {SpvOpCooperativeMatrixLoadNV, 3, false, false},
    {SpvOpCooperativeMatrixStoreNV, 4, true, false},
    {SpvOpCooperativeVectorLoadNV, 2, false, false},
    {SpvOpCooperativeVectorStoreNV, 3, true, false},
};

static void insert_word(spvp_module* m, spvp_list* words, uint32_t at, uint32_t word) {
  spvp_push(m, words, word);
  if (m->failed || at >= words->count) return;
  memmove(words->items + at + 1, words->items + at, (words->count - 1 - at) * sizeof word);
  words->items[at] = word;
}

static uint32_t count_bits(uint32_t bits) { return (uint32_t)__builtin_popcount(bits); }

static void qualify_mask(spvp_module* m, spvp_list* words, uint32_t at, const mask_kind* kind,
                         bool writes, uint32_t qualities) {
  if (words->count == at) spvp_push(m, words, 0);
  if (at >= words->count) return;
  if (qualities & VOLATILE) words->items[at] |= kind->is_volatile;
  uint32_t mask = words->items[at];
  uint32_t scoped = writes ? kind->available : kind->visible;
  if (!(qualities & COHERENT) || mask & scoped) return;
  words->items[at] |= scoped | kind->non_private;
  mask &= scoped - 1;
  insert_word(m, words,
              at + 1 + count_bits(mask & kind->with_one) + count_bits(mask & kind->with_two),
              spvp_uint(m, qualities & IN_WORKGROUP ? SpvScopeWorkgroup : SpvScopeQueueFamily));
}

static void rewrite(spvp_module* m, spvp_inst inst, const spvp_list* words) {
  spvp_rewrite_span(m, inst, spvp_opcode(m, inst), spvp_type_of(m, inst), spvp_list_span(words));
}

static void qualify_single(spvp_module* m, spvp_inst inst, const access* a, uint32_t qualities) {
  spvp_list words = {0};
  if (!qualities) return;
  spvp_push_all(m, &words, spvp_operands(m, inst, 0));
  qualify_mask(m, &words, a->mask_at, a->is_texel ? &image_mask : &memory_mask, a->writes,
               qualities);
  rewrite(m, inst, &words);
}

// Where the source's memory operands start: after the target's, unless one mask serves both.
static uint32_t source_mask_at(const spvp_module* m, spvp_inst copy, uint32_t first) {
  uint32_t with_parameter = memory_mask.with_one | memory_mask.visible |
                            SpvMemoryAccessAliasScopeINTELMaskMask |
                            SpvMemoryAccessNoAliasINTELMaskMask;
  uint32_t second = first + 1 + count_bits(spvp_operand(m, copy, first) & with_parameter);
  return second < spvp_operand_count(m, copy) ? second : first;
}

// Validators hold NonPrivatePointer against both sides of a copy, and one may be private.
static void split_copy(spvp_module* m, spvp_inst copy, uint32_t target, uint32_t source) {
  spvp_type type = spvp_pointee(m, spvp_type_of(m, spvp_operand(m, copy, 1)));
  if (!type) type = spvp_pointee(m, spvp_type_of(m, spvp_operand(m, copy, 0)));
  uint32_t second = source_mask_at(m, copy, 2);
  spvp_list words = {0};
  spvp_push(m, &words, spvp_operand(m, copy, 1));
  spvp_push_all(m, &words, spvp_operands(m, copy, second));
  spvp_inst load = spvp_emit_span(m, spvp_before(m, copy), SpvOpLoad, type, spvp_list_span(&words));
  spvp_span kept = spvp_operands(m, copy, 0);
  if (second > 2) kept.count = second;
  spvp_rewrite_span(m, copy, SpvOpStore, 0, kept);
  spvp_set_operand(m, copy, 1, load);
  qualify_single(m, load, &accesses[0], source);
  qualify_single(m, copy, &accesses[1], target);
}

static void qualify_copy(spvp_module* m, spvp_inst copy, uint32_t target, uint32_t source) {
  bool is_sized = spvp_opcode(m, copy) == SpvOpCopyMemorySized;
  if (!is_sized && (target ^ source) & COHERENT) {
    split_copy(m, copy, target, source);
  } else if (target | source) {
    spvp_list words = {0};
    spvp_push_all(m, &words, spvp_operands(m, copy, 0));
    // The source goes first, as a scope added for the target would move its mask.
    qualify_mask(m, &words, source_mask_at(m, copy, 2 + is_sized), &memory_mask, false, source);
    qualify_mask(m, &words, 2 + is_sized, &memory_mask, true, target);
    rewrite(m, copy, &words);
  }
}

void qualify_access(spvp_module* m, spvp_inst inst, quality_lookup* lookup, const spvp_map* known) {
  SpvOp opcode = spvp_opcode(m, inst);
  if (opcode == SpvOpCopyMemory || opcode == SpvOpCopyMemorySized) {
    uint32_t target = lookup(m, known, spvp_operand(m, inst, 0));
    qualify_copy(m, inst, target, lookup(m, known, spvp_operand(m, inst, 1)));
  }
  for (const access* a = accesses; a < accesses + COUNT_OF(accesses); a++) {
    if (a->opcode == opcode) qualify_single(m, inst, a, lookup(m, known, spvp_operand(m, inst, 0)));
  }
}
