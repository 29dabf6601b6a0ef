// Live values, counted in scalars, as an estimate of the registers that code needs. This is one
// snapshot for the whole module, with the lifetime that <spvpass/analysis.h> describes.
//
// The blocks are laid out with each loop in one piece. A value is live from its definition to its
// last use in that order, and to the end of any loop that uses it without defining it. So a value
// that only an `else` needs also counts in the `then` before it: the counts are upper bounds.
//
// A number, a boolean or an address is one scalar. Constants, variables, logical pointers and
// handles such as images count for nothing.
#ifndef SPVPASS_LIVENESS_H
#define SPVPASS_LIVENESS_H

#include <spvpass/host.h>

typedef struct spvp_live_range {
  uint32_t position;  // in the layout; 0 for what is not in reachable code
  uint32_t end;       // the last position that the value is live before
  uint32_t scalars;   // what spvp_live_scalars gives
  uint32_t size;      // what spvp_value_scalars gives, or for a function spvp_live_limit
} spvp_live_range;

typedef struct spvp_liveness {
  const spvp_live_range* of;  // by handle
  uint32_t count;
} spvp_liveness;

SPVP_INLINE const spvp_liveness* spvp_get_liveness(spvp_module* m) {
  return (const spvp_liveness*)m->host->analysis(m, SPVP_ANALYSIS_LIVENESS, 0);
}

// The same snapshot, for a `run_function` that asks before it edits. It is not built again for the
// pass's edits to other functions, so it may describe those as they were earlier in the pass.
SPVP_INLINE const spvp_liveness* spvp_get_liveness_for(spvp_module* m, spvp_function function) {
  return (const spvp_liveness*)m->host->analysis(m, SPVP_ANALYSIS_LIVENESS, function);
}

SPVP_INLINE const spvp_live_range* spvp_live_range_(const spvp_liveness* live, spvp_inst inst) {
  return &live->of[inst < live->count ? inst : 0];
}

// False only if nothing from `inst` on can need the value, which is of the same function. A phi
// needs its operand at the end of the predecessor.
SPVP_INLINE bool spvp_is_live_before(const spvp_liveness* live, spvp_inst value, spvp_inst inst) {
  uint32_t position = spvp_live_range_(live, inst)->position;
  const spvp_live_range* range = spvp_live_range_(live, value);
  return range->position < position && position <= range->end;
}

// For an instruction, the scalars of its function that are live just before it. For a block or a
// function, the most at any point, where a call adds the most of its callee.
SPVP_INLINE uint32_t spvp_live_scalars(const spvp_liveness* live, spvp_inst inst) {
  return spvp_live_range_(live, inst)->scalars;
}

// How many scalars a value adds to those counts while it is live.
SPVP_INLINE uint32_t spvp_value_scalars(const spvp_liveness* live, spvp_inst value) {
  return spvp_live_range_(live, value)->size;
}

// How many scalars an optimisation may make live at once in a function. This is `target.registers`
// if the pipeline states it, and otherwise what is unlikely to lower a GPU's occupancy. A function
// that is called gets no more than it already needs, as its callers' values are live too.
SPVP_INLINE uint32_t spvp_live_limit(const spvp_liveness* live, spvp_function function) {
  return spvp_live_range_(live, function)->size;
}

#endif
