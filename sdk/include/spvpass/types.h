// Asking about types, and asking for them. A question about the wrong kind of type gives 0.
#ifndef SPVPASS_TYPES_H
#define SPVPASS_TYPES_H

#include <spvpass/edit.h>
#include <spvpass/operands.h>
#include <spvpass/traits.h>

// The component type of a vector; any other type itself.
SPVP_INLINE spvp_type spvp_scalar_type(const spvp_module* m, spvp_type type) {
  return spvp_opcode(m, type) == SpvOpTypeVector ? spvp_operand(m, type, 0) : type;
}

// The column type of a matrix; any other type itself.
SPVP_INLINE spvp_type spvp_column_type(const spvp_module* m, spvp_type type) {
  return spvp_opcode(m, type) == SpvOpTypeMatrix ? spvp_matrix_column(m, type) : type;
}

// The size of a vector; 1 for any other type.
SPVP_INLINE uint32_t spvp_lanes(const spvp_module* m, spvp_type type) {
  return spvp_opcode(m, type) == SpvOpTypeVector ? spvp_operand(m, type, 1) : 1;
}

// One lane of a vector.
typedef struct spvp_lane {
  spvp_inst value;
  uint32_t index;
} spvp_lane;

// Where a lane of an OpVectorShuffle comes from. The value is 0 if the lane is undefined.
SPVP_INLINE spvp_lane spvp_shuffle_source(const spvp_module* m, spvp_inst shuffle, uint32_t lane) {
  spvp_lane from = {spvp_shuffle_first(m, shuffle),
                    spvp_operand(m, shuffle, SPVP_SHUFFLE_COMPONENTS + lane)};
  uint32_t first_size = spvp_lanes(m, spvp_type_of(m, from.value));
  if (from.index == UINT32_MAX) {
    from.value = 0;
  } else if (from.index >= first_size) {
    from.value = spvp_shuffle_second(m, shuffle);
    from.index -= first_size;
  }
  return from;
}

// These six take a scalar or a vector.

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

// The bits in the fraction of an IEEE 754 half, float or double, or of a vector's lanes; else 0.
SPVP_INLINE uint32_t spvp_fraction_width(const spvp_module* m, spvp_type type) {
  return m->host->fraction_width(m, type);
}

// Typed or untyped.
SPVP_INLINE bool spvp_is_pointer(const spvp_module* m, spvp_type type) {
  return spvp_has_trait_(m, type, SPVP_TRAIT_POINTER_TYPE);
}

SPVP_INLINE spvp_type spvp_pointee(const spvp_module* m, spvp_type pointer) {
  return spvp_opcode(m, pointer) == SpvOpTypePointer ? spvp_pointer_pointee(m, pointer) : 0;
}

// The same for a value, such as a variable, rather than a type.
SPVP_INLINE spvp_type spvp_pointee_of(const spvp_module* m, spvp_inst pointer) {
  return spvp_pointee(m, spvp_type_of(m, pointer));
}

// The type of a variable's contents, whether the variable is typed or untyped.
SPVP_INLINE spvp_type spvp_data_type(const spvp_module* m, spvp_inst variable) {
  if (spvp_opcode(m, variable) == SpvOpUntypedVariableKHR)
    return spvp_untyped_data_type(m, variable);
  return spvp_pointee_of(m, variable);
}

// What arrays, however nested, are arrays of; any other type itself.
SPVP_INLINE spvp_type spvp_without_arrays(const spvp_module* m, spvp_type type) {
  while (spvp_has_trait_(m, type, SPVP_TRAIT_ARRAY_TYPE)) type = spvp_array_element(m, type);
  return type;
}

// SpvStorageClassMax if the type is no pointer.
SPVP_INLINE SpvStorageClass spvp_storage_class(const spvp_module* m, spvp_type pointer) {
  if (!spvp_is_pointer(m, pointer)) return SpvStorageClassMax;
  return (SpvStorageClass)spvp_operand(m, pointer, 0);
}

// The same for a value, such as a variable, rather than a type.
SPVP_INLINE SpvStorageClass spvp_storage_of(const spvp_module* m, spvp_inst pointer) {
  return spvp_storage_class(m, spvp_type_of(m, pointer));
}

// How many members, columns, components or elements a composite has; 0 if that is not fixed.
SPVP_INLINE uint32_t spvp_element_count(const spvp_module* m, spvp_type type) {
  return m->host->element_count(m, type);
}

// The index matters only for a struct.
SPVP_INLINE spvp_type spvp_element_type(const spvp_module* m, spvp_type type, uint32_t index) {
  if (spvp_opcode(m, type) == SpvOpTypeStruct) return spvp_operand(m, type, index);
  return spvp_has_trait_(m, type, SPVP_TRAIT_HOMOGENEOUS_) ? spvp_operand(m, type, 0) : 0;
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
