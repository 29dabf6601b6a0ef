// Hash-based value numbering (Briggs, Cooper and Simpson, "Value numbering").
#include "redundancy.h"

// An OpSampledImage has to be in the block of its users, and drivers expect that of an OpImage.
static bool can_reach(const walk* w, spvp_inst earlier) {
  SpvOp opcode = spvp_opcode(w->m, earlier);
  spvp_block home = spvp_parent(w->m, earlier);
  return opcode == SpvOpSampledImage || opcode == SpvOpImage ? home == w->block
                                                             : walk_sees(w, home);
}

void number_value(const walk* w, spvp_small_map* table, spvp_inst inst) {
  // Values that differ only in their decorations or their place share a hash. They take the keys
  // that follow it, up to a limit that bounds the search.
  enum { MOST_PROBES = 32 };
  spvp_module* m = w->m;
  if (spvp_opcode(m, inst) == SpvOpVariable) return;
  uint64_t hash = spvp_hash_inst(m, inst);
  for (uint32_t probe = 0; probe < MOST_PROBES; probe++) {
    spvp_inst* known = spvp_small_slot(m, table, hash + probe);
    if (*known && !spvp_same_value(m, *known, inst)) continue;
    if (!*known || !can_reach(w, *known) || !spvp_replace(m, inst, *known)) *known = inst;
    return;
  }
}
