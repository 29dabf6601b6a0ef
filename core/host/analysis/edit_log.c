// Reads the edits off the journal.
#include "core/host/analysis/edit_log.h"

#include "core/host/ir/journal.h"

bool edit_log_is_complete(const edit_log* log, const ir_module* ir) {
  const ir_journal* j = ir->journal;
  if (!log->is_set) return false;
  if (log->clock == ir->clock) return true;
  return j->begin_epoch == log->begin_epoch && j->undo_epoch <= log->clock &&
         ir->changed_epoch <= log->clock && ir->globals_epoch <= log->clock;
}

spvp_inst edit_log_next(edit_log* log, const ir_module* ir) {
  if (log->clock == ir->clock) return 0;
  while (log->position < ir->journal->count) {
    spvp_inst inst = ir->journal->entries[log->position++].inst;
    // A removed decoration has no parent any more, so it is told by its opcode.
    SpvOp opcode = spvp_opcode(&ir->view, inst);
    if (opcode == SpvOpDecorate || opcode == SpvOpDecorateId)
      inst = spvp_operand(&ir->view, inst, 0);
    if (inst) return inst;
  }
  return 0;
}

edit_log edit_log_now(const ir_module* ir) {
  const ir_journal* j = ir->journal;
  // Between two passes, this is the start of the next one.
  return (edit_log){true, j->count, ir->clock, j->count || j->is_open ? j->begin_epoch : ir->clock};
}
