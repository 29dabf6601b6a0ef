// The declarations of cooperative, tensor and graph types.
#include "core/host/validate/instructions/families.h"

static const char rule[] = "type";

enum { MAX_TENSOR_DIMENSIONS = 5, COUNT = ONE_INT | CONSTANT, SETTING = INT32 | CONSTANT };

static bool expect_component(validator* v, spvp_type type, pattern wanted) {
  return expect_type(v, type, spvp_operand(v->m, type, 0), wanted | SCALAR, 0, "the component");
}

// `fallback` is for a value that specialisation decides.
static uint64_t value_or(const spvp_module* m, spvp_inst constant, uint64_t fallback) {
  known_integer(m, constant, &fallback);
  return fallback;
}

// A Workgroup matrix is laid out by the workgroup's size, which must therefore come first.
static bool check_workgroup_size(validator* v, spvp_type type, const entry_point* entry) {
  const spvp_module* m = v->m;
  spvp_inst mode = entry_mode(v, entry, SpvExecutionModeLocalSizeId);
  CHECK(v, type, mode || entry_mode(v, entry, SpvExecutionModeLocalSize), rule,
        "a matrix of Workgroup scope needs entry point %s to have LocalSize or LocalSizeId",
        name_of(v, entry->function));
  for (uint32_t i = 2; i < spvp_operand_count(m, mode); i++) {
    spvp_inst size = spvp_operand(m, mode, i);
    uint32_t at = ir_input_index(v->ir, size);
    CHECK(v, type, at == UINT32_MAX || at < ir_input_index(v->ir, type), rule,
          "a matrix of Workgroup scope must come after %s, a LocalSizeId", name_of(v, size));
  }
  return true;
}

static bool check_cooperative_matrix(validator* v, spvp_type type) {
  const spvp_module* m = v->m;
  if (!expect_component(v, type, NUMBER)) return false;
  for (uint32_t i = 1; i < spvp_operand_count(m, type); i++) {
    if (!expect(v, type, i, COUNT)) return false;
  }
  uint32_t traits = traits_of(m, spvp_operand(m, type, 0));
  SpvCapability needed = traits & BFLOAT ? SpvCapabilityBFloat16CooperativeMatrixKHR
                                         : SpvCapabilityFloat8CooperativeMatrixEXT;
  if (traits & (BFLOAT | FLOAT8) && !require_capability(v, type, needed, "this component type")) {
    return false;
  }
  uint64_t scope = value_or(m, spvp_operand(m, type, 1), SpvScopeSubgroup);
  CHECK(v, type, scope == SpvScopeSubgroup || scope == SpvScopeWorkgroup,
        v->vulkan ? VUID(Scope, 12243) : rule, "the scope must be Workgroup or Subgroup");
  for (uint32_t i = 0; scope == SpvScopeWorkgroup && i < v->entry_count; i++) {
    if (!check_workgroup_size(v, type, &v->entries[i])) return false;
  }
  return true;
}

static bool check_vector(validator* v, spvp_type type) {
  const spvp_module* m = v->m;
  pattern component = NUMBER | (has_capability(v, SpvCapabilityLongVectorEXT) ? BOOL : 0);
  spvp_inst count = spvp_operand(m, type, 1);
  if (!expect_component(v, type, component) || !expect(v, type, 1, SETTING)) return false;
  bool is_negative =
      spvp_is_signed(m, spvp_type_of(m, count)) && spvp_constant_signed(m, count) < 0;
  return REQUIRE(v, type, value_or(m, count, 1) && !is_negative, rule,
                 "a vector needs at least one component");
}

