// The functions that one function can reach.
#ifndef SPVPASS_CALL_TREE_H
#define SPVPASS_CALL_TREE_H

#include <spvpass/analysis.h>
#include <spvpass/containers.h>

// Makes `reached` the set of `root` and of all that it calls, directly or not.
SPVP_INLINE void spvp_mark_call_tree(spvp_module* m, const spvp_call_graph* calls,
                                     spvp_function root, spvp_map* reached) {
  spvp_list work = {NULL, 0, 0};
  spvp_clear(reached);
  spvp_mark(m, reached, root);
  for (spvp_function function = root; function; function = spvp_pop(m, &work)) {
    spvp_span callees = spvp_callees(calls, function);
    spvp_foreach (callees, callee) {
      if (spvp_mark(m, reached, callee)) spvp_push(m, &work, callee);
    }
  }
}

// Whether one of a set of functions uses a global.
SPVP_INLINE bool spvp_is_used_in(const spvp_module* m, spvp_inst global,
                                 const spvp_map* functions) {
  spvp_foreach_use (m, global, use) {
    if (spvp_get(functions, spvp_function_of(m, spvp_user(m, use)))) return true;
  }
  return false;
}

#endif
