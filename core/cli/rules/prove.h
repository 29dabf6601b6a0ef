// Proves rules with a solver, width by width.
#ifndef CORE_CLI_RULES_PROVE_H
#define CORE_CLI_RULES_PROVE_H

#include "core/cli/rules/solver.h"
#include "core/host/rule_check/check.h"

// A rule's width is that of the first number in its pattern, or 1 if it has only booleans. A width
// is proved if every choice of the other types is.
typedef struct rule_proof {
  // For each theory, a sum of 1, 8, 16, 32 and 64.
  uint8_t widths[SMT_THEORY_COUNT], proved_widths[SMT_THEORY_COUNT];
  rule_finding finding;  // refutes the rule if the solver found values and the host agrees
  bool is_disputed;      // the solver found values, but the host's arithmetic does not agree
} rule_proof;

// Tries to prove each rule whose finding does not refute it yet. `proofs` has one for each rule, of
// which all else is zero. It returns false after reporting an error, and needs a heap_guard.
bool rules_prove(const solver* s, const spvp_rule_set* set, rule_proof* proofs);

#endif
