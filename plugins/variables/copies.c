// Copy propagation for arrays and structs: code that reads a local copy of memory reads that memory
// instead, if it cannot have changed.
//
//   %all = OpLoad %array %weights                 (an array in a uniform buffer)
//   OpStore %copy %all
//   %p = OpAccessChain %_ptr_Function %copy %i    %p = OpAccessChain %_ptr_Uniform %weights %i
//   %x = OpLoad %float %p                         %x = OpLoad %float %p
//
// The copy must be stored in one block, whole or in parts, before anything reads it.
#include "origins.h"
#include "variables.h"

enum { DEEPEST_TYPE = 16, MOST_SEARCHED = 1 << 20 };

typedef struct propagator {
  spvp_module* m;
  spvp_function function;
  spvp_list pointers;  // into the copy
  spvp_list stores, loads;
  spvp_map* pointees;  // what each of the pointers would point to in the original
  spvp_map* visited;   // instructions
  uint32_t searched;   // how many instructions and types, in the whole function
} propagator;

// False unless the variable is accessed in parts, and all its stores are in one block.
static bool list_accesses(propagator* p, spvp_inst variable) {
  spvp_module* m = p->m;
  if (!spvp_list_pointers(m, variable, &p->pointers) || p->pointers.count == 1) return false;
  p->stores.count = p->loads.count = 0;
  spvp_foreach (p->pointers, pointer) {
    spvp_foreach_user (m, pointer, user) {
      if (spvp_opcode(m, user) == SpvOpLoad) spvp_push(m, &p->loads, user);
      if (spvp_opcode(m, user) != SpvOpStore) continue;
      spvp_push(m, &p->stores, user);
      if (spvp_parent(m, user) != spvp_parent(m, spvp_at(&p->stores, 0))) return false;
    }
  }
  return p->stores.count != 0;
}

// Whether two types differ in no more than their layouts.
// NOLINTNEXTLINE(misc-no-recursion): no deeper than `depth`.
static bool have_same_shape(propagator* p, spvp_type a, spvp_type b, int depth) {
  const spvp_module* m = p->m;
  if (a == b) return true;
  uint32_t count = spvp_element_count(m, a);
  if (!depth || ++p->searched > MOST_SEARCHED || !spvp_has_trait(m, a, SPVP_TRAIT_AGGREGATE_TYPE) ||
      spvp_opcode(m, a) != spvp_opcode(m, b) || !count || count != spvp_element_count(m, b)) {
    return false;
  }
  for (uint32_t i = 0; i < (spvp_opcode(m, a) == SpvOpTypeStruct ? count : 1); i++) {
    if (!have_same_shape(p, spvp_element_type(m, a, i), spvp_element_type(m, b, i), depth - 1))
      return false;
  }
  return true;
}

// Finds the place from which every store takes the part that it writes. Any part that is not stored
// is undefined, so it may as well be read from there too.
static bool find_original(propagator* p, tracer* t, place* original) {
  const spvp_module* m = p->m;
  spvp_foreach (p->stores, store) {
    place from = {0}, to = {0};
    if (!find_origin(t, spvp_store_object(m, store), &from) ||
        !find_place(m, spvp_store_pointer(m, store), &to) || !drop_path(&from, &to) ||
        (original->base && !is_same_place(original, &from))) {
      return false;
    }
    *original = from;
  }
  return true;
}

static bool dominates(propagator* p, spvp_inst a, spvp_inst b) {
  spvp_module* m = p->m;
  if (spvp_parent(m, a) == spvp_parent(m, b)) return spvp_precedes(m, a, b);
  return spvp_tree_contains(spvp_get_dominators(m, p->function), spvp_parent(m, a),
                            spvp_parent(m, b));
}

// Whether the reads follow all the stores, and the chains follow the place of the new pointer.
static bool is_in_order(propagator* p, spvp_inst variable, spvp_inst first_load) {
  spvp_module* m = p->m;
  spvp_inst last = spvp_at(&p->stores, 0);
  spvp_foreach (p->stores, store) last = spvp_precedes(m, last, store) ? store : last;
  spvp_foreach (p->loads, load) {
    if (!dominates(p, last, load)) return false;
  }
  spvp_foreach_user (m, variable, user) {
    if (!dominates(p, first_load, user)) return false;
  }
  return true;
}

static bool may_write(spvp_module* m, spvp_inst inst, spvp_inst pointer) {
  if (spvp_opcode(m, inst) == SpvOpStore && spvp_is_plain_access(m, inst))
    return spvp_may_alias(m, spvp_store_pointer(m, inst), pointer);
  return spvp_is(m, inst, SPVP_WRITES | SPVP_EFFECTS) && !spvp_is(m, inst, SPVP_TERMINATOR) &&
         inst != spvp_merge_inst(m, spvp_parent(m, inst));
}

