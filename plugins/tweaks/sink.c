// Moves an access chain, or a load of memory that nothing changes, to the last block that dominates
// all its uses without being in another loop.
#include "plugins/tweaks/passes.h"

// How far the search climbs the dominator tree for one instruction, which keeps the pass linear.
enum { LONGEST_CLIMB = 256 };

static bool may_sink(spvp_module* m, spvp_inst inst, const spvp_writes* writes) {
  if (spvp_opcode(m, inst) != SpvOpLoad) return spvp_is_access_chain(m, inst);
  return spvp_is_plain_access(m, inst) && !spvp_is(m, inst, SPVP_CONVERGENT) &&
         !spvp_may_change(m, writes, spvp_load_pointer(m, inst));
}

// A block that breaks is in no natural loop, but invocations still run it trip by trip. An index
// that is uniform there need not be after the merge block.
static bool share_loops(const spvp_loops* loops, const spvp_constructs* constructs, spvp_block home,
                        spvp_block target) {
  spvp_block loop = spvp_construct_of(constructs, home)->loop;
  return spvp_loop_of(loops, target) == spvp_loop_of(loops, home) &&
         (!loop || target == home || spvp_tree_contains(&constructs->nesting, loop, target));
}

// The block to move an instruction to, or 0 if it stays.
static spvp_block find_target(const spvp_tree* dominators, const spvp_loops* loops,
                              const spvp_constructs* constructs, spvp_inst inst) {
  const spvp_module* m = dominators->rows.module;
  spvp_block home = spvp_parent(m, inst);
  spvp_block target = 0;
  uint32_t climbed = 0;
  spvp_foreach_use (m, inst, use) {
    spvp_block block = spvp_use_block(m, use);
    // Its neighbours must have run the load too.
    if (spvp_is(m, spvp_user(m, use), SPVP_CONVERGENT)) return 0;
    if (!spvp_tree_contains(dominators, home, block)) return 0;
    if (!target) target = block;
    while (!spvp_tree_contains(dominators, target, block) ||
           !share_loops(loops, constructs, home, target)) {
      if (++climbed > LONGEST_CLIMB) return 0;
      target = spvp_tree_parent(dominators, target);
    }
  }
  return target == home ? 0 : target;
}

// Users go first, so that a chain follows its load.
spvp_status sink_code(spvp_module* m, spvp_function function) {
  const spvp_tree* dominators = spvp_get_dominators(m, function);
  const spvp_loops* loops = spvp_get_loops(m, function);
  const spvp_constructs* constructs = spvp_get_constructs(m, function);
  spvp_writes writes = {0};
  spvp_foreach_block (m, function, block) spvp_note_writes(m, &writes, block);
  spvp_list candidates = {0};
  spvp_foreach (dominators->preorder, block) {
    spvp_foreach_in (m, block, inst) {
      if (may_sink(m, inst, &writes)) spvp_push(m, &candidates, inst);
    }
  }
  for (spvp_inst inst; (inst = spvp_pop(m, &candidates));) {
    spvp_block target = find_target(dominators, loops, constructs, inst);
    if (target) spvp_move(m, inst, spvp_at_body(m, target));
  }
  return SPVP_OK;
}
