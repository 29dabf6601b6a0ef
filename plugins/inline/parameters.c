// Simplifies the signatures of functions whose callers are all known: drops parameters that are
// unused or always the same, passes values in place of pointers to them, and drops unused results.
#include "plugins/inline/functions.h"

typedef struct signature {
  spvp_module* m;
  spvp_function function;
  spvp_list calls, work;
} signature;

// The constant or global variable that every call passes, or 0.
static spvp_inst common_argument(const signature* s, spvp_inst parameter, uint32_t index) {
  spvp_module* m = s->m;
  spvp_inst common = spvp_operand(m, spvp_at(&s->calls, 0), index);
  if (!spvp_is_global(m, common) || spvp_type_of(m, common) != spvp_type_of(m, parameter)) return 0;
  spvp_foreach (s->calls, call) {
    if (spvp_operand(m, call, index) != common) return 0;
  }
  return common;
}

typedef enum access { READS_ONLY, ALSO_WRITES, ESCAPES } access;

static access access_through(signature* s, spvp_inst parameter) {
  spvp_module* m = s->m;
  access found = READS_ONLY;
  s->work.count = 0;
  for (spvp_inst pointer = parameter; pointer; pointer = spvp_pop(m, &s->work)) {
    spvp_foreach_use (m, pointer, use) {
      spvp_inst user = spvp_user(m, use);
      SpvOp opcode = spvp_opcode(m, user);
      if (spvp_use_index(m, use) || spvp_is(m, user, SPVP_EFFECTS)) return ESCAPES;
      if (spvp_is_access_chain(m, user)) {
        spvp_push(m, &s->work, user);
      } else if (opcode == SpvOpStore) {
        found = ALSO_WRITES;
      } else if (opcode != SpvOpLoad) {
        return ESCAPES;
      }
    }
  }
  return found;
}

// Whether the variable is a front end's copy of an argument: stored just before its one call.
static bool is_argument_copy(spvp_module* m, spvp_inst variable, spvp_inst call) {
  uint32_t uses = 0;
  uint32_t stores = 0;
  spvp_foreach_use (m, variable, use) {
    spvp_inst user = spvp_user(m, use);
    bool fills = spvp_opcode(m, user) == SpvOpStore && !spvp_use_index(m, use) &&
                 spvp_parent(m, user) == spvp_parent(m, call) && spvp_precedes(m, user, call);
    if (++uses > 2 || (user != call && !fills)) return false;
    stores += fills;
  }
  return stores == 1;
}

// Whether nothing else that the callee is given can reach the variable. Addresses could be
// anywhere.
static bool is_passed_alone(const spvp_module* m, spvp_inst call, uint32_t index) {
  spvp_inst variable = spvp_operand(m, call, index);
  if (spvp_is_physical_pointer(m, spvp_type_of(m, variable))) return false;
  for (uint32_t i = SPVP_CALL_ARGUMENTS; i < spvp_operand_count(m, call); i++) {
    spvp_inst other = spvp_operand(m, call, i);
    if (i == index || spvp_storage_of(m, other) != SpvStorageClassFunction) continue;
    other = spvp_base_pointer(m, other);
    if (other == variable) return false;
    if (spvp_opcode(m, other) != SpvOpVariable && spvp_opcode(m, other) != SpvOpFunctionParameter) {
      return false;
    }
  }
  return true;
}

static bool may_pass_by_value(signature* s, spvp_inst parameter, uint32_t index) {
  spvp_module* m = s->m;
  spvp_type pointer = spvp_type_of(m, parameter);
  spvp_type type = spvp_pointee(m, pointer);
  // An array is likely to be indexed, and so to go back into memory.
  bool is_small = spvp_is_bool(m, type) || spvp_width(m, spvp_column_type(m, type));
  if (spvp_storage_class(m, pointer) != SpvStorageClassFunction || !is_small) return false;
  access use = access_through(s, parameter);
  if (use == ESCAPES) return false;
  spvp_foreach (s->calls, call) {
    spvp_inst variable = spvp_operand(m, call, index);
    if (spvp_opcode(m, variable) != SpvOpVariable || spvp_type_of(m, variable) != pointer ||
        spvp_is(m, variable, SPVP_VOLATILE) ||
        spvp_decoration(m, variable, SpvDecorationAlignmentId)) {
      return false;
    }
    if (is_argument_copy(m, variable, call)) continue;
    if (use != READS_ONLY || !is_passed_alone(m, call, index)) return false;
  }
  return true;
}

