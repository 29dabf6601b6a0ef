// Inlines and adds calls.
#include "plugins/fuzz-flow/common.h"

bool propose_inline(spvp_module* m, void* instance) {
  // Inlining the results of inlining would otherwise grow a module exponentially.
  enum { LARGEST_CALLEE = 500 };
  spvp_inst call = spvp_random_with_opcode(m, SpvOpFunctionCall);
  uint32_t size = 0;
  spvp_foreach_inst (m, spvp_callee(m, call), inst) size++;
  ((single*)instance)->subject = call;
  return call && size <= LARGEST_CALLEE;
}

// The return of a function, or 0 if it has several or none.
static spvp_inst only_return(const spvp_module* m, spvp_function function) {
  spvp_inst found = 0;
  spvp_foreach_return (m, function, end) {
    if (found) return 0;
    found = end;
  }
  return found;
}

static const char* why_structure_forbids(spvp_module* m, spvp_inst call, spvp_block last) {
  spvp_function callee = spvp_parent(m, last);
  if (!is_fully_structured(m, callee)) return "the callee has unstructured blocks";
  if (spvp_construct_of(spvp_get_constructs(m, callee), last)->header) {
    return "the callee returns from inside a construct";
  }
  const spvp_constructs* around = spvp_get_constructs(m, spvp_function_of(m, call));
  if (!spvp_construct_of(around, spvp_parent(m, call))->continuing) return NULL;
  spvp_foreach_block (m, callee, block) {
    if (block != last && !spvp_successors(spvp_get_cfg(m, callee), block).count) {
      return "the callee could end the invocation inside a continue construct";
    }
  }
  return NULL;
}

const char* check_inline(spvp_module* m, const void* instance) {
  spvp_inst call = ((const single*)instance)->subject;
  if (spvp_opcode(m, call) != SpvOpFunctionCall) return "the id is not a call's";
  spvp_function callee = spvp_callee(m, call);
  spvp_block last = spvp_parent(m, only_return(m, callee));
  if (!is_reachable_block(m, last)) return "the callee does not have exactly one return";
  if (callee == spvp_function_of(m, call)) return "the call is recursive";
  bool is_void = spvp_opcode(m, spvp_type_of(m, call)) == SpvOpTypeVoid;
  if (is_void ? spvp_is_used(m, call) : !is_plain_type(m, spvp_type_of(m, call))) {
    return "the result is not plain data";
  }
  spvp_foreach_argument (m, call, parameter, argument) {
    if (!is_undecorated(m, parameter) || spvp_type_of(m, argument) != spvp_type_of(m, parameter)) {
      return "a parameter differs from its argument in type or decorations";
    }
  }
  if (spvp_find(m, spvp_first(m, spvp_entry_block(m, callee)), SpvOpUntypedVariableKHR)) {
    return "the callee has an untyped variable";
  }
  const char* fault = why_not_split(m, call);
  return fault || !spvp_is_structured(m) ? fault : why_structure_forbids(m, call, last);
}

void apply_inline(spvp_module* m, const void* instance) {
  spvp_inst call = ((const single*)instance)->subject;
  spvp_function callee = spvp_callee(m, call);
  spvp_map* copies = spvp_new_map(m);
  spvp_list blocks = {0};
  spvp_foreach_argument (m, call, parameter, argument) spvp_put(m, copies, parameter, argument);
  spvp_foreach_block (m, callee, block) spvp_push(m, &blocks, block);
  spvp_block head = spvp_parent(m, call);
  spvp_block tail = split_before(m, call);
  spvp_clone(m, spvp_list_span(&blocks), spvp_before(m, tail), copies, call);
  spvp_foreach (blocks, block) {
    if (spvp_never_runs(m, head) || spvp_has_fact(m, block, SPVP_FACT_DEAD)) {
      spvp_add_fact(m, spvp_get(copies, block), SPVP_FACT_DEAD);
    }
  }
  spvp_block entry = spvp_get(copies, spvp_at(&blocks, 0));
  spvp_set_branch(m, head, entry);
  spvp_block top = spvp_entry_block(m, spvp_parent(m, head));
  spvp_foreach_in (m, entry, variable) {
    if (spvp_opcode(m, variable) != SpvOpVariable) continue;
    spvp_hoist_variable(m, variable, spvp_at_start(m, top), spvp_after(m, variable));
  }
  spvp_inst end = spvp_get(copies, only_return(m, callee));
  if (spvp_opcode(m, end) == SpvOpReturnValue) {
    spvp_rewrite(m, call, SpvOpCopyObject, spvp_type_of(m, call), spvp_returned_value(m, end));
  } else {
    spvp_remove(m, call);
  }
  spvp_rewrite(m, end, SpvOpBranch, 0, tail);
}