// Whether nothing writes to the original on any way from the first load of it to a read of the
// copy. The search goes backwards from the reads, and each one stops at the read before it.
static bool stays_unchanged(propagator* p, spvp_inst first_load, spvp_inst original) {
  spvp_module* m = p->m;
  const spvp_cfg* cfg = spvp_get_cfg(m, p->function);
  spvp_list work = {0};
  spvp_clear(p->visited);
  spvp_push_all(m, &work, spvp_list_span(&p->loads));
  for (spvp_inst inst; (inst = spvp_pop(m, &work));) {
    spvp_block block = spvp_parent(m, inst);
    for (; inst && inst != first_load && spvp_mark(m, p->visited, inst);
         inst = spvp_prev(m, inst)) {
      if (++p->searched > MOST_SEARCHED || may_write(m, inst, original)) return false;
    }
    if (inst) continue;
    spvp_foreach (spvp_predecessors(cfg, block), from) spvp_push(m, &work, spvp_last(m, from));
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

static bool reads_at_run_time_index(const propagator* p) {
  spvp_foreach (p->pointers, pointer) {
    if (spvp_is_access_chain(p->m, pointer) && !has_constant_indices(p->m, pointer)) return true;
  }
  return false;
}

// Whether an index is needed at run time, either to reach the source or to read from the copy.
static bool indexes_at_run_time(const propagator* p, spvp_inst source, spvp_inst base) {
  const spvp_module* m = p->m;
  for (; source != base; source = spvp_derived_from(m, source)) {
    if (!has_constant_indices(m, source)) return true;
  }
  return reads_at_run_time_index(p) || spvp_opcode(m, base) != SpvOpVariable;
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
  if (storage == SpvStorageClassUniform || storage == SpvStorageClassStorageBuffer)
    return is_in_fixed_buffer(m, pointer, base);
  // An index into push constants has to be uniform at the load, which would be somewhere else.
  if (storage == SpvStorageClassPushConstant) return !indexes_at_run_time(p, pointer, base);
  return !spvp_decoration(m, base, SpvDecorationPerVertexKHR);
}

static bool is_stored_whole(const propagator* p, spvp_inst variable) {
  return p->stores.count == 1 && spvp_store_pointer(p->m, spvp_at(&p->stores, 0)) == variable;
}

// A copy with constant indices only can be split, which is better than to read a buffer again. So
// that is left alone, unless it is the simplest kind.
static bool is_worth_replacing(propagator* p, spvp_inst variable, spvp_inst pointer) {
  spvp_module* m = p->m;
  // One load fetches a whole vector from a buffer, where each use would load its own component.
  if (spvp_opcode(m, spvp_pointee_of(m, variable)) == SpvOpTypeVector &&
      spvp_storage_of(m, pointer) != SpvStorageClassInput) {
    return false;
  }
  if (is_stored_whole(p, variable) && spvp_stability_of(m, pointer) == SPVP_READ_ONLY) return true;
  // A descriptor that is picked at run time may need NonUniform, which is legalisation's job.
  return reads_at_run_time_index(p) &&
         spvp_storage_of(m, pointer) != SpvStorageClassUniformConstant;
}

static void propagate(propagator* p, spvp_inst variable) {
  spvp_module* m = p->m;
  tracer t = {.m = m};
  place original = {0};
  if (!list_accesses(p, variable) || !find_original(p, &t, &original)) return;
  spvp_inst loaded = spvp_load_pointer(m, t.first_load);
  spvp_type type = type_at(m, &original);
  bool is_whole = is_stored_whole(p, variable);
  if (!is_whole && (spvp_initializer(m, variable) ||
                    !have_same_shape(p, spvp_pointee_of(m, variable), type, DEEPEST_TYPE))) {
    return;
  }
  if (!is_worth_replacing(p, variable, loaded) || !may_index(p, loaded) ||
      !is_in_order(p, variable, t.first_load) || !loads_fit(p, variable, type)) {
    return;
  }
  if (spvp_stability_of(m, loaded) != SPVP_READ_ONLY &&
      !stays_unchanged(p, t.first_load, original.base)) {
    return;
  }
  spvp_inst source = emit_pointer(m, t.first_load, &original);
  spvp_foreach (p->stores, store) {
    if (is_whole)
      spvp_describe_value(m, variable, spvp_store_object(m, store), spvp_before(m, store));
    spvp_remove(m, store);
  }
  spvp_retype_variable(m, variable, spvp_storage_of(m, source), spvp_pointee_of(m, source));
  spvp_foreach_use (m, variable, use) spvp_set_use(m, use, source);
  spvp_remove(m, variable);
}

spvp_status propagate_copies(spvp_module* m, spvp_function function) {
  propagator p = {m, function, .pointees = spvp_new_map(m), .visited = spvp_new_map(m)};
  spvp_list variables = spvp_local_variables(m, function);
  spvp_foreach (variables, variable) propagate(&p, variable);
  share_tables(m, spvp_list_span(&variables));
  return SPVP_OK;
}
