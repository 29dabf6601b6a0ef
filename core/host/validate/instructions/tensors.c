// ARM's tensors, and NV's tensor layouts and views.
#include "core/host/validate/instructions/families.h"

static const char rule[] = "tensor";

#define OPERAND(name) SpvTensorOperands##name##ARMMask

static bool check_ranked(validator* v, spvp_inst inst) {
  return REQUIRE(v, inst, spvp_operand(v->m, operand_type(v->m, inst, 0), 1), rule,
                 "the tensor's type must state its rank");
}

static bool check_tensor_operands(validator* v, spvp_inst inst, uint32_t index, spvp_type element) {
  uint32_t mask = spvp_operand(v->m, inst, index);
  bool reads = spvp_opcode(v->m, inst) == SpvOpTensorReadARM;
  uint32_t for_reads = OPERAND(OutOfBoundsValue) | OPERAND(MakeElementVisible);
  CHECK(v, inst, !(mask & (reads ? OPERAND(MakeElementAvailable) : for_reads)), rule,
        "it has a tensor operand that only a %s takes", reads ? "write" : "read");
  CHECK(v, inst,
        !(mask & (OPERAND(MakeElementAvailable) | OPERAND(MakeElementVisible))) ||
            mask & OPERAND(NonPrivateElement),
        rule, "making an element available or visible needs NonPrivateElementARM");
  return !(mask & OPERAND(OutOfBoundsValue)) ||
         expect_type(v, inst, operand_type(v->m, inst, index + 1), SAME, element,
                     "the out-of-bounds value");
}

static bool check_element_access(validator* v, spvp_inst inst) {
  const spvp_module* m = v->m;
  bool reads = spvp_opcode(m, inst) == SpvOpTensorReadARM;
  spvp_type tensor = operand_type(m, inst, 0), coordinates = operand_type(m, inst, 1);
  spvp_type element = spvp_operand(m, tensor, 0);
  spvp_type data = reads ? spvp_type_of(m, inst) : operand_type(m, inst, 2);
  if (spvp_opcode(m, data) == SpvOpTypeArray) data = spvp_operand(m, data, 0);
  if (!check_ranked(v, inst)) return false;
  CHECK(v, inst,
        is_int_scalar(m, spvp_operand(m, coordinates, 0), 0) &&
            may_be_equal(m, spvp_operand(m, coordinates, 1), spvp_operand(m, tensor, 1)),
        rule, "the coordinates must be an array of one integer for each dimension");
  return expect_type(v, inst, data, SAME, element, "the data, or its element,") &&
         check_tensor_operands(v, inst, reads ? 2 : 3, element);
}

static bool check_size_query(validator* v, spvp_inst inst) {
  const spvp_module* m = v->m;
  uint64_t dimension = 0, rank = UINT64_MAX;
  known_integer(m, spvp_operand(m, inst, 1), &dimension);
  known_integer(m, spvp_operand(m, operand_type(m, inst, 0), 1), &rank);
  return check_ranked(v, inst) && REQUIRE(v, inst, dimension < rank, rule,
                                          "the dimension must be less than the tensor's rank");
}

// Most setters take a number for each dimension, and a slice takes two.
static bool check_setter(validator* v, spvp_inst inst) {
  const spvp_module* m = v->m;
  uint32_t count = spvp_operand_count(m, inst) - 1;
  uint64_t dimensions = 0;
  if (known_integer(m, spvp_operand(m, spvp_type_of(m, inst), 0), &dimensions)) {
    uint64_t needed =
        spvp_opcode(m, inst) == SpvOpTensorLayoutSliceNV ? 2 * dimensions : dimensions;
    CHECK(v, inst, count == needed, "operand-count", "it has %u numbers, but needs %llu", count,
          (unsigned long long)needed);
  }
  for (uint32_t i = 1; i <= count; i++) {
    if (!expect(v, inst, i, INT32)) return false;
  }
  return true;
}

// A constituent of a tensor of rank 2 or more is the tensor of its inner dimensions.
static bool is_inner_tensor(const spvp_module* m, spvp_type part, spvp_type tensor) {
  spvp_inst shape = spvp_operand(m, tensor, 2), inner = spvp_operand(m, part, 2);
  if (spvp_opcode(m, part) != SpvOpTypeTensorARM ||
      spvp_operand(m, part, 0) != spvp_operand(m, tensor, 0) ||
      !may_be(m, spvp_operand(m, part, 1), spvp_operand_count(m, shape) - 1)) {
    return false;
  }
  for (uint32_t i = 1;
       spvp_opcode(m, inner) == SpvOpConstantComposite && i < spvp_operand_count(m, shape); i++) {
    if (!may_be_equal(m, spvp_operand(m, shape, i), spvp_operand(m, inner, i - 1))) return false;
  }
  return true;
}

bool check_tensor_constant(validator* v, spvp_inst constant) {
  const spvp_module* m = v->m;
  spvp_type tensor = spvp_type_of(m, constant);
  spvp_inst shape = spvp_operand(m, tensor, 2);
  CHECK(v, constant, shape, rule, "the type of a constant tensor must state its shape");
  if (spvp_opcode(m, shape) != SpvOpConstantComposite) return true;
  spvp_span parts = spvp_operands(m, constant, 0);
  CHECK(v, constant, may_be(m, spvp_operand(m, shape, 0), parts.count), rule,
        "it has %u constituents, which is not the size of the outermost dimension", parts.count);
  spvp_foreach (parts, part) {
    spvp_type type = spvp_type_of(m, part);
    bool fits = spvp_operand_count(m, shape) == 1 ? type == spvp_operand(m, tensor, 0)
                                                  : is_inner_tensor(m, type, tensor);
    CHECK(v, constant, fits, rule, "%s is no part of %s along its outermost dimension",
          name_of(v, part), name_of(v, tensor));
  }
  return true;
}

#define TENSOR TYPE(TensorARM)
#define LAYOUT TYPE(TensorLayoutNV)
#define VIEW TYPE(TensorViewNV)

const signature* tensor_signature(SpvOp opcode) {
  switch (opcode) {
    SIGNATURE(SpvOpTensorReadARM, check_element_access, ANY, TENSOR, TYPE(Array))
    SIGNATURE(SpvOpTensorWriteARM, check_element_access, ANY, TENSOR, TYPE(Array))
    SIGNATURE(SpvOpTensorQuerySizeARM, check_size_query, ONE_INT, TENSOR, ONE_INT | CONSTANT)
    SIGNATURE(SpvOpCreateTensorLayoutNV, NULL, LAYOUT)
    SIGNATURE(SpvOpTensorLayoutSetDimensionNV, check_setter, LAYOUT, SAME)
    SIGNATURE(SpvOpTensorLayoutSetStrideNV, check_setter, LAYOUT, SAME)
    SIGNATURE(SpvOpTensorLayoutSetBlockSizeNV, check_setter, LAYOUT, SAME)
    SIGNATURE(SpvOpTensorLayoutSliceNV, check_setter, LAYOUT, SAME)
    SIGNATURE(SpvOpTensorLayoutSetClampValueNV, NULL, LAYOUT, SAME, INT32)
    SIGNATURE(SpvOpCreateTensorViewNV, NULL, VIEW)
    SIGNATURE(SpvOpTensorViewSetDimensionNV, check_setter, VIEW, SAME)
    SIGNATURE(SpvOpTensorViewSetStrideNV, check_setter, VIEW, SAME)
    SIGNATURE(SpvOpTensorViewSetClipNV, NULL, VIEW, SAME, INT32, INT32, INT32, INT32)
    default:
      return NULL;
  }
}
