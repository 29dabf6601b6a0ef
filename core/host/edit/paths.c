// Tells where an instruction's indices start, and follows pointers from variables and descriptors.
#include "core/host/edit/memory.h"

uint32_t edit_path_start(const spvp_module* m, spvp_inst inst, spvp_type* type) {
  SpvOp opcode = spvp_opcode(m, inst);
  if (opcode == SpvOpCompositeExtract) {
    *type = spvp_type_of(m, spvp_extract_composite(m, inst));
    return SPVP_EXTRACT_INDICES;
  }
  if (opcode == SpvOpCompositeInsert) {
    *type = spvp_type_of(m, spvp_insert_composite(m, inst));
    return SPVP_INSERT_INDICES;
  }
  // The operands of OpRawAccessChainNV are byte offsets.
  if (!spvp_opcode_has_trait(m, opcode, SPVP_TRAIT_ACCESS_CHAIN) ||
      opcode == SpvOpRawAccessChainNV) {
    return spvp_operand_count(m, inst);
  }
  bool is_untyped = spvp_opcode_has_trait(m, opcode, SPVP_TRAIT_UNTYPED);
  *type =
      is_untyped ? spvp_untyped_base_type(m, inst) : spvp_pointee_of(m, spvp_chain_base(m, inst));
  return SPVP_CHAIN_INDICES + is_untyped + spvp_opcode_has_trait(m, opcode, SPVP_TRAIT_STEPS);
}

static bool accesses_whole(const spvp_module* m, spvp_use use, spvp_inst pointer) {
  spvp_inst access = spvp_user(m, use);
  spvp_inst value = spvp_opcode(m, access) == SpvOpStore ? spvp_store_object(m, access) : access;
  return spvp_use_index(m, use) == SPVP_ACCESSED_POINTER && spvp_is_plain_access(m, access) &&
         spvp_type_of(m, value) == spvp_pointee_of(m, pointer);
}

bool edit_list_pointers(spvp_module* m, spvp_inst variable, spvp_list* pointers) {
  bool is_plain = true;
  pointers->count = 0;
  if (variable < m->handle_bound) spvp_push(m, pointers, variable);
  spvp_foreach (*pointers, pointer) {
    spvp_foreach_use (m, pointer, use) {
      spvp_inst user = spvp_user(m, use);
      // Unreachable code may derive a pointer from itself.
      if (spvp_is_chain_or_copy(m, user) && spvp_use_index(m, use) == SPVP_CHAIN_BASE &&
          user != variable) {
        spvp_push(m, pointers, user);
        is_plain &= spvp_opcode(m, user) != SpvOpCopyObject;
      } else {
        is_plain &= accesses_whole(m, use, pointer);
      }
    }
    is_plain = is_plain && !spvp_points_to_volatile(m, pointer);
  }
  return is_plain && !m->failed;
}

bool edit_selects_descriptor(const spvp_module* m, spvp_inst chain, uint32_t at) {
  if (!spvp_is_access_chain(m, chain) || at < SPVP_CHAIN_INDICES) return false;
  spvp_type array = spvp_step_at(m, chain, at).type;
  if (!spvp_has_trait(m, array, SPVP_TRAIT_ARRAY_TYPE)) return false;
  SpvStorageClass storage = spvp_storage_of(m, chain);
  // A kernel keeps constant data in this storage class.
  if (storage == SpvStorageClassUniformConstant) return spvp_is_structured(m);
  return (storage == SpvStorageClassUniform || storage == SpvStorageClassStorageBuffer) &&
         spvp_is_block(m, spvp_without_arrays(m, array));
}

bool edit_derives_resource(const spvp_module* m, spvp_inst inst) {
  switch (spvp_opcode(m, inst)) {
    case SpvOpAccessChain:
    case SpvOpInBoundsAccessChain:
    case SpvOpPtrAccessChain:
    case SpvOpCopyObject:
    case SpvOpLoad:
    case SpvOpImage:
    case SpvOpImageTexelPointer:
    case SpvOpSampledImage:
      return !spvp_may_merge(m, spvp_type_of(m, inst));
    default:
      return false;
  }
}
