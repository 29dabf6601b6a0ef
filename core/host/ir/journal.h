// The primitives through which every edit goes. Each records how to undo itself and advances the
// epochs. They trust their arguments. One that cannot be recorded fails the transaction and does
// nothing, so a loop over them must look at view.failed.
#ifndef CORE_HOST_IR_JOURNAL_H
#define CORE_HOST_IR_JOURNAL_H

#include "core/host/ir/storage.h"

typedef enum journal_kind {
  JOURNAL_NEW,       // inst: the first of the new handles
  JOURNAL_SHAPE,     // a, b, c: the old operand index, opcode and count, and flags
  JOURNAL_ATTACH,    // a, b: the neighbours that it remembered
  JOURNAL_DETACH,    // a: the old parent
  JOURNAL_REMOVE,    // the same, and its operands left their use lists
  JOURNAL_OPERAND,   // a, b, c: the slot, its old word and its old predecessor
  JOURNAL_HIDDEN,    // a, b: the slot and its old word
  JOURNAL_FLAGS,     // a: the old flags
  JOURNAL_ID,        // a: the old id
  JOURNAL_SCOPE,     // a: the old debug scope
  JOURNAL_DANGLING,  // a removed instruction was given a use
  JOURNAL_VERSION,   // a: the module's old version
} journal_kind;

typedef struct journal_entry {
  journal_kind kind;
  spvp_inst inst;
  uint32_t a, b, c;
} journal_entry;

typedef struct ir_journal {
  journal_entry* entries;
  uint32_t count, capacity;
  bool is_open;
  bool globals_disordered;  // a global may now stand before one that it needs
  bool needs_review;        // a removed instruction may have uses, or debug records may be parked
  bool wants_compaction, ids_are_wishes;
  uint32_t flags_met;  // those of all instructions that were edited or given a use
  uint64_t begin_epoch;
  uint64_t undo_epoch;  // the clock after edits were last undone
  spvp_inst first_new;
  uint32_t old_id_bound, old_version;
  ir_module* original;  // in checked mode, a copy from the start of the transaction
} ir_journal;

// An instruction's opcode and operands. The words may lie in the module; the kinds may too.
typedef struct ir_shape {
  SpvOp opcode;
  spvp_type type;
  spvp_span words;
  uint32_t kinds_slot;  // the operand index of an instruction with the same kinds; 0 to classify
  uint32_t host_flags;  // IR_DEBUG_RECORD or IR_REQUESTED
} ir_shape;

// Blank, detached instructions. The first, or 0.
spvp_inst journal_new(ir_module* ir, uint32_t count);
// Gives a blank or live instruction new contents. False if the grammar or the handles refuse them.
bool journal_shape(ir_module* ir, spvp_inst inst, const ir_shape* shape);
void journal_attach(ir_module* ir, spvp_inst inst, spvp_inst parent, spvp_inst before);
void journal_detach(ir_module* ir, spvp_inst inst);
void journal_remove(ir_module* ir, spvp_inst inst);
void journal_set_operand(ir_module* ir, spvp_inst inst, uint32_t slot, uint32_t word);
void journal_set_hidden(ir_module* ir, spvp_inst inst, uint32_t which, uint32_t word);
void journal_set_flags(ir_module* ir, spvp_inst inst, uint32_t flags);
void journal_set_id(ir_module* ir, spvp_inst inst, uint32_t id);
void journal_set_scope(ir_module* ir, spvp_inst inst, spvp_inst scope);
void journal_set_version(ir_module* ir, uint32_t version);

// Undoes the entries from `savepoint` on.
void journal_undo(ir_module* ir, uint32_t savepoint);
// Makes `before` a copy of the module as it was at ir_begin, for ir_free_arrays to free.
bool journal_undo_copy(ir_module* ir, ir_module* before);

#endif
