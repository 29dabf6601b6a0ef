// Draws functions' control flow for Graphviz, with a box around each structured construct.
#ifndef CORE_CLI_DEBUG_FLOW_GRAPH_H
#define CORE_CLI_DEBUG_FLOW_GRAPH_H

#include "core/host/ir/module.h"
#include "core/host/support/text.h"

// The module need not be valid. `with_code` lists each block's instructions. Needs a heap_guard.
void flow_graph_write(text* out, ir_module* ir, spvp_span functions, bool with_code);

#endif
