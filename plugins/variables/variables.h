// The passes that take variables apart or put them where later passes can.
#ifndef PLUGINS_VARIABLES_VARIABLES_H
#define PLUGINS_VARIABLES_VARIABLES_H

#include <spvpass/spvpass.h>

spvp_status replace_aggregates(spvp_module* m, spvp_function function);
spvp_status convert_access_chains(spvp_module* m, spvp_function function);
spvp_status combine_access_chains(spvp_module* m, spvp_function function);
spvp_status propagate_copies(spvp_module* m, spvp_function function);
spvp_status reduce_loads(spvp_module* m, spvp_function function);
spvp_status localise_privates(spvp_module* m);

// pointers.c

spvp_list local_variables(spvp_module* m, spvp_function function);

// Lists a variable and the access chains from it, bases first. False if any of them has a use other
// than such a chain or a plain load or store through it.
bool list_pointers(spvp_module* m, spvp_inst variable, spvp_list* pointers);

// Gives `to` those of NonUniform and RelaxedPrecision that `from` has.
void inherit(spvp_module* m, spvp_inst to, spvp_inst from, uint32_t flags);

// Adds an access chain with constant indices. `words` is scratch.
spvp_inst emit_chain(spvp_module* m, spvp_cursor at, spvp_inst base, spvp_span literals,
                     spvp_list* words);

// alignment.c

// What a load or a store says with Aligned, or 0.
uint32_t stated_alignment(const spvp_module* m, spvp_inst access);
// Makes it say `alignment`, and keeps its other memory operands. `words` is scratch.
void state_alignment(spvp_module* m, spvp_inst access, uint32_t alignment, spvp_list* words);

// The alignment of the part that `literals` select from a `type` that has this alignment. For both,
// 0 stands for the alignment that is natural to the type.
uint32_t alignment_of_part(const spvp_module* m, spvp_type type, uint32_t alignment,
                           spvp_span literals);
// The alignment of a pointer into a local variable, if the variable's own is only the natural one.
uint32_t certain_alignment(const spvp_module* m, spvp_inst pointer);

#endif
