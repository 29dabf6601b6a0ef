// What each instruction is and may do, as the flags of <spvpass/module.h>. Whatever the table does
// not list may do anything.
#ifndef CORE_HOST_GRAMMAR_EFFECTS_H
#define CORE_HOST_GRAMMAR_EFFECTS_H

#include "core/host/grammar/grammar.h"

uint32_t effects_of_opcode(const grammar* g, const grammar_entry* op);
uint32_t effects_of_ext_inst(const grammar* g, ext_set set, uint32_t number);

#endif
