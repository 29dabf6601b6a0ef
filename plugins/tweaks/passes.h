// The entry points of the passes that stand in for what a driver's compiler does badly.
#ifndef PLUGINS_TWEAKS_PASSES_H
#define PLUGINS_TWEAKS_PASSES_H

#include <spvpass/spvpass.h>

spvp_status reduce_strength(spvp_module* m, spvp_function function);
spvp_status sink_code(spvp_module* m, spvp_function function);
spvp_status break_instead_of_unreachable(spvp_module* m, spvp_function function);

#endif
