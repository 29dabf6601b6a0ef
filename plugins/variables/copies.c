// Removes local copies of memory that cannot change.
#include "variables.h"

enum { DEEPEST_COPY = 8, MOST_STEPS = 1 << 16 };

// A part of what a pointer points to.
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
  if (part->pointer != whole->pointer || part->depth != whole->depth + 1) return false;
  for (uint32_t i = 0; i < whole->depth; i++) {
    if (part->indices[i] != whole->indices[i]) return false;
  }
  return part->indices[whole->depth] == index;
}

// Finds the memory that a value copies, perhaps rebuilt element by element in a type with another
// layout. The recursion is no deeper than `depth`.
// NOLINTNEXTLINE(misc-no-recursion)
static bool find_origin(spvp_module* m, spvp_inst value, origin* o, int depth, uint32_t* steps) {
  spvp_inst source = spvp_operand(m, value, 0);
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
      spvp_foreach (spvp_operands(m, value, 1), index) {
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
  spvp_list pointers, words;
  spvp_map* pointees;  // what each pointer would point to
} propagator;

// The one store to the variable, if it is of the whole and there is no other.
static spvp_inst only_store(propagator* p, spvp_inst variable) {
  spvp_module* m = p->m;
  if (!list_pointers(m, variable, &p->pointers)) return 0;
  spvp_inst store = 0;
  spvp_foreach (p->pointers, pointer) {
    spvp_foreach_use (m, pointer, use) {
      if (spvp_opcode(m, spvp_user(m, use)) != SpvOpStore) continue;
      if (store || pointer != variable) return 0;
      store = spvp_user(m, use);
    }
  }
  return store;
}

static bool comes_first(propagator* p, spvp_inst store, spvp_inst variable) {
  spvp_module* m = p->m;
  spvp_block block = spvp_parent(m, store);
  spvp_foreach_use (m, variable, use) {
    spvp_inst user = spvp_user(m, use);
    if (user == store) continue;
    bool follows =
        spvp_parent(m, user) == block
            ? spvp_precedes(m, store, user)
            : spvp_tree_contains(spvp_get_dominators(m, p->function), block, spvp_parent(m, user));
    if (!follows) return false;
  }
  return true;
}

// Each load must get the type that it had, which a type with a layout does not give. Nor may it
// count on the alignment of the copy.
static bool loads_fit(propagator* p, spvp_inst variable, spvp_type type) {
  spvp_module* m = p->m;
  spvp_foreach (p->pointers, pointer) {
    if (pointer != variable) {
      type = spvp_indexed_type(m, spvp_get(p->pointees, spvp_operand(m, pointer, 0)),
                               spvp_operands(m, pointer, 1));
    }
    spvp_put(m, p->pointees, pointer, type);
    spvp_foreach_use (m, pointer, use) {
      spvp_inst user = spvp_user(m, use);
      if (spvp_opcode(m, user) != SpvOpLoad) continue;
      if (spvp_type_of(m, user) != type || stated_alignment(m, user)) return false;
    }
  }
  return true;
}

static bool has_constant_indices(const spvp_module* m, spvp_inst chain) {
  spvp_foreach (spvp_operands(m, chain, 1), index) {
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

// An index that is uniform where a buffer is copied need not be where the copy is read.
static bool is_in_fixed_buffer(const spvp_module* m, spvp_inst pointer, spvp_inst base) {
  if (spvp_opcode(m, spvp_pointee_of(m, base)) == SpvOpTypeStruct) return true;
  while (pointer != base && spvp_derived_from(m, pointer) != base) {
    pointer = spvp_derived_from(m, pointer);
  }
  return spvp_is_access_chain(m, pointer) &&
         spvp_is(m, spvp_operand(m, pointer, 1), SPVP_CONSTANT | SPVP_SPEC_CONSTANT);
}

// Indexing descriptors, push constants or some inputs at run time has rules that a copy does not.
static bool may_index(const propagator* p, spvp_inst pointer) {
  const spvp_module* m = p->m;
  spvp_inst base = spvp_base_pointer(m, pointer);
  SpvStorageClass storage = spvp_storage_class(m, spvp_type_of(m, base));
  if (storage == SpvStorageClassUniform) return is_in_fixed_buffer(m, pointer, base);
  // An index into push constants has to be uniform at the load, which would now be somewhere else.
  if (storage == SpvStorageClassPushConstant) return !indexes_at_run_time(p, pointer, base);
  return !spvp_decoration(m, base, SpvDecorationPerVertexKHR);
}

static void propagate(propagator* p, spvp_inst variable) {
  spvp_module* m = p->m;
  spvp_inst store = only_store(p, variable);
  spvp_inst value = spvp_operand(m, store, 1);
  if (!store || p->pointers.count == 1) return;
  // Reads before the store were undefined, so they may as well see the constant.
  if (spvp_is(m, value, SPVP_CONSTANT) && spvp_operand_count(m, variable) == 1) {
    spvp_rewrite(m, variable, SpvOpVariable, spvp_type_of(m, variable), SpvStorageClassFunction,
                 value);
    spvp_remove(m, store);
    return;
  }
  origin o;
  uint32_t steps = 0;
  if (!find_origin(m, value, &o, 2 * DEEPEST_COPY, &steps) || !may_index(p, o.pointer)) return;
  if (!comes_first(p, store, variable) || !loads_fit(p, variable, type_at(m, &o))) return;
  spvp_inst source = o.pointer;
  if (o.depth) {
    source =
        emit_chain(m, spvp_before(m, store), source, spvp_span_of(o.indices, o.depth), &p->words);
  }
  spvp_describe_value(m, variable, value, spvp_before(m, store));
  spvp_remove(m, store);
  spvp_foreach_use (m, variable, use) spvp_set_operand(m, spvp_user(m, use), 0, source);
  spvp_remove(m, variable);
  SpvStorageClass storage = spvp_storage_class(m, spvp_type_of(m, source));
  for (uint32_t i = 1; i < p->pointers.count; i++) {
    spvp_inst chain = p->pointers.items[i];
    spvp_set_operand(m, chain, SPVP_RESULT_TYPE,
                     spvp_pointer_type(m, storage, spvp_get(p->pointees, chain)));
  }
}

spvp_status propagate_copies(spvp_module* m, spvp_function function) {
  spvp_list variables = local_variables(m, function);
  propagator p = {.m = m, .function = function, .pointees = spvp_new_map(m)};
  spvp_foreach (variables, variable) propagate(&p, variable);
  return SPVP_OK;
}
