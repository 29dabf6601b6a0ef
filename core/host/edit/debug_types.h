// Updates debug information for a change of types. Call these just before the change.
#ifndef CORE_HOST_EDIT_DEBUG_TYPES_H
#define CORE_HOST_EDIT_DEBUG_TYPES_H

#include "core/host/ir/module.h"

void edit_describe_retyping(spvp_module* m, spvp_inst variable, spvp_type type);
void edit_describe_reordering(spvp_module* m, const spvp_member_order* orders, uint32_t count);

#endif
