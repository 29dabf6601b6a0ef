// Changes how functions whose callers are all known get their arguments.
#include "plugins/fuzz-flow/common.h"

static const char not_internal[] = "the function has no body, or is not only used by calls";

static spvp_list parameters_of(spvp_module* m, spvp_function function) {
  spvp_list parameters = {0};
  spvp_foreach_parameter (m, function, parameter) spvp_push(m, &parameters, parameter);
  return parameters;
}

// In layout order: that of the uses depends on earlier edits.
static spvp_list calls_of(spvp_module* m, spvp_function function) {
  spvp_list calls = {0};
  spvp_foreach_function (m, caller) {
    spvp_foreach_inst (m, caller, inst) {
      if (spvp_opcode(m, inst) == SpvOpFunctionCall && spvp_operand(m, inst, 0) == function) {
        spvp_push(m, &calls, inst);
      }
    }
  }
  return calls;
}

static spvp_function random_internal_function(spvp_module* m) {
  spvp_list found = {0};
  spvp_foreach_function (m, function) {
    if (is_internal_function(m, function)) spvp_push(m, &found, function);
  }
  return spvp_pick(m, spvp_list_span(&found));
}

bool propose_new_parameter(spvp_module* m, void* instance) {
  pair* t = instance;
  spvp_list types = {0};
  spvp_foreach_in (m, SPVP_GLOBALS, inst) {
    if (spvp_is(m, inst, SPVP_TYPE) && is_plain_type(m, inst)) spvp_push(m, &types, inst);
  }
  t->first = random_internal_function(m);
  t->second = spvp_pick(m, spvp_list_span(&types));
  return t->first && t->second;
}

const char* check_new_parameter(spvp_module* m, const void* instance) {
  const pair* t = instance;
  if (!is_internal_function(m, t->first)) return not_internal;
  if (!is_plain_type(m, t->second)) return "the type is not one of plain data";
  return parameters_of(m, t->first).count < MOST_PARAMETERS ? NULL : "it has too many parameters";
}

void apply_new_parameter(spvp_module* m, const void* instance) {
  const pair* t = instance;
  spvp_cursor last = spvp_before(m, spvp_entry_block(m, t->first));
  spvp_add_fact(m, spvp_emit(m, last, SpvOpFunctionParameter, t->second), SPVP_FACT_IRRELEVANT);
  update_function_type(m, t->first);
  spvp_list calls = calls_of(m, t->first);
  spvp_foreach (calls, call) append_operands(m, call, SPVP_WORDS(spvp_zero(m, t->second)));
}

bool propose_parameter_order(spvp_module* m, void* instance) {
  listing* t = instance;
  t->subject = random_internal_function(m);
  t->numbers = random_permutation(m, parameters_of(m, t->subject).count);
  return t->numbers.count > 1;
}

const char* check_parameter_order(spvp_module* m, const void* instance) {
  const listing* t = instance;
  if (!is_internal_function(m, t->subject)) return not_internal;
  if (is_permutation(m, t->numbers, parameters_of(m, t->subject).count)) return NULL;
  return "the numbers are not a permutation of the parameters";
}

void apply_parameter_order(spvp_module* m, const void* instance) {
  const listing* t = instance;
  spvp_list parameters = parameters_of(m, t->subject);
  spvp_cursor last = spvp_before(m, spvp_entry_block(m, t->subject));
  spvp_foreach (t->numbers, index) spvp_move(m, spvp_at(&parameters, index), last);
  update_function_type(m, t->subject);
  spvp_list calls = calls_of(m, t->subject);
  spvp_foreach (calls, call) {
    spvp_list words = {0};
    spvp_push(m, &words, t->subject);
    spvp_foreach (t->numbers, index) spvp_push(m, &words, spvp_operand(m, call, index + 1));
    spvp_rewrite_span(m, call, SpvOpFunctionCall, spvp_type_of(m, call), spvp_list_span(&words));
  }
}

static bool is_plain_parameter(const spvp_module* m, spvp_inst inst) {
  return spvp_opcode(m, inst) == SpvOpFunctionParameter && is_undecorated(m, inst) &&
         is_plain_type(m, spvp_type_of(m, inst));
}

bool propose_parameter(spvp_module* m, void* instance) {
  single* t = instance;
  spvp_list parameters = parameters_of(m, random_internal_function(m));
  t->subject = spvp_pick(m, spvp_list_span(&parameters));
  uint32_t run = 0;
  for (spvp_inst inst = t->subject; is_plain_parameter(m, inst); inst = spvp_next(m, inst)) run++;
  t->choice = 1 + spvp_random(m, run);
  return run;
}

static const char* why_not_replace(const spvp_module* m, spvp_inst first, uint32_t count) {
  if (!count || count > MOST_PARAMETERS) return "the number of parameters is out of range";
  for (spvp_inst parameter = first; count--; parameter = spvp_next(m, parameter)) {
    if (!is_plain_parameter(m, parameter)) return "a parameter is missing or is not plain data";
  }
  return is_internal_function(m, spvp_parent(m, first)) ? NULL : not_internal;
}

