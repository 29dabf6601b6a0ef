// The state and the rules that the families of computational instructions share.
#include "core/host/validate/instructions/families.h"

#include "core/host/validate/rules.h"

computation_state* computation_state_of(validator* v) {
  if (!v->computation_state) {
    v->computation_state = ARENA_NEW(&v->memory, computation_state, 1);
    v->computation_state->first_lines.heap = v->computation_state->graph_keys.heap = v->ir->heap;
  }
  return v->computation_state;
}

void release_computation_state(validator* v) {
  if (!v->computation_state) return;
  hash_map_free(&v->computation_state->first_lines);
  hash_map_free(&v->computation_state->graph_keys);
  heap_free(v->ir->heap, v->computation_state->line_lengths.items);
}

bool expect_storage(validator* v, spvp_inst inst, uint32_t index, uint32_t allowed) {
  const spvp_module* m = v->m;
  spvp_type type = index == RESULT ? spvp_type_of(m, inst) : operand_type(m, inst, index);
  SpvStorageClass storage = spvp_storage_class(m, component_of(m, type));
  if (STORAGE_BIT(storage) & allowed) return true;
  const char* names = "";
  for (; allowed; allowed &= allowed - 1) {
    uint32_t bit = (uint32_t)__builtin_ctz(allowed);
    uint32_t value = bit == 31 ? SpvStorageClassPhysicalStorageBuffer : bit;
    names = add_choice(v, names, enumerant_name(v, OPERAND_StorageClass, value), allowed);
  }
  return invalid(v, inst, "storage-class", "%s has type %s, but must point into %s storage",
                 operand_label(v, inst, index), name_of(v, type), names);
}

bool expect_64_bits(validator* v, spvp_inst inst, uint32_t index) {
  spvp_type type = index == RESULT ? spvp_type_of(v->m, inst) : operand_type(v->m, inst, index);
  return expect(v, inst, index, UINT | (type_fits(v->m, type, VECTOR) ? W32 | VEC2 : W64 | SCALAR));
}

bool result_is_computable(validator* v, spvp_inst inst) {
  spvp_type type = spvp_type_of(v->m, inst);
  return REQUIRE(v, inst, !v->storage_only || !type_is_storage_only(v, type), "small-type",
                 "%s holds an 8- or 16-bit type that may only be loaded, stored and widened; "
                 "declare Int8, Int16 or Float16 to compute with it",
                 name_of(v, type));
}

bool require_capability(validator* v, spvp_inst inst, SpvCapability capability, const char* what) {
  return REQUIRE(v, inst, has_capability(v, capability), "capability", "%s needs the %s capability",
                 what, enumerant_name(v, OPERAND_Capability, capability));
}
