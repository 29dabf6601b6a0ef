// Which integer types an instruction needs for naga to read it as SPIR-V means it.
//
// In SPIR-V the opcode says whether an operand is signed, and its type may say otherwise. naga, the
// translator in wgpu and Firefox, turns both opcodes of a pair into one operator of WGSL, which
// goes by the type. It adds the casts for sums, products, bitwise operations, comparisons, shift
// amounts, indices and switch selectors, so those are not listed here.
#include "core/host/analysis/signedness.h"

// AS_RESULT is for an operand that must have the signedness of the result, whichever that is.
typedef enum sign { EITHER, SIGNED, UNSIGNED, AS_RESULT } sign;

typedef struct needs {
  sign result, operands;
  uint32_t count;  // how many of the first operands that holds for
} needs;

// clang-format off
static needs needs_of_opcode(SpvOp opcode) {
  switch (opcode) {
    // A negative number becomes a large one, or the reverse.
    case SpvOpConvertSToF: case SpvOpSConvert:
      return (needs){EITHER, SIGNED, 1};
    case SpvOpConvertUToF: case SpvOpUConvert:
      return (needs){EITHER, UNSIGNED, 1};
    // The operands are cast to the result's type. An unsigned negation is refused, and the rest
    // give the unsigned operation's result.
    case SpvOpSNegate: case SpvOpSDiv: case SpvOpConvertFToS:
    case SpvOpAtomicSMin: case SpvOpAtomicSMax:
    case SpvOpGroupNonUniformSMin: case SpvOpGroupNonUniformSMax:
      return (needs){SIGNED, EITHER, 0};
    case SpvOpAtomicUMin: case SpvOpAtomicUMax:
    case SpvOpGroupNonUniformUMin: case SpvOpGroupNonUniformUMax:
      return (needs){UNSIGNED, EITHER, 0};
    // SPIRV-Cross too goes by the types here, as it writes OpSRem with a plain division.
    case SpvOpSMod: case SpvOpSRem:
      return (needs){SIGNED, SIGNED, 2};
    // The base's type decides whether zeros or copies of the sign fill the top bits.
    case SpvOpShiftRightArithmetic: case SpvOpBitFieldSExtract:
      return (needs){SIGNED, SIGNED, 1};
    case SpvOpShiftRightLogical: case SpvOpBitFieldUExtract:
      return (needs){UNSIGNED, UNSIGNED, 1};
    // The result gets the operand's type, and its users are then refused.
    case SpvOpShiftLeftLogical: case SpvOpBitCount:
      return (needs){EITHER, AS_RESULT, 1};
    default:
      return (needs){EITHER, EITHER, 0};
  }
}

// No function gets a cast, so mixed types are refused, and the wrong ones give the other function.
static needs needs_of_glsl(uint32_t function) {
  switch (function) {
    case GLSLstd450SAbs: case GLSLstd450SSign: case GLSLstd450FindSMsb:
    case GLSLstd450SMin: case GLSLstd450SMax: case GLSLstd450SClamp:
      return (needs){SIGNED, SIGNED, 3};
    case GLSLstd450FindUMsb: case GLSLstd450UMin: case GLSLstd450UMax: case GLSLstd450UClamp:
      return (needs){UNSIGNED, UNSIGNED, 3};
    case GLSLstd450FindILsb:
      return (needs){EITHER, AS_RESULT, 1};
    default:
      return (needs){EITHER, EITHER, 0};
  }
}
// clang-format on

static sign sign_of(const spvp_module* m, spvp_type type) {
  return spvp_is_signed(m, type) ? SIGNED : UNSIGNED;
}

bool analysis_signs_agree(const spvp_module* m, SpvOp opcode, spvp_type type, spvp_span words) {
  if (type >= m->handle_bound) return false;
  needs wanted = needs_of_opcode(opcode);
  uint32_t first = 0;
  if (opcode == SpvOpExtInst && words.count > 2 && words.items[0] < m->handle_bound &&
      spvp_set_of(m, words.items[0]) == SPVP_SET_GLSL) {
    wanted = needs_of_glsl(words.items[1]);
    first = 2;
  }
  sign result = sign_of(m, type);
  bool agree = wanted.result == EITHER || wanted.result == result;
  for (uint32_t i = first; i < first + wanted.count && i < words.count; i++) {
    if (words.items[i] >= m->handle_bound) return false;
    sign own = sign_of(m, spvp_type_of(m, words.items[i]));
    agree &= own == (wanted.operands == AS_RESULT ? result : wanted.operands);
  }
  // A kernel has no signed types, and naga takes no kernels.
  return agree || !spvp_is_structured(m);
}
