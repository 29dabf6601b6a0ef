// From the IR to words and text. These need a heap_guard, and a module with no unsettled edits.
#ifndef CORE_HOST_CODEC_WRITE_H
#define CORE_HOST_CODEC_WRITE_H

#include "core/host/ir/module.h"
#include "core/host/support/text.h"

// Fills `words`, on the module's heap, in native byte order. A line or scope instruction that has
// to be repeated takes an id above ir->id_bound, so the caller checks the header's bound.
void write_module(ir_module* ir, word_vec* words);

// Has a decoration that came from a group written through one again.
static inline void write_through_group(ir_module* ir, spvp_inst decoration) {
  ir->extras[decoration].order = 1;
}

// Appends one instruction as assembly on one line, for a diagnostic. Ids are shown by their OpName,
// or by what they are (%float, %uint_1), or by number. It costs only what it prints, and works on
// any instruction at any time: removed, unsettled or invalid.
void write_inst_text(const ir_module* ir, spvp_inst inst, text* out);
// Appends just the `%name` of a value.
void write_name_text(const ir_module* ir, spvp_inst inst, text* out);

#endif