// The callee gets a variable of its own, for ssa-rewrite to remove along with the callers'.
static void pass_by_value(signature* s, spvp_inst parameter, uint32_t index) {
  spvp_module* m = s->m;
  spvp_type pointer = spvp_type_of(m, parameter);
  spvp_block entry = spvp_entry_block(m, s->function);
  spvp_inst copy =
      spvp_emit(m, spvp_at_start(m, entry), SpvOpVariable, pointer, SpvStorageClassFunction);
  spvp_inherit(m, copy, parameter, SPVP_RELAXED_PRECISION);
  // The callee's accesses may count on as much alignment as every caller gives.
  spvp_inst model = spvp_operand(m, spvp_at(&s->calls, 0), index);
  uint32_t alignment = spvp_decorated_value(m, model, SpvDecorationAlignment, 0);
  if (alignment) spvp_decorate_with(m, copy, SpvDecorationAlignment, alignment);
  spvp_redirect_uses(m, parameter, copy);
  spvp_set_operand(m, parameter, SPVP_RESULT_TYPE, spvp_pointee(m, pointer));
  spvp_emit_store(m, spvp_at_body(m, entry), copy, parameter);
  spvp_foreach (s->calls, call) {
    spvp_inst variable = spvp_operand(m, call, index);
    spvp_set_operand(m, call, index, spvp_emit_load(m, spvp_before(m, call), variable));
  }
}

static bool is_result_unused(const signature* s) {
  const spvp_module* m = s->m;
  if (spvp_opcode(m, spvp_type_of(m, s->function)) == SpvOpTypeVoid) return false;
  if (spvp_is(m, s->function, SPVP_DECORATED)) return false;
  spvp_foreach (s->calls, call) {
    if (spvp_is_used(m, call) || spvp_is(m, call, SPVP_DECORATED)) return false;
  }
  return true;
}

static void drop_result(signature* s) {
  spvp_module* m = s->m;
  spvp_type nothing = spvp_void_type(m);
  spvp_set_operand(m, s->function, SPVP_RESULT_TYPE, nothing);
  spvp_foreach_return (m, s->function, end) spvp_set_return(m, end, 0);
  // A new call, so that no debug value describes a void.
  for (uint32_t i = 0; i < s->calls.count; i++) {
    spvp_inst call = s->calls.items[i];
    s->calls.items[i] = spvp_emit_span(m, spvp_before(m, call), SpvOpFunctionCall, nothing,
                                       spvp_operands(m, call, 0));
    spvp_remove(m, call);
  }
}

static void simplify_signature(signature* s) {
  spvp_module* m = s->m;
  bool differs = is_result_unused(s);
  if (differs) drop_result(s);
  uint32_t index = 0;
  spvp_foreach_parameter (m, s->function, parameter) {
    index++;
    // Any other decoration says something of the parameter that its replacement would not.
    if (spvp_is_used(m, parameter) &&
        !spvp_has_other_decorations(m, parameter, SpvDecorationRelaxedPrecision)) {
      spvp_inst common = common_argument(s, parameter, index);
      if (common) {
        spvp_redirect_uses(m, parameter, common);
      } else if (may_pass_by_value(s, parameter, index)) {
        pass_by_value(s, parameter, index);
        differs = true;
      }
    }
    differs |= !spvp_is_used(m, parameter);
  }
  spvp_foreach_parameter (m, s->function, parameter) {
    if (!spvp_is_used(m, parameter)) spvp_remove_parameter(m, parameter);
  }
  if (differs) spvp_update_function_type(m, s->function);
}

void simplify_signatures(spvp_module* m, const spvp_call_graph* graph) {
  signature s = {.m = m};
  spvp_foreach (graph->order, function) {
    if (spvp_function_is(graph, function, SPVP_RECURSIVE) || !is_only_called(m, function)) continue;
    s.function = function;
    s.calls = spvp_list_users(m, function);
    simplify_signature(&s);
  }
}
