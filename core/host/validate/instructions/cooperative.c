// Cooperative matrices and vectors.
#include "core/host/validate/instructions/families.h"

// The operands of a cooperative matrix type. NV's has no use.
enum { SCOPE = 1, ROWS, COLUMNS, USE };

static const char rule[] = "cooperative-type";

static bool check_sizes(validator* v, spvp_inst inst, spvp_type a, uint32_t of_a, spvp_type b,
                        uint32_t of_b) {
  static const char names[][8] = {"", "scope", "rows", "columns", "use"};
  return REQUIRE(v, inst,
                 may_be_equal(v->m, spvp_operand(v->m, a, of_a), spvp_operand(v->m, b, of_b)), rule,
                 "the %s of %s must equal the %s of %s", names[of_a], name_of(v, a), names[of_b],
                 name_of(v, b));
}

static bool may_have_use(const spvp_module* m, spvp_type matrix, SpvCooperativeMatrixUse use) {
  return may_be(m, spvp_operand(m, matrix, USE), use);
}

// NV's conversions start from an accumulator, and EXT's may also end in one.
static bool may_convert_use(const validator* v, spvp_type from, spvp_type to) {
  SpvCooperativeMatrixUse accumulator = SpvCooperativeMatrixUseMatrixAccumulatorKHR;
  if (has_capability(v, SpvCapabilityCooperativeMatrixConversionsEXT))
    return may_have_use(v->m, from, accumulator) || may_have_use(v->m, to, accumulator);
  return has_capability(v, SpvCapabilityCooperativeMatrixConversionsNV) &&
         may_have_use(v->m, from, accumulator);
}

static bool may_be_accumulator_and_factor(const spvp_module* m, spvp_type sum, spvp_type factor) {
  return spvp_operand(m, sum, USE) != spvp_operand(m, factor, USE) &&
         may_have_use(m, sum, SpvCooperativeMatrixUseMatrixAccumulatorKHR) &&
         (may_have_use(m, factor, SpvCooperativeMatrixUseMatrixAKHR) ||
          may_have_use(m, factor, SpvCooperativeMatrixUseMatrixBKHR));
}

bool check_matrix_conversion(validator* v, spvp_inst inst) {
  const spvp_module* m = v->m;
  spvp_type to = spvp_type_of(m, inst), from = operand_type(m, inst, 0);
  CHECK(v, inst, spvp_opcode(m, to) == spvp_opcode(m, from), rule,
        "NV and KHR cooperative matrices do not convert to each other");
  bool swaps = spvp_opcode(m, inst) == SpvOpCooperativeMatrixTransposeNV;
  CHECK(v, inst, !swaps || may_have_use(m, to, SpvCooperativeMatrixUseMatrixBKHR), rule,
        "the result's use must be MatrixBKHR");
  if (spvp_decoration(m, inst, SpvDecorationCooperativeMatrixTransposeEXT)) {
    CHECK(v, inst, may_be_accumulator_and_factor(m, from, to), rule,
          "a conversion that transposes must turn an accumulator into a factor");
    swaps = true;
  }
  return check_sizes(v, inst, to, SCOPE, from, SCOPE) &&
         check_sizes(v, inst, to, ROWS, from, swaps ? COLUMNS : ROWS) &&
         check_sizes(v, inst, to, COLUMNS, from, swaps ? ROWS : COLUMNS) &&
         (may_convert_use(v, from, to) || check_sizes(v, inst, to, USE, from, USE));
}

static bool check_use_conversion(validator* v, spvp_inst inst) {
  const spvp_module* m = v->m;
  spvp_type to = spvp_type_of(m, inst), from = operand_type(m, inst, 0);
  CHECK(v, inst,
        may_be_accumulator_and_factor(m, from, to) || may_be_accumulator_and_factor(m, to, from),
        rule, "one of the matrices must be an accumulator, and the other a factor");
  return check_matrix_conversion(v, inst);
}

