// Sums up what some blocks write, so that a pass can tell whether a load may move past them.
#include "core/host/edit/edit.h"

// Each load is compared with each store, so more than this count as writing everything.
enum { MOST_STORES = 32 };

void edit_note_writes(spvp_module* m, spvp_writes* writes, spvp_block block) {
  if (writes->anything) return;
  spvp_foreach_code (m, block, inst) {
    if (!spvp_is(m, inst, SPVP_WRITES | SPVP_EFFECTS)) continue;
    writes->anything = !spvp_is_plain_access(m, inst) || writes->pointers.count == MOST_STORES;
    if (writes->anything) return;
    spvp_push(m, &writes->pointers, spvp_operand(m, inst, 0));
  }
}

bool edit_may_change(spvp_module* m, const spvp_writes* writes, spvp_inst pointer) {
  spvp_stability stability = spvp_stability_of(m, pointer);
  if (stability != SPVP_ORDINARY) return stability == SPVP_UNSTABLE;
  if (writes->anything) return true;
  spvp_foreach (writes->pointers, stored) {
    if (spvp_may_alias(m, pointer, stored)) return true;
  }
  return false;
}
