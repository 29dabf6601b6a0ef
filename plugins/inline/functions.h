// The transformations that work on whole functions and their calls.
#ifndef PLUGINS_INLINE_FUNCTIONS_H
#define PLUGINS_INLINE_FUNCTIONS_H

#include <spvpass/spvpass.h>

// Whether it has a body and calls, and no other use that fixes its identity or its signature.
static inline bool is_only_called(const spvp_module* m, spvp_function function) {
  return spvp_is_used(m, function) && spvp_is_internal_function(m, function);
}

// The set of functions to inline for a smaller module.
const spvp_map* choose_for_size(spvp_module* m, const spvp_call_graph* graph);

// The set of functions that legalising has to inline, or NULL for all.
const spvp_map* choose_for_legalizing(spvp_module* m, const spvp_call_graph* graph);

void simplify_signatures(spvp_module* m, const spvp_call_graph* graph);

void merge_duplicates(spvp_module* m, const spvp_call_graph* graph);

// Whether inlining the function would make some caller need more registers, though each fits alone.
bool would_exceed_registers(spvp_module* m, spvp_function function, uint32_t registers);

#endif