static bool check_multiply_add(validator* v, spvp_inst inst) {
  const spvp_module* m = v->m;
  spvp_type a = operand_type(m, inst, 0), b = operand_type(m, inst, 1);
  spvp_type sums[] = {operand_type(m, inst, 2), spvp_type_of(m, inst)};
  spvp_type by_use[] = {a, b, sums[0], sums[1]};
  for (uint32_t i = 0; i < 4; i++) {
    uint32_t use = i < 2 ? i : SpvCooperativeMatrixUseMatrixAccumulatorKHR;
    CHECK(v, inst, may_be(m, spvp_operand(m, by_use[i], USE), use), rule,
          "the use of %s must be %s", name_of(v, by_use[i]),
          enumerant_name(v, OPERAND_CooperativeMatrixUse, use));
    if (!check_sizes(v, inst, a, SCOPE, by_use[i], SCOPE)) return false;
  }
  for (uint32_t i = 0; i < 2; i++) {
    if (!check_sizes(v, inst, a, ROWS, sums[i], ROWS) ||
        !check_sizes(v, inst, b, COLUMNS, sums[i], COLUMNS)) {
      return false;
    }
  }
  return check_sizes(v, inst, a, COLUMNS, b, ROWS);
}

static bool check_length(validator* v, spvp_inst inst) {
  bool is_nv = spvp_opcode(v->m, inst) == SpvOpCooperativeMatrixLengthNV;
  return expect_type(v, inst, spvp_operand(v->m, inst, 0),
                     is_nv ? TYPE(CooperativeMatrixNV) : TYPE(CooperativeMatrixKHR), 0,
                     "the matrix");
}

// Callbacks

// The type of the function that an operand names, if it has that many parameters; else 0.
static spvp_type callback_type(validator* v, spvp_inst inst, uint32_t index, uint32_t parameters) {
  const spvp_module* m = v->m;
  spvp_inst function = spvp_operand(m, inst, index);
  spvp_type type = spvp_opcode(m, function) == SpvOpFunction ? spvp_operand(m, function, 1) : 0;
  CHECK(v, inst,
        spvp_opcode(m, type) == SpvOpTypeFunction && spvp_operand_count(m, type) == parameters + 1,
        rule, "%s must be a function of %u parameters", name_of(v, function), parameters);
  return type;
}

// Parameters count from 1, and 0 is what the function returns.
static bool expect_parameter(validator* v, spvp_inst inst, spvp_type callback, uint32_t parameter,
                             pattern wanted, spvp_type other) {
  return expect_type(v, inst, spvp_operand(v->m, callback, parameter), wanted, other,
                     parameter ? "a parameter of the function" : "the function's result");
}

static bool check_reduce(validator* v, spvp_inst inst) {
  const spvp_module* m = v->m;
  spvp_type to = spvp_type_of(m, inst), from = operand_type(m, inst, 0);
  uint32_t how = spvp_operand(m, inst, 1);
  CHECK(v, inst, how && how <= SpvCooperativeMatrixReduce2x2Mask, rule,
        "the reduction must be by Row, Column or both, or 2x2");
  for (uint32_t size = ROWS; size <= COLUMNS; size++) {
    uint64_t reduced = 0;
    if (how == SpvCooperativeMatrixReduce2x2Mask &&
        known_integer(m, spvp_operand(m, to, size), &reduced)) {
      CHECK(v, inst, may_be(m, spvp_operand(m, from, size), 2 * reduced), rule,
            "a 2x2 reduction halves the rows and the columns");
    }
    uint32_t keeps =
        size == ROWS ? SpvCooperativeMatrixReduceRowMask : SpvCooperativeMatrixReduceColumnMask;
    if (how == keeps && !check_sizes(v, inst, to, size, from, size)) return false;
  }
  uint32_t accumulator = SpvCooperativeMatrixUseMatrixAccumulatorKHR;
  CHECK(v, inst,
        may_be(m, spvp_operand(m, to, USE), accumulator) &&
            may_be(m, spvp_operand(m, from, USE), accumulator),
        rule, "only accumulators can be reduced");
  spvp_type combine = callback_type(v, inst, 2, 2);
  for (uint32_t i = 0; combine && i < 3; i++) {
    if (!expect_parameter(v, inst, combine, i, SAME, component_of(m, to))) return false;
  }
  return combine && check_sizes(v, inst, to, SCOPE, from, SCOPE);
}

