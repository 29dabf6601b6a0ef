// The entry points of the stripping passes.
#ifndef PLUGINS_STRIP_PASSES_H
#define PLUGINS_STRIP_PASSES_H

#include <spvpass/spvpass.h>

spvp_status strip_debug(spvp_module* m);
spvp_status strip_non_semantic(spvp_module* m);
spvp_status trim_interfaces(spvp_module* m);
spvp_status remove_duplicates(spvp_module* m);
spvp_status eliminate_dead_members(spvp_module* m);
spvp_status canonicalize_ids(spvp_module* m);

#endif
