// The passes of this plugin.
#ifndef PLUGINS_SPEC_CONSTANTS_PASSES_H
#define PLUGINS_SPEC_CONSTANTS_PASSES_H

#include <spvpass/spvpass.h>

spvp_status set_default_values(spvp_module* m);
spvp_status freeze(spvp_module* m);
spvp_status fold_operations(spvp_module* m);

#endif
