// The functions that one function can reach.
#ifndef SPVPASS_CALL_TREE_H
#define SPVPASS_CALL_TREE_H

#include <spvpass/analysis.h>
#include <spvpass/containers.h>

// Makes `reached` the set of `root` and of all that it calls, directly or not.
SPVP_INLINE void spvp_mark_call_tree(spvp_module* m, const spvp_call_graph* calls,
                                     spvp_function root, spvp_map* reached) {
  m->host->mark_call_tree(m, calls, root, reached);
}

// Whether one of a set of functions uses a global.
SPVP_INLINE bool spvp_is_used_in(const spvp_module* m, spvp_inst global,
                                 const spvp_map* functions) {
  return m->host->is_used_in(m, global, functions);
}

#endif
