// The entry points of the stripping passes.
#ifndef PLUGINS_STRIP_PASSES_H
#define PLUGINS_STRIP_PASSES_H

#include <spvpass/spvpass.h>

// The words of keep-entry-point's `stage`, which are glslang's file extensions.
#define ENTRY_STAGES \
  "any|vert|tesc|tese|geom|frag|comp|kernel|task|mesh|rgen|rint|rahit|rchit|rmiss|rcall"

spvp_status strip_debug(spvp_module* m);
spvp_status strip_non_semantic(spvp_module* m);
spvp_status trim_interfaces(spvp_module* m);
spvp_status remove_duplicates(spvp_module* m);
spvp_status eliminate_dead_members(spvp_module* m);
spvp_status keep_entry_point(spvp_module* m);
spvp_status canonicalize_ids(spvp_module* m);

#endif
