// Copy propagation for arrays and structs: code that reads a local copy of memory that cannot
// change reads that memory instead.
//
//   %all = OpLoad %array %weights                 (an array in a uniform buffer)
//   OpStore %copy %all
//   %p = OpAccessChain %_ptr_Function %copy %i    %p = OpAccessChain %_ptr_Uniform %weights %i
//   %x = OpLoad %float %p                         %x = OpLoad %float %p
//
// The copy must be stored once, as a whole, before anything reads it. A copy of a constant becomes
// a variable with an initializer.
#include "variables.h"

enum { DEEPEST_COPY = 8, MOST_STEPS = 1 << 16 };

// The memory that a value was copied from: a pointer, and constant indices from there.
typedef struct origin {
  spvp_inst pointer;
  uint32_t depth;
  uint32_t indices[DEEPEST_COPY];
} origin;

static spvp_type type_at(const spvp_module* m, const origin* o) {
  spvp_type type = spvp_pointee_of(m, o->pointer);
  for (uint32_t i = 0; i < o->depth; i++) type = spvp_element_type(m, type, o->indices[i]);
  return type;
}

static bool is_element(const origin* part, const origin* whole, uint32_t index) {
  return part->pointer == whole->pointer && part->depth == whole->depth + 1 &&
         !memcmp(part->indices, whole->indices, whole->depth * sizeof index) &&
         part->indices[whole->depth] == index;
}

// Finds the memory that a value copies. A front end may have rebuilt the value element by element,
// in a type with another layout.
// NOLINTNEXTLINE(misc-no-recursion): no deeper than `depth`.
static bool find_origin(spvp_module* m, spvp_inst value, origin* o, int depth, uint32_t* steps) {
  spvp_inst source = spvp_source(m, value);
  if (!depth || ++*steps > MOST_STEPS || spvp_is(m, value, SPVP_NON_UNIFORM)) return false;
  switch (spvp_opcode(m, value)) {
    case SpvOpLoad:
      *o = (origin){.pointer = source};
      // What an address points to may be less aligned than the loads from the copy assume.
      return spvp_is_plain_access(m, value) && spvp_pointee_of(m, source) &&
             !spvp_is_physical_pointer(m, spvp_type_of(m, source)) &&
             !spvp_is(m, source, SPVP_NON_UNIFORM) &&
             spvp_stability_of(m, source) == SPVP_READ_ONLY;
    case SpvOpCopyObject:
    case SpvOpCopyLogical:
      return find_origin(m, source, o, depth - 1, steps);
    case SpvOpCompositeExtract:
      if (!find_origin(m, source, o, depth - 1, steps)) return false;
      spvp_foreach (spvp_extract_indices(m, value), index) {
        if (o->depth == DEEPEST_COPY) return false;
        o->indices[o->depth++] = index;
      }
      return true;
    case SpvOpCompositeConstruct:
      if (!find_origin(m, source, o, depth - 1, steps) || !o->depth) return false;
      o->depth--;
      for (uint32_t i = 0; i < spvp_operand_count(m, value); i++) {
        origin part;
        if (!find_origin(m, spvp_operand(m, value, i), &part, depth - 1, steps)) return false;
        if (!is_element(&part, o, i)) return false;
      }
      return spvp_opcode(m, type_at(m, o)) == spvp_opcode(m, spvp_type_of(m, value)) &&
             spvp_element_count(m, type_at(m, o)) == spvp_operand_count(m, value);
    default:
      return false;
  }
}

typedef struct propagator {
  spvp_module* m;
  spvp_function function;
  spvp_list pointers;  // into the copy
  spvp_map* pointees;  // what each of those would point to in the original
} propagator;

// The one store to the variable, if it is of the whole and there is no other.
static spvp_inst only_store(propagator* p, spvp_inst variable) {
  spvp_module* m = p->m;
  if (!spvp_list_pointers(m, variable, &p->pointers)) return 0;
  spvp_inst store = 0;
  spvp_foreach (p->pointers, pointer) {
    spvp_foreach_user (m, pointer, user) {
      if (spvp_opcode(m, user) != SpvOpStore) continue;
      if (store || pointer != variable) return 0;
      store = user;
    }
  }
  return store;
}

static bool dominates_other_uses(propagator* p, spvp_inst store, spvp_inst variable) {
  spvp_module* m = p->m;
  spvp_block block = spvp_parent(m, store);
  spvp_foreach_user (m, variable, user) {
    bool follows =
        spvp_parent(m, user) == block
            ? user == store || spvp_precedes(m, store, user)
            : spvp_tree_contains(spvp_get_dominators(m, p->function), block, spvp_parent(m, user));
    if (!follows) return false;
  }
  return true;
}

