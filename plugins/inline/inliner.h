// The inliner, which the passes steer by choosing functions.
#ifndef PLUGINS_INLINE_INLINER_H
#define PLUGINS_INLINE_INLINER_H

#include "plugins/inline/returns.h"

typedef struct inliner {
  spvp_module* m;
  return_merger merger;
  spvp_map* copies;  // after splice_call, from the callee's code to any copy of it
  spvp_list code, variables;
  bool takes_body;     // The call is the last, so the code is moved rather than copied.
  bool has_dead_code;  // A callee that never returns has been inlined into the current caller.
} inliner;

// Replaces a call by the body of its callee, which has at most one return, outside any construct.
// A callee that has no other use gives up its own code, and must then be removed.
void splice_call(inliner* in, spvp_inst call);

// Whether nothing about the function itself forbids inlining it.
bool is_inlinable(const spvp_call_graph* graph, spvp_function function);

// Inlines the calls to the functions in the set `chosen`, and removes those that lose all their
// callers. `budget` is how many instructions the module may gain.
void inline_chosen(spvp_module* m, const spvp_call_graph* graph, const spvp_map* chosen,
                   uint64_t budget);

#endif
