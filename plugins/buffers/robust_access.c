// Keeps every pointer inside the variable that it starts from, by clamping each index to between 0
// and the last element. Indices are signed whatever their type. What cannot be bounded is an error,
// since the caller relies on the guarantee.

#include "plugins/buffers/buffers.h"

// The most instructions between a clamp and the variable whose length it uses.
enum { DEEPEST_BOUND = 7 };

static uint64_t signed_max(const spvp_module* m, spvp_type type) {
  uint32_t width = spvp_width(m, type);
  return width && width < 64 ? (UINT64_C(1) << (width - 1)) - 1 : INT64_MAX;
}

// A pointer to the struct that holds the runtime array which operand `at` of a chain indexes; or 0.
static spvp_inst enclosing_struct(spvp_module* m, spvp_inst chain, uint32_t at) {
  // The index that selects the array is the one before, which may be in an earlier chain.
  spvp_inst source = chain;
  for (int steps = 0; at == SPVP_CHAIN_INDICES; steps++) {
    source = spvp_chain_base(m, source);
    if (!spvp_is_chain_or_copy(m, source) || steps == UINT8_MAX) return 0;
    at = spvp_operand_count(m, source);
  }
  if (spvp_opcode(m, spvp_step_at(m, source, at - 1).type) != SpvOpTypeStruct) return 0;
  spvp_span indices = spvp_slice(spvp_chain_indices(m, source), 0, at - 1 - SPVP_CHAIN_INDICES);
  if (!indices.count) return spvp_chain_base(m, source);
  spvp_inst pointer =
      spvp_emit_chain(m, spvp_before(m, chain), spvp_chain_base(m, source), indices);
  spvp_inherit(m, pointer, source, SPVP_NON_UNIFORM);
  spvp_inherit(m, pointer, chain, SPVP_NON_UNIFORM);
  return pointer;
}

// The number of elements as a value, or 0 if nothing can tell it.
static spvp_inst length_of(spvp_module* m, spvp_inst user, uint32_t at, spvp_type composite) {
  spvp_type uint = spvp_int_type(m, 32, false);
  switch (spvp_opcode(m, composite)) {
    case SpvOpTypeVector:
    case SpvOpTypeMatrix:
      return spvp_uint(m, spvp_element_count(m, composite));
    case SpvOpTypeArray:
    case SpvOpTypeVectorIdEXT:
      return spvp_array_length(m, composite);
    case SpvOpTypeCooperativeMatrixKHR:
      return spvp_emit(m, spvp_before(m, user), SpvOpCooperativeMatrixLengthKHR, uint, composite);
    case SpvOpTypeCooperativeMatrixNV:
      return spvp_emit(m, spvp_before(m, user), SpvOpCooperativeMatrixLengthNV, uint, composite);
    case SpvOpTypeRuntimeArray: {
      spvp_inst block = enclosing_struct(m, user, at);
      if (!block) return 0;
      uint32_t last = spvp_operand_count(m, spvp_pointee_of(m, block)) - 1;
      return spvp_emit(m, spvp_before(m, user), SpvOpArrayLength, uint, block, last);
    }
    default:
      return 0;
  }
}

// The highest index of this type that is below `length`, or 0 for an empty array.
static spvp_inst last_index(spvp_module* m, spvp_cursor at, spvp_inst length, spvp_type type) {
  uint64_t most = signed_max(m, type);
  if (spvp_is_scalar_constant(m, length)) {
    uint64_t last = spvp_constant_bits(m, length) - 1;
    return spvp_constant(m, type, last < most ? last : most);
  }
  spvp_type own = spvp_type_of(m, length);
  spvp_inst one = spvp_constant(m, own, 1);
  // A length needs no upper bound if every value that it can have fits the index.
  if (spvp_width(m, type) > spvp_width(m, own) - spvp_is_signed(m, own)) {
    length = spvp_emit_glsl(m, at, own, GLSLstd450UMax, length, one);
  } else {
    length =
        spvp_emit_glsl(m, at, own, GLSLstd450UClamp, length, one, spvp_constant(m, own, most + 1));
  }
  // The result gets the index's very type, since naga refuses a clamp of mixed signedness.
  if (spvp_width(m, type) == spvp_width(m, own))
    return spvp_emit(m, at, SpvOpISub, type, length, one);
  spvp_inst last = spvp_emit(m, at, SpvOpISub, own, length, one);
  last = spvp_emit(m, at, SpvOpUConvert, spvp_int_type(m, spvp_width(m, type), false), last);
  return spvp_emit_bitcast(m, at, type, last);
}

