// Makes every index into a local array of resources constant, so that the array can be split and
// its elements promoted. The choices between resources that this leaves are for later passes.
//
//   t = a[i];          t = select(i < 1, a[0], select(i < 2, a[1], a[2]));
//   a[i] = t;          a[0] = select(i == 0, t, a[0]);  a[1] = select(i == 1, t, a[1]);  ...
#include "plugins/legalize/choices.h"
#include "plugins/legalize/passes.h"

enum { MOST_ELEMENTS = 1024, MOST_ACCESSES = 1 << 17 };

spvp_path_step find_resource_index(spvp_module* m, spvp_map* known, spvp_inst chain) {
  if (spvp_is_access_chain(m, chain) && spvp_storage_of(m, chain) == SpvStorageClassFunction &&
      spvp_opcode(m, spvp_chain_base(m, chain)) == SpvOpVariable) {
    spvp_foreach_step (m, chain, step) {
      if (!spvp_is_constant_step(m, step) && holds_resource(m, known, step.type)) return step;
    }
  }
  return (spvp_path_step){0};
}

// The pointer of an access, with a constant in place of one index.
static spvp_inst element_pointer(spvp_module* m, spvp_inst access, spvp_path_step step,
                                 uint32_t index) {
  spvp_inst chain = spvp_accessed_pointer(m, access);
  spvp_inst copy = spvp_emit_span(m, spvp_before(m, access), spvp_opcode(m, chain),
                                  spvp_type_of(m, chain), spvp_operands(m, chain, 0));
  spvp_set_operand(m, copy, step.at, spvp_uint(m, index));
  return copy;
}

static void expand_load(spvp_module* m, spvp_inst load, spvp_path_step step, spvp_list* work) {
  spvp_cursor at = spvp_before(m, load);
  spvp_list elements = {0};
  spvp_foreach_index (m, spvp_element_count(m, step.type), i) {
    spvp_push(m, &elements, spvp_emit_load(m, at, element_pointer(m, load, step, i)));
  }
  spvp_push_all(m, work, spvp_list_span(&elements));
  spvp_inst value = emit_indexed_select(m, at, step.index, spvp_list_span(&elements));
  spvp_inherit(m, value, load, SPVP_NON_UNIFORM);
  spvp_substitute(m, load, value);
}

static void expand_store(spvp_module* m, spvp_inst store, spvp_path_step step, spvp_list* work) {
  spvp_cursor at = spvp_before(m, store);
  spvp_foreach_index (m, spvp_element_count(m, step.type), i) {
    spvp_inst pointer = element_pointer(m, store, step, i);
    spvp_inst old = spvp_emit_load(m, at, pointer);
    spvp_inst number = spvp_constant(m, spvp_type_of(m, step.index), i);
    spvp_inst is_target = spvp_emit(m, at, SpvOpIEqual, spvp_bool_type(m), step.index, number);
    spvp_inst value = emit_select(m, at, is_target, spvp_store_object(m, store), old);
    spvp_push_all(m, work, SPVP_WORDS(old, spvp_emit_store(m, at, pointer, value)));
  }
  spvp_remove(m, store);
}

// A copy of memory becomes a load and a store.
static spvp_list list_accesses(spvp_module* m, spvp_map* known, spvp_function function) {
  spvp_list accesses = {0};
  spvp_foreach_inst (m, function, inst) {
    if (spvp_opcode(m, inst) == SpvOpCopyMemory &&
        holds_resource(m, known, spvp_pointee_of(m, spvp_copy_source(m, inst)))) {
      spvp_push(m, &accesses, spvp_split_copy(m, inst));
    }
    if (spvp_is_plain_access(m, inst)) spvp_push(m, &accesses, inst);
  }
  return accesses;
}

spvp_status expand_resource_arrays(spvp_module* m, spvp_function function) {
  spvp_map* known = spvp_new_map(m);
  spvp_list work = list_accesses(m, known, function);
  uint32_t budget = MOST_ACCESSES;
  for (spvp_inst access; (access = spvp_pop(m, &work));) {
    spvp_path_step step = find_resource_index(m, known, spvp_accessed_pointer(m, access));
    if (!step.index) continue;
    uint32_t count = spvp_element_count(m, step.type);
    if (!count || count > MOST_ELEMENTS || count > budget) {
      spvp_report(m, SPVP_WARNING, access,
                  "This local array of resources is too long to be indexed at run time, or its "
                  "length is not constant. Index a global array instead.");
      return SPVP_OK;
    }
    budget -= count;
    (spvp_opcode(m, access) == SpvOpLoad ? expand_load : expand_store)(m, access, step, &work);
  }
  return SPVP_OK;
}
