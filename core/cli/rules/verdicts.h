// Prints what has been found out about each rule.
#ifndef CORE_CLI_RULES_VERDICTS_H
#define CORE_CLI_RULES_VERDICTS_H

#include "core/cli/rules/prove.h"
#include "core/host/support/text.h"

// Reports refutations and warnings to the sink, and appends a summary to `out`. With `has_proofs`
// that has a line for each rule. The alternatives of one line count as one rule. It returns whether
// all rules hold, and needs a heap_guard.
bool verdicts_report(arena* a, const rule_files* files, const rule_proof* proofs, bool has_proofs,
                     diag_sink* sink, text* out);

#endif
