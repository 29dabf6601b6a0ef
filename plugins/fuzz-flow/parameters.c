// Changes how functions whose callers are all known get their arguments.
#include "plugins/fuzz-flow/common.h"

static const char not_internal[] = "the function has no body, or is not only used by calls";

static spvp_list parameters_of(spvp_module* m, spvp_function function) {
  spvp_list parameters = {0};
  spvp_foreach_parameter (m, function, parameter) spvp_push(m, &parameters, parameter);
  return parameters;
}

// The calls to a function, in layout order, because the order of uses depends on earlier edits.
static spvp_span calls_of(spvp_module* m, spvp_function function) {
  spvp_list calls = {0};
  spvp_foreach_inst_in_module (m, inst) {
    bool is_call = spvp_opcode(m, inst) == SpvOpFunctionCall;
    if (is_call && spvp_callee(m, inst) == function) spvp_push(m, &calls, inst);
  }
  return spvp_list_span(&calls);
}

static spvp_function random_internal_function(spvp_module* m) {
  return spvp_random_in(m, SPVP_FUNCTIONS, spvp_is_internal_function);
}

static bool is_plain_declaration(const spvp_module* m, spvp_inst inst) {
  return spvp_is(m, inst, SPVP_TYPE) && is_plain_type(m, inst);
}

bool propose_new_parameter(spvp_module* m, void* instance) {
  pair* t = instance;
  t->first = random_internal_function(m);
  t->second = spvp_random_in(m, SPVP_GLOBALS, is_plain_declaration);
  return t->first && t->second;
}

const char* check_new_parameter(spvp_module* m, const void* instance) {
  const pair* t = instance;
  if (!spvp_is_internal_function(m, t->first)) return not_internal;
  if (!is_plain_type(m, t->second)) return "the type is not one of plain data";
  return parameters_of(m, t->first).count < MOST_PARAMETERS ? NULL : "it has too many parameters";
}

void apply_new_parameter(spvp_module* m, const void* instance) {
  const pair* t = instance;
  spvp_cursor last = spvp_before(m, spvp_entry_block(m, t->first));
  spvp_add_fact(m, spvp_emit(m, last, SpvOpFunctionParameter, t->second), SPVP_FACT_IRRELEVANT);
  spvp_update_function_type(m, t->first);
  spvp_foreach_of (calls_of(m, t->first), call)
    append_operands(m, call, SPVP_WORDS(spvp_zero(m, t->second)));
}

bool propose_parameter_order(spvp_module* m, void* instance) {
  listing* t = instance;
  t->subject = random_internal_function(m);
  t->numbers = random_permutation(m, parameters_of(m, t->subject).count);
  return t->numbers.count > 1;
}

const char* check_parameter_order(spvp_module* m, const void* instance) {
  const listing* t = instance;
  if (!spvp_is_internal_function(m, t->subject)) return not_internal;
  if (is_permutation(m, t->numbers, parameters_of(m, t->subject).count)) return NULL;
  return "the numbers are not a permutation of the parameters";
}

void apply_parameter_order(spvp_module* m, const void* instance) {
  const listing* t = instance;
  spvp_list parameters = parameters_of(m, t->subject);
  spvp_cursor last = spvp_before(m, spvp_entry_block(m, t->subject));
  spvp_foreach (t->numbers, index) spvp_move(m, spvp_at(&parameters, index), last);
  spvp_update_function_type(m, t->subject);
  spvp_foreach_of (calls_of(m, t->subject), call) {
    spvp_list arguments = {0};
    spvp_foreach (t->numbers, index)
      spvp_push(m, &arguments, spvp_operand(m, call, SPVP_CALL_ARGUMENTS + index));
    spvp_splice_operands(m, call, SPVP_CALL_ARGUMENTS, arguments.count, spvp_list_span(&arguments));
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
  return spvp_is_internal_function(m, spvp_parent(m, first)) ? NULL : not_internal;
}

// Which operand of a call is the parameter's argument.
static uint32_t argument_index(const spvp_module* m, spvp_inst parameter) {
  uint32_t index = SPVP_CALL_ARGUMENTS;
  while ((parameter = spvp_prev(m, parameter))) index++;
  return index;
}

static void replace_parameter(spvp_module* m, spvp_inst parameter, spvp_inst value) {
  if (spvp_has_fact(m, parameter, SPVP_FACT_IRRELEVANT)) {
    spvp_add_fact(m, value, SPVP_FACT_IRRELEVANT);
  }
  spvp_substitute(m, parameter, value);
}

const char* check_parameter_to_global(spvp_module* m, const void* instance) {
  spvp_inst parameter = ((const single*)instance)->subject;
  const char* fault = why_not_replace(m, parameter, 1);
  if (fault) return fault;
  if (!spvp_is_structured(m)) return "only shaders have private variables";
  const spvp_map* callers = callers_of(m, spvp_parent(m, parameter));
  spvp_foreach_function (m, function) {
    uint32_t promises = SpvFunctionControlPureMask | SpvFunctionControlConstMask;
    if (spvp_get(callers, function) && spvp_function_control(m, function) & promises) {
      return "a function promises not to touch global memory";
    }
  }
  return NULL;
}

void apply_parameter_to_global(spvp_module* m, const void* instance) {
  spvp_inst parameter = ((const single*)instance)->subject;
  spvp_function function = spvp_parent(m, parameter);
  spvp_inst global = spvp_emit_variable(m, 0, spvp_type_of(m, parameter), 0);
  uint32_t index = argument_index(m, parameter);
  spvp_foreach_of (calls_of(m, function), call) {
    spvp_emit_store(m, spvp_before(m, call), global, spvp_operand(m, call, index));
    spvp_splice_operands(m, call, index, 1, spvp_span_of(NULL, 0));
  }
  spvp_cursor start = spvp_at_body(m, spvp_entry_block(m, function));
  replace_parameter(m, parameter, spvp_emit_load(m, start, global));
  spvp_update_function_type(m, function);
}

const char* check_parameters_to_struct(spvp_module* m, const void* instance) {
  const single* t = instance;
  return why_not_replace(m, t->subject, t->choice);
}

void apply_parameters_to_struct(spvp_module* m, const void* instance) {
  const single* t = instance;
  spvp_function function = spvp_parent(m, t->subject);
  uint32_t index = argument_index(m, t->subject);
  spvp_span types =
      spvp_slice(spvp_operands(m, spvp_function_signature(m, function), index), 0, t->choice);
  spvp_type type = spvp_emit_span(m, spvp_at_end(m, SPVP_GLOBALS), SpvOpTypeStruct, 0, types);
  spvp_foreach_of (calls_of(m, function), call) {
    spvp_span parts = spvp_slice(spvp_operands(m, call, index), 0, t->choice);
    spvp_inst packed =
        spvp_emit_span(m, spvp_before(m, call), SpvOpCompositeConstruct, type, parts);
    spvp_splice_operands(m, call, index, t->choice, SPVP_WORDS(packed));
  }
  spvp_inst whole = spvp_emit(m, spvp_before(m, t->subject), SpvOpFunctionParameter, type);
  spvp_cursor start = spvp_at_body(m, spvp_entry_block(m, function));
  spvp_foreach_index (m, t->choice, i) {
    replace_parameter(m, spvp_next(m, whole), spvp_emit_extract(m, start, whole, i));
  }
  spvp_update_function_type(m, function);
}