// The function takes a row, a column, an element, then the further operands or their elements.
static bool check_per_element(validator* v, spvp_inst inst) {
  const spvp_module* m = v->m;
  spvp_type matrix = spvp_type_of(m, inst), element = component_of(m, matrix);
  uint32_t count = spvp_operand_count(m, inst);
  spvp_type function = callback_type(v, inst, 1, count + 1);
  if (!function) return false;
  for (uint32_t i = 0; i < 4; i++) {
    if (!expect_parameter(v, inst, function, i, i % 3 ? INT32 : SAME, element)) return false;
  }
  for (uint32_t i = 2; i < count; i++) {
    spvp_type type = operand_type(m, inst, i);
    if (type_fits(m, type, COOPERATIVE) && !expect(v, inst, i, SAME)) return false;
    if (!expect_parameter(v, inst, function, i + 2, SAME, type == matrix ? element : type))
      return false;
  }
  return true;
}

// Loads and stores

enum { BUFFERS = STORAGE(StorageBuffer) | STORAGE(PhysicalStorageBuffer) };

// The first operand of a kind, or the count of operands.
static uint32_t find_operand(const validator* v, spvp_inst inst, operand_kind kind) {
  uint32_t index = 0;
  while (index < spvp_operand_count(v->m, inst) && ir_kinds(v->ir, inst)[index] != kind) index++;
  return index;
}

static bool check_transfer(validator* v, spvp_inst inst) {
  const spvp_module* m = v->m;
  SpvStorageClass storage = spvp_storage_class(m, operand_type(m, inst, 0));
  SpvOp opcode = spvp_opcode(m, inst);
  uint32_t allowed = BUFFERS | STORAGE(Workgroup);
  if (opcode == SpvOpCooperativeMatrixLoadKHR || opcode == SpvOpCooperativeMatrixStoreKHR) {
    CHECK(v, inst, !v->vulkan || STORAGE_BIT(storage) & allowed, VUID(Pointer, 08973),
          "the pointer must be into Workgroup, StorageBuffer or PhysicalStorageBuffer storage");
  } else if (!expect_storage(v, inst, 0, allowed)) {
    return false;
  }
  return check_memory_access(v, inst, find_operand(v, inst, OPERAND_MemoryAccess));
}

static bool check_strided_transfer(validator* v, spvp_inst inst) {
  uint32_t layout = spvp_type_of(v->m, inst) ? 1 : 2;
  uint64_t value = UINT64_MAX;
  known_integer(v->m, spvp_operand(v->m, inst, layout), &value);
  CHECK(v, inst,
        value > SpvCooperativeMatrixLayoutColumnMajorKHR || spvp_operand(v->m, inst, layout + 1),
        "operand-count", "a row- or column-major layout needs a stride");
  return check_transfer(v, inst);
}

// It gives one component of the matrix, or with `is_vector` several.
static bool check_decoder(validator* v, spvp_inst inst, uint32_t index, bool is_vector) {
  const spvp_module* m = v->m;
  spvp_type function = callback_type(v, inst, index, 3);
  if (!function) return false;
  CHECK(v, inst,
        spvp_storage_class(m, spvp_operand(m, function, 1)) == SpvStorageClassPhysicalStorageBuffer,
        rule, "the function's first parameter must point into PhysicalStorageBuffer storage");
  spvp_inst dimensions = spvp_operand(m, operand_type(m, inst, 2), 0);
  for (uint32_t i = 2; i < 4; i++) {
    spvp_type array = spvp_operand(m, function, i);
    CHECK(v, inst,
          spvp_opcode(m, array) == SpvOpTypeArray &&
              is_int_scalar(m, spvp_operand(m, array, 0), 32) &&
              may_be_equal(m, spvp_operand(m, array, 1), dimensions),
          rule,
          "the function's coordinates must be arrays of one 32-bit integer for each dimension");
  }
  spvp_type component = component_of(m, spvp_type_of(m, inst));
  if (!is_vector) return expect_parameter(v, inst, function, 0, SAME, component);
  uint32_t lanes = lanes_of(m, spvp_operand(m, function, 0));
  return expect_parameter(v, inst, function, 0, VECTOR | SAME_COMPONENT, component) &&
         REQUIRE(v, inst, !lanes || lanes == 2 || lanes == 4 || lanes == 8, rule,
                 "the function's result must have 2, 4 or 8 components");
}

