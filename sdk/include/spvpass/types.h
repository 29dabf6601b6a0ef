// Asking about types, and asking for them. A question about the wrong kind of type gives 0.
#ifndef SPVPASS_TYPES_H
#define SPVPASS_TYPES_H

#include <spvpass/edit.h>

// The component type of a vector; any other type itself.
SPVP_INLINE spvp_type spvp_scalar_type(const spvp_module* m, spvp_type type) {
  return spvp_opcode(m, type) == SpvOpTypeVector ? spvp_operand(m, type, 0) : type;
}

// The size of a vector; 1 for any other type.
SPVP_INLINE uint32_t spvp_lanes(const spvp_module* m, spvp_type type) {
  return spvp_opcode(m, type) == SpvOpTypeVector ? spvp_operand(m, type, 1) : 1;
}

// These five take a scalar or a vector.

SPVP_INLINE bool spvp_is_bool(const spvp_module* m, spvp_type type) {
  return spvp_opcode(m, spvp_scalar_type(m, type)) == SpvOpTypeBool;
}

SPVP_INLINE bool spvp_is_int(const spvp_module* m, spvp_type type) {
  return spvp_opcode(m, spvp_scalar_type(m, type)) == SpvOpTypeInt;
}

// A float type with a second operand has an encoding other than IEEE 754's.
SPVP_INLINE bool spvp_is_float(const spvp_module* m, spvp_type type) {
  return spvp_opcode(m, spvp_scalar_type(m, type)) == SpvOpTypeFloat;
}

SPVP_INLINE bool spvp_is_signed(const spvp_module* m, spvp_type type) {
  return spvp_is_int(m, type) && spvp_operand(m, spvp_scalar_type(m, type), 1);
}

// In bits.
SPVP_INLINE uint32_t spvp_width(const spvp_module* m, spvp_type type) {
  bool is_number = spvp_is_int(m, type) || spvp_is_float(m, type);
  return is_number ? spvp_operand(m, spvp_scalar_type(m, type), 0) : 0;
}

// Typed or untyped.
SPVP_INLINE bool spvp_is_pointer(const spvp_module* m, spvp_type type) {
  SpvOp opcode = spvp_opcode(m, type);
  return opcode == SpvOpTypePointer || opcode == SpvOpTypeUntypedPointerKHR;
}

SPVP_INLINE spvp_type spvp_pointee(const spvp_module* m, spvp_type pointer) {
  return spvp_opcode(m, pointer) == SpvOpTypePointer ? spvp_operand(m, pointer, 1) : 0;
}

// The same for a value, such as a variable, rather than a type.
SPVP_INLINE spvp_type spvp_pointee_of(const spvp_module* m, spvp_inst pointer) {
  return spvp_pointee(m, spvp_type_of(m, pointer));
}

// The type of a variable's contents, whether the variable is typed or untyped.
SPVP_INLINE spvp_type spvp_data_type(const spvp_module* m, spvp_inst variable) {
  if (spvp_opcode(m, variable) == SpvOpUntypedVariableKHR) return spvp_operand(m, variable, 1);
  return spvp_pointee_of(m, variable);
}

// What arrays, however nested, are arrays of; any other type itself.
SPVP_INLINE spvp_type spvp_without_arrays(const spvp_module* m, spvp_type type) {
  while (spvp_opcode(m, type) == SpvOpTypeArray || spvp_opcode(m, type) == SpvOpTypeRuntimeArray) {
    type = spvp_operand(m, type, 0);
  }
  return type;
}

// SpvStorageClassMax if the type is no pointer.
SPVP_INLINE SpvStorageClass spvp_storage_class(const spvp_module* m, spvp_type pointer) {
  if (!spvp_is_pointer(m, pointer)) return SpvStorageClassMax;
  return (SpvStorageClass)spvp_operand(m, pointer, 0);
}

// How many members, columns, components or elements a composite has; 0 if that is not fixed.
SPVP_INLINE uint32_t spvp_element_count(const spvp_module* m, spvp_type type) {
  SpvOp opcode = spvp_opcode(m, type);
  if (opcode == SpvOpTypeStruct) return spvp_operand_count(m, type);
  if (opcode == SpvOpTypeVector || opcode == SpvOpTypeMatrix) return spvp_operand(m, type, 1);
  spvp_inst length = opcode == SpvOpTypeArray ? spvp_operand(m, type, 1) : 0;
  bool is_fixed = spvp_opcode(m, length) == SpvOpConstant && !spvp_operand(m, length, 1);
  return is_fixed ? spvp_operand(m, length, 0) : 0;
}

// The index matters only for a struct.
SPVP_INLINE spvp_type spvp_element_type(const spvp_module* m, spvp_type type, uint32_t index) {
  switch (spvp_opcode(m, type)) {
    case SpvOpTypeStruct:
      return spvp_operand(m, type, index);
    case SpvOpTypeVector:
    case SpvOpTypeMatrix:
    case SpvOpTypeArray:
    case SpvOpTypeRuntimeArray:
    case SpvOpTypeVectorIdEXT:
    case SpvOpTypeCooperativeMatrixKHR:
    case SpvOpTypeCooperativeMatrixNV:
    case SpvOpTypeNodePayloadArrayAMDX:
      return spvp_operand(m, type, 0);
    default:
      return 0;
  }
}

SPVP_INLINE spvp_type spvp_void_type(spvp_module* m) { return spvp_intern(m, SpvOpTypeVoid, 0); }

SPVP_INLINE spvp_type spvp_bool_type(spvp_module* m) { return spvp_intern(m, SpvOpTypeBool, 0); }

SPVP_INLINE spvp_type spvp_int_type(spvp_module* m, uint32_t width, bool is_signed) {
  return spvp_intern(m, SpvOpTypeInt, 0, width, is_signed);
}

SPVP_INLINE spvp_type spvp_float_type(spvp_module* m, uint32_t width) {
  return spvp_intern(m, SpvOpTypeFloat, 0, width);
}

// The scalar itself for one lane.
SPVP_INLINE spvp_type spvp_vector_type(spvp_module* m, spvp_type scalar, uint32_t lanes) {
  return lanes == 1 ? scalar : spvp_intern(m, SpvOpTypeVector, 0, scalar, lanes);
}

SPVP_INLINE spvp_type spvp_pointer_type(spvp_module* m, SpvStorageClass storage, spvp_type to) {
  return spvp_intern(m, SpvOpTypePointer, 0, storage, to);
}

#endif
