// Keeps every pointer inside the variable that it starts from, by clamping each index to between 0
// and the last element. Indices are signed whatever their type. What cannot be bounded is an error,
// since the caller relies on the guarantee.

#include "plugins/buffers/buffers.h"

// The most instructions between a clamp and the variable whose length it uses.
enum { DEEPEST_BOUND = 7 };

typedef struct clamper {
  spvp_module* m;
  spvp_inst glsl;  // imported on first use
  spvp_list words;
} clamper;

static spvp_inst glsl_set(clamper* c) {
  if (!c->glsl) c->glsl = spvp_import(c->m, "GLSL.std.450");
  return c->glsl;
}

static uint64_t signed_max(const spvp_module* m, spvp_type type) {
  uint32_t width = spvp_width(m, type);
  return width && width < 64 ? (UINT64_C(1) << (width - 1)) - 1 : INT64_MAX;
}

// The struct that holds the runtime array which operand `at` of a chain indexes; or 0.
static spvp_inst enclosing_struct(clamper* c, spvp_inst chain, uint32_t at) {
  spvp_module* m = c->m;
  spvp_inst source = chain;
  for (int steps = 0; at == 1; steps++) {
    source = spvp_operand(m, source, 0);
    bool is_derived = spvp_is_access_chain(m, source) || spvp_opcode(m, source) == SpvOpCopyObject;
    if (!is_derived || steps == UINT8_MAX) return 0;
    at = spvp_operand_count(m, source);
  }
  spvp_inst base = spvp_operand(m, source, 0);
  c->words.count = 0;
  spvp_push_all(m, &c->words, spvp_span_of(spvp_operands(m, source, 0).items, at - 1));
  spvp_type type = spvp_indexed_type(m, spvp_pointee_of(m, base),
                                     spvp_span_of(spvp_operands(m, source, 1).items, at - 2));
  if (spvp_opcode(m, type) != SpvOpTypeStruct) return 0;
  if (at == 2) return base;
  type = spvp_pointer_type(m, spvp_storage_class(m, spvp_type_of(m, base)), type);
  spvp_inst pointer =
      spvp_emit_span(m, spvp_before(m, chain), SpvOpAccessChain, type, spvp_list_span(&c->words));
  if (spvp_is(m, source, SPVP_NON_UNIFORM) || spvp_is(m, chain, SPVP_NON_UNIFORM)) {
    spvp_decorate(m, pointer, SpvDecorationNonUniform);
  }
  return pointer;
}

// The number of elements as a value, or 0 if nothing can tell it.
static spvp_inst length_of(clamper* c, spvp_inst user, uint32_t at, spvp_type composite) {
  spvp_module* m = c->m;
  spvp_type uint = spvp_int_type(m, 32, false);
  switch (spvp_opcode(m, composite)) {
    case SpvOpTypeVector:
    case SpvOpTypeMatrix:
      return spvp_uint(m, spvp_element_count(m, composite));
    case SpvOpTypeArray:
    case SpvOpTypeVectorIdEXT:
      return spvp_operand(m, composite, 1);
    case SpvOpTypeCooperativeMatrixKHR:
      return spvp_emit(m, spvp_before(m, user), SpvOpCooperativeMatrixLengthKHR, uint, composite);
    case SpvOpTypeCooperativeMatrixNV:
      return spvp_emit(m, spvp_before(m, user), SpvOpCooperativeMatrixLengthNV, uint, composite);
    case SpvOpTypeRuntimeArray: {
      spvp_inst block = enclosing_struct(c, user, at);
      if (!block) return 0;
      uint32_t last = spvp_operand_count(m, spvp_pointee_of(m, block)) - 1;
      return spvp_emit(m, spvp_before(m, user), SpvOpArrayLength, uint, block, last);
    }
    default:
      return 0;
  }
}

// The highest index of this type that is below `length`, or 0 for an empty array.
static spvp_inst last_index(clamper* c, spvp_cursor at, spvp_inst length, spvp_type type) {
  spvp_module* m = c->m;
  uint64_t most = signed_max(m, type);
  if (spvp_is_scalar_constant(m, length)) {
    uint64_t last = spvp_constant_bits(m, length) - 1;
    return spvp_constant(m, type, last < most ? last : most);
  }
  spvp_type own = spvp_type_of(m, length);
  spvp_inst one = spvp_constant(m, own, 1);
  // A length needs no upper bound if every value that it can have fits the index.
  if (spvp_width(m, type) > spvp_width(m, own) - spvp_is_signed(m, own)) {
    length = spvp_emit(m, at, SpvOpExtInst, own, glsl_set(c), GLSLstd450UMax, length, one);
  } else {
    length = spvp_emit(m, at, SpvOpExtInst, own, glsl_set(c), GLSLstd450UClamp, length, one,
                       spvp_constant(m, own, most + 1));
  }
  // The result gets the index's very type, since naga refuses a clamp of mixed signedness.
  if (spvp_width(m, type) == spvp_width(m, own))
    return spvp_emit(m, at, SpvOpISub, type, length, one);
  spvp_inst last = spvp_emit(m, at, SpvOpISub, own, length, one);
  last = spvp_emit(m, at, SpvOpUConvert, spvp_int_type(m, spvp_width(m, type), false), last);
  return spvp_type_of(m, last) == type ? last : spvp_emit(m, at, SpvOpBitcast, type, last);
}

