// What the shape of a rule says about the fast-math flags that it needs.
#ifndef CORE_HOST_RULE_CHECK_SHAPE_H
#define CORE_HOST_RULE_CHECK_SHAPE_H

#include "core/host/rule_check/instance.h"

// Whether the rule does more than AllowReassoc and AllowRecip allow, as far as it has those: it
// adds or removes a function, or without AllowRecip it changes what is divided by.
bool rule_shape_exceeds_flags(const rule_instance* r);

#endif
