// Copies a whole module.
#ifndef CORE_HOST_IR_COPY_H
#define CORE_HOST_IR_COPY_H

#include "core/host/ir/module.h"

// A module like one that has no open transaction, without its caches. It shares only the grammar
// and the source's names. `ir` is only read, so threads may copy it at once. Needs a heap_guard.
ir_module* ir_copy(heap* h, const ir_module* ir);

// Gives a new module all that another has beside its instructions: the words of its header, and
// what the pipeline has set.
void ir_copy_header(const ir_module* from, ir_module* to);

// Puts a new module of the same heap in the place of an old one, so that pointers to the old one
// lead to it. Neither has an open transaction. To a cache, every function has changed.
void ir_replace_module(ir_module* ir, ir_module* replacement);

#endif
