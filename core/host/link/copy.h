// Copies instructions from one module into another.
#ifndef CORE_HOST_LINK_COPY_H
#define CORE_HOST_LINK_COPY_H

#include "core/host/ir/module.h"

// Appends a copy of each selected instruction to its section, with its line and scope if those are
// selected too. Both arrays go by the handles of `from`, and `selected` may be NULL for all. The
// copies are entered in `copies`, which must already hold every operand that is not selected.
// `from` is only read. Needs a heap_guard and an open transaction.
void link_copy(ir_module* to, const ir_module* from, const bool* selected, spvp_inst* copies);

// Whether it holds more of the instruction before it, which it does not name as an operand.
bool link_is_continuation(const ir_module* ir, spvp_inst inst);

#endif
