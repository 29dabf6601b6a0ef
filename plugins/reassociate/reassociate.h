// Reorders float products so that a GPU, which works on one component at a time, has less to do.
// That changes how results are rounded, so all of it needs `float: fast`.
#ifndef PLUGINS_REASSOCIATE_REASSOCIATE_H
#define PLUGINS_REASSOCIATE_REASSOCIATE_H

#include <spvpass/spvpass.h>

// matrix_chains.c
void split_matrix_chains(spvp_module* m, spvp_function function);

// scalars.c
void group_scalars(spvp_module* m, spvp_function function);

// edits.c

// Whether the arithmetic of `inner` may be reordered with that of `outer`, which uses its result.
// They may be the same instruction.
bool may_reorder(spvp_module* m, spvp_inst outer, spvp_inst inner);

// Adds an operation on two values before `model`, with its precision and its fast-math flags.
spvp_inst emit_like(spvp_module* m, spvp_inst model, SpvOp opcode, spvp_type type, spvp_inst lhs,
                    spvp_inst rhs);

// Replaces an instruction by a value, and removes the code that only it needed.
void replace_with(spvp_module* m, spvp_inst inst, spvp_inst value);

#endif
