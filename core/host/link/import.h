// The table's entries for <spvpass/linking.h>. They run on behalf of a pass.
#ifndef CORE_HOST_LINK_IMPORT_H
#define CORE_HOST_LINK_IMPORT_H

#include "core/host/ir/module.h"

spvp_function link_import_function(spvp_module* m, const spvp_module* library, const char* name);
spvp_inst link_call_library(spvp_module* m, spvp_cursor at, const spvp_module* library,
                            const char* name, spvp_type result, spvp_span arguments);

#endif
