// SPIR-V's arithmetic on plain bits: the core instructions and GLSL.std.450, with no IR in sight.
// Operands of the wrong shape give a meaningless result, never a crash.
#ifndef CORE_HOST_ANALYSIS_ARITHMETIC_H
#define CORE_HOST_ANALYSIS_ARITHMETIC_H

#include <spirv/unified1/GLSL.std.450.h>
#include <spirv/unified1/spirv.h>
#include <stdbool.h>
#include <stdint.h>

enum { NUMBERS_MAX = 16, ARITHMETIC_MAX_OPERANDS = 4 };

// A scalar, vector or matrix of booleans, integers or IEEE 754 floats.
typedef struct numbers {
  uint8_t width;  // of a component: 1 for a boolean, up to 64 for an integer, or 16, 32 or 64
  uint8_t rows;   // the size of a vector or of a matrix's column; 1 for a scalar
  uint8_t count;  // of all components, from 1 to NUMBERS_MAX
  bool is_float;
  uint64_t bits[NUMBERS_MAX];  // zero-extended, column after column
} numbers;

// An operation is an SpvOp, or this of a GLSLstd450.
#define ARITHMETIC_GLSL(opcode) (0x10000 + (opcode))

// Why a device's result might differ from the one computed here, which is rounded to nearest even
// and keeps denormals.
enum {
  ARITHMETIC_UNSUPPORTED = 1 << 0,  // there is no result
  ARITHMETIC_UNDEFINED = 1 << 1,    // any result is right, or the behaviour is undefined
  ARITHMETIC_ROUNDED = 1 << 2,      // correctly rounded, so the rounding mode decides it
  ARITHMETIC_APPROXIMATE = 1 << 3,  // devices may choose, or need only come close
  ARITHMETIC_DENORMAL = 1 << 4,     // an operand or the result is denormal, or underflowed
  ARITHMETIC_SPECIAL = 1 << 5,      // an operand or the result is infinite, NaN or a negative zero
  ARITHMETIC_NAN = 1 << 6,          // the result is a NaN, whose bits devices choose
};

// Sets the bits of `results`, whose shapes the caller has set, and returns the caveats above. An
// operation that gives a struct (OpIAddCarry, ModfStruct) has two results, and any other has one.
uint32_t arithmetic_apply(uint32_t operation, const numbers* operands, uint32_t operand_count,
                          numbers* results, uint32_t result_count);

// The value of a float's bits, and the bits of the nearest float.
double arithmetic_decode(uint64_t bits, uint32_t width);
uint64_t arithmetic_encode(double value, uint32_t width);

#endif
