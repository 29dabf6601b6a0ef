// Reading and making constants. A module may hold equal constants twice, so compare them with
// spvp_same_value, not by handle.
#ifndef SPVPASS_CONSTANTS_H
#define SPVPASS_CONSTANTS_H

#include <spvpass/types.h>
#include <string.h>

// The low `width` bits, zero-extended. A width of 0 keeps them all.
SPVP_INLINE uint64_t spvp_truncate(uint64_t bits, uint32_t width) {
  return width && width < 64 ? bits & ((UINT64_C(1) << width) - 1) : bits;
}

// The same, sign-extended.
SPVP_INLINE int64_t spvp_sign_extend(uint64_t bits, uint32_t width) {
  uint64_t sign = width && width < 64 ? UINT64_C(1) << (width - 1) : 0;
  return (int64_t)((spvp_truncate(bits, width) ^ sign) - sign);
}

// Whether it is a constant boolean, or a constant number of at most 64 bits.
SPVP_INLINE bool spvp_is_scalar_constant(const spvp_module* m, spvp_inst inst) {
  if (!spvp_is(m, inst, SPVP_CONSTANT)) return false;
  spvp_type type = spvp_type_of(m, inst);
  SpvOp kind = spvp_opcode(m, type);
  if (kind != SpvOpTypeInt && kind != SpvOpTypeFloat) return kind == SpvOpTypeBool;
  return spvp_operand(m, type, 0) <= 64;
}

// The bits of a scalar constant, zero-extended; 1 for true.
SPVP_INLINE uint64_t spvp_constant_bits(const spvp_module* m, spvp_inst constant) {
  if (spvp_opcode(m, constant) != SpvOpConstant) {
    return spvp_opcode(m, constant) == SpvOpConstantTrue;
  }
  uint64_t bits = (uint64_t)spvp_operand(m, constant, 1) << 32 | spvp_operand(m, constant, 0);
  return spvp_truncate(bits, spvp_width(m, spvp_type_of(m, constant)));
}

// The same, sign-extended whatever its type's signedness.
SPVP_INLINE int64_t spvp_constant_signed(const spvp_module* m, spvp_inst constant) {
  uint32_t width = spvp_width(m, spvp_type_of(m, constant));
  return spvp_sign_extend(spvp_constant_bits(m, constant), width);
}

// The boolean, integer or float of this scalar type that has these bits. For a float by its value,
// see spvp_float and spvp_parse_number.
SPVP_INLINE spvp_inst spvp_constant(spvp_module* m, spvp_type type, uint64_t bits) {
  if (spvp_opcode(m, type) == SpvOpTypeBool) {
    return spvp_intern(m, bits ? SpvOpConstantTrue : SpvOpConstantFalse, type);
  }
  uint32_t width = spvp_width(m, type);
  bits = spvp_is_signed(m, type) ? (uint64_t)spvp_sign_extend(bits, width)
                                 : spvp_truncate(bits, width);
  uint32_t words[2] = {(uint32_t)bits, (uint32_t)(bits >> 32)};
  return spvp_intern_span(m, SpvOpConstant, type, spvp_span_of(words, width > 32 ? 2 : 1));
}

SPVP_INLINE spvp_inst spvp_bool(spvp_module* m, bool value) {
  return spvp_constant(m, spvp_bool_type(m), value);
}

SPVP_INLINE spvp_inst spvp_uint(spvp_module* m, uint32_t value) {
  return spvp_constant(m, spvp_int_type(m, 32, false), value);
}

// Of 32 bits.
SPVP_INLINE spvp_inst spvp_float(spvp_module* m, float value) {
  uint32_t bits;
  memcpy(&bits, &value, sizeof bits);
  return spvp_constant(m, spvp_float_type(m, 32), bits);
}

// The vector of `type` that has a constant in every lane, or for a scalar type that constant.
SPVP_INLINE spvp_inst spvp_splat(spvp_module* m, spvp_type type, spvp_inst scalar) {
  uint32_t count = spvp_lanes(m, type);
  if (count == 1) return scalar;
  uint32_t few[16];
  uint32_t* lanes = count <= sizeof few / sizeof *few ? few : spvp_alloc(m, uint32_t, count);
  if (!lanes) return 0;
  for (uint32_t i = 0; i < count; i++) lanes[i] = scalar;
  return spvp_intern_span(m, SpvOpConstantComposite, type, spvp_span_of(lanes, count));
}

// All zeros, of any type that has a null value.
SPVP_INLINE spvp_inst spvp_zero(spvp_module* m, spvp_type type) {
  SpvOp kind = spvp_opcode(m, type);
  bool is_number = (kind == SpvOpTypeInt || kind == SpvOpTypeFloat) && spvp_width(m, type) <= 64;
  if (is_number || kind == SpvOpTypeBool) return spvp_constant(m, type, 0);
  return spvp_intern(m, SpvOpConstantNull, type);
}

SPVP_INLINE spvp_inst spvp_undef(spvp_module* m, spvp_type type) {
  return spvp_intern(m, SpvOpUndef, type);
}

// An element of a composite constant, or 0. It can be an OpUndef.
SPVP_INLINE spvp_inst spvp_constant_element(spvp_module* m, spvp_inst constant, uint32_t index) {
  SpvOp opcode = spvp_opcode(m, constant);
  spvp_type type = spvp_type_of(m, constant);
  if (index >= spvp_element_count(m, type)) return 0;
  if (opcode == SpvOpConstantComposite) return spvp_operand(m, constant, index);
  if (opcode == SpvOpConstantCompositeReplicateEXT) return spvp_operand(m, constant, 0);
  return opcode == SpvOpConstantNull ? spvp_zero(m, spvp_element_type(m, type, index)) : 0;
}

// The bits of a number of a scalar type, spelt as in assembly whatever the locale. False if the
// text is no such number or is out of the type's range.
SPVP_INLINE bool spvp_parse_number(spvp_module* m, spvp_type type, const char* text, size_t length,
                                   uint64_t* bits) {
  return m->host->parse_number(m, type, text, length, bits);
}

#endif
