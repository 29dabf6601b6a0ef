// Removes phis that choose nothing and blocks that do nothing, and joins blocks that run together.
#include "plugins/control-flow/flow.h"

void remove_trivial_phis(flow* f, spvp_block block) {
  spvp_foreach_phi (f->m, block, phi) {
    // A loop that only its back edge enters cannot run, and its values are computed from the phi.
    if (spvp_incoming_count(f->m, phi) == 1 && spvp_continue_target(f->m, block)) return;
    spvp_inst value = spvp_trivial_phi_value(f->m, phi);
    if (value) spvp_replace(f->m, phi, value);
  }
}

static bool depends_on_convergence(const spvp_module* m, spvp_block block) {
  spvp_foreach_in (m, block, inst) {
    if (spvp_is(m, inst, SPVP_CONVERGENT)) return true;
  }
  return false;
}

// Whether a value of this type is a descriptor, or points to memory that other invocations see.
static bool is_shared(const spvp_module* m, spvp_type type) {
  if (!spvp_is_pointer(m, type)) return type && !spvp_may_merge(m, type);
  SpvStorageClass storage = spvp_storage_class(m, type);
  return storage != SpvStorageClassFunction && storage != SpvStorageClassPrivate &&
         storage != SpvStorageClassInput && storage != SpvStorageClassOutput;
}

// A descriptor's index may be uniform only among the invocations of one trip, and a lock that one
// trip takes has to be released before the others wait for it.
static bool touches_shared_memory(const spvp_module* m, spvp_block block) {
  spvp_foreach_in (m, block, inst) {
    if (spvp_may_move(m, inst) || spvp_is(m, inst, SPVP_TERMINATOR)) continue;
    spvp_foreach_input (m, inst, input) {
      if (is_shared(m, spvp_type_of(m, input))) return true;
    }
  }
  return false;
}

// Whether `block` can become the merge block or continue target that it alone leads to.
static bool may_take_role(const spvp_module* m, spvp_block block, entrances next) {
  spvp_block from = spvp_sole_predecessor(m, block);
  if (!from || spvp_opcode(m, spvp_last(m, from)) == SpvOpSwitch) return false;
  // Invocations that leave a loop in different iterations meet at its merge block, and not before.
  if (spvp_opcode(m, next.merge_of) == SpvOpLoopMerge && touches_shared_memory(m, block)) {
    return false;
  }
  return !next.merge_of || !depends_on_convergence(m, block);
}

// A loop header takes in the test of its loop, or all of a loop that has one more block.
static bool header_may_join(const spvp_module* m, spvp_block header, spvp_block next, entrances e) {
  spvp_inst end = spvp_last(m, next);
  if (spvp_merge_inst(m, next) || spvp_opcode(m, end) == SpvOpSwitch || e.merge_of) return false;
  if (!e.continue_of) return spvp_branch_target(m, end, 0) != 0;
  return spvp_parent(m, e.continue_of) == header && spvp_branches_to(m, next, header);
}

static bool may_join(const spvp_module* m, spvp_block block, spvp_block next) {
  entrances e = entrances_of(m, next, 1);
  if (e.edges != 1 || next == block) return false;
  if (spvp_opcode(m, spvp_prev(m, spvp_last(m, block))) == SpvOpLoopControlINTEL) return false;
  // In a kernel, a merge instruction is a hint that may name any other block.
  if (spvp_merge_block(m, next) == block) return false;
  if (spvp_merge_inst(m, block)) return header_may_join(m, block, next, e);
  return !has_role(e) || may_take_role(m, block, e);
}

void join_successors(flow* f, spvp_block block) {
  for (spvp_block next; (next = spvp_sole_successor(f->m, block)) && !is_known_join(f, next);) {
    if (!may_join(f->m, block, next) || !spvp_join_blocks(f->m, block)) return;
  }
}

