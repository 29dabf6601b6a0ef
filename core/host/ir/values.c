// Reads the lanes of constants, and hashes instructions.
#include <string.h>

#include "core/host/ir/module.h"
#include "core/host/ir/queries.h"
#include "core/host/support/digest.h"
#include "core/host/support/half.h"

uint32_t ir_fraction_width(const spvp_module* m, spvp_type type) {
  if (!spvp_is_float(m, type) || spvp_operand_count(m, spvp_scalar_type(m, type)) != 1) return 0;
  uint32_t width = spvp_width(m, type);
  return width == 16 ? 10 : width == 32 ? 23 : width == 64 ? 52 : 0;
}

bool ir_lane_bits(const spvp_module* m, spvp_inst constant, uint32_t lane, uint64_t* bits) {
  SpvOp opcode = spvp_opcode(m, constant);
  if (opcode == SpvOpConstantComposite) constant = spvp_operand(m, constant, lane);
  if (opcode == SpvOpConstantCompositeReplicateEXT) constant = spvp_operand(m, constant, 0);
  *bits = spvp_constant_bits(m, constant);
  return opcode == SpvOpConstantNull || spvp_is_scalar_constant(m, constant);
}

bool ir_splat_bits(const spvp_module* m, spvp_inst constant, uint64_t* bits) {
  if (!ir_lane_bits(m, constant, 0, bits)) return false;
  if (spvp_opcode(m, constant) != SpvOpConstantComposite) return true;
  for (uint32_t i = 1; i < spvp_operand_count(m, constant); i++) {
    uint64_t other = 0;
    if (!ir_lane_bits(m, constant, i, &other) || other != *bits) return false;
  }
  return true;
}

bool ir_lane_real(const spvp_module* m, spvp_inst constant, uint32_t lane, double* value) {
  spvp_type type = spvp_type_of(m, constant);
  uint64_t bits = 0;
  if (!ir_fraction_width(m, type) || !ir_lane_bits(m, constant, lane, &bits)) return false;
  if (spvp_width(m, type) == 64) {
    memcpy(value, &bits, sizeof *value);
  } else {
    *value = float_widen(spvp_width(m, type) == 16 ? FLOAT_HALF : FLOAT_SINGLE, (uint32_t)bits);
  }
  return true;
}

uint64_t ir_hash_words(uint64_t seed, spvp_span words) {
  return digest_bytes(seed, words.items, words.count * sizeof *words.items);
}

// Value numbering calls this for every instruction, so the words are folded into a polynomial, and
// only that is mixed.
uint64_t ir_hash_inst(const spvp_module* m, spvp_inst inst) {
  const uint64_t base = UINT64_C(0xD6E8FEB86659FD93);
  spvp_span words = spvp_operands(m, inst, 0);
  uint64_t sum = (uint64_t)spvp_type_of(m, inst) << 16 | spvp_opcode(m, inst);
  if (words.count == 2 && words.items[0] > words.items[1] &&
      spvp_has_trait_(m, inst, SPVP_TRAIT_COMMUTATIVE)) {
    return digest_mix(0, (sum * base + words.items[1]) * base + words.items[0]);
  }
  spvp_foreach (words, word) sum = sum * base + word;
  return digest_mix(0, sum);
}
