// Splitting and joining blocks, and wrapping them in a construct. For new control flow, the builder
// in builder.h is easier.
#ifndef SPVPASS_SPLITTING_H
#define SPVPASS_SPLITTING_H

#include <spvpass/control_flow.h>

// False for a loop header that opens its own continue construct of several blocks, which cannot
// hand its branch to another block.
SPVP_INLINE bool spvp_may_split(const spvp_module* m, spvp_block block) {
  return m->host->may_split(m, block);
}

// Leaves only the phis in a loop header, so that its code can be split. Ignores any other block.
SPVP_INLINE void spvp_empty_loop_header(spvp_module* m, spvp_block header) {
  m->host->empty_loop_header(m, header);
}

// Repeats an OpSampledImage in each other block that uses it, as SPIR-V requires. The host does
// this when a pass returns, so call it only if the pass itself needs the copies.
SPVP_INLINE void spvp_rejoin_sampled_image(spvp_module* m, spvp_inst sampled, spvp_map* scratch) {
  (void)scratch;
  m->host->rejoin_sampled_image(m, sampled);
}

// The block that `block` simply branches to, if nothing else leads there and no merge instruction
// names it; otherwise 0. Two such blocks can always be joined.
SPVP_INLINE spvp_block spvp_joinable_successor(const spvp_module* m, spvp_block block) {
  spvp_block next = spvp_plain_successor(m, block);
  return next && next != block && spvp_sole_predecessor(m, next) ? next : 0;
}

// Moves the code of a block's sole successor to its end, and removes that successor, which must
// have no other edge. Its phis give way to their values. A loop header keeps its OpLoopMerge, and
// any other block takes the successor's role as a merge block or continue target. False if the pass
// has failed, which ends a loop of joins.
SPVP_INLINE bool spvp_join_blocks(spvp_module* m, spvp_block block) {
  return m->host->join_blocks(m, block);
}

// A construct that runs once, so that code in it can break to its merge block.
typedef enum spvp_wrapper {
  SPVP_WRAP_SWITCH = 1,  // `switch (0) { default: ... }`, which is the smaller
  SPVP_WRAP_LOOP,        // a loop that never continues, which can be left from inside a switch too
} spvp_wrapper;

// Ends a block that has no terminator with such a construct, which starts at `first` and merges at
// `merge`. The caller sees that the code in it leads there. Returns the header: that block for a
// switch, and for a loop a new one before `first`, whose continue target stands before `merge`.
SPVP_INLINE spvp_block spvp_run_once(spvp_module* m, spvp_cursor end, spvp_wrapper kind,
                                     spvp_block first, spvp_block merge) {
  return m->host->run_once(m, end, kind, first, merge);
}

#endif
