// Adding functions, and changing their parameters.
#ifndef SPVPASS_FUNCTIONS_H
#define SPVPASS_FUNCTIONS_H

#include <spvpass/edit.h>

// The parameters of the function that a call names, each with the call's argument for it.
// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are names being declared.
#define spvp_foreach_argument(m, call, parameter, argument)                     \
  for (spvp_inst argument, argument##_at_ = 1,                                  \
                           parameter = spvp_first(m, spvp_operand(m, call, 0)); \
       (argument = spvp_operand(m, call, argument##_at_++)); parameter = spvp_next(m, parameter))
// NOLINTEND(bugprone-macro-parentheses)

// Whether a use of a function calls it, rather than passing it on or naming it as an entry point.
SPVP_INLINE bool spvp_is_callee_use(const spvp_module* m, spvp_use use) {
  return spvp_opcode(m, spvp_user(m, use)) == SpvOpFunctionCall && !spvp_use_index(m, use);
}

// Whether it is a function with a body that nothing but calls can reach, so that a pass may change
// its signature or replace it.
SPVP_INLINE bool spvp_is_internal_function(const spvp_module* m, spvp_inst function) {
  return m->host->is_internal_function(m, function);
}

// Adds a function that has no parameters or blocks yet.
SPVP_INLINE spvp_function spvp_add_function(spvp_module* m, spvp_cursor at, spvp_type result) {
  spvp_type signature = spvp_intern(m, SpvOpTypeFunction, 0, result);
  return spvp_emit(m, at, SpvOpFunction, result, SpvFunctionControlMaskNone, signature);
}

// Gives a function the OpTypeFunction that its result type and parameters now need.
SPVP_INLINE void spvp_update_function_type(spvp_module* m, spvp_function function) {
  m->host->update_function_type(m, function);
}

// Removes a parameter of an internal function, and its argument from every call. Its uses must be
// gone by the end of the pass. Call spvp_update_function_type after the last such change.
SPVP_INLINE void spvp_remove_parameter(spvp_module* m, spvp_inst parameter) {
  m->host->remove_parameter(m, parameter);
}

// Moves a local variable of inlined code to `top`, in the caller's entry block. An initialiser
// applies on every call, so it becomes a store at `start`.
SPVP_INLINE void spvp_hoist_variable(spvp_module* m, spvp_inst variable, spvp_cursor top,
                                     spvp_cursor start) {
  m->host->hoist_variable(m, variable, top, start);
}

#endif
