// Removes phis that choose nothing, and joins blocks that always run together.
#include "plugins/control-flow/flow.h"

void remove_trivial_phis(flow* f, spvp_block block) {
  spvp_foreach_phi (f->m, block, phi) {
    spvp_inst value = spvp_trivial_phi_value(f->m, phi);
    if (value && spvp_replace(f->m, phi, value)) f->changed = true;
  }
}

static bool depends_on_convergence(const spvp_module* m, spvp_block block) {
  spvp_foreach_in (m, block, inst) {
    if (spvp_is(m, inst, SPVP_CONVERGENT)) return true;
  }
  return false;
}

// Whether `block` can become the merge block or continue target that it alone leads to.
static bool may_take_role(const spvp_module* m, spvp_block block, entrances next) {
  spvp_inst branch = sole_entrance(m, block);
  if (!branch || spvp_opcode(m, branch) == SpvOpSwitch) return false;
  // Invocations that leave a loop in different iterations meet at its merge block, and not before.
  return !next.merge_of || !depends_on_convergence(m, block);
}

// A loop header takes in the test of its loop, or all of a loop that has one more block.
static bool header_may_absorb(const spvp_module* m, spvp_block header, spvp_block next,
                              entrances e) {
  spvp_inst end = spvp_last(m, next);
  if (spvp_merge_inst(m, next) || spvp_opcode(m, end) == SpvOpSwitch || e.merge_of) return false;
  if (!e.continue_of) return spvp_branch_target(m, end, 0) != 0;
  return spvp_parent(m, e.continue_of) == header &&
         (spvp_branch_target(m, end, 0) == header || spvp_branch_target(m, end, 1) == header);
}

static bool may_absorb(const spvp_module* m, spvp_block block, spvp_block next, entrances e) {
  if (e.edges != 1 || next == block) return false;
  if (spvp_opcode(m, spvp_prev(m, spvp_last(m, block))) == SpvOpLoopControlINTEL) return false;
  if (spvp_merge_inst(m, block)) return header_may_absorb(m, block, next, e);
  return !has_role(e) || may_take_role(m, block, e);
}

void absorb_successors(flow* f, spvp_block block) {
  spvp_module* m = f->m;
  for (spvp_block next; (next = sole_successor(m, block)) && !m->failed;) {
    entrances e = entrances_of(m, next);
    if (!may_absorb(m, block, next, e)) return;
    spvp_inst merge = spvp_merge_inst(m, block);
    spvp_foreach_phi (m, next, phi) spvp_forward(m, phi, spvp_operand(m, phi, 0));
    spvp_remove(m, spvp_last(m, block));
    spvp_move_tail(m, spvp_first(m, next), spvp_at_end(m, block));
    if (merge) spvp_move(m, merge, spvp_before(m, spvp_last(m, block)));
    // A merge block or continue target keeps its place behind the rest of its construct.
    if (has_role(e) && !merge) spvp_move(m, block, spvp_before(m, next));
    spvp_redirect_uses(m, next, block);
    spvp_remove(m, next);
    f->changed = true;
  }
}
