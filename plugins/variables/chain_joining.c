// Joins an access chain to the one that it starts from.
#include "variables.h"

static bool steps_first(const spvp_module* m, spvp_inst chain) {
  SpvOp opcode = spvp_opcode(m, chain);
  return opcode == SpvOpPtrAccessChain || opcode == SpvOpInBoundsPtrAccessChain;
}

static uint32_t stride_of(const spvp_module* m, spvp_type type) {
  return spvp_decoration_value(m, spvp_decoration(m, type, SpvDecorationArrayStride));
}

// How many elements the last index of a chain can select, if they are as far apart as a step from
// its result goes; else 0.
static int64_t steppable_length(const spvp_module* m, spvp_inst chain) {
  spvp_inst base = spvp_operand(m, chain, 0);
  spvp_span indices = spvp_operands(m, chain, 1 + steps_first(m, chain));
  if (!indices.count) return spvp_type_of(m, base) == spvp_type_of(m, chain) ? INT32_MAX : 0;
  indices.count--;
  spvp_type array = spvp_indexed_type(m, spvp_pointee_of(m, base), indices);
  uint32_t stride = stride_of(m, array);
  bool strides_agree = stride ? stride == stride_of(m, spvp_type_of(m, chain))
                              : !stride_of(m, spvp_type_of(m, chain)) ||
                                    !spvp_is_physical_pointer(m, spvp_type_of(m, chain));
  if (spvp_opcode(m, array) != SpvOpTypeArray || !strides_agree) return 0;
  return spvp_element_count(m, array) <= INT32_MAX ? spvp_element_count(m, array) : INT32_MAX;
}

// The last operand of `base` once a constant step is added to it, or 0.
static spvp_inst after_step(spvp_module* m, spvp_inst base, spvp_inst step) {
  spvp_inst last = spvp_operand(m, base, spvp_operand_count(m, base) - 1);
  if (!spvp_is_scalar_constant(m, step)) return 0;
  int64_t distance = spvp_constant_signed(m, step);
  if (!distance) return last;
  if (!spvp_is_scalar_constant(m, last) || spvp_width(m, spvp_type_of(m, last)) < 32) return 0;
  int64_t index = 0;
  if (__builtin_add_overflow(spvp_constant_signed(m, last), distance, &index)) return 0;
  if (index < 0 || index >= steppable_length(m, base)) return 0;
  return spvp_constant(m, spvp_type_of(m, last), (uint64_t)index);
}

static bool combine(spvp_module* m, spvp_inst chain, spvp_list* words) {
  // The validator's default limit on indices, which also ends a cycle in unreachable code.
  enum { MOST_INDICES = 255 };
  if (!spvp_is_access_chain(m, chain) && !steps_first(m, chain)) return false;
  spvp_inst base = spvp_operand(m, chain, 0);
  SpvOp outer = spvp_opcode(m, chain);
  SpvOp inner = spvp_opcode(m, base);
  bool steps = steps_first(m, base);
  if (!spvp_is_access_chain(m, base) && !steps) return false;
  if (base == chain || spvp_operand_count(m, base) + spvp_operand_count(m, chain) > MOST_INDICES) {
    return false;
  }
  // Any decoration but these two says something of the pointer that the joined chain would skip.
  spvp_foreach_decoration (m, base, decoration) {
    SpvDecoration kind = spvp_decoration_kind(m, decoration);
    if (kind != SpvDecorationNonUniform && kind != SpvDecorationRelaxedPrecision) return false;
  }
  uint32_t kept = spvp_operand_count(m, base) - 1;
  spvp_inst last = steps_first(m, chain) ? after_step(m, base, spvp_operand(m, chain, 1))
                                         : spvp_operand(m, base, kept);
  if (!last) return false;
  words->count = 0;
  spvp_push_all(m, words, spvp_span_of(spvp_operands(m, base, 0).items, kept));
  spvp_push(m, words, last);
  spvp_push_all(m, words, spvp_operands(m, chain, 1 + steps_first(m, chain)));
  bool is_in_bounds = outer == SpvOpInBoundsAccessChain || outer == SpvOpInBoundsPtrAccessChain;
  SpvOp unchecked = steps ? SpvOpPtrAccessChain : SpvOpAccessChain;
  SpvOp opcode = is_in_bounds ? inner : unchecked;
  spvp_rewrite_span(m, chain, opcode, spvp_type_of(m, chain), spvp_list_span(words));
  inherit(m, chain, base, SPVP_NON_UNIFORM);
  if (!spvp_is_used(m, base)) spvp_remove(m, base);
  return true;
}

spvp_status combine_access_chains(spvp_module* m, spvp_function function) {
  spvp_list words = {0};
  spvp_foreach_inst (m, function, inst) combine(m, inst, &words);
  return SPVP_OK;
}