// Whether `old` is computed just as the instructions from handle `first_new` on compute `fresh`.
// NOLINTNEXTLINE(misc-no-recursion): no deeper than `depth`.
static bool is_repeat(spvp_module* m, spvp_inst fresh, spvp_inst old, spvp_inst first_new,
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
    if (a != b && !(spvp_is_reference(m, fresh, i) && is_repeat(m, a, b, first_new, depth - 1))) {
      return false;
    }
  }
  return true;
}

static bool is_zero(const spvp_module* m, spvp_inst value) {
  return spvp_is_scalar_constant(m, value) && !spvp_constant_bits(m, value);
}

// Returns `index` itself if it is known to be in range.
static spvp_inst clamped(clamper* c, spvp_cursor at, spvp_inst index, spvp_inst last,
                         spvp_inst first_new) {
  spvp_module* m = c->m;
  spvp_type type = spvp_type_of(m, index);
  if (spvp_is_scalar_constant(m, index) && spvp_constant_signed(m, index) < 0) {
    return spvp_zero(m, type);
  }
  if (spvp_is_scalar_constant(m, index) && spvp_is_scalar_constant(m, last)) {
    return spvp_constant_bits(m, index) <= spvp_constant_bits(m, last) ? index : last;
  }
  if (is_zero(m, last)) return last;
  if (spvp_glsl_opcode(m, index) == GLSLstd450SClamp && is_zero(m, spvp_operand(m, index, 3)) &&
      is_repeat(m, last, spvp_operand(m, index, 4), first_new, DEEPEST_BOUND)) {
    return index;
  }
  spvp_inst result = spvp_emit(m, at, SpvOpExtInst, type, glsl_set(c), GLSLstd450SClamp, index,
                               spvp_zero(m, type), last);
  if (spvp_is(m, index, SPVP_NON_UNIFORM)) spvp_decorate(m, result, SpvDecorationNonUniform);
  return result;
}

static void clamp_operand(clamper* c, spvp_inst user, uint32_t at, spvp_type composite) {
  spvp_module* m = c->m;
  spvp_inst index = spvp_operand(m, user, at);
  uint32_t known = 0;
  if (is_zero(m, index) || spvp_constant_index(m, index, composite, &known)) return;
  uint32_t before = spvp_savepoint(m);
  spvp_inst first_new = m->handle_bound;
  spvp_inst length = length_of(c, user, at, composite);
  if (!length) {
    spvp_report(m, SPVP_ERROR, user,
                "This index cannot be clamped, as the length of its array is unknown. Give the "
                "array a fixed length.");
    return;
  }
  spvp_inst last = last_index(c, spvp_before(m, user), length, spvp_type_of(m, index));
  spvp_inst result = clamped(c, spvp_before(m, user), index, last, first_new);
  if (spvp_is_global(m, result) || result == index) {
    uint64_t bits = spvp_constant_bits(m, result);
    if (c->glsl >= first_new) c->glsl = 0;
    spvp_roll_back(m, before);
    if (result == index) return;
    result = spvp_constant(m, spvp_type_of(m, index), bits);
  }
  spvp_set_operand(m, user, at, result);
}

static void clamp_chain(clamper* c, spvp_inst chain) {
  spvp_module* m = c->m;
  spvp_type type = spvp_pointee(m, spvp_type_of(m, spvp_operand(m, chain, 0)));
  for (uint32_t at = 1; at < spvp_operand_count(m, chain); at++) {
    if (spvp_opcode(m, type) != SpvOpTypeStruct) clamp_operand(c, chain, at, type);
    type = spvp_indexed_type(m, type, SPVP_WORDS(spvp_operand(m, chain, at)));
  }
}

static void clamp_inst(clamper* c, spvp_inst inst) {
  spvp_module* m = c->m;
  SpvOp opcode = spvp_opcode(m, inst);
  if (spvp_is_access_chain(m, inst)) {
    clamp_chain(c, inst);
  } else if (opcode == SpvOpVectorExtractDynamic || opcode == SpvOpVectorInsertDynamic) {
    clamp_operand(c, inst, spvp_operand_count(m, inst) - 1,
                  spvp_type_of(m, spvp_operand(m, inst, 0)));
  } else if (opcode != SpvOpCopyObject && spvp_derived_from(m, inst)) {
    spvp_report(m, SPVP_ERROR, inst, "No bounds are known for this kind of access chain.");
  }
}

spvp_status clamp_indices(spvp_module* m) {
  spvp_inst model = spvp_first(m, SPVP_MEMORY_MODEL);
  if (!spvp_is_structured(m) || spvp_operand(m, model, 0) != SpvAddressingModelLogical) {
    return spvp_fail(m, model, "Only a shader with Logical addressing can be made robust.");
  }
  spvp_foreach_in (m, SPVP_CAPABILITIES, inst) {
    uint32_t capability = spvp_operand(m, inst, 0);
    if (capability == SpvCapabilityVariablePointers ||
        capability == SpvCapabilityVariablePointersStorageBuffer ||
        capability == SpvCapabilityUntypedPointersKHR) {
      return spvp_fail(m, inst, "Pointers with this capability cannot be kept in bounds.");
    }
  }
  clamper c = {.m = m};
  spvp_foreach_function (m, function) {
    spvp_foreach_inst (m, function, inst) clamp_inst(&c, inst);
  }
  return SPVP_OK;
}
