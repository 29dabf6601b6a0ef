// The terms of `cost`. Each instruction adds an amount to one term, and `cost` is their weighted
// sum.
#ifndef PLUGINS_METRICS_TERMS_H
#define PLUGINS_METRICS_TERMS_H

#include <spvpass/spvpass.h>

// The weights are in units of one float operation. tests/bench/fit_metrics.py fits them, and
// docs/ab.md says what each term counts.
#define COST_TERMS(X) \
  X(ENTRY, 35)        \
  X(FLOAT, 1)         \
  X(INTEGER, 0.8)     \
  X(SLOW, 2.8)        \
  X(INPUT, 2)         \
  X(OUTPUT, 1.2)      \
  X(UNIFORM, 1)       \
  X(BUFFER, 4.4)      \
  X(TEXTURE, 2.9)     \
  X(DECISION, 1.5)    \
  X(EFFECT, 4)        \
  X(PLUMBING, 0.02)

#define TERM_NAME(name, weight) TERM_##name,
typedef enum term { COST_TERMS(TERM_NAME) TERM_COUNT } term;

typedef struct charge {
  enum term term;
  uint32_t amount;
} charge;

// What one run of an instruction adds.
charge charge_for(const spvp_module* m, spvp_inst inst);

// Adds up what one invocation of each entry point or exported function is charged.
void sum_terms(spvp_module* m, double sums[TERM_COUNT]);

#endif
