// The tables behind <spvpass/traits.h>.
#ifndef CORE_HOST_GRAMMAR_TRAITS_H
#define CORE_HOST_GRAMMAR_TRAITS_H

#include <spvpass/traits.h>

#include "core/host/grammar/grammar.h"

extern const uint32_t traits_of_opcodes[OPCODE_LIMIT];
extern const uint32_t traits_of_glsl[GLSLstd450Count];

SpvOp traits_inverse_opcode(SpvOp opcode);
SpvOp traits_swapped_opcode(SpvOp opcode);

#endif
