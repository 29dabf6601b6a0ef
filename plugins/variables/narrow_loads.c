// Loads only the elements that are used of a composite in memory that cannot change.
#include "variables.h"

// How many different elements are taken from a value; 0 if it is used in any other way.
static uint32_t count_extracted(spvp_module* m, spvp_inst value, spvp_map* seen) {
  uint32_t count = 0;
  spvp_clear(seen);
  spvp_foreach_use (m, value, use) {
    spvp_inst user = spvp_user(m, use);
    if (spvp_opcode(m, user) != SpvOpCompositeExtract || spvp_operand(m, user, 1) >> 20) return 0;
    if (spvp_is_pointer(m, spvp_type_of(m, user))) return 0;
    count += spvp_mark(m, seen, spvp_operand(m, user, 1));
  }
  return count;
}

static void narrow(spvp_module* m, spvp_inst load, spvp_list* literals, spvp_list* words) {
  spvp_foreach_use (m, load, use) {
    spvp_inst extract = spvp_user(m, use);
    // Only here is a descriptor's index known to be uniform.
    spvp_move(m, extract, spvp_before(m, load));
    literals->count = 0;
    spvp_push_all(m, literals, spvp_operands(m, extract, 1));
    spvp_inst chain = emit_chain(m, spvp_before(m, extract), spvp_operand(m, load, 0),
                                 spvp_list_span(literals), words);
    inherit(m, chain, load, SPVP_NON_UNIFORM);
    inherit(m, extract, chain, SPVP_NON_UNIFORM);
    spvp_rewrite(m, extract, SpvOpLoad, spvp_type_of(m, extract), chain);
  }
  spvp_remove(m, load);
}

spvp_status reduce_loads(spvp_module* m, spvp_function function) {
  double threshold = spvp_get_option(m, "threshold")->real;
  spvp_map* seen = spvp_new_map(m);
  spvp_list literals = {0};
  spvp_list words = {0};
  spvp_foreach_inst (m, function, load) {
    if (spvp_opcode(m, load) != SpvOpLoad || !spvp_is_plain_access(m, load)) continue;
    spvp_type type = spvp_type_of(m, load);
    spvp_inst pointer = spvp_operand(m, load, 0);
    if (spvp_opcode(m, type) != SpvOpTypeStruct && spvp_opcode(m, type) != SpvOpTypeArray) continue;
    if (spvp_pointee_of(m, pointer) != type || spvp_stability_of(m, pointer) != SPVP_READ_ONLY)
      continue;
    uint32_t used = count_extracted(m, load, seen);
    if (used && (threshold >= 1 || used < threshold * spvp_element_count(m, type))) {
      narrow(m, load, &literals, &words);
    }
  }
  return SPVP_OK;
}
