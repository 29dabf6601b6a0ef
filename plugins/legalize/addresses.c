// Interpolation and texel pointers need the address of an input or a descriptor, where HLSL front
// ends give its value or a local copy. While that cannot be traced to its source, the instruction
// gets a copy of its own, so that the other passes are free to promote the local one.
#include "plugins/legalize/passes.h"

enum { LONGEST_TRAIL = 64 };

// The load that a value is, or is a part of; or 0. Lists the extractions on the way, last first.
static spvp_inst find_load(spvp_module* m, spvp_inst value, spvp_list* trail) {
  while (spvp_opcode(m, value) == SpvOpCompositeExtract ||
         spvp_opcode(m, value) == SpvOpVectorExtractDynamic ||
         spvp_opcode(m, value) == SpvOpCopyObject) {
    if (trail->count == LONGEST_TRAIL || m->failed) return 0;
    spvp_push(m, trail, value);
    value = spvp_operand(m, value, 0);
  }
  return spvp_opcode(m, value) == SpvOpLoad ? value : 0;
}

static spvp_inst address_of(spvp_module* m, spvp_inst value, SpvStorageClass storage,
                            spvp_cursor at) {
  spvp_list trail = {0};
  spvp_inst load = find_load(m, value, &trail);
  spvp_inst pointer = spvp_operand(m, load, 0);
  if (spvp_storage_class(m, spvp_type_of(m, pointer)) != storage) return 0;
  spvp_list words = {0};
  spvp_push(m, &words, pointer);
  bool is_non_uniform = spvp_is(m, load, SPVP_NON_UNIFORM);
  for (spvp_inst step; (step = spvp_pop(m, &trail));) {
    is_non_uniform |= spvp_is(m, step, SPVP_NON_UNIFORM);
    for (uint32_t i = 1; i < spvp_operand_count(m, step); i++) {
      uint32_t index = spvp_operand(m, step, i);
      spvp_push(m, &words, spvp_is_reference(m, step, i) ? index : spvp_uint(m, index));
    }
  }
  if (words.count > 1) {
    spvp_type type = spvp_pointer_type(m, storage, spvp_type_of(m, value));
    pointer = spvp_emit_span(m, at, SpvOpAccessChain, type, spvp_list_span(&words));
  }
  if (is_non_uniform && !spvp_is_global(m, pointer))
    spvp_decorate(m, pointer, SpvDecorationNonUniform);
  return pointer;
}

// The store that fills a variable just for `user`, or 0.
static spvp_inst own_copy_store(spvp_module* m, spvp_inst variable, spvp_inst user) {
  if (spvp_opcode(m, variable) != SpvOpVariable || spvp_is_global(m, variable)) return 0;
  spvp_inst store = 0;
  spvp_foreach_use (m, variable, use) {
    spvp_inst other = spvp_user(m, use);
    if (other == user) continue;
    if (store || spvp_opcode(m, other) != SpvOpStore || spvp_use_index(m, use)) return 0;
    store = other;
  }
  return spvp_parent(m, store) == spvp_parent(m, user) && spvp_precedes(m, store, user) ? store : 0;
}

static spvp_inst add_own_copy(spvp_module* m, spvp_inst pointer, spvp_inst user) {
  spvp_type type = spvp_pointee_of(m, pointer);
  spvp_cursor top = spvp_at_start(m, spvp_entry_block(m, spvp_function_of(m, user)));
  spvp_inst copy =
      spvp_emit(m, top, SpvOpVariable, spvp_pointer_type(m, SpvStorageClassFunction, type),
                SpvStorageClassFunction);
  spvp_inst value = spvp_emit(m, spvp_before(m, user), SpvOpLoad, type, pointer);
  spvp_emit(m, spvp_before(m, user), SpvOpStore, 0, copy, value);
  return copy;
}

static void restore_address(spvp_module* m, spvp_inst user, uint32_t index,
                            SpvStorageClass storage) {
  spvp_inst operand = spvp_operand(m, user, index);
  spvp_type type = spvp_type_of(m, operand);
  SpvStorageClass given = spvp_storage_class(m, type);
  bool is_copy = given == SpvStorageClassFunction || given == SpvStorageClassPrivate;
  if (spvp_is_pointer(m, type) && !(is_copy && spvp_pointee(m, type))) return;
  // A parameter may turn out to be the address itself, once its function is inlined.
  if (spvp_opcode(m, spvp_base_pointer(m, operand)) == SpvOpFunctionParameter) return;
  spvp_inst store = is_copy ? own_copy_store(m, operand, user) : 0;
  spvp_inst pointer = is_copy && !store ? add_own_copy(m, operand, user)
                                        : address_of(m, store ? spvp_operand(m, store, 1) : operand,
                                                     storage, spvp_before(m, user));
  if (!pointer) return;
  spvp_set_operand(m, user, index, pointer);
  if (!store) return;
  spvp_remove(m, store);
  spvp_remove(m, operand);
}

spvp_status fix_interpolants(spvp_module* m, spvp_function function) {
  spvp_foreach_inst (m, function, inst) {
    enum GLSLstd450 opcode = spvp_glsl_opcode(m, inst);
    if (opcode >= GLSLstd450InterpolateAtCentroid && opcode <= GLSLstd450InterpolateAtOffset) {
      restore_address(m, inst, 2, SpvStorageClassInput);
    }
  }
  return SPVP_OK;
}

spvp_status fix_texel_pointers(spvp_module* m, spvp_function function) {
  spvp_foreach_inst (m, function, inst) {
    if (spvp_opcode(m, inst) == SpvOpImageTexelPointer) {
      restore_address(m, inst, 0, SpvStorageClassUniformConstant);
    }
  }
  return SPVP_OK;
}
