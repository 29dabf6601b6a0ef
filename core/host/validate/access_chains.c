// Access chains, array lengths and comparisons of pointers.
#include "core/host/validate/rules.h"

static const char RULE[] = "access-chain";

static bool check_index(validator* v, spvp_inst chain, spvp_inst index, spvp_type* type) {
  const spvp_module* m = v->m;
  spvp_type index_type = spvp_type_of(m, index);
  CHECK(v, chain, is_int_scalar(m, index_type, 0), RULE, "the index %s is a %s, not an integer",
        name_of(v, index), name_of(v, index_type));
  uint64_t value = 0;
  bool is_known = known_integer(m, index, &value);
  if (spvp_opcode(m, *type) == SpvOpTypeStruct) {
    CHECK(v, chain, is_known, RULE, "the index %s into the struct %s must be an OpConstant",
          name_of(v, index), name_of(v, *type));
    CHECK(v, chain, value < spvp_operand_count(m, *type), RULE, "the struct %s has no member %s",
          name_of(v, *type), name_of(v, index));
  }
  spvp_type element = spvp_element_type(m, *type, (uint32_t)value);
  CHECK(v, chain, element, RULE, "the index %s goes into a %s, which is no composite",
        name_of(v, index), name_of(v, *type));
  CHECK(v, chain,
        !is_known || !(value >> (spvp_operand(m, index_type, 0) - 1) % 64) ||
            !spvp_is_signed(m, index_type) || !is_restricted_pointer(v, spvp_type_of(m, chain)),
        RULE, "the index %s is negative", name_of(v, index));
  *type = element;
  return true;
}

static bool has_explicit_layout(const validator* v, SpvStorageClass storage) {
  if (storage == SpvStorageClassWorkgroup) {
    return has_capability(v, SpvCapabilityWorkgroupMemoryExplicitLayoutKHR);
  }
  return storage == SpvStorageClassUniform || storage == SpvStorageClassStorageBuffer ||
         storage == SpvStorageClassPhysicalStorageBuffer || storage == SpvStorageClassPushConstant;
}

static bool check_element(validator* v, spvp_inst chain, uint32_t base, spvp_type walked) {
  const spvp_module* m = v->m;
  spvp_inst element = spvp_operand(m, chain, base + 1);
  spvp_type pointer = operand_type(m, chain, base);
  SpvStorageClass storage = spvp_storage_class(m, pointer);
  CHECK(v, chain, is_int_scalar(m, spvp_type_of(m, element), 0), RULE,
        "the element %s must be an integer scalar", name_of(v, element));
  uint64_t value = 0;
  CHECK(v, chain,
        !v->vulkan || !is_block_struct(m, walked) || !known_integer(m, element, &value) || !value,
        RULE, "the element must be 0 when the base points to a Block or BufferBlock");
  CHECK(v, chain,
        !has_capability(v, SpvCapabilityShader) || !has_explicit_layout(v, storage) ||
            spvp_decoration(m, pointer, SpvDecorationArrayStride) ||
            spvp_decoration(m, pointer, SpvDecorationArrayStrideIdEXT),
        RULE, "the base's type %s needs an ArrayStride", name_of(v, pointer));
  if (!v->vulkan || base || storage == SpvStorageClassPhysicalStorageBuffer) return true;
  return REQUIRE(v, chain, allows_variable_pointer(v, storage),
                 storage == SpvStorageClassWorkgroup       ? VUID(Base, 07651)
                 : storage == SpvStorageClassStorageBuffer ? VUID(Base, 07652)
                                                           : VUID(Base, 07650),
                 "no declared capability allows a variable pointer into %s",
                 enumerant_name(v, OPERAND_StorageClass, storage));
}

// An array of blocks is an array of descriptors, which no other type can stand for.
static bool check_reinterpretation(validator* v, spvp_inst chain, spvp_type walked) {
  const spvp_module* m = v->m;
  CHECK(v, chain, !spvp_is_pointer(m, walked), RULE, "the base type cannot be a pointer");
  spvp_inst base = spvp_operand(m, chain, 1);
  while (spvp_opcode(m, base) == SpvOpCopyObject) base = spvp_operand(m, base, 0);
  spvp_type held = is_variable(m, base) ? variable_data_type(m, base) : spvp_pointee_of(m, base);
  if (chain_base_index(spvp_opcode(m, base)) == 1 &&
      spvp_operand_count(m, base) == 2U + chain_has_element(spvp_opcode(m, base))) {
    held = spvp_operand(m, base, 0);
  }
  return REQUIRE(v, chain,
                 held == walked || !(is_block_array(m, held) || is_block_array(m, walked)), RULE,
                 "an array of blocks can be accessed only as the type that it has");
}

bool check_access_chain(validator* v, spvp_inst chain) {
  const spvp_module* m = v->m;
  SpvOp opcode = spvp_opcode(m, chain);
  uint32_t base = chain_base_index(opcode);
  spvp_type result = spvp_type_of(m, chain);
  spvp_type pointer = operand_type(m, chain, base);
  CHECK(v, chain, spvp_opcode(m, result) == (base ? SpvOpTypeUntypedPointerKHR : SpvOpTypePointer),
        RULE, "the result type must be %s pointer", base ? "an untyped" : "a typed");
  spvp_type type = base ? spvp_operand(m, chain, 0) : spvp_pointee(m, pointer);
  CHECK(v, chain, type && spvp_is_pointer(m, pointer), RULE,
        "the base must be a %spointer, not a %s", base ? "" : "typed ", name_of(v, pointer));
  CHECK(v, chain,
        spvp_operand(m, result, 0) == spvp_operand(m, pointer, 0) || v->options->unlegalized, RULE,
        "the result and the base must have the same storage class");
  if (base && !check_reinterpretation(v, chain, type)) return false;
  bool has_element = chain_has_element(opcode);
  bool is_physical = opcode == SpvOpInBoundsPtrAccessChain;
  if (has_element && !is_physical && !check_element(v, chain, base, type)) return false;
  spvp_span indexes = spvp_operands(m, chain, base + 1 + has_element);
  CHECK(v, chain, indexes.count <= v->options->max_access_chain_indexes, "limit",
        "an access chain has at most %u indexes", v->options->max_access_chain_indexes);
  spvp_foreach (indexes, index) {
    if (!check_index(v, chain, index, &type)) return false;
  }
  return REQUIRE(v, chain, base || type == spvp_pointee(m, result), RULE,
                 "the indexes lead to a %s, but the result points to a %s", name_of(v, type),
                 name_of(v, spvp_pointee(m, result)));
}