static bool check_tensor(validator* v, spvp_type type) {
  const spvp_module* m = v->m;
  spvp_inst rank = spvp_operand(m, type, 1), shape = spvp_operand(m, type, 2);
  if (!expect_component(v, type, BOOL | NUMBER) || !expect(v, type, 1, COUNT) ||
      !expect(v, type, 2, TYPE(Array) | CONSTANT)) {
    return false;
  }
  CHECK(v, type, value_or(m, rank, 1), rule, "the rank must be at least 1");
  if (!shape) return true;
  spvp_type array = spvp_type_of(m, shape);
  CHECK(v, type,
        is_int_scalar(m, spvp_operand(m, array, 0), 0) &&
            may_be_equal(m, spvp_operand(m, array, 1), rank),
        rule, "the shape must be an array of one integer for each dimension");
  spvp_foreach_reference (m, shape, i) {
    CHECK(v, type, value_or(m, spvp_operand(m, shape, i), 1), rule, "dimension %u is empty", i);
  }
  return true;
}

static bool check_dimensions(validator* v, spvp_type type) {
  return expect(v, type, 0, SETTING) &&
         REQUIRE(v, type,
                 value_or(v->m, spvp_operand(v->m, type, 0), 1) - 1 < MAX_TENSOR_DIMENSIONS, rule,
                 "it must have from 1 to %d dimensions", MAX_TENSOR_DIMENSIONS);
}

static bool check_tensor_layout(validator* v, spvp_type type) {
  uint32_t clamp = (uint32_t)value_or(v->m, spvp_operand(v->m, type, 1), 0);
  return check_dimensions(v, type) && expect(v, type, 1, SETTING) &&
         REQUIRE(v, type, grammar_enumerant(v->grammar, OPERAND_TensorClampMode, clamp), rule,
                 "%u is no clamp mode", clamp);
}

static bool check_tensor_view(validator* v, spvp_type type) {
  const spvp_module* m = v->m;
  if (!check_dimensions(v, type) || !expect(v, type, 1, ONE_BOOL)) return false;
  uint32_t count = spvp_operand_count(m, type) - 2, seen = 0;
  CHECK(v, type, count <= MAX_TENSOR_DIMENSIONS && may_be(m, spvp_operand(m, type, 0), count), rule,
        "the permutation must have one number for each dimension");
  for (uint32_t i = 0; i < count; i++) {
    uint64_t place = 0;
    if (!expect(v, type, i + 2, SETTING)) return false;
    if (!known_integer(m, spvp_operand(m, type, i + 2), &place)) continue;
    CHECK(v, type, place < count && !(seen >> place & 1), rule,
          "the permutation must name each dimension once");
    seen |= 1U << place;
  }
  return true;
}

static bool check_graph(validator* v, spvp_type type) {
  const spvp_module* m = v->m;
  spvp_span ports = spvp_operands(m, type, 1);
  CHECK(v, type, spvp_operand(m, type, 0) < ports.count, rule,
        "a graph type needs a type for each input, and at least one output");
  spvp_foreach (ports, port) {
    spvp_type tensor = is_array(m, port) ? spvp_operand(m, port, 0) : port;
    CHECK(v, type, spvp_opcode(m, tensor) == SpvOpTypeTensorARM, rule,
          "%s is neither a tensor nor an array of tensors", name_of(v, port));
  }
  return true;
}

bool check_computation_type(validator* v, spvp_type type) {
  switch (spvp_opcode(v->m, type)) {
    case SpvOpTypeImage:
    case SpvOpTypeSampledImage:
      return check_image_type(v, type);
    case SpvOpTypeCooperativeMatrixKHR:
    case SpvOpTypeCooperativeMatrixNV:
      return check_cooperative_matrix(v, type);
    case SpvOpTypeVectorIdEXT:
      return check_vector(v, type);
    case SpvOpTypeTensorARM:
      return check_tensor(v, type);
    case SpvOpTypeTensorLayoutNV:
      return check_tensor_layout(v, type);
    case SpvOpTypeTensorViewNV:
      return check_tensor_view(v, type);
    case SpvOpTypeGraphARM:
      return check_graph(v, type);
    default:
      return true;
  }
}
