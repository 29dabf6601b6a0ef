// Loads, stores and copies, and their memory operands.
#include "core/host/validate/rules.h"

static const char RULE[] = "memory";

static bool check_is_pointer(validator* v, spvp_inst inst, spvp_inst pointer) {
  return REQUIRE(v, inst, spvp_is_pointer(v->m, spvp_type_of(v->m, pointer)), RULE,
                 "%s is a %s, not a pointer", name_of(v, pointer), type_name_of(v, pointer));
}

static bool is_pointer_source(const validator* v, SpvOp opcode) {
  switch (opcode) {
    case SpvOpPhi:
    case SpvOpSelect:
    case SpvOpFunctionCall:
    case SpvOpLoad:
    case SpvOpConstantNull:
    case SpvOpPtrAccessChain:
    case SpvOpUntypedPtrAccessChainKHR:
      return has_capability(v, SpvCapabilityVariablePointersStorageBuffer);
    case SpvOpUndef:
    case SpvOpPoisonKHR:
    case SpvOpBitcast:
    case SpvOpCompositeExtract:
    case SpvOpInBoundsPtrAccessChain:
      return false;
    default:
      return true;
  }
}

static inline bool check_dereference(validator* v, spvp_inst inst, spvp_inst pointer) {
  return check_is_pointer(v, inst, pointer) &&
         REQUIRE(v, inst,
                 v->addressing != SpvAddressingModelLogical ||
                     is_pointer_source(v, spvp_opcode(v->m, pointer)),
                 "logical-pointer", "%s, an %s, is no logical pointer", name_of(v, pointer),
                 opcode_name_of(v, pointer));
}

static uint32_t largest_scalar(validator* v, spvp_type type) {
  return type_holds(v, type, HOLDS_64_BIT | HOLDS_POINTER)  ? 8
         : type_holds(v, type, HOLDS_INT32 | HOLDS_FLOAT32) ? 4
         : type_holds(v, type, HOLDS_16_BIT)                ? 2
                                                            : 1;
}

static bool is_shared(SpvStorageClass storage) {
  return storage == SpvStorageClassUniform || storage == SpvStorageClassWorkgroup ||
         storage == SpvStorageClassCrossWorkgroup || storage == SpvStorageClassGeneric ||
         storage == SpvStorageClassImage || storage == SpvStorageClassStorageBuffer ||
         storage == SpvStorageClassPhysicalStorageBuffer ||
         storage == SpvStorageClassTaskPayloadWorkgroupEXT ||
         storage == SpvStorageClassNodePayloadAMDX;
}

static bool check_mask(validator* v, spvp_inst inst, uint32_t at, SpvStorageClass storage,
                       spvp_type accessed, uint32_t forbidden) {
  const spvp_module* m = v->m;
  uint32_t mask = spvp_operand(m, inst, at);
  bool is_physical = storage == SpvStorageClassPhysicalStorageBuffer;
  if (mask & SpvMemoryAccessAlignedMask) {
    uint32_t alignment = spvp_operand(m, inst, ++at);
    CHECK(v, inst, __builtin_popcount(alignment) == 1, RULE, "the alignment %u is no power of two",
          alignment);
    CHECK(v, inst, !is_physical || alignment >= largest_scalar(v, accessed),
          VUID(PhysicalStorageBuffer64, 06314),
          "the alignment %u is less than the size of the largest scalar, %u", alignment,
          largest_scalar(v, accessed));
  } else {
    CHECK(v, inst, !is_physical, VUID(PhysicalStorageBuffer64, 04708),
          "an access to PhysicalStorageBuffer must be Aligned");
  }
  CHECK(v, inst, !(mask & forbidden), RULE, "%s does not apply to this access",
        enumerant_name(v, OPERAND_MemoryAccess, mask & forbidden & -(mask & forbidden)));
  uint32_t scoped =
      mask & (SpvMemoryAccessMakePointerAvailableMask | SpvMemoryAccessMakePointerVisibleMask);
  bool is_non_private = mask & SpvMemoryAccessNonPrivatePointerMask;
  CHECK(v, inst, !scoped || is_non_private, RULE,
        "MakePointerAvailable and MakePointerVisible need NonPrivatePointer");
  CHECK(v, inst, !is_non_private || is_shared(storage), RULE,
        "NonPrivatePointer does not apply to the %s storage class",
        enumerant_name(v, OPERAND_StorageClass, storage));
  for (; scoped; scoped &= scoped - 1) {
    if (!check_memory_scope(v, inst, ++at)) return false;
  }
  return true;
}

static inline bool check_memory_operands(validator* v, spvp_inst inst, uint32_t at,
                                         spvp_inst pointer, spvp_type accessed,
                                         uint32_t forbidden) {
  SpvStorageClass storage = spvp_storage_class(v->m, spvp_type_of(v->m, pointer));
  if (!spvp_operand(v->m, inst, at) && storage != SpvStorageClassPhysicalStorageBuffer) return true;
  return check_mask(v, inst, at, storage, accessed, forbidden);
}

