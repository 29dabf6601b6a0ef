// The entry points of the passes over memory's bounds, layout and pointers.
#ifndef PLUGINS_BUFFERS_BUFFERS_H
#define PLUGINS_BUFFERS_BUFFERS_H

#include <spvpass/spvpass.h>

spvp_status clamp_indices(spvp_module* m);
spvp_status pack_struct(spvp_module* m);
spvp_status convert_to_untyped(spvp_module* m);

#endif
