// Pointers and the memory behind them.
#ifndef SPVPASS_MEMORY_H
#define SPVPASS_MEMORY_H

#include <spvpass/constants.h>
#include <spvpass/control_flow.h>
#include <spvpass/semantics.h>

SPVP_INLINE spvp_stability spvp_stability_of(const spvp_module* m, spvp_inst pointer) {
  return m->host->stability(m, pointer);
}

// False only if the two pointers certainly share no byte. Two buffers may be one, unless either is
// decorated Restrict.
SPVP_INLINE bool spvp_may_alias(spvp_module* m, spvp_inst a, spvp_inst b) {
  return a == b || m->host->may_alias(m, a, b);
}

// Whether an OpStore may have no effect, so that a later load does not see its value. That happens
// to the stores of a fragment shader's helper invocations, unless the memory is their own.
SPVP_INLINE bool spvp_may_be_discarded(const spvp_module* m, spvp_inst store) {
  return m->host->may_be_discarded(m, store);
}

// Whether it only selects a part of what its base points to.
SPVP_INLINE bool spvp_is_access_chain(const spvp_module* m, spvp_inst inst) {
  return spvp_has_trait_(m, inst, SPVP_TRAIT_PLAIN_CHAIN_);
}

// Whether it is a load or a store that is neither volatile nor seen by the memory model.
SPVP_INLINE bool spvp_is_plain_access(const spvp_module* m, spvp_inst inst) {
  return spvp_is(m, inst, SPVP_PLAIN_ACCESS);
}

// Whether an index is a constant within a composite type, and if so which.
SPVP_INLINE bool spvp_constant_index(const spvp_module* m, spvp_inst index, spvp_type composite,
                                     uint32_t* value) {
  if (!spvp_is_scalar_constant(m, index)) return false;
  int64_t number = spvp_constant_signed(m, index);
  *value = (uint32_t)number;
  return number >= 0 && number < spvp_element_count(m, composite);
}

// The type that an access chain's indices lead to from `type`.
SPVP_INLINE spvp_type spvp_indexed_type(const spvp_module* m, spvp_type type, spvp_span indices) {
  spvp_foreach (indices, index) {
    type = spvp_element_type(m, type, (uint32_t)spvp_constant_bits(m, index));
  }
  return type;
}

#endif