static bool check_tensor_transfer(validator* v, spvp_inst inst) {
  uint32_t index = find_operand(v, inst, OPERAND_TensorAddressingOperands);
  uint32_t mask = spvp_operand(v->m, inst, index);
  if (mask & SpvTensorAddressingOperandsTensorViewMask &&
      !expect_named(v, inst, ++index, TYPE(TensorViewNV), "the view")) {
    return false;
  }
  if (mask & SpvTensorAddressingOperandsDecodeFuncMask) {
    CHECK(v, inst, spvp_type_of(v->m, inst), rule, "a store takes no DecodeFunc");
    if (!check_decoder(v, inst, ++index, false)) return false;
  }
  if (mask & SpvTensorAddressingOperandsDecodeVectorFuncMask) {
    CHECK(v, inst, mask & SpvTensorAddressingOperandsDecodeFuncMask, rule,
          "DecodeVectorFunc needs DecodeFunc too");
    if (!check_decoder(v, inst, ++index, true)) return false;
  }
  return check_transfer(v, inst);
}

// Cooperative vectors

static bool check_array_pointer(validator* v, spvp_inst inst, uint32_t index) {
  const spvp_module* m = v->m;
  spvp_type array = spvp_pointee(m, operand_type(m, inst, index));
  CHECK(v, inst,
        !array || (is_array(m, array) && type_fits(m, spvp_operand(m, array, 0), NUMBER | LANES)),
        rule, "%s must point to an array of numbers or vectors", operand_label(v, inst, index));
  return expect_storage(v, inst, index, BUFFERS | STORAGE(Workgroup));
}

static bool check_vector_target(validator* v, spvp_inst inst) {
  return check_array_pointer(v, inst, 0);
}

static bool check_vector_transfer(validator* v, spvp_inst inst) {
  return check_vector_target(v, inst) && check_transfer(v, inst);
}

static bool check_vector_product(validator* v, spvp_inst inst) {
  const spvp_module* m = v->m;
  bool has_bias = spvp_opcode(m, inst) == SpvOpCooperativeVectorMatrixMulAddNV;
  uint32_t rows = has_bias ? 8 : 5;
  spvp_type result = spvp_type_of(m, inst), input = operand_type(m, inst, 0);
  CHECK(v, inst, type_fits(m, result, INT | W32) || type_fits(m, result, FLOAT | W16 | W32), rule,
        "the result must hold 32-bit integers, or 16- or 32-bit floats");
  CHECK(v, inst, may_be_equal(m, spvp_operand(m, result, 1), spvp_operand(m, inst, rows)), rule,
        "the result must have M components");
  uint64_t interpretation = SpvComponentTypeSignedInt8PackedNV;
  known_integer(m, spvp_operand(m, inst, 1), &interpretation);
  bool is_packed = interpretation == SpvComponentTypeSignedInt8PackedNV ||
                   interpretation == SpvComponentTypeUnsignedInt8PackedNV;
  CHECK(v, inst,
        is_packed || may_be_equal(m, spvp_operand(m, input, 1), spvp_operand(m, inst, rows + 1)),
        rule, "the input must have K components");
  return check_array_pointer(v, inst, 2) && (!has_bias || check_array_pointer(v, inst, 5));
}

// SPV_QCOM_cooperative_matrix_conversion

