// Type declarations. Image, cooperative and tensor types are checked with their instructions.
#include <string.h>

#include "core/host/codec/microscaling.h"
#include "core/host/validate/rules.h"

static const char RULE[] = "type";

static bool needs(validator* v, spvp_type type, bool is_enabled, const char* capability) {
  return REQUIRE(v, type, is_enabled, "capability", "this type needs the capability %s",
                 capability);
}

static bool check_int(validator* v, spvp_type type) {
  uint32_t width = spvp_operand(v->m, type, 0);

  if (width && has_capability(v, SpvCapabilityArbitraryPrecisionIntegersINTEL)) return true;
  switch (width) {
    case 4:
      return needs(v, type, has_capability(v, SpvCapabilityInt4TypeINTEL), "Int4TypeINTEL");
    case 8:
      return needs(v, type, declarable_small_types(v) & HOLDS_INT8, "Int8");
    case 16:
      return needs(v, type, declarable_small_types(v) & HOLDS_INT16, "Int16");
    case 64:
      return needs(v, type, has_capability(v, SpvCapabilityInt64), "Int64");
    default:
      CHECK(v, type, width == 32, RULE, "an integer cannot have %u bits", width);
  }
  uint32_t signedness = spvp_operand(v->m, type, 1);
  CHECK(v, type, signedness <= 1, RULE, "the signedness must be 0 or 1");
  return REQUIRE(v, type, !signedness || !has_capability(v, SpvCapabilityKernel), RULE,
                 "under the Kernel capability the signedness must be 0");
}

static uint32_t width_of_encoding(uint32_t encoding) {
  const microscaling_format* format = microscaling_format_of(encoding);
  if (format) return format->width;
  return encoding == SpvFPEncodingBFloat16KHR ? 16 : 8;
}

static bool check_float(validator* v, spvp_type type) {
  uint32_t width = spvp_operand(v->m, type, 0);
  if (spvp_operand_count(v->m, type) > 1) {
    uint32_t needed = width_of_encoding(spvp_operand(v->m, type, 1));
    return REQUIRE(v, type, width == needed, RULE, "this encoding has %u bits", needed);
  }
  if (width == 16) return needs(v, type, declarable_small_types(v) & HOLDS_FLOAT16, "Float16");
  if (width == 64) return needs(v, type, has_capability(v, SpvCapabilityFloat64), "Float64");
  return REQUIRE(v, type, width == 32, RULE, "a float without an encoding cannot have %u bits",
                 width);
}

static bool is_numeric_scalar(const spvp_module* m, spvp_type type) {
  return is_int_scalar(m, type, 0) || is_float_scalar(m, type, 0);
}

static bool is_scalar(const spvp_module* m, spvp_type type) {
  return is_numeric_scalar(m, type) || spvp_opcode(m, type) == SpvOpTypeBool;
}

// glslang writes HLSL's float1x3, int2x2 and bool3x3 as they are, and leaves it to the optimiser to
// remove them. Passes can work on such types, so they are no essential fault.
static uint32_t smallest_dimension(const validator* v) { return v->only_essentials ? 1 : 2; }

static bool check_vector(validator* v, spvp_type type) {
  spvp_type component = spvp_operand(v->m, type, 0);
  bool gathers =
      spvp_is_pointer(v->m, component) && has_capability(v, SpvCapabilityMaskedGatherScatterINTEL);
  CHECK(v, type, is_scalar(v->m, component) || gathers, RULE, "the component %s is no scalar type",
        name_of(v, component));
  uint32_t count = spvp_operand(v->m, type, 1);
  if (count >= smallest_dimension(v) && count <= 4) return true;
  if (count && has_capability(v, SpvCapabilityVectorAnyINTEL)) return true;
  if (count && has_capability(v, SpvCapabilityLongVectorEXT)) return true;
  CHECK(v, type, count == 8 || count == 16, RULE, "a vector cannot have %u components", count);
  return needs(v, type, has_capability(v, SpvCapabilityVector16), "Vector16 or LongVectorEXT");
}

