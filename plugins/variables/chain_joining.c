// Joins an access chain to the one that it starts from.
//
//   %a = OpAccessChain %_ptr_vec4 %buffer %int_0 %i
//   %b = OpAccessChain %_ptr_float %a %int_2         %b = OpAccessChain ... %buffer %int_0 %i
//   %int_2
//
// An OpPtrAccessChain first moves its base by a number of elements. If that number is constant, it
// is added to the last index of the inner chain.
#include "variables.h"

static bool is_typed_chain(const spvp_module* m, spvp_inst inst) {
  return spvp_is_access_chain(m, inst) || (spvp_has_trait(m, inst, SPVP_TRAIT_STEPS) &&
                                           !spvp_has_trait(m, inst, SPVP_TRAIT_UNTYPED));
}

// How many elements the last index of a chain can select. It is 0 unless they lie as far apart as
// an OpPtrAccessChain from the result would move.
static int64_t last_array_length(const spvp_module* m, spvp_inst chain) {
  spvp_type pointer = spvp_type_of(m, chain);
  uint32_t last = spvp_operand_count(m, chain) - 1;
  spvp_path_step step = spvp_step_at(m, chain, last);
  if (step.at > last) return spvp_type_of(m, spvp_chain_base(m, chain)) == pointer ? INT32_MAX : 0;
  uint32_t stride = spvp_decorated_value(m, step.type, SpvDecorationArrayStride, 0);
  bool strides_agree = stride == spvp_decorated_value(m, pointer, SpvDecorationArrayStride, 0) ||
                       (!stride && !spvp_is_physical_pointer(m, pointer));
  if (spvp_opcode(m, step.type) != SpvOpTypeArray || !strides_agree) return 0;
  uint32_t length = spvp_element_count(m, step.type);
  return length <= INT32_MAX ? length : INT32_MAX;
}

// The sum of `last`, the last operand of `inner`, and a constant number of elements; or 0.
static spvp_inst add_elements(spvp_module* m, spvp_inst inner, spvp_inst last, spvp_inst elements) {
  if (!spvp_is_scalar_constant(m, elements)) return 0;
  int64_t distance = spvp_constant_signed(m, elements);
  if (!distance) return last;
  if (!spvp_is_scalar_constant(m, last) || spvp_width(m, spvp_type_of(m, last)) < 32) return 0;
  int64_t index = 0;
  if (__builtin_add_overflow(spvp_constant_signed(m, last), distance, &index)) return 0;
  if (index < 0 || index >= last_array_length(m, inner)) return 0;
  return spvp_constant(m, spvp_type_of(m, last), (uint64_t)index);
}

static void combine(spvp_module* m, spvp_inst chain) {
  // The validator's default limit on indices, which also ends a cycle in unreachable code.
  enum { MOST_INDICES = 255 };
  spvp_inst inner = spvp_chain_base(m, chain);
  uint32_t count = spvp_operand_count(m, inner);
  if (!is_typed_chain(m, inner) || inner == chain) return;
  if (count + spvp_operand_count(m, chain) > MOST_INDICES) return;
  // Any decoration but these two says something of the pointer that the joined chain would skip.
  spvp_foreach_decoration (m, inner, decoration) {
    SpvDecoration kind = spvp_decoration_kind(m, decoration);
    if (kind != SpvDecorationNonUniform && kind != SpvDecorationRelaxedPrecision) return;
  }
  bool has_element = spvp_has_trait(m, chain, SPVP_TRAIT_STEPS);
  spvp_inst last = spvp_operand(m, inner, count - 1);
  if (has_element) last = add_elements(m, inner, last, spvp_chain_element(m, chain));
  if (!last) return;
  SpvOp outer = spvp_opcode(m, chain);
  bool is_in_bounds = outer == SpvOpInBoundsAccessChain || outer == SpvOpInBoundsPtrAccessChain;
  SpvOp unchecked = spvp_is_access_chain(m, inner) ? SpvOpAccessChain : SpvOpPtrAccessChain;
  spvp_span rest = spvp_operands(m, chain, SPVP_CHAIN_INDICES + has_element);
  spvp_rewrite_span(m, chain, is_in_bounds ? spvp_opcode(m, inner) : unchecked,
                    spvp_type_of(m, chain), spvp_concat(m, spvp_operands(m, inner, 0), rest));
  spvp_set_operand(m, chain, count - 1, last);
  spvp_inherit(m, chain, inner, SPVP_NON_UNIFORM);
  if (!spvp_is_used(m, inner)) spvp_remove(m, inner);
}

spvp_status combine_access_chains(spvp_module* m, spvp_function function) {
  spvp_foreach_inst (m, function, inst) {
    if (is_typed_chain(m, inst)) combine(m, inst);
  }
  return SPVP_OK;
}
