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
  if (spvp_has_trait_(m, type, SPVP_TRAIT_NUMBER_TYPE)) return spvp_operand(m, type, 0) <= 64;
  return spvp_opcode(m, type) == SpvOpTypeBool;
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

// The next five read a scalar or a vector, however it is spelt. They return false for a value that
// is no such constant, and for a lane that is undefined.

// The zero-extended bits of one lane. A scalar has them in every lane.
SPVP_INLINE bool spvp_lane_bits(const spvp_module* m, spvp_inst value, uint32_t lane,
                                uint64_t* bits) {
  return spvp_is(m, value, SPVP_CONSTANT) && m->host->lane_bits(m, value, lane, bits);
}

// The bits that all lanes have. False if the lanes differ.
SPVP_INLINE bool spvp_splat_bits(const spvp_module* m, spvp_inst value, uint64_t* bits) {
  return spvp_is(m, value, SPVP_CONSTANT) && m->host->splat_bits(m, value, bits);
}

// Whether every lane has exactly these bits.
SPVP_INLINE bool spvp_is_splat_of(const spvp_module* m, spvp_inst value, uint64_t bits) {
  uint64_t found = 0;
  return spvp_splat_bits(m, value, &found) && found == bits;
}

// The value of one lane of an IEEE 754 half, float or double.
SPVP_INLINE bool spvp_lane_real(const spvp_module* m, spvp_inst value, uint32_t lane,
                                double* real) {
  return spvp_is(m, value, SPVP_CONSTANT) && m->host->lane_real(m, value, lane, real);
}

// The value that all lanes have.
SPVP_INLINE bool spvp_splat_real(const spvp_module* m, spvp_inst value, double* real) {
  uint64_t bits = 0;
  return spvp_splat_bits(m, value, &bits) && spvp_lane_real(m, value, 0, real);
}

// The boolean, integer or float of this scalar type that has these bits. For a float by its value,
// see spvp_real_constant and spvp_parse_number.
SPVP_INLINE spvp_inst spvp_constant(spvp_module* m, spvp_type type, uint64_t bits) {
  return m->host->constant(m, type, bits);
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
  return m->host->splat(m, type, scalar);
}

// The scalar or vector that has these bits in every lane.
SPVP_INLINE spvp_inst spvp_splat_constant(spvp_module* m, spvp_type type, uint64_t bits) {
  return spvp_splat(m, type, spvp_constant(m, spvp_scalar_type(m, type), bits));
}

// The half, float or double that is nearest to a value, in every lane; 0 for any other type.
SPVP_INLINE spvp_inst spvp_real_constant(spvp_module* m, spvp_type type, double value) {
  return m->host->real(m, type, value);
}

// All zeros, of any type that has a null value.
SPVP_INLINE spvp_inst spvp_zero(spvp_module* m, spvp_type type) { return m->host->zero(m, type); }

SPVP_INLINE spvp_inst spvp_undef(spvp_module* m, spvp_type type) {
  return spvp_intern(m, SpvOpUndef, type);
}

// An element of a composite constant, or 0. It can be an OpUndef.
SPVP_INLINE spvp_inst spvp_constant_element(spvp_module* m, spvp_inst constant, uint32_t index) {
  return m->host->constant_element(m, constant, index);
}

// The bits of a number of a scalar type, spelt as in assembly whatever the locale. False if the
// text is no such number or is out of the type's range.
SPVP_INLINE bool spvp_parse_number(spvp_module* m, spvp_type type, const char* text, size_t length,
                                   uint64_t* bits) {
  return m->host->parse_number(m, type, text, length, bits);
}

#endif
