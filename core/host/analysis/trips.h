// What <spvpass/trips.h> asks of the host. These borrow the running plugin's scratch memory.
#ifndef CORE_HOST_ANALYSIS_TRIPS_H
#define CORE_HOST_ANALYSIS_TRIPS_H

#include <spvpass/spvpass.h>

spvp_simulator* trips_new_simulator(spvp_module* m);
uint32_t trips_count(spvp_module* m, spvp_simulator* view, spvp_block header, uint32_t limit);
uint64_t trips_bound(spvp_module* m, spvp_simulator* view, spvp_block header);
void trips_simulate_loop(spvp_module* m, spvp_simulator* view, const spvp_constructs* constructs,
                         spvp_block header);
void trips_seek(spvp_module* m, spvp_simulator* view, bool is_first);
void trips_run(spvp_module* m, spvp_simulator* view, spvp_trip* trip);
spvp_inst trips_carried_constant(spvp_module* m, const spvp_simulator* view, spvp_inst phi);

#endif
