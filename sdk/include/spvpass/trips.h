// How often a loop runs, and what is constant in each trip. The host finds out by running the loop
// one trip at a time on its constants, so the counter and the exit test may have any shape.
#ifndef SPVPASS_TRIPS_H
#define SPVPASS_TRIPS_H

#include <spvpass/analysis.h>
#include <spvpass/containers.h>

// A simulator follows one loop at a time. It holds a map, so make one and reuse it.
typedef struct spvp_simulator {
  const spvp_map* known_;  // for a block that runs, its only successor or else SPVP_RUNS_
} spvp_simulator;

enum { SPVP_RUNS_ = 1 };

SPVP_INLINE spvp_simulator* spvp_new_simulator(spvp_module* m) { return m->host->new_simulator(m); }

// What spvp_count_trips gives if constants do not decide when the loop ends.
#define SPVP_UNKNOWN_TRIPS UINT32_MAX

// The most times that a loop reaches a back edge once it has been entered, which is 10 for
// `for (i = 0; i < 10; i++)`. The header is one of spvp_get_loops, and its integer counters may be
// phis or local variables. Counting stops at `limit`, so only a lower result is a bound. This does
// not change the module, so checks and metrics may call it too.
SPVP_INLINE uint32_t spvp_count_trips(spvp_module* m, spvp_simulator* simulator, spvp_block header,
                                      uint32_t limit) {
  return m->host->count_trips(m, simulator, header, limit);
}

// The rest is for a pass that copies trips. It makes the constants that it finds. Each visit to the
// header is simulated as a trip, so a `for` loop ends with one more, in which only its test runs.

typedef struct spvp_trip {
  bool repeats;     // a back edge may be taken
  bool decides;     // a constant condition decided some branch
  bool tests_exit;  // a constant condition decided whether to leave the loop
  uint32_t folded;  // how many instructions that feed conditions were constant, phis aside
} spvp_trip;

// Turns the simulator to a structured loop, whose blocks may only be entered through its header.
SPVP_INLINE void spvp_simulate_loop(spvp_module* m, spvp_simulator* simulator,
                                    const spvp_constructs* constructs, spvp_block header) {
  m->host->simulate_loop(m, simulator, constructs, header);
}

// Makes the next trip the loop's first.
SPVP_INLINE void spvp_seek_first_trip(spvp_module* m, spvp_simulator* simulator) {
  m->host->seek_trip(m, simulator, true);
}

// Makes the next trip stand for any, by assuming nothing about the header's phis.
SPVP_INLINE void spvp_seek_any_trip(spvp_module* m, spvp_simulator* simulator) {
  m->host->seek_trip(m, simulator, false);
}

// Runs one trip. It does not repeat once the pass has failed.
SPVP_INLINE spvp_trip spvp_run_trip(spvp_module* m, spvp_simulator* simulator) {
  spvp_trip trip;
  m->host->run_trip(m, simulator, &trip);
  return trip;
}

// Whether the latest trip may have run a block.
SPVP_INLINE bool spvp_trip_runs(const spvp_simulator* simulator, spvp_block block) {
  return spvp_get(simulator->known_, block) != 0;
}

// Where a constant condition sent a block in the latest trip, or 0.
SPVP_INLINE spvp_block spvp_trip_target(const spvp_simulator* simulator, spvp_block block) {
  spvp_block target = spvp_get(simulator->known_, block);
  return target == SPVP_RUNS_ ? 0 : target;
}

// The constant that a phi of the header has in the next trip. It is 0 if that is not known, or if
// no condition depends on the phi.
SPVP_INLINE spvp_inst spvp_carried_constant(spvp_module* m, const spvp_simulator* simulator,
                                            spvp_inst phi) {
  return m->host->carried_constant(m, simulator, phi);
}

#endif
