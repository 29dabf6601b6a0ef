// Putting instructions into the tree and taking them out, while keeping rows, decoration flags,
// the table of shared globals and debug records up to date. These trust their arguments.
#ifndef CORE_HOST_IR_PLACEMENT_H
#define CORE_HOST_IR_PLACEMENT_H

#include "core/host/ir/intern.h"
#include "core/host/ir/journal.h"

// Fails the transaction if an instruction with that opcode cannot go there.
bool ir_expect_cursor(ir_module* ir, spvp_cursor at, SpvOp opcode, const char* call);

// A new instruction, or 0.
spvp_inst ir_create_at(ir_module* ir, spvp_cursor at, const ir_shape* shape);
// For one that is new, or was in `old_parent`.
void ir_place(ir_module* ir, spvp_inst inst, spvp_cursor at, spvp_inst old_parent);
// Leaves the debug records before an instruction behind, as it is about to move or go.
void ir_shed_records(ir_module* ir, spvp_inst inst);
// Hands the records that a block lost with its last instruction to its present last one.
void ir_unpark_records(ir_module* ir, spvp_block block);
// Recomputes the flags after decorations that gave `lost` have gone or changed.
void ir_refresh_decorations(ir_module* ir, spvp_inst target, uint32_t lost);

// The DebugInfoNone of the set that a debug instruction belongs to.
spvp_inst ir_debug_info_none(ir_module* ir, spvp_inst sibling);

// The scope for a copy of code that had `scope` and now stands for `call`. `copies` remembers the
// answers, as handles from `first_copy` on.
spvp_inst ir_inlined_scope(ir_module* ir, spvp_inst scope, spvp_inst call, spvp_map* copies,
                           spvp_inst first_copy);

#endif