static uint64_t array_bits(const spvp_module* m, spvp_type array) {
  return (uint64_t)spvp_element_count(m, array) * spvp_width(m, spvp_operand(m, array, 0));
}

static bool check_word_array(validator* v, spvp_inst inst, spvp_type array) {
  spvp_type element = spvp_operand(v->m, array, 0);
  return REQUIRE(v, inst,
                 type_fits(v->m, element, INT32) || type_fits(v->m, element, FLOAT32 | W16), rule,
                 "%s must hold 32-bit integers, or 16- or 32-bit floats", name_of(v, array));
}

static bool check_array_bitcast(validator* v, spvp_inst inst) {
  spvp_type to = spvp_type_of(v->m, inst), from = operand_type(v->m, inst, 0);
  uint64_t to_bits = array_bits(v->m, to), from_bits = array_bits(v->m, from);
  return check_word_array(v, inst, to) && check_word_array(v, inst, from) &&
         REQUIRE(v, inst, to_bits == from_bits || !to_bits || !from_bits, rule,
                 "the arrays must be of the same size");
}

static bool check_sub_array(validator* v, spvp_inst inst) {
  spvp_type to = spvp_type_of(v->m, inst), from = operand_type(v->m, inst, 0);
  return check_word_array(v, inst, from) &&
         REQUIRE(v, inst, spvp_operand(v->m, to, 0) == spvp_operand(v->m, from, 0), rule,
                 "the arrays must have the same element type");
}

// Each invocation's array is one row of the matrix, or one column of a B matrix.
static bool check_array_conversion(validator* v, spvp_inst inst) {
  const spvp_module* m = v->m;
  bool constructs = spvp_opcode(m, inst) == SpvOpCompositeConstructCoopMatQCOM;
  spvp_type matrix = constructs ? spvp_type_of(m, inst) : operand_type(m, inst, 0);
  spvp_type array = constructs ? operand_type(m, inst, 0) : spvp_type_of(m, inst);
  spvp_type component = component_of(m, matrix), element = spvp_operand(m, array, 0);
  CHECK(v, inst, may_be(m, spvp_operand(m, matrix, SCOPE), SpvScopeSubgroup), rule,
        "the matrix must have Subgroup scope");
  CHECK(v, inst, element == component || is_uint_scalar(m, element, 32), rule,
        "the array must hold the matrix's components, or unsigned 32-bit integers");
  uint64_t use = 0, length = 0;
  if (!known_integer(m, spvp_operand(m, matrix, USE), &use)) return true;
  bool accumulates = use == SpvCooperativeMatrixUseMatrixAccumulatorKHR;
  CHECK(v, inst,
        type_fits(m, component, FLOAT | W16 | W32) ||
            type_fits(m, component, INT | (accumulates ? W32 : W8)),
        rule, "a matrix of this use cannot be made of %s", name_of(v, component));
  uint32_t along = use == SpvCooperativeMatrixUseMatrixBKHR ? ROWS : COLUMNS;
  if (!known_integer(m, spvp_operand(m, matrix, along), &length)) return true;
  uint64_t bits = length * spvp_width(m, component);
  CHECK(v, inst, accumulates || bits == 256, rule, "each invocation's part must be of 256 bits");
  return REQUIRE(v, inst, !array_bits(m, array) || array_bits(m, array) == bits, rule,
                 "the array must be of %llu bits", (unsigned long long)bits);
}

#define NV TYPE(CooperativeMatrixNV)
#define KHR TYPE(CooperativeMatrixKHR)
#define VECTOR_ID TYPE(VectorIdEXT)

enum {
  ELEMENTS = POINTER_TO | NUMBER | LANES,
  OFFSET = INT32 | W64,
  SETTING = INT32 | CONSTANT,
  FLAG = ONE_BOOL | CONSTANT,
};

