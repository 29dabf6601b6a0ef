// Signatures: what an instruction's result type and operands must be, written as rows of patterns.
//
//   SIGNATURE(SpvOpShiftLeftLogical, NULL, INTS, INT | SAME_SHAPE | SAME_WIDTH, INT | SAME_SHAPE)
//
// gives the opcode, a function for any further rules, the result's pattern, then one for each
// operand. An operand that is absent or has no pattern is not checked.
#ifndef CORE_HOST_VALIDATE_INSTRUCTIONS_SIGNATURE_H
#define CORE_HOST_VALIDATE_INSTRUCTIONS_SIGNATURE_H

#include "core/host/validate/validator.h"

// A pattern is a union of the terms below. The first three groups are also a type's traits: in each
// group that a pattern mentions, the type must have one of the traits named.
typedef uint64_t pattern;

enum {
  ANY = 0,  // also stands for a literal, and for the result of an instruction that has none

  // The component.
  BOOL = 1 << 0,
  SINT = 1 << 1,
  UINT = 1 << 2,
  FLOAT = 1 << 3,  // IEEE 754
  BFLOAT = 1 << 4,
  FLOAT8 = 1 << 5,
  POINTER = 1 << 6,
  COMPONENTS = (1 << 7) - 1,

  // The form. A vector may be an OpTypeVectorIdEXT.
  SCALAR = 1 << 7,
  VEC2 = 1 << 8,
  VEC3 = 1 << 9,
  VEC4 = 1 << 10,
  VEC_OTHER = 1 << 11,
  MATRIX = 1 << 12,
  COOPERATIVE = 1 << 13,  // a cooperative matrix
  FORMS = (1 << 14) - SCALAR,

  // The component's width.
  W8 = 1 << 14,
  W16 = 1 << 15,
  W32 = 1 << 16,
  W64 = 1 << 17,
  WIDTHS = (1 << 18) - W8,

  // What it shares with the result type.
  SAME = 1 << 18,
  SAME_SHAPE = 1 << 19,  // the form, and as many components
  SAME_WIDTH = 1 << 20,
  SAME_COMPONENT = 1 << 21,
  RELATIONS = (1 << 22) - SAME,
  AS_PREVIOUS = 1 << 22,  // with the operand before it instead

  CONSTANT = 1 << 23,    // the operand is a constant instruction
  POINTER_TO = 1 << 24,  // it is a pointer, and the rest describes what a typed one points to
  SIZE_T = 1 << 25,      // an integer scalar as wide as a physical address

  INT = SINT | UINT,
  ANY_FLOAT = FLOAT | BFLOAT | FLOAT8,
  NUMBER = INT | ANY_FLOAT,
  VECTOR = VEC2 | VEC3 | VEC4 | VEC_OTHER,
  LANES = SCALAR | VECTOR,

  BOOLS = BOOL | LANES,
  INTS = INT | LANES,
  UINTS = UINT | LANES,
  FLOATS = FLOAT | LANES,
  ONE_BOOL = BOOL | SCALAR,
  ONE_INT = INT | SCALAR,
  ONE_UINT = UINT | SCALAR,
  INT32 = ONE_INT | W32,
  UINT32 = ONE_UINT | W32,
  FLOAT32 = FLOAT | SCALAR | W32,
  FLOAT32X2 = FLOAT | VEC2 | W32,
  FLOAT32X3 = FLOAT | VEC3 | W32,
  FLOAT32X4 = FLOAT | VEC4 | W32,
};

// TYPE(Image) is any OpTypeImage.
#define TYPE(name) ((pattern)SpvOpType##name << 32)
// The rest of the pattern describes the elements or columns.
#define ARRAY_OF(length) (TYPE(Array) | (pattern)(length) << 48)
#define MATRIX_OF(columns) (TYPE(Matrix) | (pattern)(columns) << 48)

typedef struct signature {
  bool (*more)(validator* v, spvp_inst inst);  // runs once the patterns match
  uint32_t stages;                             // where it may be used
  uint32_t count;
  pattern patterns[];  // the result's first
} signature;

// These are the cases of a switch that returns a signature.
#define SIGNATURE_IN(stages, opcode, more, ...) \
  case opcode:                                  \
    RETURN_SIGNATURE(stages, more, __VA_ARGS__);
#define SIGNATURE(opcode, more, ...) SIGNATURE_IN(STAGES_ALL, opcode, more, __VA_ARGS__)
#define RETURN_SIGNATURE(stages, more, ...)                                               \
  do {                                                                                    \
    static const signature row = {                                                        \
        more, stages, sizeof((pattern[]){__VA_ARGS__}) / sizeof(pattern), {__VA_ARGS__}}; \
    return &row;                                                                          \
  } while (0)

// `first` is the operand that the first operand pattern describes.
bool check_signature(validator* v, spvp_inst inst, const signature* row, uint32_t first);

#define RESULT SPVP_RESULT_TYPE

// Checks one operand, if it is there, or the RESULT.
bool expect(validator* v, spvp_inst inst, uint32_t index, pattern wanted);
// The same for an operand that the grammar does not name, such as a mask's parameter.
bool expect_named(validator* v, spvp_inst inst, uint32_t index, pattern wanted, const char* label);
// Checks any type that the instruction involves. The pattern's relations are with `other`.
bool expect_type(validator* v, spvp_inst inst, spvp_type type, pattern wanted, spvp_type other,
                 const char* label);

// The specification's name for an operand that only single words precede, or for the RESULT.
const char* operand_label(validator* v, spvp_inst inst, uint32_t index);
// "OpFAdd", or for an extended instruction "FClamp".
const char* instruction_name(validator* v, spvp_inst inst);

uint32_t traits_of(const spvp_module* m, spvp_type type);

static inline bool traits_fit(uint32_t traits, pattern wanted) {
  uint32_t shared = traits & (uint32_t)wanted;
  return (shared & COMPONENTS || !(wanted & COMPONENTS)) && (shared & FORMS || !(wanted & FORMS)) &&
         (shared & WIDTHS || !(wanted & WIDTHS));
}

// Looks at the component, form and width alone.
static inline bool type_fits(const spvp_module* m, spvp_type type, pattern wanted) {
  return traits_fit(traits_of(m, type), wanted);
}

// The scalar type in a vector or in any kind of matrix; any other type itself.
spvp_type component_of(const spvp_module* m, spvp_type type);
// Of a number, or of the numbers in a vector or matrix; else 0.
uint32_t width_of(const spvp_module* m, spvp_type type);

// Whether two integer constants may be equal: they are, or specialisation decides one.
bool may_be_equal(const spvp_module* m, spvp_inst a, spvp_inst b);

// Whether `value` is not a constant that is known to differ from `number`.
static inline bool may_be(const spvp_module* m, spvp_inst value, uint64_t number) {
  uint64_t known = 0;
  return !known_integer(m, value, &known) || known == number;
}

#endif
