// Kinds that add variables and pointers, and the rules on where a pointer may be used.
#include "plugins/fuzz-data/common.h"

bool is_own_memory(const spvp_module* m, spvp_inst pointer) {
  SpvStorageClass storage = spvp_storage_of(m, pointer);
  return storage == SpvStorageClassFunction || storage == SpvStorageClassPrivate;
}

bool points_to_irrelevant(spvp_module* m, spvp_inst pointer) {
  return is_irrelevant(m, spvp_base_pointer(m, pointer));
}

// Whether an index is a constant in bounds, or a remainder that has to be in bounds.
static bool is_step_within(const spvp_module* m, spvp_path_step step) {
  if (spvp_opcode(m, step.index) != SpvOpUMod) return spvp_is_constant_step(m, step);
  spvp_inst divisor = spvp_rhs(m, step.index);
  return spvp_is_scalar_constant(m, divisor) &&
         spvp_constant_bits(m, divisor) - 1 < spvp_element_count(m, step.type);
}

// The variable or irrelevant parameter within which a pointer certainly lies, or 0.
static spvp_inst object_of(spvp_module* m, spvp_inst pointer) {
  enum { LONGEST_CHAIN = 16 };
  for (int i = 0; i < LONGEST_CHAIN && spvp_is_access_chain(m, pointer); i++) {
    spvp_foreach_step (m, pointer, step) {
      if (!is_step_within(m, step)) return 0;
    }
    pointer = spvp_chain_base(m, pointer);
  }
  SpvOp opcode = spvp_opcode(m, pointer);
  bool is_object =
      opcode == SpvOpVariable || (opcode == SpvOpFunctionParameter && is_irrelevant(m, pointer));
  return is_object ? pointer : 0;
}

bool may_mention(spvp_module* m, spvp_inst pointer, spvp_function function) {
  spvp_inst object = object_of(m, pointer);
  if (!object || spvp_points_to_volatile(m, pointer)) return false;
  bool is_mentioned = is_own_memory(m, object);
  spvp_foreach_user (m, object, user) {
    if (spvp_opcode(m, user) == SpvOpLifetimeStart || spvp_opcode(m, user) == SpvOpLifetimeStop) {
      return false;
    }
    is_mentioned |= spvp_function_of(m, user) == function;
  }
  return is_mentioned;
}

bool is_safe_to_read(spvp_module* m, spvp_inst pointer) {
  spvp_inst object = spvp_base_pointer(m, pointer);
  SpvStorageClass storage = spvp_storage_of(m, object);
  if (storage == SpvStorageClassInput) {
    return spvp_opcode(m, spvp_pointee_of(m, object)) != SpvOpTypeArray &&
           !(spvp_decoration(m, object, SpvDecorationBuiltIn) &&
             spvp_has_capability(m, SpvCapabilityVulkanMemoryModel));
  }
  return is_own_memory(m, object) || storage == SpvStorageClassPushConstant ||
         is_uniform_buffer(m, object);
}

spvp_inst new_variable(spvp_module* m, spvp_function function, spvp_type type) {
  SpvStorageClass storage = function ? SpvStorageClassFunction : SpvStorageClassPrivate;
  spvp_type pointer_type = spvp_pointer_type(m, storage, type);
  spvp_inst zero = spvp_zero(m, type);
  spvp_cursor at =
      function ? spvp_at_start(m, spvp_entry_block(m, function)) : spvp_at_end(m, SPVP_GLOBALS);
  return spvp_emit(m, at, SpvOpVariable, pointer_type, storage, zero);
}

// add-local-variable and add-global-variable

static const char not_storable[] = "a variable cannot hold that type everywhere";

static bool is_type_to_store(spvp_module* m, spvp_inst inst) { return is_plain_type(m, inst); }

static spvp_type pick_plain_type(spvp_module* m) {
  spvp_list types = {0};
  spvp_foreach_in (m, SPVP_GLOBALS, inst) spvp_push(m, &types, inst);
  return pick_from(m, &types, is_type_to_store, 0);
}

bool propose_local(spvp_module* m, new_local* t) {
  t->type = pick_plain_type(m);
  t->function = spvp_parent(m, spvp_random_block(m));
  return t->type && t->function;
}

const char* check_local(spvp_module* m, const new_local* t) {
  if (spvp_opcode(m, t->function) != SpvOpFunction || !spvp_entry_block(m, t->function)) {
    return "that is no function with a body";
  }
  return is_plain_type(m, t->type) ? NULL : not_storable;
}

void apply_local(spvp_module* m, const new_local* t) {
  spvp_add_fact(m, new_variable(m, t->function, t->type), SPVP_FACT_IRRELEVANT);
}

bool propose_global(spvp_module* m, new_global* t) {
  t->type = pick_plain_type(m);
  return t->type != 0;
}

