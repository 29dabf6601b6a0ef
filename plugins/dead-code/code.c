// Aggressive dead-code elimination: everything is dead until something with an effect needs it
// (Cytron et al., "Efficiently computing static single assignment form", section 7.1). Structured
// constructs stand in for control dependence, and a store to a local variable is needed only if the
// variable is.
//
//   float t = 0;                            float x = a + b;
//   float x = a + b;                        color = x;
//   for (int i = 0; i < n; i++) t += x;
//   if (c) t = 1;                           Nothing reads t, so its stores are dead, and so are
//   color = x;                              the loop and the selection that hold only those.
//
// One sweep goes backwards, so it meets most instructions after all that needs them. The few that
// turn out to be needed once it has passed them go on a worklist.
#include "dead_code.h"

enum {
  LIVE = 1 << 0,
  PASSED = 1 << 1,  // The sweep met it before it was known to be live.
  STAYS = 1 << 2,   // It is the header of a live construct.
};

typedef struct marker {
  spvp_module* m;
  uint8_t* states;  // by handle
  spvp_list work, passed, pointers, stores;
  const spvp_cfg* cfg;  // NULL in a function of one block
  const spvp_constructs* constructs;
  spvp_block last_block;  // the latest whose construct mark_needs has marked
} marker;

static inline void mark(marker* k, spvp_inst inst) {
  if (k->states[inst] == PASSED) spvp_push(k->m, &k->work, inst);
  k->states[inst] |= LIVE;
}

static void mark_header(marker* k, spvp_block header) {
  if (header && !(k->states[header] & STAYS)) spvp_push(k->m, &k->work, header);
  k->states[header] |= STAYS;
}

static bool is_plain_store(const spvp_module* m, spvp_inst inst) {
  SpvOp opcode = spvp_opcode(m, inst);
  return (opcode == SpvOpStore || opcode == SpvOpCopyMemory) && !spvp_is(m, inst, SPVP_EFFECTS) &&
         !spvp_points_to_volatile(m, spvp_store_pointer(m, inst)) &&
         (opcode == SpvOpStore || !spvp_points_to_volatile(m, spvp_copy_source(m, inst)));
}

// Lists the plain stores into a variable in `stores`. True if it has no other use. With `all`
// false, the search ends at the first other use.
static bool find_stores(marker* k, spvp_inst variable, bool all) {
  spvp_module* m = k->m;
  bool only_stored = true;
  k->stores.count = k->pointers.count = 0;
  for (spvp_inst pointer = variable; pointer; pointer = spvp_pop(m, &k->pointers)) {
    spvp_foreach_use (m, pointer, use) {
      spvp_inst user = spvp_user(m, use);
      if (spvp_derived_from(m, user) == pointer) {
        spvp_push(m, &k->pointers, user);
      } else if (spvp_use_index(m, use) == SPVP_STORE_POINTER && is_plain_store(m, user)) {
        spvp_push(m, &k->stores, user);
      } else if (all) {
        only_stored = false;
      } else {
        return false;
      }
    }
  }
  return only_stored;
}

static bool is_local_store(const spvp_module* m, spvp_inst inst) {
  if (!is_plain_store(m, inst)) return false;
  spvp_inst base = spvp_base_pointer(m, spvp_store_pointer(m, inst));
  return spvp_opcode(m, base) == SpvOpVariable && !spvp_is_global(m, base);
}

// The branch at the end of the block matters, and so does the construct that it belongs to.
static void mark_exit(marker* k, spvp_block block) {
  mark_header(
      k, spvp_merge_inst(k->m, block) ? block : spvp_construct_of(k->constructs, block)->header);
}

static void mark_entries(marker* k, spvp_block block) {
  spvp_foreach_of (spvp_predecessors(k->cfg, block), source) mark_exit(k, source);
}

// The branches of the blocks that are in no construct nested in these.
static void mark_branches(marker* k, spvp_span blocks) {
  for (uint32_t i = 0; i < blocks.count;) {
    spvp_block block = blocks.items[i];
    if (!spvp_merge_inst(k->m, block)) mark(k, spvp_last(k->m, block));
    i += spvp_subtree(&k->constructs->nesting, block).count;
  }
}

