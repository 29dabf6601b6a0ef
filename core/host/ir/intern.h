// The table that finds a type or constant by its contents, so that equal ones are shared.
#ifndef CORE_HOST_IR_INTERN_H
#define CORE_HOST_IR_INTERN_H

#include "core/host/ir/module.h"

// Whether the instruction may stand for any other global with the same contents.
bool ir_is_shareable(const ir_module* ir, spvp_inst inst);

// The shareable global with these contents. It is 0 if there is none, or the transaction has
// failed.
spvp_inst ir_find_global(ir_module* ir, SpvOp opcode, spvp_type type, spvp_span words);

// Call this for a global that is new or has changed.
void ir_note_global(ir_module* ir, spvp_inst inst);

#endif
