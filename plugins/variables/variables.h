// The passes that take variables apart, or put them where later passes can.
#ifndef PLUGINS_VARIABLES_VARIABLES_H
#define PLUGINS_VARIABLES_VARIABLES_H

#include <spvpass/spvpass.h>

spvp_status replace_aggregates(spvp_module* m, spvp_function function);
spvp_status convert_access_chains(spvp_module* m, spvp_function function);
spvp_status combine_access_chains(spvp_module* m, spvp_function function);
spvp_status propagate_copies(spvp_module* m, spvp_function function);
spvp_status reduce_loads(spvp_module* m, spvp_function function);
spvp_status localise_privates(spvp_module* m);

// Elements are kept in maps, whose memory goes with the largest index.
enum { MOST_MAPPED_ELEMENTS = 1 << 20 };

// tables.c

// Initialises the local variables that only ever hold one constant, and merges the equal ones.
void share_tables(spvp_module* m, spvp_span variables);

// alignment.c

// The alignment of what an access chain with constant indices selects, if its base has this
// alignment. For both, 0 stands for the alignment that is natural to the type.
uint32_t alignment_of_part(const spvp_module* m, spvp_inst chain, uint32_t alignment);
// The alignment of a pointer into a local variable, if the variable's own is only the natural one.
uint32_t certain_alignment(const spvp_module* m, spvp_inst pointer);

#endif
