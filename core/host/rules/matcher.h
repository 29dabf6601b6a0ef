// Compiles a set of rules into the decision tree of <spvpass/rule_matcher.h>.
#ifndef CORE_HOST_RULES_MATCHER_H
#define CORE_HOST_RULES_MATCHER_H

#include <spvpass/rule_matcher.h>

#include "core/host/support/arena.h"

// The result lasts as long as the arena's heap. Needs a heap_guard.
const spvp_matcher* rules_build_matcher(arena* a, const spvp_rule_set* set);

#endif
