// Transactions. Every edit happens inside one and is journalled, so undoing costs as much as the
// edits did, and whether anything changed is observed rather than reported.
#ifndef CORE_HOST_IR_TRANSACTION_H
#define CORE_HOST_IR_TRANSACTION_H

#include "core/host/ir/module.h"

void ir_begin(ir_module* ir);

// Ends the edits: drops unused requests, orders the globals, and gives new values their ids. True
// if the module now differs from what it was at ir_begin; look at view.failed too.
bool ir_settle(ir_module* ir, bool compact_on_overflow);

// One of these ends the transaction. Aborting also clears the failure.
void ir_commit(ir_module* ir);
void ir_abort(ir_module* ir);

uint32_t ir_savepoint(const ir_module* ir);
void ir_roll_back(ir_module* ir, uint32_t savepoint);

// Forbids edits for a while, or allows them again. Returns the earlier setting.
bool ir_set_writable(ir_module* ir, bool writable);

// Has ir_settle renumber all ids, as spvp_renumber describes.
void ir_request_renumbering(ir_module* ir, const spvp_map* wishes);

// For incremental verification. The clock at ir_begin: a function whose epoch is later was edited.
uint64_t ir_begin_epoch(const ir_module* ir);
// Handles from this one on were made by the open transaction.
spvp_inst ir_first_new_handle(const ir_module* ir);
// Whether the open transaction has changed the module's SPIR-V version.
bool ir_version_was_raised(const ir_module* ir);

typedef struct ir_edit_place {
  spvp_function function;
  spvp_inst inst;
} ir_edit_place;

// The first edit since `savepoint` in a function other than `function`, or zeros. Functions that
// the open transaction added do not count, and neither do debug records, which the host maintains.
ir_edit_place ir_find_edit_outside(const ir_module* ir, uint32_t savepoint, spvp_function function);

typedef enum ir_touch {
  IR_TOUCH_CREATED,
  IR_TOUCH_EDITED,   // its opcode or an operand
  IR_TOUCH_RETYPED,  // its result type, which its users may care about
  IR_TOUCH_MOVED,
  IR_TOUCH_REMOVED,  // its operands are still readable
} ir_touch;

// Calls `visit` for each edit of the open transaction, in order. An instruction may come up several
// times, and may have been removed since. `left` is the parent that it was moved or removed from.
void ir_visit_touched(const ir_module* ir,
                      void (*visit)(void* data, spvp_inst inst, ir_touch how, spvp_inst left),
                      void* data);

#endif
