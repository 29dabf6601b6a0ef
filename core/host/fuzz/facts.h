// What transformations have made true, by handle, with a log for rolling it back. Plugins call
// these, so running out of memory fails the module's transaction instead of jumping.
#ifndef CORE_HOST_FUZZ_FACTS_H
#define CORE_HOST_FUZZ_FACTS_H

#include "core/host/ir/module.h"

typedef struct fact_row {
  uint32_t flags;     // SPVP_FACT_*
  spvp_inst synonym;  // the next in its ring, which may hold removed values; 0 if it is in none
} fact_row;

typedef struct fact_change {
  spvp_inst inst;
  fact_row old;
} fact_change;

// Set `ir` and zero the rest.
typedef struct fact_base {
  ir_module* ir;
  fact_row* rows;
  uint32_t row_count;
  VEC(fact_change) log;  // its count is a savepoint
} fact_base;

uint32_t facts_of(const fact_base* f, spvp_inst inst);
spvp_inst facts_next_synonym(const fact_base* f, spvp_inst inst);

void facts_add(fact_base* f, spvp_inst inst, uint32_t flags);
void facts_add_synonym(fact_base* f, spvp_inst a, spvp_inst b);
void facts_forget(fact_base* f, spvp_inst inst);

void facts_roll_back(fact_base* f, uint32_t savepoint);
static inline void facts_commit(fact_base* f) { f->log.count = 0; }
static inline void facts_clear(fact_base* f) { f->row_count = f->log.count = 0; }

#endif
