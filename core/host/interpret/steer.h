// Steers inputs towards blocks that no run has reached, and towards boundaries.
#ifndef CORE_HOST_INTERPRET_STEER_H
#define CORE_HOST_INTERPRET_STEER_H

#include "core/host/interpret/probes.h"

// What tells one run's inputs from another's.
typedef struct recipe {
  uint32_t style;
  uint64_t salt;
  const override* overrides;
  const nudge* nudges;
} recipe;

// An earlier run, to be made again with one input changed.
typedef struct attempt {
  recipe base;
  spvp_inst goal;
  uint64_t obstacle, place_hash;
  scalar input, next;  // What the input was, and is to be.
  double distance;     // From the goal, with `input`.
  uint32_t tries;      // At this obstacle.
  uint32_t obstacles;  // That came before it on the way to the goal.
} attempt;

typedef struct attempt_queue {
  VEC(attempt) all;
  uint32_t taken;
} attempt_queue;

typedef struct steering {
  struct arena arena;
  const spvp_module* m;
  struct probes probes;
  uint8_t* pursuits;  // By goal: how many attempts were begun.
  bool* is_queued;    // By goal.
  // A block is first sought from the run that came upon it, and the newest such block first, which
  // leads deep into the code. Further attempts wait in line.
  VEC(attempt) frontier;
  attempt_queue blocks, boundaries;
  attempt current;  // Its goal is 0 unless it is under way.
} steering;

// Everything here needs a heap_guard of `h`.
steering steering_make(heap* h, const spvp_module* original, bool* is_met);
void steering_free(steering* s);
// False if there is nothing to try. Boundaries come after blocks.
bool steering_next(steering* s, bool with_boundaries, recipe* out);
// Learns from a run of the original that had `s->probes`.
void steering_learn(steering* s, const machine* original, recipe made_from);

#endif
