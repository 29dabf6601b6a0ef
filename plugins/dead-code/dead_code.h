// The two halves of dead-code elimination.
#ifndef PLUGINS_DEAD_CODE_DEAD_CODE_H
#define PLUGINS_DEAD_CODE_DEAD_CODE_H

#include <spvpass/spvpass.h>

// Removes the dead instructions and constructs of every function.
void sweep_code(spvp_module* m);

void sweep_functions(spvp_module* m);

// Which kinds of dead globals to remove.
enum {
  SWEEP_CONSTANTS = 1 << 0,
  SWEEP_VARIABLES = 1 << 1,  // those that no entry point lists
  SWEEP_SPEC_IDS = 1 << 2,   // the constants that an application can set
  SWEEP_THE_REST = 1 << 3,
};

void sweep_globals(spvp_module* m, uint32_t kinds);

#endif