bool check_memory_access(validator* v, spvp_inst inst, uint32_t index) {
  spvp_type result = spvp_type_of(v->m, inst);
  spvp_inst pointer = spvp_operand(v->m, inst, 0);
  return check_dereference(v, inst, pointer) &&
         check_memory_operands(v, inst, index, pointer, result,
                               result ? SpvMemoryAccessMakePointerAvailableMask
                                      : SpvMemoryAccessMakePointerVisibleMask);
}

static bool check_small_access(validator* v, spvp_inst inst, spvp_type type) {
  SpvOp kind = spvp_opcode(v->m, type);
  return REQUIRE(
      v, inst, !type_is_storage_only(v, type) || (kind >= SpvOpTypeInt && kind <= SpvOpTypeMatrix),
      "small-type",
      "without the Int8, Int16 or Float16 capability, such values can be accessed only "
      "as scalars, vectors and matrices");
}

bool check_load(validator* v, spvp_inst load) {
  const spvp_module* m = v->m;
  spvp_inst pointer = spvp_operand(m, load, 0);
  if (!check_dereference(v, load, pointer)) return false;
  spvp_type type = spvp_type_of(m, load);
  spvp_type pointee = spvp_pointee_of(m, pointer);
  CHECK(v, load, !pointee || pointee == type, RULE, "%s points to a %s, not a %s",
        name_of(v, pointer), name_of(v, pointee), name_of(v, type));
  CHECK(v, load, !type_holds(v, type, HOLDS_RUNTIME_ARRAY) || v->options->before_hlsl_legalization,
        RULE, "a runtime array cannot be loaded");
  return check_small_access(v, load, type) &&
         check_memory_operands(v, load, 1, pointer, type, SpvMemoryAccessMakePointerAvailableMask);
}

static uint32_t member_offset(const spvp_module* m, spvp_type type, uint32_t member) {
  spvp_inst offset = spvp_member_decoration(m, type, member, SpvDecorationOffset);
  return offset ? spvp_decoration_value(m, offset) : UINT32_MAX;
}

// Whether two structs have the same members, at any depth, and no offsets that disagree.
static bool have_same_layout(validator* v, spvp_type first, spvp_type second) {
  const spvp_module* m = v->m;
  heap* h = v->ir->heap;
  word_vec pending = {0};
  hash_map met = {.heap = h};
  bool matches = true;
  for (spvp_type a = first, b = second; matches && a;) {
    uint32_t count = spvp_operand_count(m, a);
    matches = spvp_opcode(m, a) == SpvOpTypeStruct && spvp_opcode(m, b) == SpvOpTypeStruct &&
              count == spvp_operand_count(m, b);
    for (uint32_t i = 0; matches && i < count; i++) {
      uint32_t left = member_offset(m, a, i);
      uint32_t right = member_offset(m, b, i);
      matches = left == right || left == UINT32_MAX || right == UINT32_MAX;
      left = spvp_operand(m, a, i);
      right = spvp_operand(m, b, i);
      if (left == right || (*hash_map_slot(&met, (uint64_t)left << 32 | right))++) continue;
      vec_push(h, &pending, right);
      vec_push(h, &pending, left);
    }
    a = pending.count ? vec_pop(&pending) : 0;
    b = pending.count ? vec_pop(&pending) : 0;
  }
  vec_free(h, &pending);
  hash_map_free(&met);
  return matches;
}

static bool check_writable(validator* v, spvp_inst inst, spvp_inst pointer) {
  const spvp_module* m = v->m;
  SpvStorageClass storage = spvp_storage_class(m, spvp_type_of(m, pointer));
  switch (storage) {
    case SpvStorageClassUniformConstant:
    case SpvStorageClassInput:
    case SpvStorageClassPushConstant:
    case SpvStorageClassShaderRecordBufferKHR:
      return invalid(v, inst, RULE, "the %s storage class is read-only",
                     enumerant_name(v, OPERAND_StorageClass, storage));
    case SpvStorageClassUniform: {
      spvp_inst root = pointer_root(m, pointer);
      spvp_type data = is_variable(m, root) ? strip_arrays(m, variable_data_type(m, root)) : 0;
      return REQUIRE(v, inst, !v->vulkan || !spvp_decoration(m, data, SpvDecorationBlock),
                     VUID(Uniform, 06925), "the uniform block %s is read-only", name_of(v, root));
    }
    default:
      return true;
  }
}

