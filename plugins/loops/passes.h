// The entry points of the loop passes.
#ifndef PLUGINS_LOOPS_PASSES_H
#define PLUGINS_LOOPS_PASSES_H

#include <spvpass/spvpass.h>

spvp_status unroll_loops(spvp_module* m, spvp_function function);
spvp_status unroll_partly(spvp_module* m, spvp_function function);
spvp_status peel_loops(spvp_module* m, spvp_function function);
spvp_status unswitch_loops(spvp_module* m, spvp_function function);
spvp_status hoist_invariants(spvp_module* m, spvp_function function);
spvp_status make_loops_portable(spvp_module* m);

// A part of make_loops_portable. It returns the function's constructs as they are afterwards.
const spvp_constructs* reroute_switch_breaks(spvp_module* m, spvp_function function);

// Copies the loads of ray payloads that SPIRV-Cross would repeat after the payload has changed.
void keep_payload_loads(spvp_module* m, spvp_function function);

// Copies the loads that SPIRV-Cross would repeat inside a later loop that writes their memory.
void keep_outer_loads(spvp_module* m, const spvp_constructs* constructs);

// Copies the derivatives and subgroup results that SPIRV-Cross would compute inside a branch.
void keep_derivatives(spvp_module* m);

#endif
