// What <spvpass/uniformity.h> asks of the host. Plugins call these, so they need no heap_guard.
#ifndef CORE_HOST_ANALYSIS_UNIFORMITY_UNIFORMITY_H
#define CORE_HOST_ANALYSIS_UNIFORMITY_UNIFORMITY_H

#include "core/host/ir/module.h"

bool uniformity_of_value(spvp_module* m, spvp_inst value, spvp_inst at, SpvScope scope);
bool uniformity_of_flow(spvp_module* m, spvp_inst at, SpvScope scope);

#endif
