// States in SMT-LIB that an instance of a rule is wrong, and reads the values that show it.
#ifndef CORE_CLI_RULES_SMT_H
#define CORE_CLI_RULES_SMT_H

#include "core/cli/rules/smt_operations.h"
#include "core/host/rule_check/instance.h"

typedef struct smt_query {
  const char* assertions;  // the rule holds if they cannot be satisfied
  // NULL, or weaker assertions that are easier to decide. The rule also holds if these cannot be
  // satisfied.
  const char* abstraction;
  const char* requests;  // commands that print a model's inputs, one on each line
  smt_theory theory;
  bool is_exact;   // the converse holds too: any model of the assertions refutes the rule
  bool has_cases;  // the largest disjunction is best solved one operand at a time
} smt_query;

// That of the rule's floats, if it has any.
smt_theory smt_theory_of(const rule_instance* r);

// Needs a heap_guard.
smt_query smt_encode(arena* a, const rule_instance* r);

// Sets the inputs of a case from what the requests printed. False if that has another form.
bool smt_read_model(const rule_instance* r, const char* lines, rule_case* c);

#endif