// Whether `old` is computed just as the instructions from handle `first_new` on compute `fresh`.
// NOLINTNEXTLINE(misc-no-recursion): no deeper than `depth`.
static bool is_same_computation(spvp_module* m, spvp_inst fresh, spvp_inst old, spvp_inst first_new,
                                int depth) {
  if (fresh < first_new || spvp_is_global(m, fresh)) return spvp_same_value(m, fresh, old);
  if (!depth || spvp_opcode(m, fresh) != spvp_opcode(m, old) ||
      spvp_type_of(m, fresh) != spvp_type_of(m, old) ||
      spvp_operand_count(m, fresh) != spvp_operand_count(m, old)) {
    return false;
  }
  for (uint32_t i = 0; i < spvp_operand_count(m, fresh); i++) {
    uint32_t a = spvp_operand(m, fresh, i);
    uint32_t b = spvp_operand(m, old, i);
    if (a != b &&
        !(spvp_is_reference(m, fresh, i) && is_same_computation(m, a, b, first_new, depth - 1))) {
      return false;
    }
  }
  return true;
}

// Returns `index` itself if it is known to be in range.
static spvp_inst clamped(spvp_module* m, spvp_cursor at, spvp_inst index, spvp_inst last,
                         spvp_inst first_new) {
  spvp_type type = spvp_type_of(m, index);
  if (spvp_is_scalar_constant(m, index) && spvp_constant_signed(m, index) < 0) {
    return spvp_zero(m, type);
  }
  if (spvp_is_scalar_constant(m, index) && spvp_is_scalar_constant(m, last)) {
    return spvp_constant_bits(m, index) <= spvp_constant_bits(m, last) ? index : last;
  }
  if (spvp_is_splat_of(m, last, 0)) return last;
  if (spvp_glsl_opcode(m, index) == GLSLstd450SClamp &&
      spvp_is_splat_of(m, spvp_argument(m, index, 1), 0) &&
      is_same_computation(m, last, spvp_argument(m, index, 2), first_new, DEEPEST_BOUND)) {
    return index;
  }
  spvp_inst result = spvp_emit_glsl(m, at, type, GLSLstd450SClamp, index, spvp_zero(m, type), last);
  spvp_inherit(m, result, index, SPVP_NON_UNIFORM);
  return result;
}

static void clamp_operand(spvp_module* m, spvp_inst user, uint32_t at, spvp_type composite) {
  spvp_inst index = spvp_operand(m, user, at);
  uint32_t known = 0;
  if (spvp_is_splat_of(m, index, 0) || spvp_constant_index(m, index, composite, &known)) return;
  uint32_t before = spvp_savepoint(m);
  spvp_inst first_new = m->handle_bound;
  spvp_inst length = length_of(m, user, at, composite);
  if (!length) {
    spvp_report(m, SPVP_ERROR, user,
                "This index cannot be clamped, as the length of its array is unknown. Give the "
                "array a fixed length.");
    return;
  }
  spvp_inst last = last_index(m, spvp_before(m, user), length, spvp_type_of(m, index));
  spvp_inst result = clamped(m, spvp_before(m, user), index, last, first_new);
  if (spvp_is_global(m, result) || result == index) {
    uint64_t bits = spvp_constant_bits(m, result);

    spvp_roll_back(m, before);
    if (result == index) return;
    result = spvp_constant(m, spvp_type_of(m, index), bits);
  }
  spvp_set_operand(m, user, at, result);
}

static void clamp_inst(spvp_module* m, spvp_inst inst) {
  SpvOp opcode = spvp_opcode(m, inst);
  if (spvp_is_access_chain(m, inst)) {
    spvp_foreach_step (m, inst, step) {
      if (spvp_opcode(m, step.type) != SpvOpTypeStruct) clamp_operand(m, inst, step.at, step.type);
    }
  } else if (opcode == SpvOpVectorExtractDynamic || opcode == SpvOpVectorInsertDynamic) {
    clamp_operand(m, inst, spvp_operand_count(m, inst) - 1,
                  spvp_type_of(m, spvp_dynamic_vector(m, inst)));
  } else if (opcode != SpvOpCopyObject && spvp_derived_from(m, inst)) {
    spvp_report(m, SPVP_ERROR, inst, "No bounds are known for this kind of access chain.");
  }
}

spvp_status clamp_indices(spvp_module* m) {
  spvp_inst model = spvp_first(m, SPVP_MEMORY_MODEL);
  if (!spvp_is_structured(m) || spvp_model_addressing(m, model) != SpvAddressingModelLogical) {
    return spvp_fail(m, model, "Only a shader with Logical addressing can be made robust.");
  }
  spvp_foreach_in (m, SPVP_CAPABILITIES, inst) {
    uint32_t capability = spvp_capability_value(m, inst);
    if (capability == SpvCapabilityVariablePointers ||
        capability == SpvCapabilityVariablePointersStorageBuffer ||
        capability == SpvCapabilityUntypedPointersKHR) {
      return spvp_fail(m, inst, "Pointers with this capability cannot be kept in bounds.");
    }
  }

  spvp_foreach_inst_in_module (m, inst) clamp_inst(m, inst);
  return SPVP_OK;
}
