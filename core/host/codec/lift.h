// From the flat list to the IR.
#ifndef CORE_HOST_CODEC_LIFT_H
#define CORE_HOST_CODEC_LIFT_H

#include "core/host/codec/binary.h"
#include "core/host/ir/module.h"

// Builds the IR on the list's heap; it keeps no pointer into the list. Instruction N gets handle
// IR_FIRST_HANDLE + N. Decoration groups are expanded, lines and scopes become locations, and
// OpFunctionEnd goes. Whatever else stands between a label and the next label or OpFunctionEnd is
// in that block, so blocks may be empty or badly terminated.
//
// Run the layout and id rules first, for their better messages. A module that the IR cannot hold
// (an id that is undefined or defined twice, code outside a block) gives one error and NULL.
// Needs a heap_guard.
ir_module* lift_module(const binary* b, diag_sink* sink);

// Most instructions only continue the block or section of the one before them: they open, end and
// locate nothing. A place is this bit, or 1 << section.
enum { ORDINARY_IN_BLOCK = 1 << 0 };
extern const uint16_t ordinary_places[SpvOpUnreachable + 1];

static inline bool is_ordinary_in(uint32_t opcode, uint32_t place) {
  return opcode <= SpvOpUnreachable && ordinary_places[opcode] & place;
}

#endif
