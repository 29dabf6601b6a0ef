// Interpolation and texel pointers need the address of an input or a descriptor, where HLSL front
// ends give its value or a local copy.
//
//   %v = OpLoad %vec4 %input
//   %x = OpCompositeExtract %float %v 0       %p = OpAccessChain %_ptr_float %input %uint_0
//   ... InterpolateAtCentroid %x              ... InterpolateAtCentroid %p
//
// While the operand cannot be traced to its source, the instruction gets a copy of its own, so that
// the other passes are free to promote the local one.
#include "plugins/legalize/choices.h"
#include "plugins/legalize/passes.h"

// The interpolant is the first operand after the set and the number of the instruction.
enum { LONGEST_PATH = 64, INTERPOLANT = SPVP_EXT_NUMBER + 1 };

// The load that a value is, or is a part of; or 0. Lists the extractions on the way, last first.
static spvp_inst find_load(spvp_module* m, spvp_inst value, spvp_list* path) {
  spvp_while (m, spvp_opcode(m, value) == SpvOpCompositeExtract ||
                     spvp_opcode(m, value) == SpvOpVectorExtractDynamic ||
                     spvp_opcode(m, value) == SpvOpCopyObject) {
    if (path->count == LONGEST_PATH) return 0;
    spvp_push(m, path, value);
    value = spvp_source(m, value);
  }
  return spvp_opcode(m, value) == SpvOpLoad ? value : 0;
}

// A pointer in this storage class to the memory that a value was loaded from, or 0.
static spvp_inst address_of(spvp_module* m, spvp_inst value, SpvStorageClass storage,
                            spvp_cursor at) {
  spvp_list path = {0}, indices = {0};
  spvp_inst load = find_load(m, value, &path);
  spvp_inst pointer = spvp_load_pointer(m, load);
  if (spvp_storage_of(m, pointer) != storage) return 0;
  for (uint32_t i = path.count; i--;) {
    spvp_inst inst = path.items[i];
    spvp_foreach_step (m, inst, step) spvp_push(m, &indices, spvp_uint(m, step.literal));
    if (spvp_opcode(m, inst) == SpvOpVectorExtractDynamic)
      spvp_push(m, &indices, spvp_dynamic_extract_index(m, inst));
  }
  if (indices.count) {
    spvp_type type = spvp_pointer_type(m, storage, spvp_type_of(m, value));
    pointer = spvp_emit_span(m, at, SpvOpAccessChain, type,
                             spvp_concat(m, SPVP_WORDS(pointer), spvp_list_span(&indices)));
  }
  if (spvp_is_global(m, pointer)) return pointer;
  spvp_inherit(m, pointer, load, SPVP_NON_UNIFORM);
  spvp_foreach (path, inst) spvp_inherit(m, pointer, inst, SPVP_NON_UNIFORM);
  return pointer;
}

void load_chosen_elements(spvp_module* m, spvp_function function) {
  spvp_foreach_inst (m, function, choice) {
    if (!is_illegal_choice(m, choice)) continue;
    spvp_foreach_input (m, choice, element) {
      if (spvp_opcode(m, element) != SpvOpCompositeExtract || !is_resource(m, element)) continue;
      spvp_cursor at = spvp_before(m, element);
      spvp_inst address = address_of(m, element, SpvStorageClassUniformConstant, at);
      if (!address) continue;
      spvp_inst load = spvp_emit_load(m, at, address);
      spvp_inherit(m, load, element, SPVP_NON_UNIFORM | SPVP_RELAXED_PRECISION);
      spvp_substitute(m, element, load);
    }
  }
}

// The same as address_of, for an image that a phi or select chooses, which gives a choice between
// addresses.
static spvp_inst address_of_choice(spvp_module* m, spvp_inst choice) {
  choice_web web = {m, .position = spvp_new_map(m)};
  web_gather(&web, choice);
  spvp_map* addresses = spvp_new_map(m);
  spvp_inst address = 0;
  uint32_t before = spvp_savepoint(m);
  spvp_foreach (web.leaves, leaf) {
    address = address_of(m, leaf, SpvStorageClassUniformConstant, spvp_before(m, leaf));
    if (!address) break;
    spvp_put(m, addresses, leaf, address);
  }
  if (!address) {
    spvp_roll_back(m, before);
    return 0;
  }
  spvp_type type = spvp_type_of(m, address);
  spvp_span copies = web_copy(&web, type, addresses, spvp_undef(m, type));
  return copies.count ? copies.items[0] : 0;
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
  spvp_inst copy = spvp_emit_variable(m, spvp_function_of(m, user), spvp_pointee_of(m, pointer), 0);
  spvp_emit_store(m, spvp_before(m, user), copy, spvp_emit_load(m, spvp_before(m, user), pointer));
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
  spvp_inst value = store ? spvp_store_object(m, store) : operand;
  spvp_inst pointer = is_copy && !store ? add_own_copy(m, operand, user)
                      : is_illegal_choice(m, value)
                          ? address_of_choice(m, value)
                          : address_of(m, value, storage, spvp_before(m, user));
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
      restore_address(m, inst, INTERPOLANT, SpvStorageClassInput);
    }
  }
  return SPVP_OK;
}

spvp_status fix_texel_pointers(spvp_module* m, spvp_function function) {
  spvp_foreach_inst (m, function, inst) {
    if (spvp_opcode(m, inst) == SpvOpImageTexelPointer) {
      restore_address(m, inst, SPVP_IMAGE_OPERAND, SpvStorageClassUniformConstant);
    }
  }
  return SPVP_OK;
}