static bool check_matrix(validator* v, spvp_type type) {
  spvp_type column = spvp_operand(v->m, type, 0);
  bool has_fit_components = v->only_essentials || spvp_is_float(v->m, column);
  CHECK(v, type, spvp_opcode(v->m, column) == SpvOpTypeVector && has_fit_components, RULE,
        "the column type must be a vector of floats, not %s", name_of(v, column));
  uint32_t count = spvp_operand(v->m, type, 1);
  return REQUIRE(v, type, count >= smallest_dimension(v) && count <= 4, RULE,
                 "a matrix has 2, 3 or 4 columns");
}

// A member, element or parameter.
static bool check_part(validator* v, spvp_type type, spvp_type part) {
  SpvOp opcode = spvp_opcode(v->m, part);
  CHECK(v, type, spvp_is(v->m, part, SPVP_TYPE), RULE, "%s is no type", name_of(v, part));
  return REQUIRE(v, type, opcode != SpvOpTypeVoid && opcode != SpvOpTypeFunction, RULE,
                 "no object can be of the type %s", name_of(v, part));
}

static bool check_integer_constant(validator* v, spvp_type type, uint32_t index, const char* what) {
  spvp_inst value = spvp_operand(v->m, type, index);
  return REQUIRE(v, type,
                 is_constant(v->m, value) && is_int_scalar(v->m, spvp_type_of(v->m, value), 0),
                 RULE, "the %s %s must be a constant integer", what, name_of(v, value));
}

static bool check_count(validator* v, spvp_type type, uint32_t index, const char* what) {
  const spvp_module* m = v->m;
  if (!check_integer_constant(v, type, index, what)) return false;
  spvp_inst count = spvp_operand(m, type, index);
  uint64_t value = 0;
  if (!known_integer(m, count, &value)) return true;
  bool is_negative =
      spvp_is_signed(m, spvp_type_of(m, count)) && spvp_constant_signed(m, count) < 0;
  return REQUIRE(v, type, value && !is_negative, RULE, "the %s must be at least 1", what);
}

// While types are checked, a type's entry in `homes` tells how deeply it nests: arrays and structs
// together in the high half, and in the low half structs directly in structs.
enum { LOW_HALF = 0xFFFF, ONE_LEVEL = 1 << 16, MAX_TYPE_DEPTH = 1023 };

// SPIR-V sets no such limit, but the time to take a type apart grows with the square of its depth.
static bool check_depth(validator* v, spvp_type type, spvp_span parts, uint32_t struct_depth) {
  uint32_t depth = 0;
  spvp_foreach (parts, part) {
    if (v->homes[part] / ONE_LEVEL > depth) depth = v->homes[part] / ONE_LEVEL;
  }
  v->homes[type] = (depth + (depth <= MAX_TYPE_DEPTH)) * ONE_LEVEL + (struct_depth & LOW_HALF);
  return REQUIRE(v, type, depth != MAX_TYPE_DEPTH, "limit",
                 "arrays and structs nest at most %d deep", MAX_TYPE_DEPTH);
}

static bool check_array(validator* v, spvp_type type) {
  const spvp_module* m = v->m;
  spvp_type element = spvp_operand(m, type, 0);
  if (!check_part(v, type, element) || !check_depth(v, type, spvp_span_of(&element, 1), 0))
    return false;
  CHECK(v, type, !v->vulkan || spvp_opcode(m, element) != SpvOpTypeRuntimeArray,
        VUID(OpTypeRuntimeArray, 04680), "a runtime array cannot be an element of an array");
  return spvp_opcode(m, type) != SpvOpTypeArray || check_count(v, type, 1, "length");
}

