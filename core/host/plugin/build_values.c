// Makes constants and common instructions for plugins.
#include <string.h>

#include "core/host/plugin/builders.h"
#include "core/host/plugin/state.h"
#include "core/host/support/half.h"

spvp_inst build_constant(spvp_module* m, spvp_type type, uint64_t bits) {
  if (spvp_opcode(m, type) == SpvOpTypeBool) {
    return spvp_intern(m, bits ? SpvOpConstantTrue : SpvOpConstantFalse, type);
  }
  uint32_t width = spvp_width(m, type);
  bits = spvp_is_signed(m, type) ? (uint64_t)spvp_sign_extend(bits, width)
                                 : spvp_truncate(bits, width);
  uint32_t words[2] = {(uint32_t)bits, (uint32_t)(bits >> 32)};
  return spvp_intern_span(m, SpvOpConstant, type, spvp_span_of(words, width > 32 ? 2 : 1));
}

spvp_inst build_real(spvp_module* m, spvp_type type, double value) {
  if (!spvp_fraction_width(m, type)) return 0;
  uint64_t bits = 0;
  memcpy(&bits, &value, sizeof bits);
  if (spvp_width(m, type) < 64) {
    float_format format = spvp_width(m, type) == 16 ? FLOAT_HALF : FLOAT_SINGLE;
    bits = float_narrow(format, value, ROUND_TO_NEAREST_EVEN);
  }
  return spvp_splat_constant(m, type, bits);
}

spvp_inst build_splat(spvp_module* m, spvp_type type, spvp_inst scalar) {
  uint32_t count = spvp_lanes(m, type);
  if (count == 1) return scalar;
  uint32_t few[16];
  uint32_t* lanes = count <= SPVP_COUNT(few) ? few : spvp_alloc(m, uint32_t, count);
  if (!lanes) return 0;
  for (uint32_t i = 0; i < count; i++) lanes[i] = scalar;
  return spvp_intern_span(m, SpvOpConstantComposite, type, spvp_span_of(lanes, count));
}

spvp_inst build_zero(spvp_module* m, spvp_type type) {
  bool is_number = spvp_has_trait(m, type, SPVP_TRAIT_NUMBER_TYPE) && spvp_width(m, type) <= 64;
  if (is_number || spvp_opcode(m, type) == SpvOpTypeBool) return build_constant(m, type, 0);
  return spvp_intern(m, SpvOpConstantNull, type);
}

spvp_inst build_constant_element(spvp_module* m, spvp_inst constant, uint32_t index) {
  SpvOp opcode = spvp_opcode(m, constant);
  spvp_type type = spvp_type_of(m, constant);
  if (index >= spvp_element_count(m, type)) return 0;
  if (opcode == SpvOpConstantComposite) return spvp_operand(m, constant, index);
  if (opcode == SpvOpConstantCompositeReplicateEXT) return spvp_operand(m, constant, 0);
  return opcode == SpvOpConstantNull ? build_zero(m, spvp_element_type(m, type, index)) : 0;
}

spvp_inst build_chain(spvp_module* m, spvp_cursor at, spvp_inst base, spvp_span indices,
                      bool are_literals) {
  // The indices may lie in the module, which moves when a constant or a type is added.
  spvp_list* words = scratch_words(m);
  spvp_push(m, words, base);
  spvp_push_all(m, words, indices);
  spvp_type type = spvp_pointee_of(m, base);
  for (uint32_t i = 1; i < words->count; i++) {
    if (are_literals) words->items[i] = spvp_uint(m, words->items[i]);
    type = spvp_indexed_type(m, type, SPVP_WORDS(words->items[i]));
  }
  type = spvp_pointer_type(m, spvp_storage_of(m, base), type);
  return spvp_emit_span(m, at, SpvOpAccessChain, type, spvp_list_span(words));
}

spvp_inst build_variable(spvp_module* m, spvp_function function, spvp_type type,
                         spvp_inst initializer) {
  SpvStorageClass storage = function ? SpvStorageClassFunction : SpvStorageClassPrivate;
  spvp_type pointer = spvp_pointer_type(m, storage, type);
  spvp_cursor at =
      function ? spvp_at_start(m, spvp_entry_block(m, function)) : spvp_at_end(m, SPVP_GLOBALS);
  uint32_t words[] = {storage, initializer};
  return spvp_emit_span(m, at, SpvOpVariable, pointer, spvp_span_of(words, initializer ? 2 : 1));
}

spvp_inst build_duplicate(spvp_module* m, spvp_inst inst, spvp_cursor at) {
  spvp_map* copies = scratch_map(m);
  spvp_clone(m, SPVP_WORDS(inst), at, copies, 0);
  return spvp_get(copies, inst);
}

void build_splice(spvp_module* m, spvp_inst inst, uint32_t first, uint32_t count, spvp_span words) {
  spvp_list* all = scratch_words(m);
  spvp_push_all(m, all, spvp_slice(spvp_operands(m, inst, 0), 0, first));
  spvp_push_all(m, all, words);
  spvp_push_all(m, all, spvp_slice(spvp_operands(m, inst, first), count, UINT32_MAX));
  spvp_rewrite_span(m, inst, spvp_opcode(m, inst), spvp_type_of(m, inst), spvp_list_span(all));
}
