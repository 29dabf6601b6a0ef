// Copies a whole module.
#ifndef CORE_HOST_IR_COPY_H
#define CORE_HOST_IR_COPY_H

#include "core/host/ir/module.h"

// A module like one that has no open transaction, without its caches. It shares only the grammar
// and the source's names. `ir` is only read, so threads may copy it at once. Needs a heap_guard.
ir_module* ir_copy(heap* h, const ir_module* ir);

#endif