// Which operand of a call is the parameter's argument.
static uint32_t argument_index(const spvp_module* m, spvp_inst parameter) {
  uint32_t index = 1;
  while ((parameter = spvp_prev(m, parameter))) index++;
  return index;
}

// Puts `argument`, unless it is 0, in place of `count` of the call's.
static void splice_arguments(spvp_module* m, spvp_inst call, uint32_t index, uint32_t count,
                             spvp_inst argument) {
  spvp_list words = {0};
  for (uint32_t i = 0; i < index; i++) spvp_push(m, &words, spvp_operand(m, call, i));
  if (argument) spvp_push(m, &words, argument);
  spvp_push_all(m, &words, spvp_operands(m, call, index + count));
  spvp_rewrite_span(m, call, SpvOpFunctionCall, spvp_type_of(m, call), spvp_list_span(&words));
}

static void replace_parameter(spvp_module* m, spvp_inst parameter, spvp_inst value) {
  if (spvp_has_fact(m, parameter, SPVP_FACT_IRRELEVANT)) {
    spvp_add_fact(m, value, SPVP_FACT_IRRELEVANT);
  }
  spvp_redirect_uses(m, parameter, value);
  spvp_remove(m, parameter);
}

const char* check_parameter_to_global(spvp_module* m, const void* instance) {
  spvp_inst parameter = ((const single*)instance)->subject;
  const char* fault = why_not_replace(m, parameter, 1);
  if (fault) return fault;
  if (!spvp_is_structured(m)) return "only shaders have private variables";
  const spvp_map* callers = callers_of(m, spvp_parent(m, parameter));
  spvp_foreach_function (m, function) {
    uint32_t promises = SpvFunctionControlPureMask | SpvFunctionControlConstMask;
    if (spvp_get(callers, function) && spvp_operand(m, function, 0) & promises) {
      return "a function promises not to touch global memory";
    }
  }
  return NULL;
}

void apply_parameter_to_global(spvp_module* m, const void* instance) {
  spvp_inst parameter = ((const single*)instance)->subject;
  spvp_function function = spvp_parent(m, parameter);
  spvp_type type = spvp_type_of(m, parameter);
  spvp_type pointer = spvp_pointer_type(m, SpvStorageClassPrivate, type);
  spvp_inst global =
      spvp_emit(m, spvp_at_end(m, SPVP_GLOBALS), SpvOpVariable, pointer, SpvStorageClassPrivate);
  uint32_t index = argument_index(m, parameter);
  spvp_list calls = calls_of(m, function);
  spvp_foreach (calls, call) {
    spvp_emit(m, spvp_before(m, call), SpvOpStore, 0, global, spvp_operand(m, call, index));
    splice_arguments(m, call, index, 1, 0);
  }
  spvp_cursor start = spvp_at_body(m, spvp_entry_block(m, function));
  replace_parameter(m, parameter, spvp_emit(m, start, SpvOpLoad, type, global));
  update_function_type(m, function);
}

const char* check_parameters_to_struct(spvp_module* m, const void* instance) {
  const single* t = instance;
  return why_not_replace(m, t->subject, t->choice);
}

void apply_parameters_to_struct(spvp_module* m, const void* instance) {
  const single* t = instance;
  spvp_function function = spvp_parent(m, t->subject);
  uint32_t index = argument_index(m, t->subject);
  spvp_list parameters = parameters_of(m, function);
  spvp_list words = {0};
  for (uint32_t i = 0; i < t->choice; i++) {
    spvp_push(m, &words, spvp_type_of(m, spvp_at(&parameters, index - 1 + i)));
  }
  spvp_type type =
      spvp_emit_span(m, spvp_at_end(m, SPVP_GLOBALS), SpvOpTypeStruct, 0, spvp_list_span(&words));
  spvp_list calls = calls_of(m, function);
  spvp_foreach (calls, call) {
    words.count = 0;
    for (uint32_t i = 0; i < t->choice; i++) spvp_push(m, &words, spvp_operand(m, call, index + i));
    spvp_inst packed = spvp_emit_span(m, spvp_before(m, call), SpvOpCompositeConstruct, type,
                                      spvp_list_span(&words));
    splice_arguments(m, call, index, t->choice, packed);
  }
  spvp_inst whole = spvp_emit(m, spvp_before(m, t->subject), SpvOpFunctionParameter, type);
  spvp_cursor start = spvp_at_body(m, spvp_entry_block(m, function));
  for (uint32_t i = 0; i < t->choice; i++) {
    spvp_inst part = spvp_at(&parameters, index - 1 + i);
    replace_parameter(m, part,
                      spvp_emit(m, start, SpvOpCompositeExtract, spvp_type_of(m, part), whole, i));
  }
  update_function_type(m, function);
}
