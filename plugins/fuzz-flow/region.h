// A region is the code from one instruction up to, but without, a later one. It may hold whole
// selections and loops, as long as no branch leaves it.
#ifndef PLUGINS_FUZZ_FLOW_REGION_H
#define PLUGINS_FUZZ_FLOW_REGION_H

#include "plugins/fuzz-flow/common.h"

typedef struct region {
  spvp_list code;
  spvp_map* holds;    // the set of that code
  spvp_list outputs;  // its values that other code uses
  // Once it is cut out. `head` and `exit` lack their terminators.
  spvp_block head, entry, exit, tail;
  spvp_list blocks;  // `entry` first
} region;

// Fills in the code and outputs, or says why the two instructions bound no region.
const char* find_region(spvp_module* m, const pair* bounds, region* found);

// Gives a region blocks of its own.
region cut_region(spvp_module* m, const pair* bounds);

// Makes the code outside the region use `value` for one of its outputs.
void replace_output(spvp_module* m, const region* r, spvp_inst output, spvp_inst value);

#endif