// The blocks of a construct, without its header.
static spvp_span blocks_inside(const marker* k, spvp_block header) {
  return spvp_slice(spvp_subtree(&k->constructs->nesting, header), 1, UINT32_MAX);
}

// A construct that stays keeps all its ways out, even those from constructs nested in it.
static void mark_construct(marker* k, spvp_block header) {
  spvp_module* m = k->m;
  mark_header(k, spvp_construct_of(k->constructs, header)->header);
  mark(k, spvp_merge_inst(m, header));
  mark(k, spvp_last(m, header));
  mark_branches(k, blocks_inside(k, header));
  mark_entries(k, spvp_merge_block(m, header));
  spvp_block target = spvp_continue_target(m, header);
  if (!target) return;
  mark_entries(k, target);
  // The back edge can come from a nested construct's header, as that of a loop of one block.
  spvp_foreach_of (spvp_predecessors(k->cfg, header), source) {
    if (spvp_tree_contains(&k->constructs->nesting, header, source)) mark_exit(k, source);
  }
}

static void mark_needs(marker* k, spvp_inst inst) {
  spvp_module* m = k->m;
  spvp_foreach_input (m, inst, input) mark(k, input);
  if (spvp_opcode(m, inst) == SpvOpVariable) {
    find_stores(k, inst, true);
    spvp_foreach (k->stores, store) mark(k, store);
  }
  if (!k->cfg) return;
  spvp_block block = spvp_parent(m, inst);
  if (spvp_opcode(m, inst) == SpvOpPhi) mark_entries(k, block);
  if (block == k->last_block) return;
  k->last_block = block;
  // A loop's header runs on every trip, but a selection's runs whether or not the selection stays.
  mark_header(
      k, spvp_continue_target(m, block) ? block : spvp_construct_of(k->constructs, block)->header);
}

static bool is_flow(const spvp_module* m, spvp_inst inst) {
  SpvOp opcode = spvp_opcode(m, inst);
  return opcode == SpvOpBranch || opcode == SpvOpUnreachable || spvp_branch_selector(m, inst) ||
         spvp_opcode_has_trait(m, opcode, SPVP_TRAIT_MERGE);
}

// Blocks outside the structure are another pass's to remove. Here they keep alive what they name.
static void keep_unstructured_block(marker* k, spvp_block block) {
  spvp_module* m = k->m;
  spvp_foreach_in (m, block, inst) {
    mark(k, inst);
    spvp_foreach_input (m, inst, input) {
      if (spvp_opcode(m, input) != SpvOpLabel) continue;
      mark_exit(k, input);
      mark_entries(k, input);
    }
  }
}

// A read of a volatile image is an effect, and a loop may be waiting for coherent memory to change.
static bool watches_memory(const marker* k, spvp_inst inst) {
  spvp_module* m = k->m;
  SpvOp opcode = spvp_opcode(m, inst);
  bool reads_image = opcode == SpvOpImageRead || opcode == SpvOpImageSparseRead;
  if (opcode != SpvOpLoad && !reads_image) return false;
  spvp_inst source = reads_image ? spvp_image_operand(m, inst) : spvp_load_pointer(m, inst);
  bool may_wait = k->cfg && spvp_construct_of(k->constructs, spvp_parent(m, inst))->loop;
  may_wait |= k->cfg && spvp_continue_target(m, spvp_parent(m, inst));
  if (!reads_image) return may_wait && spvp_stability_of(m, source) == SPVP_UNSTABLE;
  source = spvp_base_pointer(m, source);
  if (spvp_opcode(m, source) == SpvOpLoad) source = spvp_load_pointer(m, source);
  return spvp_is(m, spvp_base_pointer(m, source), SPVP_VOLATILE | (may_wait ? SPVP_COHERENT : 0));
}

static bool is_root(const marker* k, spvp_inst inst) {
  const spvp_module* m = k->m;
  if (!spvp_is(m, inst, SPVP_READS | SPVP_WRITES | SPVP_EFFECTS | SPVP_EXPORTED)) return false;
  if (!is_flow(m, inst) && !spvp_may_remove(m, inst) && !is_local_store(m, inst)) return true;
  return spvp_is(m, inst, SPVP_READS) && watches_memory(k, inst);
}

