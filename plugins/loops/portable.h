// What the two parts of the pass portable-loops share.
#ifndef PLUGINS_LOOPS_PORTABLE_H
#define PLUGINS_LOOPS_PORTABLE_H

#include "plugins/loops/passes.h"

// Makes the branch that ends `from` go to `to` instead of `old`. Phis are left as they are.
static inline void retarget(spvp_module* m, spvp_block from, spvp_block old, spvp_block to) {
  spvp_inst branch = spvp_last(m, from);
  spvp_foreach_reference (m, branch, i) {
    if (spvp_operand(m, branch, i) == old) spvp_set_operand(m, branch, i, to);
  }
}

// Puts an empty block on the edge between two blocks, and returns it.
static inline spvp_block split_edge(spvp_module* m, spvp_block from, spvp_block to) {
  spvp_block middle = spvp_emit(m, spvp_after(m, from), SpvOpLabel, 0);
  retarget(m, from, to, middle);
  spvp_emit(m, spvp_located(spvp_at_end(m, middle), spvp_last(m, from)), SpvOpBranch, 0, to);
  spvp_foreach_phi (m, to, phi) {
    for (uint32_t at = 1; at < spvp_operand_count(m, phi); at += 2) {
      if (spvp_operand(m, phi, at) == from) spvp_set_operand(m, phi, at, middle);
    }
  }
  return middle;
}

// Returns the function's constructs as they are afterwards.
const spvp_constructs* reroute_switch_breaks(spvp_module* m, spvp_function function);

#endif
