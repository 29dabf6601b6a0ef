// Arithmetic, dot-product, bit, relational and logical instructions, and OpSelect.
#include "core/host/validate/instructions/families.h"

static bool same_count(validator* v, spvp_inst inst, uint32_t a, uint32_t b, const char* what) {
  return REQUIRE(v, inst, a == b, "operand-type", "%s must be equal, but are %u and %u", what, a,
                 b);
}

static spvp_type column_of(const spvp_module* m, spvp_type matrix) {
  return spvp_operand(m, matrix, 0);
}

static uint32_t columns_of(const spvp_module* m, spvp_type matrix) {
  return spvp_opcode(m, matrix) == SpvOpTypeMatrix ? spvp_operand(m, matrix, 1) : 1;
}

static uint32_t rows_of(const spvp_module* m, spvp_type matrix) {
  return lanes_of(m, spvp_opcode(m, matrix) == SpvOpTypeMatrix ? column_of(m, matrix) : matrix);
}

// A vector counts as a matrix of one column, or of one row where the product needs that.
static bool check_product(validator* v, spvp_inst inst) {
  const spvp_module* m = v->m;
  spvp_type types[] = {spvp_type_of(m, inst), operand_type(m, inst, 0), operand_type(m, inst, 1)};
  SpvOp opcode = spvp_opcode(m, inst);
  uint32_t rows[3], columns[3];
  for (uint32_t i = 0; i < 3; i++) {
    bool is_row = i == 2 ? opcode == SpvOpOuterProduct : opcode == SpvOpVectorTimesMatrix;
    rows[i] = is_row ? 1 : rows_of(m, types[i]);
    columns[i] = is_row ? lanes_of(m, types[i]) : columns_of(m, types[i]);
  }
  return same_count(v, inst, columns[1], rows[2], "the left's columns and the right's rows") &&
         same_count(v, inst, rows[0], rows[1], "the rows of the result and of the left") &&
         same_count(v, inst, columns[0], columns[2], "the columns of the result and of the right");
}

// Only a module that skips validation can have a matrix of integers, which must not fold as floats.
static bool check_scaling(validator* v, spvp_inst inst) {
  spvp_type type = spvp_type_of(v->m, inst);
  return REQUIRE(
      v, inst,
      spvp_opcode(v->m, type) != SpvOpTypeMatrix || spvp_is_float(v->m, column_of(v->m, type)),
      "operand-type", "only a cooperative matrix can hold integers");
}

static bool check_multiply(validator* v, spvp_inst inst) {
  return REQUIRE(v, inst,
                 spvp_opcode(v->m, spvp_type_of(v->m, inst)) != SpvOpTypeCooperativeMatrixNV,
                 "operand-type", "NV cooperative matrices cannot be multiplied element by element");
}

static bool check_dot(validator* v, spvp_inst inst) {
  return !type_fits(v->m, spvp_type_of(v->m, inst), BFLOAT) ||
         require_capability(v, inst, SpvCapabilityBFloat16DotProductKHR, "a bfloat16 dot product");
}

// The result is a struct of the low and the high half.
static bool check_two_halves(validator* v, spvp_inst inst) {
  const spvp_module* m = v->m;
  spvp_type result = spvp_type_of(m, inst), half = operand_type(m, inst, 0);
  bool is_pair = spvp_operand_count(m, result) == 2 && spvp_operand(m, result, 0) == half &&
                 spvp_operand(m, result, 1) == half;
  return REQUIRE(v, inst, is_pair, "operand-type",
                 "the result must be a struct of two members of the operands' type, %s",
                 name_of(v, half));
}