// The one terminator that mentions an empty block, perhaps for several cases; else 0.
static spvp_inst branch_into_empty(const spvp_module* m, spvp_block block) {
  if (spvp_opcode(m, spvp_first(m, block)) != SpvOpBranch) return 0;
  spvp_inst branch = 0;
  spvp_foreach_user (m, block, user) {
    if (spvp_opcode(m, user) == SpvOpPhi) continue;
    if (!spvp_is(m, user, SPVP_TERMINATOR) || (branch && user != branch)) return 0;
    branch = user;
  }
  return spvp_opcode(m, branch) == SpvOpBranch ? 0 : branch;
}

// A branch may go straight to its own merge block. A conditional one may also break or continue.
static bool may_branch_to(const flow* f, spvp_inst branch, entrances target) {
  const spvp_module* m = f->m;
  spvp_block header = spvp_parent(m, target.merge_of);
  if (!f->is_structured || header == spvp_parent(m, branch)) return true;
  if (spvp_opcode(m, branch) == SpvOpSwitch) return false;
  if (!header) return target.continue_of != 0;
  return spvp_continue_target(m, header) || spvp_opcode(m, spvp_last(m, header)) == SpvOpSwitch;
}

typedef enum agreement { NO_EDGE, AGREES, DIFFERS } agreement;

// Compares what the phis of `block` take from two blocks. Use lists keep this quick for wide phis.
static agreement compare_edges(flow* f, spvp_block block, spvp_block first, spvp_block second) {
  spvp_module* m = f->m;
  spvp_clear(f->scratch);
  spvp_foreach_use (m, first, use) {
    spvp_inst user = spvp_user(m, use);
    if (spvp_opcode(m, user) != SpvOpPhi || spvp_parent(m, user) != block) continue;
    spvp_put(m, f->scratch, user, spvp_incoming_of(m, use).value);
  }
  if (!spvp_get(f->scratch, spvp_first(m, block))) return NO_EDGE;
  spvp_foreach_use (m, second, use) {
    spvp_inst user = spvp_user(m, use);
    if (spvp_opcode(m, user) != SpvOpPhi) continue;
    spvp_inst value = spvp_incoming_of(m, use).value;
    if (spvp_opcode(m, value) != SpvOpUndef && value != spvp_get(f->scratch, user)) return DIFFERS;
  }
  return AGREES;
}

static void bypass_empty_predecessors(flow* f, spvp_block block) {
  spvp_module* m = f->m;
  f->words.count = 0;
  spvp_foreach_user (m, block, user) {
    spvp_block from = spvp_parent(m, user);
    if (spvp_first(m, from) == user && branch_into_empty(m, from)) spvp_push(m, &f->words, from);
  }
  if (!f->words.count) return;
  entrances roles = entrances_of(m, block, UINT32_MAX);
  spvp_foreach (f->words, empty) {
    spvp_inst branch = branch_into_empty(m, empty);
    if (!branch || !may_branch_to(f, branch, roles)) continue;
    agreement phis = compare_edges(f, block, spvp_parent(m, branch), empty);
    if (phis == DIFFERS) continue;
    if (phis == NO_EDGE) spvp_rename_predecessor(m, empty, spvp_parent(m, branch));
    spvp_foreach_use (m, empty, use) {
      if (spvp_user(m, use) == branch) spvp_set_use(m, use, block);
    }
    spvp_remove(m, empty);
    f->stale_phis |= phis == AGREES;
  }
}

void bypass_empty_blocks(flow* f) {
  spvp_module* m = f->m;
  spvp_clear(f->marks);
  spvp_foreach_block (m, f->function, block) {
    spvp_inst first = spvp_first(m, block);
    if (spvp_opcode(m, first) == SpvOpBranch) spvp_mark(m, f->marks, spvp_jump_target(m, first));
  }
  spvp_foreach_block (m, f->function, block) {
    if (spvp_get(f->marks, block)) bypass_empty_predecessors(f, block);
  }
}
