// Puts queries to the Z3 that is on PATH.
#ifndef CORE_CLI_RULES_SOLVER_H
#define CORE_CLI_RULES_SOLVER_H

#include "core/cli/rules/smt.h"

typedef enum solver_answer {
  SOLVER_UNKNOWN,
  SOLVER_UNSATISFIABLE,
  SOLVER_SATISFIABLE
} solver_answer;

typedef struct solver_task {
  smt_query query;
  solver_answer answer;
  const char* model;  // what the query's requests printed, if it is satisfiable
} solver_task;

typedef struct solver {
  struct arena* arena;
  diag_sink* sink;
  const char* folder;  // an existing one, for the scripts
  uint32_t effort;     // scales the limit on work for each query; 1 is usual
} solver;

// Sets the answers. It returns false after reporting that Z3 cannot be used. Needs a heap_guard.
bool solver_solve(const solver* s, solver_task* tasks, uint32_t count);

#endif
