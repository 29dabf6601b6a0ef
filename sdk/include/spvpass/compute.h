// Saying what a private instruction computes, so that `equiv` and `verify: semantic` can judge a
// pass that introduces or rewrites it. The definition is best given in core operations, because the
// interpreter then also knows how it rounds and when it is poison:
//
//   static bool saturate(const spvp_calculator* c, spvp_numbers* result) {
//     spvp_numbers clamp[] = {c->operands[0], spvp_real_numbers(c, c->shape, 0),
//                             spvp_real_numbers(c, c->shape, 1)};
//     return spvp_calculate(c, SPVP_GLSL(GLSLstd450NClamp), c->shape, clamp, 3, result);
//   }
//
// A function may also fill in the `bits` of its result itself.
#ifndef SPVPASS_COMPUTE_H
#define SPVPASS_COMPUTE_H

#include <spvpass/module.h>

enum { SPVP_MAX_LANES = 16, SPVP_MAX_COMPUTED_OPERANDS = 8 };

// The type of a scalar or a vector. A boolean is an integer of width 1.
typedef struct spvp_shape {
  uint32_t width, lanes;
  bool is_float;
} spvp_shape;

// A scalar or a vector.
typedef struct spvp_numbers {
  spvp_shape shape;
  uint64_t bits[SPVP_MAX_LANES];    // Zero-extended.
  uint64_t known_[SPVP_MAX_LANES];  // What the host knows about each. Zero it in a value you make.
} spvp_numbers;

// It and its operands last for one call. Calls may come from several threads at once.
typedef struct spvp_calculator {
  const void* data;              // That of the spvp_instruction.
  spvp_shape shape;              // Of the result.
  const spvp_numbers* operands;  // A literal is a 32-bit integer.
  uint32_t operand_count;
  bool (*apply)(const struct spvp_calculator* c, uint32_t operation, spvp_shape shape,
                const spvp_numbers* operands, uint32_t count, spvp_numbers* result);
  void (*constant)(spvp_shape shape, double real, spvp_numbers* result);
} spvp_calculator;

// `result` starts as zeros of the right shape. Return false for operands that you do not model.
typedef bool spvp_compute(const spvp_calculator* c, spvp_numbers* result);

// An operation is an SpvOp, or this of a GLSLstd450.
#define SPVP_GLSL(opcode) (0x10000 + (opcode))

// Applies an operation of arithmetic, logic, comparison or conversion, or OpSelect, and gives a
// result of that shape. A scalar operand serves every lane. It is false for any other operation.
SPVP_INLINE bool spvp_calculate(const spvp_calculator* c, uint32_t operation, spvp_shape shape,
                                const spvp_numbers* operands, uint32_t count,
                                spvp_numbers* result) {
  return c->apply(c, operation, shape, operands, count, result);
}

// A constant with that number in every lane. The shape is one of floats. For an integer constant,
// fill in the `bits` yourself.
SPVP_INLINE spvp_numbers spvp_real_numbers(const spvp_calculator* c, spvp_shape shape,
                                           double real) {
  spvp_numbers result;
  c->constant(shape, real, &result);
  return result;
}

#endif
