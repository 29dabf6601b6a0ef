// Moves an access chain, or a load of memory that nothing changes, to the last block that dominates
// all its uses without being in another loop.
#include "plugins/tweaks/passes.h"

// How far the search climbs the dominator tree for one instruction, which keeps the pass linear.
enum { LONGEST_CLIMB = 256 };

// Each load is compared with each store, so a function with more counts as writing everything.
enum { MOST_STORES = 32 };

// False if the function may change memory in any other way.
static bool list_stores(spvp_module* m, spvp_function function, spvp_list* pointers) {
  spvp_foreach_block (m, function, block) {
    spvp_inst end = spvp_at_exit(m, block).before;
    for (spvp_inst inst = spvp_first(m, block); inst != end; inst = spvp_next(m, inst)) {
      if (!spvp_is(m, inst, SPVP_WRITES | SPVP_EFFECTS)) continue;
      if (!spvp_is_plain_access(m, inst) || pointers->count == MOST_STORES) return false;
      spvp_push(m, pointers, spvp_operand(m, inst, 0));
    }
  }
  return true;
}

static bool may_sink(spvp_module* m, spvp_inst inst, const spvp_list* stores) {
  if (spvp_opcode(m, inst) != SpvOpLoad) return spvp_is_access_chain(m, inst);
  if (!spvp_is_plain_access(m, inst) || spvp_is(m, inst, SPVP_CONVERGENT)) return false;
  spvp_stability stability = spvp_stability_of(m, spvp_operand(m, inst, 0));
  if (stability != SPVP_ORDINARY || !stores) return stability == SPVP_READ_ONLY;
  spvp_foreach (*stores, stored) {
    if (spvp_may_alias(m, spvp_operand(m, inst, 0), stored)) return false;
  }
  return true;
}

// A block that breaks is in no natural loop, but invocations still run it trip by trip. An index
// that is uniform there need not be after the merge block.
static bool share_loops(const spvp_loops* loops, const spvp_constructs* constructs, spvp_block home,
                        spvp_block target) {
  spvp_block loop = spvp_construct_of(constructs, home)->loop;
  return spvp_loop_of(loops, target) == spvp_loop_of(loops, home) &&
         (!loop || target == home || spvp_tree_contains(&constructs->nesting, loop, target));
}

// 0 if it stays.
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
  spvp_list stores = {0};
  bool knows_stores = list_stores(m, function, &stores);
  spvp_list candidates = {0};
  spvp_foreach (dominators->preorder, block) {
    spvp_foreach_in (m, block, inst) {
      if (may_sink(m, inst, knows_stores ? &stores : NULL)) spvp_push(m, &candidates, inst);
    }
  }
  for (spvp_inst inst; (inst = spvp_pop(m, &candidates));) {
    spvp_block target = find_target(dominators, loops, constructs, inst);
    if (target) spvp_move(m, inst, spvp_at_body(m, target));
  }
  return SPVP_OK;
}
