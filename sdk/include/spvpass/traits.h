// What kind of operation an instruction is. The host keeps the tables, so a plugin that is already
// built also knows the opcodes of a newer grammar. A private instruction has no traits.
#ifndef SPVPASS_TRAITS_H
#define SPVPASS_TRAITS_H

#include <spvpass/host.h>

enum {
  // Computations. An instruction of GLSL.std.450 may have these too.
  SPVP_TRAIT_ARITHMETIC = 1 << 0,   // from OpSNegate to OpDot, on scalars, vectors or matrices
  SPVP_TRAIT_BITWISE = 1 << 1,      // a shift, or and, or, xor or not on the bits of integers
  SPVP_TRAIT_COMPARISON = 1 << 2,   // compares two integers or two floats
  SPVP_TRAIT_CONVERSION = 1 << 3,   // converts a number to another type, and is no bitcast
  SPVP_TRAIT_COMMUTATIVE = 1 << 4,  // its two operands may be swapped, but for which NaN comes out
  // Each lane of the result comes from the same lane of the vector operands. For an OpBitcast, that
  // is so only where the two types have equally many lanes.
  SPVP_TRAIT_LANEWISE = 1 << 5,
  SPVP_TRAIT_PARTIAL = 1 << 6,    // is lane-wise, and its behaviour is undefined for some numbers
  SPVP_TRAIT_WRAPS = 1 << 7,      // may be decorated NoSignedWrap or NoUnsignedWrap
  SPVP_TRAIT_COMPOSITE = 1 << 8,  // a construct, extract, insert or shuffle with fixed indices
  // spvp_evaluate may succeed although some operands are not constant, as for x * 0.
  SPVP_TRAIT_MAY_IGNORE_OPERANDS = 1 << 9,

  // Memory, images and control flow.
  SPVP_TRAIT_VARIABLE = 1 << 10,      // typed or untyped
  SPVP_TRAIT_ACCESS_CHAIN = 1 << 11,  // of any kind; spvp_is_access_chain accepts fewer
  SPVP_TRAIT_STEPS = 1 << 12,         // an access chain with an Element operand before its indices
  SPVP_TRAIT_UNTYPED = 1 << 13,       // an access chain with a type before its base
  SPVP_TRAIT_ATOMIC = 1 << 14,
  SPVP_TRAIT_BARRIER = 1 << 15,       // a control or memory barrier that has a memory scope
  SPVP_TRAIT_IMAGE = 1 << 16,         // takes an image or a sampled image as its first operand
  SPVP_TRAIT_IMAGE_SAMPLE = 1 << 17,  // samples or gathers through a sampler
  SPVP_TRAIT_DERIVATIVE = 1 << 18,    // takes derivatives, as a sample with an implicit level does
  SPVP_TRAIT_MERGE = 1 << 19,         // OpSelectionMerge or OpLoopMerge
  SPVP_TRAIT_RETURN = 1 << 20,        // with a value or without

  // Declarations.
  SPVP_TRAIT_NUMBER_TYPE = 1 << 21,     // an integer or float scalar
  SPVP_TRAIT_POINTER_TYPE = 1 << 22,    // typed or untyped
  SPVP_TRAIT_ARRAY_TYPE = 1 << 23,      // with a length or without
  SPVP_TRAIT_AGGREGATE_TYPE = 1 << 24,  // such an array, or a struct
  SPVP_TRAIT_SPEC_SCALAR = 1 << 25,     // a specialisation constant that may have a SpecId

  // The inline functions of other headers read these.
  SPVP_TRAIT_HOMOGENEOUS_ = 1 << 26,  // a type whose first operand is the type of all its elements
  SPVP_TRAIT_PLAIN_CHAIN_ = 1 << 27,
  SPVP_TRAIT_DERIVES_ = 1 << 28,
  SPVP_TRAIT_ON_MEMBER_ = 1 << 29,
};

// Whether a core opcode has any of the traits.
SPVP_INLINE bool spvp_opcode_has_trait(const spvp_module* m, uint32_t opcode, uint32_t traits) {
  return opcode < m->opcode_bound && m->opcode_traits[opcode] & traits;
}

// Whether an instruction of GLSL.std.450 has any of the traits.
SPVP_INLINE bool spvp_glsl_has_trait(const spvp_module* m, uint32_t number, uint32_t traits) {
  return number < m->glsl_bound && m->glsl_traits[number] & traits;
}

SPVP_INLINE bool spvp_has_trait_(const spvp_module* m, spvp_inst inst, uint32_t traits) {
  return spvp_opcode_has_trait(m, spvp_opcode(m, inst), traits);
}

// Whether an instruction has any of the traits.
SPVP_INLINE bool spvp_has_trait(const spvp_module* m, spvp_inst inst, uint32_t traits) {
  enum GLSLstd450 glsl = spvp_glsl_opcode(m, inst);
  return spvp_has_trait_(m, inst, traits) || (glsl && spvp_glsl_has_trait(m, glsl, traits));
}

// The class is broader than any trait: that of images includes OpSampledImage, for example.
SPVP_INLINE spvp_opcode_class spvp_class_of(const spvp_module* m, spvp_inst inst) {
  return m->host->class_of(m, inst);
}

// The comparison that is true exactly when this one is false, NaNs included; OpNop if there is
// none.
SPVP_INLINE SpvOp spvp_inverse_opcode(const spvp_module* m, SpvOp opcode) {
  return m->host->inverse_opcode(opcode);
}

// The opcode that gives the same result once the two operands are swapped, such as OpSGreaterThan
// for OpSLessThan; OpNop if there is none.
SPVP_INLINE SpvOp spvp_swapped_opcode(const spvp_module* m, SpvOp opcode) {
  return m->host->swapped_opcode(opcode);
}

#endif
