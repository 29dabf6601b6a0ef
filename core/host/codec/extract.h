// Writes one entry point of a module as a module of its own.
#ifndef CORE_HOST_CODEC_EXTRACT_H
#define CORE_HOST_CODEC_EXTRACT_H

#include "core/host/ir/module.h"

// Fills `words`, on the module's heap, as spvp_hand_back_module describes. The module may have
// unsettled edits, because the result has ids of its own. Needs a heap_guard.
void extract_entry_point(const ir_module* ir, spvp_inst entry_point, word_vec* words);

#endif
