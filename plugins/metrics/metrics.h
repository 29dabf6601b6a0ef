// Estimates of what a module costs to run. Each takes near-linear time.
#ifndef PLUGINS_METRICS_METRICS_H
#define PLUGINS_METRICS_METRICS_H

#include <spvpass/spvpass.h>

// The kinds of work that are counted and weighed separately.
typedef enum work_kind {
  WORK_NONE,  // for what makes no code, such as a phi, a variable or a merge instruction
  WORK_ALU,
  WORK_MEMORY,
  WORK_TEXTURE,
  WORK_CONTROL_FLOW,
  WORK_EFFECT,  // for a barrier, an emitted vertex and the like
} work_kind;

work_kind work_of(const spvp_module* m, spvp_inst inst);

// Of a scalar, a vector or a matrix; 0 for any other type.
uint32_t scalars_in(const spvp_module* m, spvp_type type);

// The most scalars that are live at once, in any function that an entry point reaches.
double count_live_scalars(spvp_module* m);

double count_work(const spvp_module* m, work_kind kind);
double estimate_cost(spvp_module* m);
double estimate_live_values(spvp_module* m);

#endif
