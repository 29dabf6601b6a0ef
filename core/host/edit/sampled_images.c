// SPIR-V wants an OpSampledImage in the block of each of its users. Passes may split blocks and
// forward values without regard to that, because the host repeats the instruction afterwards.
#include "core/host/edit/edit.h"
#include "core/host/ir/transaction.h"

// No repetition could help a phi, which a later pass has to resolve.
static bool is_parted(const spvp_module* m, spvp_inst sampled, spvp_inst user) {
  return spvp_parent(m, user) != spvp_parent(m, sampled) && spvp_opcode(m, user) != SpvOpPhi &&
         spvp_opcode(m, spvp_parent(m, user)) == SpvOpLabel;
}

void edit_rejoin_sampled_image(spvp_module* m, spvp_inst sampled) {
  bool was_used = spvp_is_used(m, sampled);
  spvp_foreach_use (m, sampled, use) {
    spvp_inst user = spvp_user(m, use);
    if (!is_parted(m, sampled, user)) continue;
    spvp_set_use(m, use, spvp_duplicate(m, sampled, spvp_before(m, user)));
  }
  if (was_used && !spvp_is_used(m, sampled)) spvp_remove(m, sampled);
}

static bool is_sampled_image(const spvp_module* m, spvp_inst inst) {
  return spvp_opcode(m, inst) == SpvOpSampledImage && !spvp_is_removed(m, inst);
}

typedef struct survey {
  const spvp_module* m;
  bool has_parted;
} survey;

static void inspect(void* data, spvp_inst inst, ir_touch how, spvp_inst left) {
  (void)how;
  (void)left;
  survey* s = data;
  const spvp_module* m = s->m;
  if (s->has_parted || spvp_is_removed(m, inst)) return;
  if (is_sampled_image(m, inst)) {
    spvp_foreach_user (m, inst, user) s->has_parted |= is_parted(m, inst, user);
  }
  spvp_foreach_input (m, inst, value) {
    s->has_parted |= is_sampled_image(m, value) && is_parted(m, value, inst);
  }
}

void edit_rejoin_sampled_images(ir_module* ir) {
  spvp_module* m = &ir->view;
  survey s = {m, false};
  if (ir->has_sampled_images && !m->failed) ir_visit_touched(ir, inspect, &s);
  if (!s.has_parted) return;
  spvp_foreach_function (m, function) {
    if (ir_function_of(ir, function)->body_epoch <= ir_begin_epoch(ir)) continue;
    spvp_foreach_inst (m, function, inst) {
      if (is_sampled_image(m, inst)) edit_rejoin_sampled_image(m, inst);
    }
  }
}
