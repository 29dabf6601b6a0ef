// Clearing up after branches have lost edges. Both calls clear and use the map that they are given.
#ifndef SPVPASS_UNREACHABLE_H
#define SPVPASS_UNREACHABLE_H

#include <spvpass/analysis.h>
#include <spvpass/constants.h>
#include <spvpass/control_flow.h>

// Drops from every phi the values of edges that no longer exist.
SPVP_INLINE void spvp_mend_phis(spvp_module* m, spvp_function function, spvp_map* scratch) {
  m->host->mend_phis(m, function, scratch);
}

// Removes the blocks that cannot run and, if there are any, mends the phis and returns true. A
// merge block or continue target stays as a stub. A continue construct has to lead to its back
// edge, so what follows an endless loop in one stays whole.
SPVP_INLINE bool spvp_remove_unreachable(spvp_module* m, spvp_function function, spvp_map* live) {
  return m->host->remove_unreachable(m, function, live);
}

#endif