static bool check_integer_dot(validator* v, spvp_inst inst) {
  const spvp_module* m = v->m;
  spvp_type vector = operand_type(m, inst, 0);
  if (type_fits(m, vector, SCALAR)) {
    CHECK(v, inst, !spvp_is_reference(m, inst, spvp_operand_count(m, inst) - 1), "operand-type",
          "scalar operands need a Packed Vector Format");
    return expect(v, inst, 0, INT32) && expect(v, inst, 1, INT32) &&
           require_capability(v, inst, SpvCapabilityDotProductInput4x8BitPacked, "a packed vector");
  }
  SpvOp opcode = spvp_opcode(m, inst);
  bool both_unsigned = opcode == SpvOpUDot || opcode == SpvOpUDotAccSat;
  bool both_signed = opcode == SpvOpSDot || opcode == SpvOpSDotAccSat;
  if (both_unsigned && !expect(v, inst, 0, UINTS)) return false;
  if (!both_signed && !expect(v, inst, 1, UINTS)) return false;
  CHECK(v, inst, width_of(m, spvp_type_of(m, inst)) >= width_of(m, vector), "operand-type",
        "the result is narrower than the components of %s", name_of(v, vector));
  return (type_fits(m, vector, W8 | VEC4) &&
          has_capability(v, SpvCapabilityDotProductInput4x8Bit)) ||
         require_capability(v, inst, SpvCapabilityDotProductInputAll, "this type of vector");
}

static bool check_mixed_dot(validator* v, spvp_inst inst) {
  bool is_wide = spvp_opcode(v->m, inst) == SpvOpFDot2MixAcc32VALVE;
  SpvCapability needed = is_wide ? SpvCapabilityDotProductFloat16AccFloat32VALVE
                                 : SpvCapabilityDotProductFloat16AccFloat16VALVE;
  if (type_fits(v->m, operand_type(v->m, inst, 0), BFLOAT)) {
    needed = SpvCapabilityDotProductBFloat16AccVALVE;
  }
  return require_capability(v, inst, needed, "this type of vector");
}

static bool check_bit_base(validator* v, spvp_inst inst) {
  bool is_allowed = !v->vulkan || v->options->allow_vulkan_32_bit_bitwise ||
                    width_of(v->m, operand_type(v->m, inst, 0)) == 32;
  return REQUIRE(v, inst, is_allowed, "VUID-RuntimeSpirv-None-10824",
                 "operand 'Base' must have 32-bit components, unless the device has maintenance9 "
                 "(--allow-vulkan-32-bit-bitwise)");
}

static bool check_selected_type(validator* v, spvp_inst inst, spvp_type type) {
  if (v->options->unlegalized && !spvp_may_merge(v->m, type)) return true;
  switch (spvp_opcode(v->m, type)) {
    case SpvOpTypePointer:
    case SpvOpTypeUntypedPointerKHR:
      return v->addressing != SpvAddressingModelLogical ||
             require_capability(v, inst, SpvCapabilityVariablePointersStorageBuffer,
                                "selecting a pointer");
    case SpvOpTypeImage:
    case SpvOpTypeSampler:
    case SpvOpTypeSampledImage:
      return require_capability(v, inst, SpvCapabilityBindlessTextureNV,
                                "selecting an image or sampler");
    case SpvOpTypeArray:
    case SpvOpTypeMatrix:
    case SpvOpTypeStruct:
      return REQUIRE(v, inst, v->version >= SPIRV_VERSION(1, 4), "operand-type",
                     "selecting an array, matrix or struct needs SPIR-V 1.4");
    default:
      return expect(v, inst, RESULT, LANES);
  }
}

static bool check_select(validator* v, spvp_inst inst) {
  if (!check_selected_type(v, inst, spvp_type_of(v->m, inst))) return false;
  bool is_scalar = spvp_opcode(v->m, operand_type(v->m, inst, 0)) == SpvOpTypeBool;
  return (is_scalar && (v->version >= SPIRV_VERSION(1, 4) ||
                        !type_fits(v->m, spvp_type_of(v->m, inst), VECTOR))) ||
         expect(v, inst, 0, SAME_SHAPE);
}

// Two cooperative matrices, or vectors with a constant for a size, can be alike as different types.
enum {
  LIKE = SAME_SHAPE | SAME_COMPONENT,
  LIKE_INT = INT | SAME_SHAPE | SAME_WIDTH,
  FACTOR = SAME_COMPONENT,
  REAL = FLOAT | BFLOAT,
};