static void mark_essential_flow(marker* k, spvp_function function) {
  spvp_module* m = k->m;
  if (!k->cfg) {
    mark(k, spvp_last(m, spvp_entry_block(m, function)));
    return;
  }
  mark_branches(k, k->constructs->nesting.preorder);
  spvp_foreach_block (m, function, block) {
    spvp_block merge = spvp_merge_block(m, block);
    if (!spvp_subtree(&k->constructs->nesting, block).count) keep_unstructured_block(k, block);
    // Skipping a construct that never ends would run code that never ran, and one that is only a
    // hint may be entered anywhere.
    if (merge && (!spvp_is_reachable(k->cfg, merge) || !spvp_is_structured(m)))
      mark_header(k, block);
  }
}

static void process_worklist(marker* k) {
  for (spvp_inst inst; (inst = spvp_pop(k->m, &k->work));) {
    (spvp_opcode(k->m, inst) == SpvOpLabel ? mark_construct : mark_needs)(k, inst);
  }
}

static void sweep_block(marker* k, spvp_block block) {
  spvp_module* m = k->m;
  spvp_foreach_backwards (m, block, inst) {
    if (k->states[inst] || is_root(k, inst)) {
      mark_needs(k, inst);
    } else {
      k->states[inst] = PASSED;
      spvp_push(m, &k->passed, inst);
    }
  }
  process_worklist(k);
}

// The header's merge instruction is not live, and so goes with the other dead code.
static void skip_construct(marker* k, spvp_block header) {
  spvp_foreach_of (blocks_inside(k, header), block) spvp_remove(k->m, block);
  spvp_inst branch = spvp_last(k->m, header);
  spvp_rewrite(k->m, branch, SpvOpBranch, 0, spvp_merge_block(k->m, header));
  k->states[branch] |= LIVE;
}

static void sweep_function(marker* k, spvp_function function) {
  spvp_module* m = k->m;
  spvp_block entry = spvp_entry_block(m, function);
  if (!entry) return;
  k->cfg = spvp_next(m, entry) ? spvp_get_cfg(m, function) : NULL;
  k->constructs = k->cfg ? spvp_get_constructs(m, function) : NULL;
  k->last_block = 0;
  mark_essential_flow(k, function);
  process_worklist(k);
  spvp_foreach_backwards (m, function, block) sweep_block(k, block);
  if (k->cfg) {
    spvp_foreach (k->constructs->nesting.preorder, block) {
      if (spvp_merge_inst(m, block) && !(k->states[block] & STAYS)) skip_construct(k, block);
    }
  }
  for (spvp_inst inst; (inst = spvp_pop(m, &k->passed));) {
    if (k->states[inst] == PASSED && !spvp_is_removed(m, inst)) spvp_remove(m, inst);
  }
}

// Only this shader can read these. Workgroup blocks share their memory, so they are not among them.
static bool is_internal(const spvp_module* m, spvp_inst variable) {
  if (spvp_opcode(m, variable) != SpvOpVariable) return false;
  uint32_t storage = spvp_variable_storage(m, variable);
  if (storage != SpvStorageClassPrivate && storage != SpvStorageClassWorkgroup) return false;
  if (spvp_decoration(m, variable, SpvDecorationLinkageAttributes)) return false;
  if (storage == SpvStorageClassPrivate) return true;
  spvp_type type = spvp_pointee_of(m, variable);
  return !spvp_decoration(m, type, SpvDecorationBlock) &&
         !spvp_decoration(m, variable, SpvDecorationAliased);
}

// True if it removed any.
static bool remove_unread_stores(marker* k) {
  bool removed = false;
  spvp_foreach_in (k->m, SPVP_GLOBALS, variable) {
    if (!is_internal(k->m, variable) || !find_stores(k, variable, false)) continue;
    spvp_foreach (k->stores, store) spvp_remove(k->m, store);
    removed |= k->stores.count != 0;
  }
  return removed;
}

void sweep_code(spvp_module* m) {
  enum { MOST_ROUNDS = 4 };
  marker k = {.m = m};
  int round = 0;
  do {
    // The pass adds no code, so this stays large enough.
    k.states = spvp_alloc(m, uint8_t, m->handle_bound);
    if (!k.states) return;
    spvp_foreach_function (m, function) sweep_function(&k, function);
    sweep_functions(m);
  } while (++round < MOST_ROUNDS && remove_unread_stores(&k));
}