static bool check_vulkan_struct(validator* v, spvp_type type) {
  const spvp_module* m = v->m;
  spvp_span members = spvp_operands(m, type, 0);
  for (uint32_t i = 0; i < members.count; i++) {
    if (spvp_opcode(m, members.items[i]) != SpvOpTypeRuntimeArray) continue;
    CHECK(v, type, i + 1 == members.count && is_block_struct(m, type),
          VUID(OpTypeRuntimeArray, 04680),
          "a runtime array can only be the last member of a Block or BufferBlock");
  }
  if (v->options->before_hlsl_legalization || !type_holds(v, type, HOLDS_OPAQUE)) return true;
  bool has_handles = has_capability(v, SpvCapabilityDescriptorHeapEXT) ||
                     has_capability(v, SpvCapabilityBindlessTextureNV);
  spvp_foreach (members, member) {
    SpvOp kind = spvp_opcode(m, strip_arrays(m, member));
    bool is_descriptor =
        is_descriptor_type(kind) ||
        (kind == SpvOpTypeSampledImage && has_capability(v, SpvCapabilityBindlessTextureNV));
    CHECK(v, type,
          kind == SpvOpTypeStruct || !type_holds(v, member, HOLDS_OPAQUE) ||
              (has_handles && is_descriptor),
          VUID(None, 04667), "a struct cannot hold the opaque type %s", name_of(v, member));
  }
  return true;
}

static bool check_struct(validator* v, spvp_type type) {
  const spvp_module* m = v->m;
  spvp_span members = spvp_operands(m, type, 0);
  CHECK(v, type, members.count <= v->options->max_struct_members, "limit",
        "a struct has at most %u members", v->options->max_struct_members);
  uint32_t depth = 0;
  spvp_foreach (members, member) {
    if (!check_part(v, type, member)) return false;
    if (spvp_opcode(m, member) != SpvOpTypeStruct) continue;
    if ((v->homes[member] & LOW_HALF) > depth) depth = v->homes[member] & LOW_HALF;
  }
  if (!check_depth(v, type, members, depth + 1)) return false;
  CHECK(v, type, depth < v->options->max_struct_depth, "limit", "structs nest at most %u deep",
        v->options->max_struct_depth);
  return !v->vulkan || check_vulkan_struct(v, type);
}

static bool vulkan_has_storage_class(SpvStorageClass storage) {
  return storage != SpvStorageClassCrossWorkgroup && storage != SpvStorageClassGeneric &&
         storage != SpvStorageClassAtomicCounter && storage < SpvStorageClassCodeSectionINTEL;
}

static bool vulkan_has_untyped_pointers(const validator* v, SpvStorageClass storage) {
  switch (storage) {
    case SpvStorageClassWorkgroup:
      return has_capability(v, SpvCapabilityWorkgroupMemoryExplicitLayoutKHR);
    case SpvStorageClassUniformConstant:
    case SpvStorageClassImage:
      return has_capability(v, SpvCapabilityDescriptorHeapEXT);
    default:
      return storage == SpvStorageClassStorageBuffer || storage == SpvStorageClassUniform ||
             storage == SpvStorageClassPhysicalStorageBuffer ||
             storage == SpvStorageClassPushConstant;
  }
}

static bool check_pointer(validator* v, spvp_type type) {
  const spvp_module* m = v->m;
  SpvStorageClass storage = spvp_storage_class(m, type);
  CHECK(v, type, !v->vulkan || vulkan_has_storage_class(storage), VUID(None, 04643),
        "Vulkan has no %s storage class", enumerant_name(v, OPERAND_StorageClass, storage));
  spvp_type pointee = spvp_pointee(m, type);
  if (!pointee) {
    return REQUIRE(v, type, !v->vulkan || vulkan_has_untyped_pointers(v, storage),
                   VUID(OpTypeUntypedPointerKHR, 11417),
                   "an untyped pointer needs a storage class with an explicit layout");
  }
  CHECK(v, type, spvp_is(m, pointee, SPVP_TYPE), RULE, "%s is no type", name_of(v, pointee));
  return spvp_opcode(m, pointee) != SpvOpTypeFunction ||
         needs(v, type, has_capability(v, SpvCapabilityFunctionPointersINTEL),
               "FunctionPointersINTEL");
}

