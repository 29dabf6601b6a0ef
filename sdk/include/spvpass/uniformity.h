// Whether invocations agree on a value, or on the path that they take.
//
// An answer is always up to date, and a pass may ask between edits. The first question analyses the
// whole module, and each later one only what has been edited since. After an edit of the control
// flow that is its whole function, so ask about all your candidates before you add branches.
//
// The answers follow values through calls, and so depend on other functions. A pass that must see
// each change of an answer needs `run` rather than `run_function`.
#ifndef SPVPASS_UNIFORMITY_H
#define SPVPASS_UNIFORMITY_H

#include <spvpass/host.h>

// A scope is one of these two, SpvScopeSubgroup or SpvScopeWorkgroup. What holds for a wider one
// holds for the narrower ones. Vulkan's "dynamically uniform" is SpvScopeWorkgroup in every stage:
// where there are no workgroups, that stands for the draw.
#define SPVP_SCOPE_QUAD ((SpvScope)0x100)
#define SPVP_SCOPE_DRAW SpvScopeDevice  // one draw or one dispatch

// Whether the invocations of a scope that run `at` together certainly have the same value there.
// `at` is an instruction or a block. An undefined value counts as the same, and a pointer to memory
// that each invocation has to itself does not.
SPVP_INLINE bool spvp_is_uniform_at(spvp_module* m, spvp_inst value, spvp_inst at, SpvScope scope) {
  return m->host->is_uniform(m, value, at, scope);
}

// The same wherever the value is available. So a loop's counter is uniform only if all invocations
// leave the loop on the same trip. For a block, this tells whether they all entered by one edge.
SPVP_INLINE bool spvp_is_uniform(spvp_module* m, spvp_inst value, SpvScope scope) {
  return m->host->is_uniform(m, value, 0, scope);
}

// Whether, each time that an invocation runs this instruction or block, all others of its scope run
// it too. Invocations that have parted count as together again only after a call, and at a merge
// block if none can have left the construct in another way.
SPVP_INLINE bool spvp_is_uniform_flow(spvp_module* m, spvp_inst at, SpvScope scope) {
  return m->host->is_uniform_flow(m, at, scope);
}

#endif
