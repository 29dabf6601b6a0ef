// Gets a run past conditions on a hash, which no steering of inputs can solve.
//
// A nudge replaces one number by another wherever arithmetic gives it. The number looks so random
// that it names the same intermediate value in both modules, however they compute it. No input
// gives such a run, so it can show agreement, but never a difference.
#ifndef CORE_HOST_INTERPRET_NUDGE_H
#define CORE_HOST_INTERPRET_NUDGE_H

#include "core/host/interpret/coverage.h"
#include "core/host/interpret/steer.h"

// An earlier run that missed a block.
typedef struct obstruction {
  recipe base;
  spvp_block goal;
  struct culprits culprits;
  uint32_t tries;
  bool has_differed;  // A run that was aimed at the block, and reached it.
} obstruction;

typedef struct nudging {
  struct arena arena;
  VEC(obstruction) obstructions;
  uint32_t* by_goal;  // Counted from 1.
  bool* is_suspect;   // By handle: whether a run that differed reached the block.
  uint32_t current;   // The index of the one that was tried last.
} nudging;

// These need a heap_guard of `h`.
nudging nudging_make(heap* h, const spvp_module* original);
void nudging_free(nudging* n);
// Learns from a run of the original that had probes.
void nudging_learn(nudging* n, const machine* original, recipe made_from);
// Aims at the block with the most unreached code behind it. False if none is worth a run.
bool nudging_next(nudging* n, const spvp_module* original, const coverage* c, recipe* out);
// The run that nudging_next chose has differed. The nudge may be to blame, if only one module uses
// the number for some purpose, so the difference stands only if the run reached its block, and
// only until one that agrees does so too. That one may end before the code that is at fault, so
// the other blocks of this run are worth a run each from now on, however little is behind them.
void nudging_note_difference(nudging* n, const machine* original);
bool nudging_has_difference(const nudging* n, const coverage* c);

// Adds the numbers on which the condition depends, as far as there is room.
void nudge_find_culprits(const machine* x, spvp_inst condition, culprits* found);
// Applies the run's nudges to a result.
void nudge_apply(machine* x, value result);

#endif
