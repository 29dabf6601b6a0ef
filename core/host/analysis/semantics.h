// What <spvpass/semantics.h> asks of the host. Plugins call these, so they need no heap_guard.
#ifndef CORE_HOST_ANALYSIS_SEMANTICS_H
#define CORE_HOST_ANALYSIS_SEMANTICS_H

#include "core/host/ir/module.h"

bool analysis_same_value(ir_module* ir, spvp_inst a, spvp_inst b);
uint32_t analysis_fast_math(ir_module* ir, spvp_inst inst);
uint32_t analysis_float_limits(ir_module* ir, spvp_inst inst);
spvp_inst analysis_evaluate(ir_module* ir, spvp_inst context, SpvOp opcode, spvp_type type,
                            spvp_span words);

bool analysis_matters_unused(const spvp_module* m, spvp_inst variable);

bool analysis_points_to_volatile(const ir_module* ir, spvp_inst pointer);
bool analysis_may_be_discarded(const spvp_module* m, spvp_inst store);
bool analysis_may_speculate(const ir_module* ir, spvp_inst inst);
bool analysis_may_be_poison(const ir_module* ir, spvp_inst value);
bool analysis_keeps_dominance(spvp_module* m, spvp_function function, const spvp_map* new_edges);

spvp_stability analysis_stability(const ir_module* ir, spvp_inst pointer);
bool analysis_may_alias(const ir_module* ir, spvp_inst a, spvp_inst b);

#endif
