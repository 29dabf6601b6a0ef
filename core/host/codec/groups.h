// Decoration groups in a module that has just been lifted.
#ifndef CORE_HOST_CODEC_GROUPS_H
#define CORE_HOST_CODEC_GROUPS_H

#include "core/host/ir/module.h"

// The instruction that takes the expanded groups past 64 MiB, or 0. They cost decorations times
// targets, so a small module could otherwise ask for gigabytes.
spvp_inst groups_find_excess(const ir_module* ir);

// Leaves each group empty and unused. Needs a heap_guard.
void groups_expand(ir_module* ir);

#endif
