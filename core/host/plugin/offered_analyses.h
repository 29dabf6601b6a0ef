// The analyses that plugins offer to each other.
#ifndef CORE_HOST_PLUGIN_OFFERED_ANALYSES_H
#define CORE_HOST_PLUGIN_OFFERED_ANALYSES_H

#include "core/host/ir/module.h"

// The table's entry for spvp_get_analysis.
const void* offered_get(spvp_module* m, const char* name, spvp_function function);

// Frees the stale results, which are kept for as long as a pass may be reading them.
void offered_free_retired(ir_module* ir);

#endif
