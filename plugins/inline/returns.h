// Giving a function a single return, outside every construct.
#ifndef PLUGINS_INLINE_RETURNS_H
#define PLUGINS_INLINE_RETURNS_H

#include <spvpass/spvpass.h>

// The settings and maps with which the returns of any number of functions are merged in turn.
typedef struct return_merger {
  spvp_module* m;
  bool is_structured;
  spvp_phi_support least;  // of a value that may pass through a phi
  // Linked lists of the exits that wait for each target, the latest first.
  spvp_map *first_exit, *next_exit;
  spvp_map* results;  // the value that each test of a flag returns
  spvp_map* scratch;
} return_merger;

return_merger new_return_merger(spvp_module* m);

// Leaves the function with at most one return. With `for_continue` it also leaves no OpUnreachable,
// which a continue construct may not hold. False, with nothing changed, if that needs a phi that
// the module may not have.
bool merge_returns(return_merger* r, spvp_function function, bool for_continue);

#endif
