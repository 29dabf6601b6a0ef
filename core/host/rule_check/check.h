// Tests rules on values, with no solver. docs/checking-rules.md says what it means for one to hold.
#ifndef CORE_HOST_RULE_CHECK_CHECK_H
#define CORE_HOST_RULE_CHECK_CHECK_H

#include "core/host/rule_check/instance.h"

// The quick test is for each run that loads a file, and the thorough one for its author.
typedef enum rule_effort { RULE_QUICK, RULE_THOROUGH } rule_effort;

typedef struct rule_finding {
  rule_outcome outcome;  // the greatest that any case had
  // If the outcome refutes the rule, these show how.
  rule_instance instance;
  rule_case values;
  // The rule holds for real numbers, but none of its flags allows the way in which it rounds.
  bool only_lacks_flag;
} rule_finding;

static inline bool rule_is_refuted(const rule_finding* f) { return f->outcome > RULE_HOLDS; }

// The same rule always gets the same values.
void rule_test(const spvp_rule_set* set, const spvp_rule* rule, rule_effort effort,
               rule_finding* f);

// The rest needs a heap_guard.

// Reports an error with the values, and with the fast-math flags that would make the rule hold.
void rule_report_refutation(heap* h, const rule_files* files, const rule_finding* f,
                            diag_sink* sink);
// The rule's name in quotes, and which alternative it is if its line has several.
const char* rule_title(arena* a, const rule_files* files, uint32_t index);

// Gives each rule the quick test, and returns false after reporting the first that is refuted. It
// warns of a rule for which no test finds values.
bool rules_check_quickly(heap* h, const rule_files* files, diag_sink* sink);

#endif
