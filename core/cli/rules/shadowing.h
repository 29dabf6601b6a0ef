// Finds rules that never get their turn.
#ifndef CORE_CLI_RULES_SHADOWING_H
#define CORE_CLI_RULES_SHADOWING_H

#include <spvpass/rules.h>

// An earlier rule that applies wherever this one does, or NULL if none is found.
const spvp_rule* rule_shadowed_by(const spvp_rule_set* set, const spvp_rule* rule);

#endif