const signature* cooperative_signature(SpvOp opcode) {
  switch ((uint32_t)opcode) {
    SIGNATURE(SpvOpCooperativeMatrixLoadNV, check_transfer, NV, ELEMENTS, ONE_INT, FLAG)
    SIGNATURE(SpvOpCooperativeMatrixStoreNV, check_transfer, ANY, ELEMENTS, NV, ONE_INT, FLAG)
    SIGNATURE(SpvOpCooperativeMatrixLoadKHR, check_strided_transfer, KHR, ELEMENTS, SETTING,
              ONE_INT)
    SIGNATURE(SpvOpCooperativeMatrixStoreKHR, check_strided_transfer, ANY, ELEMENTS, KHR, SETTING,
              ONE_INT)
    SIGNATURE(SpvOpCooperativeMatrixLoadTensorNV, check_tensor_transfer, KHR, POINTER_TO, SAME,
              TYPE(TensorLayoutNV))
    SIGNATURE(SpvOpCooperativeMatrixStoreTensorNV, check_tensor_transfer, ANY, POINTER_TO, KHR,
              TYPE(TensorLayoutNV))
    SIGNATURE(SpvOpCooperativeMatrixLengthNV, check_length, UINT32)
    SIGNATURE(SpvOpCooperativeMatrixLengthKHR, check_length, UINT32)
    SIGNATURE(SpvOpCooperativeMatrixMulAddNV, check_multiply_add, NV, NV, NV, NV)
    SIGNATURE(SpvOpCooperativeMatrixMulAddKHR, check_multiply_add, KHR, KHR, KHR, KHR)
    SIGNATURE(SpvOpCooperativeMatrixReduceNV, check_reduce, KHR, KHR | SAME_COMPONENT)
    SIGNATURE(SpvOpCooperativeMatrixPerElementOpNV, check_per_element, KHR, SAME)
    SIGNATURE(SpvOpCooperativeMatrixConvertNV, check_use_conversion, KHR, KHR | SAME_WIDTH)
    SIGNATURE(SpvOpCooperativeMatrixGetCoordinateEXT, NULL, INT | W32 | VEC2, KHR, INT32)
    SIGNATURE(SpvOpCooperativeMatrixTransposeNV, check_matrix_conversion, KHR, KHR)

    SIGNATURE(SpvOpCooperativeVectorLoadNV, check_vector_transfer, VECTOR_ID, POINTER_TO, OFFSET)
    SIGNATURE(SpvOpCooperativeVectorStoreNV, check_vector_transfer, ANY, POINTER_TO, OFFSET,
              VECTOR_ID)
    SIGNATURE(SpvOpCooperativeVectorMatrixMulNV, check_vector_product, VECTOR_ID, VECTOR_ID,
              SETTING, POINTER_TO, OFFSET, SETTING, SETTING, SETTING, SETTING, FLAG, INT32)
    SIGNATURE(SpvOpCooperativeVectorMatrixMulAddNV, check_vector_product, VECTOR_ID, VECTOR_ID,
              SETTING, POINTER_TO, OFFSET, SETTING, POINTER_TO, OFFSET, SETTING, SETTING, SETTING,
              SETTING, FLAG, INT32)
    SIGNATURE(SpvOpCooperativeVectorOuterProductAccumulateNV, check_vector_target, ANY, POINTER_TO,
              OFFSET, VECTOR_ID, VECTOR_ID | SAME_COMPONENT | AS_PREVIOUS, SETTING, SETTING, INT32)
    SIGNATURE(SpvOpCooperativeVectorReduceSumAccumulateNV, check_vector_target, ANY, POINTER_TO,
              OFFSET, VECTOR_ID)

    SIGNATURE(SpvOpBitCastArrayQCOM, check_array_bitcast, TYPE(Array), TYPE(Array))
    SIGNATURE(SpvOpExtractSubArrayQCOM, check_sub_array, TYPE(Array), TYPE(Array), INT32)
    SIGNATURE(SpvOpCompositeConstructCoopMatQCOM, check_array_conversion, KHR, TYPE(Array))
    SIGNATURE(SpvOpCompositeExtractCoopMatQCOM, check_array_conversion, TYPE(Array), KHR)
    default:
      return NULL;
  }
}
