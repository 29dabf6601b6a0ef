// Unrolls a loop whose body runs once without copying it. In a deep nest of such loops, each level
// would otherwise copy all those inside it.
//
//   for (i = 0; i < 1; i++) {             do {
//     x += a[i];                            x += a[0];
//     if (x > 1) break;                     if (x > 1) break;
//   }                                     } while (false);
//
// The exit that the test took on its second visit moves to the latch, and the header's phis go.
#include "plugins/loops/loop.h"

// The one value that a phi of the header has on entry, or 0.
static spvp_inst entering_value(const loop* l, spvp_inst phi) {
  if (spvp_incoming_count(l->m, phi) != 2) return 0;
  spvp_foreach_incoming (l->m, phi, edge) {
    if (edge.from != l->latch) return edge.value;
  }
  return 0;
}

// Whether a block does nothing but compute the condition on which `test` branches.
static bool only_serves_test(const loop* l, spvp_block block, spvp_block test) {
  const spvp_module* m = l->m;
  spvp_foreach_in (m, block, inst) {
    if (inst == spvp_last(m, block) || inst == spvp_merge_inst(m, block)) continue;
    if (spvp_opcode(m, inst) == SpvOpPhi) {
      if (block != l->header || !entering_value(l, inst)) return false;
      continue;
    }
    if (!spvp_may_remove(m, inst)) return false;
    spvp_foreach_user (m, inst, user) {
      if (spvp_parent(m, user) != test || spvp_opcode(m, user) == SpvOpPhi) return false;
    }
  }
  return true;
}

// The block that holds the exit test of a `for` loop, which is the header or the next one; or 0.
static spvp_block find_test(const loop* l) {
  const spvp_module* m = l->m;
  spvp_block test = l->header;
  if (spvp_opcode(m, spvp_last(m, test)) == SpvOpBranch) {
    test = spvp_sole_successor(m, l->header);
    if (spvp_sole_predecessor(m, test) != l->header || spvp_merge_inst(m, test)) return 0;
  }
  bool is_plain = spvp_opcode(m, spvp_last(m, test)) == SpvOpBranchConditional &&
                  spvp_opcode(m, spvp_last(m, l->latch)) == SpvOpBranch &&
                  !spvp_continue_target(m, l->merge) && spvp_is_structured(m);
  if (!is_plain) return 0;
  return only_serves_test(l, l->header, test) && only_serves_test(l, test, test) ? test : 0;
}

// Where the test goes on the first trip, if it is sure to stay then and to leave on the next; or 0.
static spvp_block find_body(loop* l, spvp_block test) {
  spvp_seek_first_trip(l->m, l->simulator);
  if (!spvp_run_trip(l->m, l->simulator).repeats) return 0;
  spvp_block body = spvp_trip_target(l->simulator, test);
  spvp_run_trip(l->m, l->simulator);
  return spvp_trip_target(l->simulator, test) == l->merge ? body : 0;
}

// Makes the code after the loop read a phi of the header through a phi of the merge block.
static void pass_through_merge(loop* l, spvp_inst phi) {
  spvp_module* m = l->m;
  spvp_list uses = {0};
  spvp_foreach_use (m, phi, use) {
    if (!loop_holds(l, spvp_use_block(m, use))) spvp_push(m, &uses, use);
  }
  if (!uses.count) return;
  l->words.count = 0;
  spvp_foreach (l->blocks, block) {
    if (spvp_branches_to(m, block, l->merge)) spvp_push_edge(m, &l->words, phi, block);
  }
  spvp_inst after = spvp_add_phi(m, spvp_located(spvp_at_start(m, l->merge), phi), phi,
                                 spvp_list_span(&l->words));
  spvp_foreach (uses, use) spvp_set_use(m, use, after);
}

static void move_exit_to_latch(loop* l, spvp_block test, spvp_block body) {
  spvp_module* m = l->m;
  spvp_foreach_phi (m, l->merge, phi) {
    spvp_foreach_incoming (m, phi, edge) {
      if (edge.from != test) continue;
      if (spvp_parent(m, edge.value) == l->header)
        spvp_set_operand(m, phi, edge.index, spvp_phi_value(m, edge.value, l->latch));
      spvp_set_operand(m, phi, edge.index + 1, l->latch);
    }
  }
  spvp_rewrite(m, spvp_last(m, test), SpvOpBranch, 0, body);
  spvp_rewrite(m, spvp_last(m, l->latch), SpvOpBranchConditional, 0, spvp_bool(m, false), l->header,
               l->merge);
  spvp_rewrite(m, spvp_merge_inst(m, l->header), SpvOpLoopMerge, 0, l->merge, l->continue_target,
               SpvLoopControlMaskNone);
}

// Folding at once gives the loops inside their constant bounds.
static void use_entering_values(loop* l) {
  spvp_module* m = l->m;
  l->words.count = 0;
  spvp_foreach_phi (m, l->header, phi) {
    spvp_foreach_user (m, phi, user) spvp_push(m, &l->words, user);
    spvp_replace(m, phi, entering_value(l, phi));
  }
  for (spvp_inst inst; (inst = spvp_pop(m, &l->words));) {
    if (spvp_is_removed(m, inst) || !spvp_type_of(m, inst) || spvp_opcode(m, inst) == SpvOpPhi)
      continue;
    spvp_inst value = spvp_may_remove(m, inst) ? spvp_fold(m, inst) : 0;
    if (!value) continue;
    uint32_t waiting = l->words.count;
    spvp_foreach_user (m, inst, user) spvp_push(m, &l->words, user);
    if (!spvp_replace(m, inst, value)) l->words.count = waiting;
  }
}

bool unroll_in_place(loop* l) {
  spvp_block test = find_test(l);
  spvp_block body = test ? find_body(l, test) : 0;
  if (!body) return false;
  spvp_foreach_phi (l->m, l->header, phi) pass_through_merge(l, phi);
  move_exit_to_latch(l, test, body);
  use_entering_values(l);
  return true;
}
