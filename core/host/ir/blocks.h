// Questions about the start and the end of a block, which <spvpass/control_flow.h> documents. A
// module has no function table until a plugin runs on it, so the host calls these directly.
#ifndef CORE_HOST_IR_BLOCKS_H
#define CORE_HOST_IR_BLOCKS_H

#include "core/host/ir/module.h"

// The first instruction after the block's phis and variables, or 0.
spvp_inst ir_first_of_body(const spvp_module* m, spvp_block block);
bool ir_may_insert_before(const spvp_module* m, spvp_inst inst);
spvp_block ir_branch_target(const spvp_module* m, spvp_inst branch, uint64_t bits);

#endif
