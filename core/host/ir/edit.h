// The edits, as <spvpass/edit.h> documents them. They work only inside a transaction, check their
// arguments, and fail it rather than corrupt the module.
#ifndef CORE_HOST_IR_EDIT_H
#define CORE_HOST_IR_EDIT_H

#include "core/host/ir/journal.h"

spvp_inst ir_emit(ir_module* ir, spvp_cursor at, SpvOp opcode, spvp_type type, spvp_span words);
spvp_inst ir_intern(ir_module* ir, SpvOp opcode, spvp_type type, spvp_span words);
void ir_rewrite(ir_module* ir, spvp_inst inst, SpvOp opcode, spvp_type type, spvp_span words);
void ir_set_operand(ir_module* ir, spvp_inst inst, uint32_t index, uint32_t word);
void ir_redirect_uses(ir_module* ir, spvp_inst from, spvp_inst to);
bool ir_replace(ir_module* ir, spvp_inst inst, spvp_inst value);
void ir_remove(ir_module* ir, spvp_inst inst);
void ir_move(ir_module* ir, spvp_inst inst, spvp_cursor to);
void ir_move_tail(ir_module* ir, spvp_inst first, spvp_cursor to);
void ir_clone(ir_module* ir, spvp_span insts, spvp_cursor at, spvp_map* copies,
              spvp_inst inlined_call);
void ir_describe_value(ir_module* ir, spvp_inst variable, spvp_inst value, spvp_cursor at);
void ir_describe_part(ir_module* ir, spvp_inst variable, uint32_t index, spvp_inst part);
void ir_describe_inlining(ir_module* ir, spvp_inst call, spvp_map* scratch);

__attribute__((cold)) void ir_refuse_handle(ir_module* ir, spvp_inst inst, const char* call);

// Whether edits may go on and the handle is that of a live instruction. If it is not, the
// transaction fails with a message that names `call`.
static inline bool ir_expect_live(ir_module* ir, spvp_inst inst, const char* call) {
  // Handle 0 and the sections have no parent.
  bool is_live = inst < ir->view.handle_bound && ir->nodes[inst].parent;
  if (is_live && ir->journal->is_open && !ir->view.failed) return true;
  ir_refuse_handle(ir, inst, call);
  return false;
}

#endif