bool propose_dead_call(spvp_module* m, void* instance) {
  pair* t = instance;
  t->first = random_dead_site(m);
  t->second = random_function(m);
  return t->first;
}

const char* check_dead_call(spvp_module* m, const void* instance) {
  const pair* t = instance;
  if (!spvp_may_insert_before(m, t->first) || !spvp_never_runs(m, t->first)) {
    return "the place is not one for code in a dead block";
  }
  if (!spvp_is_internal_function(m, t->second)) return "the callee is not an internal function";
  spvp_foreach_parameter (m, t->second, parameter) {
    spvp_type type = spvp_type_of(m, parameter);
    if (!is_plain_type(m, type) && !is_plain_local_pointer(m, type)) {
      return "no argument can be made for a parameter";
    }
  }
  const spvp_map* above_site = callers_of(m, spvp_function_of(m, t->first));
  const spvp_map* above_callee = callers_of(m, t->second);
  if (spvp_get(above_site, t->second)) return "the call would be recursive";
  // The callee then suits each entry point's stage and interface.
  spvp_foreach_in (m, SPVP_ENTRY_POINTS, entry) {
    // A conditional entry point has its condition first.
    spvp_function root =
        spvp_operand(m, entry, SPVP_ENTRY_FUNCTION + (spvp_opcode(m, entry) != SpvOpEntryPoint));
    if (spvp_get(above_site, root) && !spvp_get(above_callee, root)) {
      return "an entry point would reach a function that it did not";
    }
  }
  return NULL;
}

void apply_dead_call(spvp_module* m, const void* instance) {
  const pair* t = instance;
  spvp_block entry = spvp_entry_block(m, spvp_function_of(m, t->first));
  spvp_list words = {0};
  spvp_push(m, &words, t->second);
  spvp_foreach_parameter (m, t->second, parameter) {
    spvp_type type = spvp_type_of(m, parameter);
    spvp_push(m, &words,
              spvp_is_pointer(m, type) ? spvp_emit(m, spvp_at_start(m, entry), SpvOpVariable, type,
                                                   SpvStorageClassFunction)
                                       : placeholder_before(m, type, t->first));
  }
  spvp_emit_span(m, spvp_before(m, t->first), SpvOpFunctionCall, spvp_type_of(m, t->second),
                 spvp_list_span(&words));
}

static bool is_early_end(const spvp_module* m, spvp_inst inst) {
  SpvOp opcode = spvp_opcode(m, inst);
  return opcode == SpvOpKill || opcode == SpvOpTerminateInvocation || opcode == SpvOpUnreachable;
}

bool propose_early_end(spvp_module* m, void* instance) {
  return (((single*)instance)->subject = spvp_parent(m, spvp_random_inst(m, is_early_end)));
}

const char* check_early_end(spvp_module* m, const void* instance) {
  spvp_block block = ((const single*)instance)->subject;
  if (spvp_opcode(m, block) == SpvOpLabel && is_early_end(m, spvp_last(m, block))) return NULL;
  return "the id is not that of a block that ends the invocation";
}

void apply_early_end(spvp_module* m, const void* instance) {
  spvp_block block = ((const single*)instance)->subject;
  spvp_inst end = spvp_last(m, block);
  spvp_type nothing = spvp_void_type(m);
  spvp_function wrapper = spvp_add_function(m, spvp_after(m, spvp_parent(m, block)), nothing);
  spvp_block body = spvp_add_block(m, spvp_at_end(m, wrapper));
  spvp_emit(m, spvp_at_end(m, body), spvp_opcode(m, end), 0);
  if (spvp_never_runs(m, block)) spvp_add_fact(m, wrapper, SPVP_FACT_DEAD);
  spvp_emit(m, spvp_before(m, end), SpvOpFunctionCall, nothing, wrapper);
  spvp_rewrite(m, end, SpvOpUnreachable, 0);
}