// Whether each load would get the same type from the original, whose types may have a layout and so
// differ from the copy's. No load may count on the alignment of the copy either.
static bool loads_fit(propagator* p, spvp_inst variable, spvp_type type) {
  spvp_module* m = p->m;
  spvp_foreach (p->pointers, pointer) {
    if (pointer != variable) {
      type = spvp_indexed_type(m, spvp_get(p->pointees, spvp_chain_base(m, pointer)),
                               spvp_chain_indices(m, pointer));
    }
    spvp_put(m, p->pointees, pointer, type);
    spvp_foreach_user (m, pointer, user) {
      if (spvp_opcode(m, user) != SpvOpLoad) continue;
      if (spvp_type_of(m, user) != type || spvp_alignment(m, user)) return false;
    }
  }
  return true;
}

static bool has_constant_indices(const spvp_module* m, spvp_inst chain) {
  spvp_foreach (spvp_chain_indices(m, chain), index) {
    if (!spvp_is(m, index, SPVP_CONSTANT | SPVP_SPEC_CONSTANT)) return false;
  }
  return true;
}

// Whether an index is needed at run time, either to reach the source or to read from the copy.
static bool indexes_at_run_time(const propagator* p, spvp_inst source, spvp_inst base) {
  const spvp_module* m = p->m;
  for (; source != base; source = spvp_derived_from(m, source)) {
    if (!has_constant_indices(m, source)) return true;
  }
  spvp_foreach (p->pointers, pointer) {
    if (spvp_is_access_chain(m, pointer) && !has_constant_indices(m, pointer)) return true;
  }
  return spvp_opcode(m, base) != SpvOpVariable;
}

// Whether the buffer is a single one, or is chosen from its array by a constant. An index that is
// uniform where the buffer is copied need not be uniform where the copy is read.
static bool is_in_fixed_buffer(const spvp_module* m, spvp_inst pointer, spvp_inst base) {
  if (spvp_opcode(m, spvp_pointee_of(m, base)) == SpvOpTypeStruct) return true;
  while (pointer != base && spvp_derived_from(m, pointer) != base) {
    pointer = spvp_derived_from(m, pointer);
  }
  return spvp_is_access_chain(m, pointer) &&
         spvp_is(m, spvp_first_step(m, pointer).index, SPVP_CONSTANT | SPVP_SPEC_CONSTANT);
}

// Descriptors, push constants and some inputs have rules for run-time indices that a copy does not.
static bool may_index(const propagator* p, spvp_inst pointer) {
  const spvp_module* m = p->m;
  spvp_inst base = spvp_base_pointer(m, pointer);
  SpvStorageClass storage = spvp_storage_of(m, base);
  if (storage == SpvStorageClassUniform) return is_in_fixed_buffer(m, pointer, base);
  // An index into push constants has to be uniform at the load, which would be somewhere else.
  if (storage == SpvStorageClassPushConstant) return !indexes_at_run_time(p, pointer, base);
  return !spvp_decoration(m, base, SpvDecorationPerVertexKHR);
}

static void propagate(propagator* p, spvp_inst variable) {
  spvp_module* m = p->m;
  spvp_inst store = only_store(p, variable);
  spvp_inst value = spvp_store_object(m, store);
  if (!store || p->pointers.count == 1) return;
  // Reads before the store were undefined, so they may as well see the constant.
  if (spvp_is(m, value, SPVP_CONSTANT) && !spvp_initializer(m, variable)) {
    spvp_splice_operands(m, variable, SPVP_INITIALIZER, 0, SPVP_WORDS(value));
    spvp_remove(m, store);
    return;
  }
  origin o;
  uint32_t steps = 0;
  if (!find_origin(m, value, &o, 2 * DEEPEST_COPY, &steps) || !may_index(p, o.pointer)) return;
  if (!dominates_other_uses(p, store, variable) || !loads_fit(p, variable, type_at(m, &o))) return;
  spvp_cursor at = spvp_before(m, store);
  spvp_inst source = o.pointer;
  if (o.depth) source = spvp_emit_constant_chain(m, at, source, spvp_span_of(o.indices, o.depth));
  spvp_describe_value(m, variable, value, at);
  spvp_remove(m, store);
  spvp_retype_variable(m, variable, spvp_storage_of(m, source), spvp_pointee_of(m, source));
  spvp_foreach_use (m, variable, use) spvp_set_use(m, use, source);
  spvp_remove(m, variable);
}

spvp_status propagate_copies(spvp_module* m, spvp_function function) {
  propagator p = {.m = m, .function = function, .pointees = spvp_new_map(m)};
  spvp_list variables = spvp_local_variables(m, function);
  spvp_foreach (variables, variable) propagate(&p, variable);
  return SPVP_OK;
}
