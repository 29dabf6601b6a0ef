// The steps of ir_settle. Those that allocate use `scratch` and need a heap_guard.
#ifndef CORE_HOST_IR_SETTLE_H
#define CORE_HOST_IR_SETTLE_H

#include "core/host/ir/journal.h"

// Moves each global that stands after one that needs it to just before that one.
void settle_global_order(ir_module* ir);
void settle_ids(ir_module* ir, bool compact_on_overflow);

// Whether the transaction has a net effect.
bool settle_observe(ir_module* ir);

// For checked mode: remembers the module, and later fails the transaction if undoing it would not
// give that back.
void audit_begin(ir_module* ir);
void audit_end(ir_module* ir);
void audit_discard(ir_module* ir);
// Asserts the invariants of the tree and the use lists, which hold after every settled transaction.
void audit_structure(ir_module* ir);

// Gives the negative constant indices that the edits left in access chains an unsigned type.
void settle_indices(ir_module* ir);

#endif