bool check_raw_access_chain(validator* v, spvp_inst chain) {
  const spvp_module* m = v->m;
  spvp_type result = spvp_type_of(m, chain);
  SpvStorageClass storage = spvp_storage_class(m, result);
  SpvOp kind = spvp_opcode(m, spvp_pointee(m, result));
  bool is_physical = storage == SpvStorageClassPhysicalStorageBuffer;
  CHECK(v, chain,
        is_physical || storage == SpvStorageClassStorageBuffer || storage == SpvStorageClassUniform,
        RULE, "the result must point into StorageBuffer, PhysicalStorageBuffer or Uniform");
  CHECK(v, chain,
        kind && kind != SpvOpTypeArray && kind != SpvOpTypeMatrix && kind != SpvOpTypeStruct, RULE,
        "the result cannot point to an array, matrix or struct");
  spvp_inst stride = spvp_operand(m, chain, 1);
  uint64_t bytes = 0;
  CHECK(v, chain, spvp_opcode(m, stride) == SpvOpConstant && known_integer(m, stride, &bytes), RULE,
        "the stride must be an integer OpConstant");
  CHECK(v, chain,
        is_int_scalar(m, operand_type(m, chain, 2), 32) &&
            is_int_scalar(m, operand_type(m, chain, 3), 32),
        RULE, "the index and the offset must be 32-bit integers");
  uint32_t robustness = spvp_operand(m, chain, 4);
  CHECK(v, chain, __builtin_popcount(robustness) <= !is_physical, RULE,
        "a chain has one kind of robustness at most, and none in PhysicalStorageBuffer");
  return REQUIRE(v, chain,
                 bytes || robustness != SpvRawAccessChainOperandsRobustnessPerElementNVMask, RULE,
                 "per-element robustness needs a stride above 0");
}

bool check_array_length(validator* v, spvp_inst inst) {
  const spvp_module* m = v->m;
  const char* rule = "array-length";
  spvp_type result = spvp_type_of(m, inst);
  CHECK(v, inst, is_uint_scalar(m, result, 32) || is_uint_scalar(m, result, 64), rule,
        "the result type must be an unsigned integer of 32 or 64 bits");
  bool is_untyped = spvp_opcode(m, inst) == SpvOpUntypedArrayLengthKHR;
  spvp_type pointer = operand_type(m, inst, is_untyped);
  CHECK(v, inst, !is_untyped || spvp_opcode(m, pointer) == SpvOpTypeUntypedPointerKHR, rule,
        "the pointer must be untyped");
  spvp_type type = is_untyped ? spvp_operand(m, inst, 0) : spvp_pointee(m, pointer);
  CHECK(v, inst, spvp_opcode(m, type) == SpvOpTypeStruct, rule,
        "the operand must point to a struct");
  uint32_t member = spvp_operand(m, inst, 1 + is_untyped);
  CHECK(v, inst,
        member + 1 == spvp_operand_count(m, type) &&
            spvp_opcode(m, spvp_operand(m, type, member)) == SpvOpTypeRuntimeArray,
        rule, "member %u must be the last of %s, and a runtime array", member, name_of(v, type));
  return REQUIRE(v, inst,
                 !v->vulkan || spvp_storage_class(m, pointer) != SpvStorageClassUniform ||
                     !spvp_decoration(m, type, SpvDecorationBlock),
                 VUID(OpArrayLength, 11805),
                 "a runtime array in a uniform block has no known length");
}

bool check_pointer_comparison(validator* v, spvp_inst inst) {
  const spvp_module* m = v->m;
  const char* rule = "pointer-comparison";
  bool subtracts = spvp_opcode(m, inst) == SpvOpPtrDiff;
  CHECK(v, inst,
        spvp_opcode(m, spvp_type_of(m, inst)) == (subtracts ? SpvOpTypeInt : SpvOpTypeBool),
        "result-type", "the result type must be %s scalar", subtracts ? "an integer" : "a boolean");
  spvp_type left = operand_type(m, inst, 0);
  spvp_type right = operand_type(m, inst, 1);
  SpvStorageClass storage = spvp_storage_class(m, left);
  CHECK(v, inst, spvp_is_pointer(m, left) && storage == spvp_storage_class(m, right), rule,
        "the operands must be pointers into one storage class");
  bool is_untyped = !spvp_pointee(m, left) || !spvp_pointee(m, right);
  CHECK(v, inst, left == right || (is_untyped && !subtracts), rule,
        "the operands must have the same type");
  return REQUIRE(v, inst,
                 v->addressing == SpvAddressingModelLogical
                     ? allows_variable_pointer(v, storage)
                     : storage != SpvStorageClassPhysicalStorageBuffer,
                 rule, "the capabilities and addressing model do not allow comparing %s pointers",
                 enumerant_name(v, OPERAND_StorageClass, storage));
}
