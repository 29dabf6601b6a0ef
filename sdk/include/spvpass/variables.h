// Changing the type of a variable, taking it apart, and changing the members of a struct.
#ifndef SPVPASS_VARIABLES_H
#define SPVPASS_VARIABLES_H

#include <spvpass/types.h>

// The typed variables of a function, in their order.
SPVP_INLINE spvp_list spvp_local_variables(spvp_module* m, spvp_function function) {
  spvp_list variables = {NULL, 0, 0};
  spvp_foreach_in (m, spvp_entry_block(m, function), inst) {
    if (!spvp_has_trait_(m, inst, SPVP_TRAIT_VARIABLE)) break;
    if (spvp_opcode(m, inst) == SpvOpVariable) spvp_push(m, &variables, inst);
  }
  return variables;
}

// An array of `element` that has the length of another array, or like that one has none.
SPVP_INLINE spvp_type spvp_array_like(spvp_module* m, spvp_type array, spvp_type element) {
  uint32_t words[2] = {element, spvp_array_length(m, array)};
  return spvp_intern_span(m, spvp_opcode(m, array), 0, spvp_span_of(words, words[1] ? 2 : 1));
}

// The type that an access chain or a copy of a typed pointer needs for its operands. That is its
// own type if it fits, or if the operands do not say.
SPVP_INLINE spvp_type spvp_implied_pointer_type(spvp_module* m, spvp_inst pointer) {
  return m->host->implied_pointer_type(m, pointer);
}

// Makes a typed variable hold `type` in a storage class, and gives the chains and copies that lead
// from it the types that follow. Its initializer, loads and stores are left to the caller.
//
// Its debug type follows an array that is shortened or a struct that loses its last members. After
// any other change of shape, debuggers show it as optimised away.
SPVP_INLINE void spvp_retype_variable(spvp_module* m, spvp_inst variable, SpvStorageClass storage,
                                      spvp_type type) {
  m->host->retype_variable(m, variable, storage, type);
}

// Adds a variable, just before `variable`, to take the place of one of its members or elements.
//
// The part of a local variable gets its initial value, precision, aliasing and debug description.
// The part of a global one, which must have no initializer, gets a name such as `lights[2]` and the
// decorations of the whole and of the member. Its Binding or Location is left to the caller.
SPVP_INLINE spvp_inst spvp_emit_part(spvp_module* m, spvp_inst variable, uint32_t index) {
  return m->host->emit_part(m, variable, index);
}

// The members that a struct is to have, each given by its present index.
typedef struct spvp_member_order {
  spvp_type type;
  spvp_span members;
} spvp_member_order;

// Reorders and removes the members of structs, with their names and decorations. Offsets stay with
// their members. Access chains, extractions, insertions, constructions and constants follow, and an
// insertion into a removed member is dropped. Any other index of one fails the pass.
//
// Leave a struct alone if it is used in any other way that counts its members, as by OpCopyLogical
// or OpArrayLength. The debug types of variables are changed to match. This takes time for the
// whole module, so give it all the structs at once.
SPVP_INLINE void spvp_reorder_members(spvp_module* m, const spvp_member_order* orders,
                                      uint32_t count) {
  m->host->reorder_members(m, orders, count);
}

#endif
