// What types hold at any depth, computed on demand and kept, and other questions about types.
#include <string.h>

#include "core/host/validate/rules.h"

// The operands of a type that are types held by value.
static spvp_span parts_of(const spvp_module* m, spvp_type type) {
  spvp_span all = spvp_operands(m, type, 0);
  if (spvp_opcode(m, type) != SpvOpTypeStruct) all.count = spvp_element_type(m, type, 0) != 0;
  return all;
}

static uint32_t number_facts(const spvp_module* m, spvp_type type) {
  bool is_int = spvp_opcode(m, type) == SpvOpTypeInt;
  switch (spvp_operand(m, type, 0)) {
    case 4:
    case 6:
      return is_int ? 0 : HOLDS_SUB_BYTE_FLOAT;
    case 8:
      return is_int ? HOLDS_INT8 : HOLDS_FLOAT8;
    case 16:
      if (is_int) return HOLDS_INT16;
      return spvp_operand_count(m, type) > 1 ? HOLDS_BFLOAT16 : HOLDS_FLOAT16;
    case 32:
      return is_int ? HOLDS_INT32 : HOLDS_FLOAT32;
    case 64:
      return is_int ? HOLDS_INT64 : HOLDS_FLOAT64;
    default:
      return 0;
  }
}

static uint32_t pointer_facts(const validator* v, spvp_type type) {
  if (spvp_storage_class(v->m, type) == SpvStorageClassPhysicalStorageBuffer) {
    return HOLDS_PHYSICAL_POINTER | HOLDS_NO_NULL;
  }
  if (!has_logical_addressing(v)) return HOLDS_PHYSICAL_POINTER;
  return HOLDS_LOGICAL_POINTER |
         (allows_variable_pointer(v, spvp_storage_class(v->m, type)) ? 0 : HOLDS_FIXED_POINTER);
}

static uint32_t own_facts(const validator* v, spvp_type type) {
  const spvp_module* m = v->m;
  switch (spvp_opcode(m, type)) {
    case SpvOpTypeBool:
      return HOLDS_BOOL;
    case SpvOpTypeInt:
    case SpvOpTypeFloat:
      return number_facts(m, type);
    case SpvOpTypeVector:
      return spvp_operand(m, type, 1) > 4 ? HOLDS_LONG_VECTOR : 0;
    case SpvOpTypeMatrix:
      return HOLDS_MATRIX;
    case SpvOpTypeArray:
      return 0;
    case SpvOpTypeRuntimeArray:
      return HOLDS_RUNTIME_ARRAY | HOLDS_NO_NULL;
    case SpvOpTypeStruct:
      return is_block_struct(m, type) ? HOLDS_BLOCK : 0;
    case SpvOpTypePointer:
    case SpvOpTypeUntypedPointerKHR:
      return pointer_facts(v, type);
    case SpvOpTypeImage:
    case SpvOpTypeSampler:
    case SpvOpTypeSampledImage:
      return HOLDS_IMAGE | HOLDS_OPAQUE | HOLDS_NO_NULL;
    case SpvOpTypeCooperativeMatrixKHR:
    case SpvOpTypeCooperativeMatrixNV:
      return HOLDS_COOPERATIVE_MATRIX;
    case SpvOpTypeVectorIdEXT:
      return HOLDS_COOPERATIVE_VECTOR;
    case SpvOpTypeAccelerationStructureKHR:
      return HOLDS_ACCELERATION_STRUCTURE | HOLDS_OPAQUE | HOLDS_NO_NULL;
    case SpvOpTypeEvent:
    case SpvOpTypeDeviceEvent:
    case SpvOpTypeReserveId:
    case SpvOpTypeQueue:
      return HOLDS_OPAQUE;
    case SpvOpTypeTensorARM:
      return HOLDS_OPAQUE | (spvp_operand_count(m, type) > 2 ? 0 : HOLDS_NO_NULL);
    case SpvOpTypeVoid:
    case SpvOpTypeFunction:
    case SpvOpTypeNodePayloadArrayAMDX:
      return HOLDS_NO_NULL;
    default:
      return spvp_is(m, type, SPVP_TYPE) ? HOLDS_OPAQUE | HOLDS_NO_NULL : 0;
  }
}

