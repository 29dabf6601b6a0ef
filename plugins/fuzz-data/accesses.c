// Kinds that add loads, stores and copies, or turn one into another.
#include "plugins/fuzz-data/common.h"

static bool is_readable(spvp_module* m, spvp_inst pointer) {
  return is_plain_type(m, spvp_pointee_of(m, pointer)) && is_safe_to_read(m, pointer);
}

static spvp_inst emit_load(spvp_module* m, spvp_inst pointer, spvp_inst before) {
  spvp_inst load = spvp_emit_load(m, spvp_before(m, before), pointer);
  if (points_to_irrelevant(m, pointer)) spvp_add_fact(m, load, SPVP_FACT_IRRELEVANT);
  return load;
}

// load and add-copy-memory

bool propose_load(spvp_module* m, reading* t) {
  return place(m, &t->pointer, &t->before, is_readable);
}

const char* check_load(spvp_module* m, const reading* t) {
  if (!is_readable(m, t->pointer) || !may_mention(m, t->pointer, spvp_function_of(m, t->before))) {
    return "the pointer is not known to be safe to read there";
  }
  return check_site(m, t->before, SPVP_WORDS(t->pointer));
}

void apply_load(spvp_module* m, const reading* t) { emit_load(m, t->pointer, t->before); }

void apply_copy_memory(spvp_module* m, const reading* t) {
  spvp_inst copy = new_variable(m, spvp_function_of(m, t->before), spvp_pointee_of(m, t->pointer));
  spvp_add_fact(m, copy, SPVP_FACT_IRRELEVANT);
  spvp_emit(m, spvp_before(m, t->before), SpvOpCopyMemory, 0, copy, t->pointer);
}

// store

// Outputs are left out: a store to one that never runs can still change the pipeline's behaviour.
static bool is_writable(spvp_module* m, spvp_inst pointer) {
  return is_plain_type(m, spvp_pointee_of(m, pointer)) &&
         (is_own_memory(m, pointer) || spvp_storage_of(m, pointer) == SpvStorageClassWorkgroup) &&
         !spvp_decoration(m, spvp_base_pointer(m, pointer), SpvDecorationNonWritable);
}

static bool is_scratch(spvp_module* m, spvp_inst pointer) {
  return is_writable(m, pointer) && is_own_memory(m, pointer) && points_to_irrelevant(m, pointer);
}

bool propose_store(spvp_module* m, writing* t) {
  t->before = random_site(m);
  spvp_list values = spvp_values_before(m, t->before);
  if (!values.count) return false;
  t->pointer = pick_from(m, &values, spvp_never_runs(m, t->before) ? is_writable : is_scratch, 0);
  t->value = t->pointer ? pick_from(m, &values, is_plain, spvp_pointee_of(m, t->pointer)) : 0;
  return t->value != 0;
}

const char* check_store(spvp_module* m, const writing* t) {
  if (!is_writable(m, t->pointer) || !may_mention(m, t->pointer, spvp_function_of(m, t->before))) {
    return "the pointer is not known to be safe to write there";
  }
  if (!is_scratch(m, t->pointer) && !spvp_never_runs(m, t->before)) {
    return "the memory is not irrelevant and the block is not dead";
  }
  if (!is_plain(m, t->value) || spvp_type_of(m, t->value) != spvp_pointee_of(m, t->pointer)) {
    return "the value does not have the type that the pointer points to";
  }
  return check_site(m, t->before, SPVP_WORDS(t->pointer, t->value));
}

void apply_store(spvp_module* m, const writing* t) {
  spvp_emit_store(m, spvp_before(m, t->before), t->pointer, t->value);
}

// replace-copy-memory-with-load-store

const char* check_split_copy(spvp_module* m, spvp_inst copy) {
  if (spvp_opcode(m, copy) != SpvOpCopyMemory || spvp_operand_count(m, copy) > SPVP_COPY_MASK) {
    return "the instruction is no OpCopyMemory without memory operands";
  }
  spvp_type type = spvp_pointee_of(m, spvp_copy_target(m, copy));
  bool is_loadable =
      is_plain_type(m, type) && spvp_pointee_of(m, spvp_copy_source(m, copy)) == type;
  return is_loadable ? NULL : "what is copied cannot be loaded everywhere";
}

void apply_split_copy(spvp_module* m, spvp_inst copy) {
  spvp_inst load = emit_load(m, spvp_copy_source(m, copy), copy);
  spvp_rewrite(m, copy, SpvOpStore, 0, spvp_copy_target(m, copy), load);
}

// replace-load-store-with-copy-memory

const char* check_join_copy(spvp_module* m, spvp_inst store) {
  if (spvp_opcode(m, store) != SpvOpStore) return "the instruction is no store";
  spvp_inst load = spvp_store_object(m, store);
  if (spvp_opcode(m, load) != SpvOpLoad || spvp_only_user(m, load) != store || !is_plain(m, load)) {
    return "what is stored is not a load that only this store uses";
  }
  spvp_inst to = spvp_store_pointer(m, store);
  spvp_inst from = spvp_load_pointer(m, load);
  if (spvp_operand_count(m, store) > SPVP_STORE_MASK ||
      spvp_operand_count(m, load) > SPVP_LOAD_MASK || spvp_is(m, load, SPVP_DECORATED) ||
      spvp_points_to_volatile(m, from) || !spvp_pointee_of(m, from) || !spvp_pointee_of(m, to)) {
    return "an access is volatile, decorated or untyped, or has memory operands";
  }
  for (spvp_inst at = spvp_prev(m, store); at != load; at = spvp_prev(m, at)) {
    if (!at || spvp_is(m, at, SPVP_WRITES | SPVP_EFFECTS)) {
      return "memory may change between the load and the store";
    }
  }
  return spvp_may_alias(m, from, to) ? "the source and the target may overlap" : NULL;
}

void apply_join_copy(spvp_module* m, spvp_inst store) {
  spvp_inst load = spvp_store_object(m, store);
  spvp_rewrite(m, store, SpvOpCopyMemory, 0, spvp_store_pointer(m, store),
               spvp_load_pointer(m, load));
  spvp_remove(m, load);
}

// push-id-through-variable and replace-copy-object-with-store-load

static spvp_inst spill(spvp_module* m, spvp_inst value, spvp_inst before) {
  spvp_inst variable = new_variable(m, spvp_function_of(m, before), spvp_type_of(m, value));
  spvp_emit_store(m, spvp_before(m, before), variable, value);
  return variable;
}

void apply_push(spvp_module* m, const placed* t) {
  spvp_add_synonym(m, t->value, emit_load(m, spill(m, t->value, t->before), t->before));
}

const char* check_spill_copy(spvp_module* m, spvp_inst copy) {
  if (spvp_opcode(m, copy) != SpvOpCopyObject) return "the instruction is no OpCopyObject";
  return check_rewritable(m, copy);
}

void apply_spill_copy(spvp_module* m, spvp_inst copy) {
  spvp_inst variable = spill(m, spvp_source(m, copy), copy);
  spvp_rewrite(m, copy, SpvOpLoad, spvp_type_of(m, copy), variable);
}