static bool check_forward_pointer(validator* v, spvp_inst inst) {
  const spvp_module* m = v->m;
  spvp_type type = spvp_operand(m, inst, 0);
  SpvStorageClass storage = spvp_operand(m, inst, 1);
  CHECK(v, inst, spvp_storage_class(m, type) == storage, RULE,
        "%s is no pointer type of this storage class", name_of(v, type));
  CHECK(v, inst, !spvp_pointee(m, type) || spvp_opcode(m, spvp_pointee(m, type)) == SpvOpTypeStruct,
        RULE, "a forward pointer must point to a struct");
  return REQUIRE(v, inst, !v->vulkan || storage == SpvStorageClassPhysicalStorageBuffer,
                 VUID(OpTypeForwardPointer, 04711),
                 "a forward pointer must be of the PhysicalStorageBuffer storage class");
}

static bool check_function_type(validator* v, spvp_type type) {
  spvp_type result = spvp_operand(v->m, type, 0);
  if (spvp_opcode(v->m, result) != SpvOpTypeVoid && !check_part(v, type, result)) return false;
  spvp_span parameters = spvp_operands(v->m, type, 1);
  spvp_foreach (parameters, parameter) {
    if (!check_part(v, type, parameter)) return false;
  }
  return REQUIRE(v, type, parameters.count <= v->options->max_function_args, "limit",
                 "a function has at most %u parameters", v->options->max_function_args);
}

static bool has_extension_named(const spvp_module* m, const char* name) {
  spvp_foreach_in (m, SPVP_EXTENSIONS, inst) {
    if (spvp_opcode(m, inst) == SpvOpExtension && !strcmp(spvp_string(m, inst, 0), name))
      return true;
  }
  return false;
}

// Aggregates and pointers may be declared twice, to be decorated differently.
static bool check_unique(validator* v, spvp_type type) {
  spvp_span operands = spvp_operands(v->m, type, 0);
  uint32_t* key = ARENA_RAW(&v->memory, uint32_t, operands.count + 1);
  key[0] = spvp_opcode(v->m, type);
  memcpy(key + 1, operands.items, operands.count * sizeof(uint32_t));
  uint32_t* first =
      hash_map_slot_bytes(&v->unique_types, key, (operands.count + 1) * sizeof(uint32_t));
  if (!*first) *first = type;
  return REQUIRE(
      v, type, *first == type || has_extension_named(v->m, "SPV_VALIDATOR_ignore_type_decl_unique"),
      "duplicate-type", "this type is already declared as %s", name_of(v, *first));
}

static bool check_unique_type(validator* v, spvp_type type) {
  switch (spvp_opcode(v->m, type)) {
    case SpvOpTypeInt:
      return check_int(v, type);
    case SpvOpTypeFloat:
      return check_float(v, type);
    case SpvOpTypeVector:
      return check_vector(v, type);
    case SpvOpTypeMatrix:
      return check_matrix(v, type);
    case SpvOpTypeFunction:
      return check_function_type(v, type);
    default:
      return check_computation_type(v, type);
  }
}

bool check_type(validator* v, spvp_type type) {
  switch (spvp_opcode(v->m, type)) {
    case SpvOpTypeArray:
    case SpvOpTypeRuntimeArray:
    case SpvOpTypeNodePayloadArrayAMDX:
      return check_array(v, type);
    case SpvOpTypeStruct:
      return check_struct(v, type);
    case SpvOpTypePointer:
    case SpvOpTypeUntypedPointerKHR:
      return check_pointer(v, type);
    case SpvOpTypeForwardPointer:
      return check_forward_pointer(v, type);
    default:
      return check_unique_type(v, type) && check_unique(v, type);
  }
}
