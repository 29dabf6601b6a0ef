// Giving a function a single return, outside every construct.
#ifndef PLUGINS_INLINE_RETURNS_H
#define PLUGINS_INLINE_RETURNS_H

#include <spvpass/spvpass.h>

// Serves any number of functions in turn.
typedef struct return_merger {
  spvp_module* m;
  bool is_structured;
  bool merges_opaque_values;  // the module is yet to be legalised, so any type may pass a phi
  spvp_map *first_arrival, *next_arrival;
  spvp_map* carried;  // by flag test, the value it returns; by block, the last `listing` it was in
  uint32_t listing;
  spvp_list words;
} return_merger;

return_merger new_return_merger(spvp_module* m);

static inline bool is_return(const spvp_module* m, spvp_inst inst) {
  return spvp_opcode(m, inst) == SpvOpReturn || spvp_opcode(m, inst) == SpvOpReturnValue;
}

// Leaves the function with at most one return, and with `closes` no OpUnreachable either, as code
// in a continue construct needs. False, with nothing changed, if some value cannot be carried
// there.
bool merge_returns(return_merger* r, spvp_function function, bool closes);

// Whether a phi may have this type.
bool may_carry(const return_merger* r, spvp_type type);

// `flag` is true on the edges that were added to its block, which skip part of a loop. Carries the
// values of that part to their uses after the loop. False if one cannot be carried.
bool repair_skipped_values(return_merger* r, const spvp_tree* dominators, spvp_inst flag);

#endif
