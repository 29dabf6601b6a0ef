// Draws the values with which a rule is tested.
#ifndef CORE_HOST_RULE_CHECK_DRAW_H
#define CORE_HOST_RULE_CHECK_DRAW_H

#include "core/host/rule_check/instance.h"

// Returns new bits for a variable. `state` is that of support/random.h.
uint64_t rule_draw_value(const rule_instance* r, const rule_case* c, uint32_t node,
                         uint64_t* state);

#endif