#define FLOAT_OP(name, forms) SIGNATURE(SpvOp##name, NULL, FLOAT | (forms), LIKE, LIKE, LIKE)
#define INT_OP(name, forms) SIGNATURE(SpvOp##name, NULL, INT | (forms), LIKE_INT, LIKE_INT)
#define SHIFT(name) SIGNATURE(SpvOp##name, NULL, INTS, LIKE_INT, INT | SAME_SHAPE)
#define HALVES(name, operands) \
  SIGNATURE(SpvOp##name, check_two_halves, TYPE(Struct), operands, SAME | AS_PREVIOUS)
#define PRODUCT(name, result, left, right) \
  SIGNATURE(SpvOp##name, check_product, FLOAT | (result), FACTOR | (left), FACTOR | (right))
#define INTEGER_DOT(name, result) \
  SIGNATURE(SpvOp##name, check_integer_dot, result, INTS, LIKE_INT | AS_PREVIOUS)
#define INTEGER_DOT_ADD(name, result) \
  SIGNATURE(SpvOp##name, check_integer_dot, result, INTS, LIKE_INT | AS_PREVIOUS, SAME)
#define FLOAT_TEST(name) SIGNATURE(SpvOp##name, NULL, BOOLS, FLOAT | SAME_SHAPE, SAME | AS_PREVIOUS)
#define INT_TEST(name) SIGNATURE(SpvOp##name, NULL, BOOLS, INT | SAME_SHAPE, LIKE_INT | AS_PREVIOUS)
#define LOGIC(name) SIGNATURE(SpvOp##name, NULL, BOOLS, SAME, SAME)

const signature* arithmetic_signature(SpvOp opcode) {
  switch (opcode) {
    FLOAT_OP(FNegate, LANES | COOPERATIVE)
    FLOAT_OP(FAdd, LANES | COOPERATIVE)
    FLOAT_OP(FSub, LANES | COOPERATIVE)
    SIGNATURE(SpvOpFMul, check_multiply, FLOATS | COOPERATIVE, LIKE, LIKE)
    FLOAT_OP(FDiv, LANES | COOPERATIVE)
    FLOAT_OP(FRem, LANES)
    FLOAT_OP(FMod, LANES)
    FLOAT_OP(FmaKHR, LANES)
    INT_OP(SNegate, LANES | COOPERATIVE)
    INT_OP(IAdd, LANES | COOPERATIVE)
    INT_OP(ISub, LANES | COOPERATIVE)
    SIGNATURE(SpvOpIMul, check_multiply, INTS | COOPERATIVE, LIKE_INT, LIKE_INT)
    INT_OP(SDiv, LANES | COOPERATIVE)
    INT_OP(SRem, LANES)
    INT_OP(SMod, LANES)
    SIGNATURE(SpvOpUDiv, NULL, UINTS | COOPERATIVE, LIKE, LIKE)
    SIGNATURE(SpvOpUMod, NULL, UINTS, LIKE, LIKE)
    HALVES(IAddCarry, UINTS)
    HALVES(ISubBorrow, UINTS)
    HALVES(UMulExtended, UINTS)
    HALVES(SMulExtended, INTS)

    SIGNATURE(SpvOpVectorTimesScalar, NULL, FLOAT | VECTOR, LIKE, FACTOR | SCALAR)
    SIGNATURE(SpvOpMatrixTimesScalar, check_scaling, INT | FLOAT | MATRIX | COOPERATIVE, SAME,
              FACTOR | SCALAR)
    PRODUCT(VectorTimesMatrix, VECTOR, VECTOR, MATRIX)
    PRODUCT(MatrixTimesVector, VECTOR, MATRIX, VECTOR)
    PRODUCT(MatrixTimesMatrix, MATRIX, MATRIX, MATRIX)
    PRODUCT(OuterProduct, MATRIX, VECTOR, VECTOR)
    SIGNATURE(SpvOpDot, check_dot, REAL | SCALAR, FACTOR | VECTOR, LIKE | AS_PREVIOUS)
    INTEGER_DOT(SDot, ONE_INT)
    INTEGER_DOT(UDot, ONE_UINT)
    INTEGER_DOT(SUDot, ONE_INT)
    INTEGER_DOT_ADD(SDotAccSat, ONE_INT)
    INTEGER_DOT_ADD(UDotAccSat, ONE_UINT)
    INTEGER_DOT_ADD(SUDotAccSat, ONE_INT)
    SIGNATURE(SpvOpFDot2MixAcc32VALVE, check_mixed_dot, FLOAT32, REAL | W16 | VEC2,
              LIKE | AS_PREVIOUS, SAME)
    SIGNATURE(SpvOpFDot2MixAcc16VALVE, check_mixed_dot, REAL | W16 | SCALAR, FACTOR | VEC2,
              FACTOR | VEC2, SAME)
    SIGNATURE(SpvOpFDot4MixAcc32VALVE, NULL, FLOAT32, FLOAT8 | VEC4, FLOAT8 | VEC4, SAME)

    SHIFT(ShiftRightLogical)
    SHIFT(ShiftRightArithmetic)
    SHIFT(ShiftLeftLogical)
    INT_OP(BitwiseOr, LANES)
    INT_OP(BitwiseXor, LANES)
    INT_OP(BitwiseAnd, LANES)
    INT_OP(Not, LANES)
    SIGNATURE(SpvOpBitFieldInsert, check_bit_base, INTS, SAME, SAME, ONE_INT, ONE_INT)
    SIGNATURE(SpvOpBitFieldSExtract, check_bit_base, INTS, SAME, ONE_INT, ONE_INT)
    SIGNATURE(SpvOpBitFieldUExtract, check_bit_base, INTS, SAME, ONE_INT, ONE_INT)
    SIGNATURE(SpvOpBitReverse, check_bit_base, INTS, SAME)
    SIGNATURE(SpvOpBitCount, check_bit_base, INTS, INT | SAME_SHAPE)

    SIGNATURE(SpvOpAny, NULL, ONE_BOOL, BOOL | VECTOR)
    SIGNATURE(SpvOpAll, NULL, ONE_BOOL, BOOL | VECTOR)
    SIGNATURE(SpvOpSelect, check_select, ANY, BOOLS, SAME, SAME)
    LOGIC(LogicalEqual)
    LOGIC(LogicalNotEqual)
    LOGIC(LogicalOr)
    LOGIC(LogicalAnd)
    LOGIC(LogicalNot)
    INT_TEST(IEqual)
    INT_TEST(INotEqual)
    INT_TEST(UGreaterThan)
    INT_TEST(UGreaterThanEqual)
    INT_TEST(ULessThan)
    INT_TEST(ULessThanEqual)
    INT_TEST(SGreaterThan)
    INT_TEST(SGreaterThanEqual)
    INT_TEST(SLessThan)
    INT_TEST(SLessThanEqual)
    FLOAT_TEST(IsNan)
    FLOAT_TEST(IsInf)
    FLOAT_TEST(IsFinite)
    FLOAT_TEST(IsNormal)
    FLOAT_TEST(SignBitSet)
    FLOAT_TEST(LessOrGreater)
    FLOAT_TEST(Ordered)
    FLOAT_TEST(Unordered)
    FLOAT_TEST(FOrdEqual)
    FLOAT_TEST(FOrdNotEqual)
    FLOAT_TEST(FOrdLessThan)
    FLOAT_TEST(FOrdLessThanEqual)
    FLOAT_TEST(FOrdGreaterThan)
    FLOAT_TEST(FOrdGreaterThanEqual)
    FLOAT_TEST(FUnordEqual)
    FLOAT_TEST(FUnordNotEqual)
    FLOAT_TEST(FUnordLessThan)
    FLOAT_TEST(FUnordLessThanEqual)
    FLOAT_TEST(FUnordGreaterThan)
    FLOAT_TEST(FUnordGreaterThanEqual)
    default:
      return NULL;
  }
}
