// Puts a region inside a construct that runs it once, or into a function of its own.
#include "plugins/fuzz-flow/region.h"

const char* check_region(spvp_module* m, const void* instance) {
  region r;
  return find_region(m, instance, &r);
}

void apply_wrap_in_loop(spvp_module* m, const void* instance) {
  region r = cut_region(m, instance);
  spvp_block header = new_block_after(m, r.head);
  spvp_block latch = new_block_after(m, r.exit);
  spvp_set_branch(m, r.head, header);
  spvp_emit(m, spvp_at_end(m, header), SpvOpLoopMerge, 0, r.tail, latch, SpvLoopControlMaskNone);
  spvp_set_branch(m, header, r.entry);
  spvp_set_branch(m, r.exit, latch);
  end_with_guard(m, latch, ((const pair*)instance)->choice, r.tail, header);
}

void apply_wrap_in_switch(spvp_module* m, const void* instance) {
  region r = cut_region(m, instance);
  spvp_inst selector = spvp_uint(m, ((const pair*)instance)->choice);
  spvp_emit_selection_merge(m, spvp_at_end(m, r.head), r.tail);
  spvp_emit(m, spvp_at_end(m, r.head), SpvOpSwitch, 0, selector, r.entry);
  spvp_set_branch(m, r.exit, r.tail);
}

static const char* find_region_with_plain_outputs(spvp_module* m, const pair* bounds, region* r) {
  const char* fault = find_region(m, bounds, r);
  if (fault) return fault;
  spvp_foreach (r->outputs, output) {
    if (!is_plain_value(m, output)) return "a value that leaves it is not plain data";
  }
  return NULL;
}

const char* check_guarded_region(spvp_module* m, const void* instance) {
  region r;
  return find_region_with_plain_outputs(m, instance, &r);
}

// The arm that never runs is the region's copy or, with no copies, nothing.
static void guard_region(spvp_module* m, const region* r, bool guard, const spvp_map* copies) {
  spvp_emit_selection_merge(m, spvp_at_end(m, r->head), r->tail);
  end_with_guard(m, r->head, guard, r->entry, copies ? spvp_get(copies, r->entry) : r->tail);
  spvp_foreach (r->outputs, output) {
    spvp_type type = spvp_type_of(m, output);
    spvp_inst other = copies ? spvp_get(copies, output) : spvp_zero(m, type);
    spvp_inst phi = spvp_emit(m, spvp_at_start(m, r->tail), SpvOpPhi, type, output, r->exit, other,
                              copies ? spvp_get(copies, r->exit) : r->head);
    replace_output(m, r, output, phi);
  }
}

void apply_wrap_in_selection(spvp_module* m, const void* instance) {
  region r = cut_region(m, instance);
  spvp_set_branch(m, r.exit, r.tail);
  guard_region(m, &r, ((const pair*)instance)->choice, NULL);
}

void apply_duplicate(spvp_module* m, const void* instance) {
  region r = cut_region(m, instance);
  spvp_map* copies = spvp_new_map(m);
  spvp_set_branch(m, r.exit, r.tail);
  spvp_clone(m, spvp_list_span(&r.blocks), spvp_before(m, r.tail), copies, 0);
  spvp_foreach (r.blocks, block) spvp_add_fact(m, spvp_get(copies, block), SPVP_FACT_DEAD);
  guard_region(m, &r, ((const pair*)instance)->choice, copies);
}

// The local values that the region uses and does not define.
static spvp_list inputs_of(spvp_module* m, const region* r) {
  spvp_list inputs = {0};
  spvp_map* seen = spvp_new_map(m);
  spvp_foreach (r->code, inst) {
    spvp_foreach_input (m, inst, value) {
      if (!spvp_type_of(m, value) || spvp_is_global(m, value) || spvp_get(r->holds, value))
        continue;
      if (spvp_mark(m, seen, value)) spvp_push(m, &inputs, value);
    }
  }
  return inputs;
}

// A logical pointer may be an argument only if it is a whole object.
static bool may_be_argument(const spvp_module* m, spvp_inst value) {
  SpvOp opcode = spvp_opcode(m, value);
  if (is_plain_value(m, value)) return true;
  return (opcode == SpvOpVariable || opcode == SpvOpFunctionParameter) &&
         is_plain_local_pointer(m, spvp_type_of(m, value)) && is_undecorated(m, value);
}

const char* check_outline(spvp_module* m, const void* instance) {
  region r;
  const char* fault = find_region_with_plain_outputs(m, instance, &r);
  if (fault) return fault;
  spvp_foreach (r.code, inst) {
    if (spvp_is_return(m, inst)) return "the region returns";
  }
  spvp_list inputs = inputs_of(m, &r);
  spvp_foreach (inputs, input) {
    if (!may_be_argument(m, input)) return "the region uses a value that cannot be an argument";
  }
  bool is_small = inputs.count <= MOST_PARAMETERS && r.outputs.count <= MOST_PARAMETERS;
  return is_small ? NULL : "too many values enter or leave the region";
}

// Void, the one output's type, or a new struct of them all.
static spvp_type result_type(spvp_module* m, const spvp_list* outputs) {
  if (!outputs->count) return spvp_void_type(m);
  if (outputs->count == 1) return spvp_type_of(m, outputs->items[0]);
  spvp_list members = {0};
  spvp_foreach (*outputs, output) spvp_push(m, &members, spvp_type_of(m, output));
  return spvp_emit_span(m, spvp_at_end(m, SPVP_GLOBALS), SpvOpTypeStruct, 0,
                        spvp_list_span(&members));
}

static void return_outputs(spvp_module* m, const region* r, spvp_inst call) {
  spvp_span outputs = spvp_list_span(&r->outputs);
  for (uint32_t i = 0; i < outputs.count; i++) {
    spvp_inst value =
        outputs.count == 1 ? call : spvp_emit_extract(m, spvp_at_end(m, r->head), call, i);
    replace_output(m, r, outputs.items[i], value);
  }
  spvp_cursor end = spvp_at_end(m, r->exit);
  spvp_inst result = spvp_at(&r->outputs, 0);
  if (outputs.count > 1) {
    result = spvp_emit_span(m, end, SpvOpCompositeConstruct, spvp_type_of(m, call), outputs);
  }
  spvp_set_return(m, spvp_emit(m, end, SpvOpReturn, 0), result);
}

void apply_outline(spvp_module* m, const void* instance) {
  region r = cut_region(m, instance);
  spvp_list inputs = inputs_of(m, &r);
  spvp_type result = result_type(m, &r.outputs);
  spvp_function function = spvp_add_function(m, spvp_after(m, spvp_parent(m, r.head)), result);
  if (spvp_never_runs(m, r.head)) spvp_add_fact(m, function, SPVP_FACT_DEAD);
  spvp_foreach (inputs, input) {
    spvp_inst parameter =
        spvp_emit(m, spvp_at_end(m, function), SpvOpFunctionParameter, spvp_type_of(m, input));
    spvp_inherit(m, parameter, input, SPVP_NON_UNIFORM);
    spvp_foreach_use (m, input, use) {
      if (spvp_get(r.holds, spvp_user(m, use))) spvp_set_use(m, use, parameter);
    }
  }
  spvp_update_function_type(m, function);
  spvp_foreach (r.blocks, block) spvp_move(m, block, spvp_at_end(m, function));
  spvp_inst call = spvp_emit(m, spvp_at_end(m, r.head), SpvOpFunctionCall, result, function);
  append_operands(m, call, spvp_list_span(&inputs));
  return_outputs(m, &r, call);
  spvp_set_branch(m, r.head, r.tail);
}