const char* check_global(spvp_module* m, const new_global* t) {
  if (!spvp_is_structured(m)) return "only shaders have private variables";
  return is_plain_type(m, t->type) ? NULL : not_storable;
}

void apply_global(spvp_module* m, const new_global* t) {
  apply_local(m, &(new_local){.type = t->type});
}

// access-chain

static bool points_to_composite(spvp_module* m, spvp_inst pointer) {
  return spvp_element_count(m, spvp_pointee_of(m, pointer)) && is_safe_to_read(m, pointer);
}

static bool is_run_time_index(spvp_module* m, spvp_inst value) {
  return is_int32(m, value) && !is_irrelevant(m, value) && !spvp_is(m, value, SPVP_CONSTANT);
}

static bool may_index_freely(const spvp_module* m, spvp_inst pointer, spvp_type composite) {
  return is_own_memory(m, pointer) && spvp_opcode(m, composite) != SpvOpTypeStruct &&
         is_plain_type(m, composite) && spvp_element_count(m, composite);
}

bool propose_chain(spvp_module* m, new_chain* t) {
  if (!place(m, &t->pointer, &t->before, points_to_composite)) return false;
  spvp_list indices = {0};
  spvp_type type = spvp_pointee_of(m, t->pointer);
  do {
    uint32_t element = spvp_random(m, spvp_element_count(m, type));
    bool is_free = may_index_freely(m, t->pointer, type) && spvp_random(m, 2);
    spvp_inst index = is_free ? pick_value(m, t->before, is_run_time_index, 0) : 0;
    spvp_push(m, &indices, index ? index : spvp_uint(m, element));
    type = spvp_element_type(m, type, element);
  } while (spvp_element_count(m, type) && spvp_random(m, 3));
  t->indices = spvp_list_span(&indices);
  return true;
}

const char* check_chain(spvp_module* m, const new_chain* t) {
  if (!points_to_composite(m, t->pointer) ||
      !may_mention(m, t->pointer, spvp_function_of(m, t->before))) {
    return "the base is no pointer to a composite that is safe to use there";
  }
  // Naming a member of a built-in block can need a capability.
  spvp_type type = spvp_pointee_of(m, t->pointer);
  if (spvp_storage_of(m, t->pointer) == SpvStorageClassInput && !is_plain_type(m, type)) {
    return "the base is an input block";
  }
  spvp_foreach (t->indices, index) {
    uint32_t element = 0;
    bool is_fixed = is_int32(m, index) && spvp_opcode(m, index) == SpvOpConstant &&
                    spvp_constant_index(m, index, type, &element);
    if (!is_fixed && !(is_run_time_index(m, index) && may_index_freely(m, t->pointer, type))) {
      return "an index is neither a constant in bounds nor a value that can be brought in bounds";
    }
    type = spvp_element_type(m, type, element);
  }
  return check_site(m, t->before, spvp_concat(m, t->indices, SPVP_WORDS(t->pointer)));
}

// A remainder uses the index once, so unlike a comparison and a select it also bounds an undefined
// one.
static spvp_inst bring_in_bounds(spvp_module* m, spvp_cursor at, spvp_inst index, uint32_t count) {
  spvp_inst divisor = spvp_uint(m, count);
  spvp_type type = spvp_type_of(m, divisor);
  return spvp_emit(m, at, SpvOpUMod, type, spvp_emit_bitcast(m, at, type, index), divisor);
}

void apply_chain(spvp_module* m, const new_chain* t) {
  spvp_cursor at = spvp_before(m, t->before);
  spvp_type type = spvp_pointee_of(m, t->pointer);
  spvp_list indices = {0};
  spvp_foreach (t->indices, index) {
    bool is_fixed = spvp_is(m, index, SPVP_CONSTANT);
    spvp_push(m, &indices,
              is_fixed ? index : bring_in_bounds(m, at, index, spvp_element_count(m, type)));
    type = spvp_indexed_type(m, type, SPVP_WORDS(index));
  }
  spvp_inst chain = spvp_emit_chain(m, at, t->pointer, spvp_list_span(&indices));
  if (points_to_irrelevant(m, chain)) spvp_add_fact(m, chain, SPVP_FACT_IRRELEVANT);
}

// toggle-access-chain-instruction

const char* check_toggle(spvp_module* m, spvp_inst chain) {
  if (!spvp_is_access_chain(m, chain)) return "the instruction is no access chain";
  if (spvp_opcode(m, chain) == SpvOpInBoundsAccessChain || object_of(m, chain)) return NULL;
  return "the indices are not known to be in bounds";
}

void apply_toggle(spvp_module* m, spvp_inst chain) {
  bool was_plain = spvp_opcode(m, chain) == SpvOpAccessChain;
  spvp_set_opcode(m, chain, was_plain ? SpvOpInBoundsAccessChain : SpvOpAccessChain);
}