static bool check_stored_resource(validator* v, spvp_inst store, spvp_type type) {
  if (!v->vulkan || v->options->before_hlsl_legalization) return true;
  return REQUIRE(v, store,
                 !type_holds(v, type, HOLDS_IMAGE | HOLDS_ACCELERATION_STRUCTURE) ||
                     has_capability(v, SpvCapabilityBindlessTextureNV),
                 VUID(OpTypeImage, 06924),
                 "images, samplers and acceleration structures cannot be stored");
}

bool check_store(validator* v, spvp_inst store) {
  const spvp_module* m = v->m;
  spvp_inst pointer = spvp_operand(m, store, 0);
  if (!check_dereference(v, store, pointer) || !check_writable(v, store, pointer)) return false;
  spvp_type type = operand_type(m, store, 1);
  spvp_type pointee = spvp_pointee_of(m, pointer);
  CHECK(v, store, spvp_opcode(m, type) != SpvOpTypeVoid, RULE, "a void value cannot be stored");
  CHECK(v, store,
        !pointee || pointee == type ||
            (v->options->relax_struct_store && have_same_layout(v, pointee, type)),
        RULE, "%s points to a %s, but the value is a %s", name_of(v, pointer), name_of(v, pointee),
        name_of(v, type));
  return check_small_access(v, store, type) && check_stored_resource(v, store, type) &&
         check_memory_operands(v, store, 2, pointer, type, SpvMemoryAccessMakePointerVisibleMask);
}

static bool can_copy_bits(const validator* v, spvp_inst copy, uint32_t bits) {
  for (uint32_t i = 0; i < 2; i++) {
    SpvStorageClass storage = spvp_storage_class(v->m, operand_type(v->m, copy, i));
    if (!can_store_bits(v, storage, 8) && !can_store_bits(v, storage, bits)) return false;
  }
  return true;
}

static bool check_copy_size(validator* v, spvp_inst copy) {
  const spvp_module* m = v->m;
  spvp_inst size = spvp_operand(m, copy, 2);
  CHECK(v, copy, is_int_scalar(m, spvp_type_of(m, size), 0), RULE,
        "the size must be an integer scalar");
  uint64_t bytes = 0;
  if (!known_integer(m, size, &bytes)) return true;
  CHECK(v, copy,
        bytes && !(spvp_is_signed(m, spvp_type_of(m, size)) && spvp_constant_signed(m, size) < 0),
        RULE, "the size must be above 0");
  return REQUIRE(v, copy,
                 !(bytes % 4) || !has_capability(v, SpvCapabilityShader) ||
                     can_copy_bits(v, copy, bytes % 2 ? 8 : 16),
                 v->vulkan ? "VUID-RuntimeSpirv-Size-11165" : RULE,
                 "copying %llu bytes needs %s access to both storage classes",
                 (unsigned long long)bytes, bytes % 2 ? "8-bit" : "8- or 16-bit");
}

static bool check_copied_type(validator* v, spvp_inst copy, spvp_type to, spvp_type from) {
  CHECK(v, copy, to || from, RULE, "one of the two pointers must be typed");
  CHECK(v, copy, !to || !from || to == from, RULE, "the target holds a %s, but the source a %s",
        name_of(v, to), name_of(v, from));
  return REQUIRE(v, copy, spvp_opcode(v->m, to ? to : from) != SpvOpTypeVoid, RULE,
                 "a pointer to void gives no size to copy");
}

bool check_copy_memory(validator* v, spvp_inst copy) {
  const spvp_module* m = v->m;
  spvp_inst target = spvp_operand(m, copy, 0);
  spvp_inst source = spvp_operand(m, copy, 1);
  if (!check_is_pointer(v, copy, target) || !check_is_pointer(v, copy, source)) return false;
  spvp_type to = spvp_pointee_of(m, target);
  spvp_type from = spvp_pointee_of(m, source);
  bool is_sized = spvp_opcode(m, copy) == SpvOpCopyMemorySized;
  if (!(is_sized ? check_copy_size(v, copy) : check_copied_type(v, copy, to, from))) return false;
  CHECK(v, copy, !type_is_storage_only(v, to), "small-type",
        "copying a %s needs the Int8, Int16 or Float16 capability", name_of(v, to));
  uint32_t first = 2 + is_sized;
  uint32_t second = first + 1;
  uint32_t count = spvp_operand_count(m, copy);
  while (second < count && ir_kinds(v->ir, copy)[second] != OPERAND_MemoryAccess) second++;
  if (second >= count) {
    return check_memory_operands(v, copy, first, target, 0, 0) &&
           check_memory_operands(v, copy, first, source, 0, 0);
  }
  CHECK(v, copy, v->version >= SPIRV_VERSION(1, 4), "version",
        "two sets of memory operands need SPIR-V 1.4");
  return check_memory_operands(v, copy, first, target, 0, SpvMemoryAccessMakePointerVisibleMask) &&
         check_memory_operands(v, copy, second, source, 0, SpvMemoryAccessMakePointerAvailableMask);
}