// False if some parts are not known yet; they are then pushed.
static bool settle_facts(validator* v, spvp_type type, word_vec* pending) {
  uint32_t facts = FACTS_KNOWN | own_facts(v, type);
  bool is_settled = true;
  spvp_span parts = parts_of(v->m, type);
  spvp_foreach (parts, part) {
    facts |= v->facts[part];
    if (v->facts[part]) continue;
    is_settled = false;
    vec_push(v->ir->heap, pending, part);
  }
  if (is_settled) v->facts[type] = facts;
  return is_settled;
}

uint32_t compute_type_facts(validator* v, spvp_type type) {
  word_vec pending = {0};
  while (!settle_facts(v, type, &pending)) {
    while (pending.count) {
      spvp_type part = vec_last(&pending);
      if (v->facts[part] || settle_facts(v, part, &pending)) pending.count--;
    }
  }
  if (pending.items) vec_free(v->ir->heap, &pending);
  return v->facts[type];
}

static bool same_parameters(const spvp_module* m, spvp_inst a, spvp_inst b) {
  spvp_span first = spvp_operands(m, a, 1);
  spvp_span second = spvp_operands(m, b, 1);
  return spvp_opcode(m, a) == spvp_opcode(m, b) && first.count == second.count &&
         !memcmp(first.items, second.items, first.count * sizeof(uint32_t));
}

bool has_decorations_of(const spvp_module* m, spvp_type type, spvp_type model) {
  spvp_foreach_decoration (m, model, wanted) {
    bool found = false;
    spvp_foreach_decoration (m, type, given) {
      if ((found = same_parameters(m, wanted, given))) break;
    }
    if (!found) return false;
  }
  return true;
}

static bool same_outline(const spvp_module* m, spvp_type a, spvp_type b) {
  SpvOp opcode = spvp_opcode(m, a);
  if (opcode != spvp_opcode(m, b)) return false;
  if (opcode == SpvOpTypeArray) return spvp_operand(m, a, 1) == spvp_operand(m, b, 1);
  return opcode == SpvOpTypeStruct && spvp_operand_count(m, a) == spvp_operand_count(m, b);
}

bool types_match_logically(validator* v, spvp_type a, spvp_type b, bool decorations) {
  const spvp_module* m = v->m;
  heap* h = v->ir->heap;
  VEC(uint64_t) pending = {0};
  hash_map met = {.heap = h};
  vec_push(h, &pending, (uint64_t)a << 32 | b);
  bool matches = true;
  while (matches && pending.count) {
    uint64_t pair = vec_pop(&pending);
    a = pair >> 32;
    b = (uint32_t)pair;
    if (a == b || (*hash_map_slot(&met, pair))++) continue;
    matches = same_outline(m, a, b) && (!decorations || has_decorations_of(m, b, a));
    for (uint32_t i = 0; matches && i < parts_of(m, a).count; i++) {
      vec_push(h, &pending, (uint64_t)spvp_operand(m, a, i) << 32 | spvp_operand(m, b, i));
    }
  }
  vec_free(h, &pending);
  hash_map_free(&met);
  return matches;
}

spvp_type strip_arrays(const spvp_module* m, spvp_type type) {
  while (is_array(m, type)) type = spvp_operand(m, type, 0);
  return type;
}

spvp_inst pointer_root(const spvp_module* m, spvp_inst pointer) {
  for (;;) {
    SpvOp opcode = spvp_opcode(m, pointer);
    uint32_t base = opcode == SpvOpCopyObject ? 0 : chain_base_index(opcode);
    if (base == UINT32_MAX) return pointer;
    pointer = spvp_operand(m, pointer, base);
  }
}

bool allows_variable_pointer(const validator* v, SpvStorageClass storage) {
  if (storage == SpvStorageClassWorkgroup) return has_capability(v, SpvCapabilityVariablePointers);
  return storage == SpvStorageClassStorageBuffer &&
         has_capability(v, SpvCapabilityVariablePointersStorageBuffer);
}
