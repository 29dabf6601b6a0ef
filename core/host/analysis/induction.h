// Recognises induction variables. <spvpass/induction.h> describes the result.
#ifndef CORE_HOST_ANALYSIS_INDUCTION_H
#define CORE_HOST_ANALYSIS_INDUCTION_H

#include "core/host/ir/module.h"

// `loops` is of the value's function. Unless `read` is NULL, this appends the instructions that
// the answer rests on, which needs a heap_guard.
spvp_induction induction_find(ir_module* ir, const spvp_loops* loops, spvp_inst value,
                              word_vec* read);

// The same for a plugin, with no need of a guard.
void induction_for_plugin(spvp_module* m, spvp_inst value, spvp_induction* induction);

// The one value that a phi of a loop's header takes from inside the loop, or from outside it; or 0.
spvp_inst induction_incoming(const spvp_tree* nesting, spvp_inst phi, bool from_inside);

#endif
